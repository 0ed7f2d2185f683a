/* WGSL has the expressions of GLSL, under other names, but its own way to declare things. */
#ifndef PALUT_GPU_WGSL_H
#define PALUT_GPU_WGSL_H

#include "core/buffer.h"
#include "core/text.h"

/* Rewrites the lines that declare a uniform, constant, variable or function as GLSL does, each on a
 * line of its own and with WGSL's name for the type. Uniforms get bindings in their order. */
void wgsl_redeclare(buffer *out, span source);

#endif
