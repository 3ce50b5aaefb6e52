// Every extension of the compiler that we use. Without them the same results come more slowly.
#pragma once

#if defined(__x86_64__) && defined(__GNUC__)

// Attributes for a function that is called only where the processor has those instructions.
#define FLIPBOOK_SSSE3 gnu::target("ssse3")
#define FLIPBOOK_AVX2 gnu::target("avx2,fma,bmi,bmi2,popcnt")
#define FLIPBOOK_INLINE_ALL gnu::flatten

namespace flipbook::core {

inline bool has_ssse3() {
  return __builtin_cpu_supports("ssse3");
}
inline bool has_avx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2");
}
inline bool has_avx512() {
  return __builtin_cpu_supports("avx512f");
}

}  // namespace flipbook::core

#endif

// Has a hot loop compiled for AVX2 and BMI2 as well, and chosen when the program starts. Only
// Linux's loader can choose.
#if defined(__x86_64__) && defined(__linux__) && defined(NDEBUG) && __GNUC__ >= 12
#define FLIPBOOK_VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define FLIPBOOK_VECTORISED
#endif
