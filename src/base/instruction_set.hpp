#pragma once

#include <vector>

namespace samovar {

enum class InstructionSet { Portable, Avx2, Avx512 };

// Those that this processor has, the fastest last.
const std::vector<InstructionSet>& instruction_sets();
inline bool has_instructions(InstructionSet set) { return instruction_sets().back() >= set; }

}  // namespace samovar

// What a kernel for each set may use.
#define SAMOVAR_AVX2 gnu::target("avx2,fma,bmi,bmi2,lzcnt,popcnt,pclmul,prfchw")
#define SAMOVAR_AVX512                                                                                            \
  gnu::target(                                                                                                    \
      "avx2,fma,bmi,bmi2,lzcnt,popcnt,pclmul,prfchw,avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx512vpopcntdq," \
      "avx512vbmi,"                                                                                               \
      "avx512vbmi2")
