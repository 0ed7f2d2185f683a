#include "about.glsl"
#include "import.glsl"

#include "PALUT_LOGIC"
#if PALUT_ROW_FROM == color
#include "shade.glsl"
#endif

uniform sampler2D picture; // PALUT_PICTURE
in vec2 uv;                // from your vertex stage: where to read `picture`
#if PALUT_ROW_FROM == color
in vec4 color;             // from your vertex stage
#endif
out vec4 fragColor;

void main() {
#if PALUT_ROW_FROM == color
    fragColor = shade(picture, uv, color);
#else
    fragColor = PALUT_FUNCTION(picture, uv);
#endif
}
