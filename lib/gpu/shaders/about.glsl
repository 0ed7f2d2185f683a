#if PALUT_LOGIC == cycle.glsl
// Palette cycling, for what `palut pack-indices --layout PALUT_LAYOUT --index-in PALUT_INDEX_IN` writes.
#if PALUT_LAYOUT == single
// One texture holds the palette rows and, below them, the picture: draw only the rectangle that
// --json gives as "picture". The result is opaque.
#endif
#if PALUT_ROW_FROM == color
// The vertex colour picks the row, from 0: its red byte, plus 256 times its green. Its alpha fades.
#endif
// Samplers: nearest filter, clamp to edge, no mipmaps.
#endif
#if PALUT_LOGIC == lut.glsl
// Recolours through a LUT in the PALUT_LAYOUT layout, as `palut apply-lut --interp PALUT_INTERP` does.
// Sampler for `lut`: nearest filter, clamp to edge, no mipmaps.
#endif
#if PALUT_LOGIC == sparse.glsl
// Swaps colours through any LUT in the sparse layout, as `palut apply-lut --row N` does.
#if PALUT_ROW_FROM == color
// N is the red byte of the vertex colour, whose alpha fades the sprite.
#else
// N is the uniform `row`.
#endif
// Variants count from 1; a row that is no variant's leaves the sprite as it was drawn.
// Samplers: nearest filter, clamp to edge, no mipmaps.
#endif
