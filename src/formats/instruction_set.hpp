#pragma once

#include <vector>

namespace samovar {

enum class InstructionSet { Portable, Avx2, Avx512 };

// Those that this processor has, the fastest last.
const std::vector<InstructionSet>& instruction_sets();

}  // namespace samovar

// What a kernel for each set may use.
#define SAMOVAR_AVX2 gnu::target("avx2,bmi,bmi2,lzcnt,popcnt,pclmul")
#define SAMOVAR_AVX512 gnu::target("avx2,bmi,bmi2,lzcnt,popcnt,pclmul,avx512f,avx512bw,avx512vbmi2")
