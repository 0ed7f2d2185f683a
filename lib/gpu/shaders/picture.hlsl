#include "about.glsl"
#include "import.glsl"
#ifdef __hlsl_dx_compiler // dxc has no Direct3D 9 samplers, and takes the textures in t0 and t1
#define sampler2D Texture2D
#define s0 t0
#define s1 t1
#define COLOR0 SV_Target
#define tex2D fetch
float2 sizeOf(Texture2D t) { float2 size; t.GetDimensions(size.x, size.y); return size; }
float4 fetch(Texture2D t, float2 at) { return t[uint2(clamp(at, 0.0, 0.99999) * sizeOf(t))]; }
#endif
#include "PALUT_LOGIC"
#if PALUT_ROW_FROM == color
#include "shade.glsl"
#endif

uniform sampler2D picture : register(s0); // PALUT_PICTURE

#if PALUT_ROW_FROM == color
float4 main(float2 uv : TEXCOORD0, float4 color : TEXCOORD1) : COLOR0 {
    return shade(picture, uv, color);
#else
float4 main(float2 uv : TEXCOORD0) : COLOR0 {
    return PALUT_FUNCTION(picture, uv);
#endif
}
