// Highway, in the code that is compiled once for each instruction set. All other code, and a GPU, get plain loops.
#pragma once

#ifdef JDMIX_ROUTINES
// The compiler's options alone choose the instructions, and do not include those that no loop here uses.
#define HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLE_BMI2_FMA
#define HWY_DISABLE_F16C
#define HWY_DISABLE_PCLMUL_AES
#include <hwy/highway.h>

namespace jdmix {
namespace simd = hwy::HWY_NAMESPACE;
}  // namespace jdmix
#endif
