/* The kernel that samples a lattice, tetrahedrally, at the 256 colours with one green and blue. */
#ifndef PALUT_LUT_SWEEP_H
#define PALUT_LUT_SWEEP_H

#include "lut/grade.h"

/* Writes r, g, b for each, in 16 bits with the high byte first if `wide`. Strength is ignored. */
typedef void sweep_kernel(const grading *grade, uint32_t g, uint32_t b, bool wide, uint8_t *line);
sweep_kernel sweep_line_portable, sweep_line_avx2, sweep_line_neon;

#endif
