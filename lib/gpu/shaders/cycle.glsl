#if PALUT_LAYOUT != single
#include "table.glsl"
#endif
#if PALUT_ROW_FROM == color
uniform float ydim;  // "ydim" from --json: 1.0 / texture height
#else
uniform float frame; // "frame_v" from --json: (row + 0.5) / height
#endif
uniform float xdim;  // "xdim" from --json: 255.0 / PALUT_SIZE
uniform float xoff;  // "xoff" from --json: 0.5 / PALUT_SIZE

#if PALUT_ROW_FROM == color
vec4 cycle(sampler2D indices, vec2 uv, vec4 vertexColor) {
    vec2 bytes = floor(vertexColor.rg * 255.0 + 0.5);
    float frame = (bytes.x + 256.0 * bytes.y + 0.5) * ydim;
#else
vec4 cycle(sampler2D indices, vec2 uv) {
#endif
    vec4 pixel = texture(indices, uv);
#if PALUT_INDEX_IN == gray
    vec2 at = vec2(pixel.r * xdim + xoff, frame);
#else
    vec2 at = vec2(pixel.a * xdim + xoff, frame);
#endif
#if PALUT_V_ORIGIN == bottom
    at = vec2(at.x, 1.0 - at.y);
#endif
#if PALUT_LAYOUT == pair
    return texture(palette, at);
#endif
#if PALUT_LAYOUT == single
    return vec4(texture(indices, at).rgb, 1.0);
#endif
#if PALUT_LAYOUT == blend
    vec4 entry = texture(palette, at);
    return mix(pixel, entry, entry.a); // an entry with alpha 0 leaves the true colour
#endif
}
