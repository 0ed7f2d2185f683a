#ifdef __hlsl_dx_compiler // dxc has no Direct3D 9 samplers, and takes the texture in t0
SamplerState sampling : register(s0);
#define sampler2D Texture2D
#define s0 t0
#define tex2D(t, at) t.Sample(sampling, at)
#define CLIP_SPACE SV_Position
#define TARGET SV_Target
#else
#define CLIP_SPACE POSITION
#define TARGET COLOR0
#endif
#include "ramp.glsl"
#if PALUT_STAGE != fragment

uniform float4x4 transform; // from `position` to clip space

// The vertex shader's entry point.
void vertexMain(float4 position : POSITION, float4 color : COLOR0,
                out float4 clipAt : CLIP_SPACE, out float4 rampAt : TEXCOORD0) {
    clipAt = mul(transform, position);
    rampAt = toRamp(color);
}
#endif
#if PALUT_STAGE != vertex

// The pixel shader's entry point.
float4 main(float4 rampAt : TEXCOORD0) : TARGET {
    return fromRamp(rampAt);
}
#endif
