#include "ramp.glsl"

#if PALUT_STAGE == both
// Compile twice: with `#define VERTEX` after the #version line, and without it for the fragment
// stage. --stage emits either alone.
#endif
#ifdef VERTEX
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 color;
uniform mat4 transform; // from `position` to clip space
out vec4 rampAt;

void main() {
    gl_Position = transform * position;
    rampAt = toRamp(color);
}
#else
in vec4 rampAt;
out vec4 fragColor;

void main() {
    fragColor = fromRamp(rampAt);
}
#endif
