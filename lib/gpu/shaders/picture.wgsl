#include "about.glsl"
// This needs no sampler, as `fetch` is one. Use rgba8unorm textures, not rgba8unorm-srgb.
#include "import.glsl"

uniform sampler2D picture; // PALUT_PICTURE
#include "PALUT_LOGIC"
#if PALUT_ROW_FROM == color
#include "shade.glsl"
#endif

fn fetch(image: texture_2d<f32>, at: vec2f) -> vec4f {
    let size = vec2i(textureDimensions(image));
    return textureLoad(image, clamp(vec2i(at * vec2f(size)), vec2i(0), size - 1), 0);
}

// From your vertex stage: `uv` is where to read `picture`.
@fragment
#if PALUT_ROW_FROM == color
fn main(@location(0) uv: vec2f, @location(1) color: vec4f) -> @location(0) vec4f {
    return shade(picture, uv, color);
#else
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    return PALUT_FUNCTION(picture, uv);
#endif
}
