#if PALUT_LANGUAGE == hlsl
uniform sampler2D PALUT_TABLE : register(s1); // PALUT_TABLE_NOTE
#endif
#if PALUT_LANGUAGE == godot
uniform sampler2D PALUT_TABLE : filter_nearest, repeat_disable; // PALUT_TABLE_NOTE
#endif
#if PALUT_LANGUAGE != hlsl godot
uniform sampler2D PALUT_TABLE; // PALUT_TABLE_NOTE
#endif
