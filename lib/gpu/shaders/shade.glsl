
vec4 shade(sampler2D source, vec2 uv, vec4 vertexColor) {
#if PALUT_ROW_FROM == color
    return PALUT_FUNCTION(source, uv, vertexColor) * vec4(1.0, 1.0, 1.0, vertexColor.a);
#else
    return PALUT_FUNCTION(source, uv) * vertexColor;
#endif
}
