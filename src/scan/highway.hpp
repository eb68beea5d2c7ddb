// Included before any Highway header, to settle which targets are built.
#pragma once

// Wider CPUs take AVX2 or NEON: the kernels work on values of 8 to 32 bytes, and only these targets are tested.
// The bits below AVX2's are the AVX-512 family, whichever members this Highway knows.
#define HWY_DISABLED_TARGETS ((HWY_AVX2 - 1) | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
