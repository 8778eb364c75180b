#include "base/instruction_set.hpp"

namespace samovar {

const std::vector<InstructionSet>& instruction_sets() {
  static const std::vector<InstructionSet> sets = [] {
    std::vector found = {InstructionSet::Portable};
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("pclmul") ||
        !__builtin_cpu_supports("fma")) {
      return found;
    }
    found.push_back(InstructionSet::Avx2);
    // Every processor with VBMI2 has the older parts of AVX-512.
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2")) {
      found.push_back(InstructionSet::Avx512);
    }
#endif
    return found;
  }();
  return sets;
}

}  // namespace samovar
