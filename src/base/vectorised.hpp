#pragma once

#include "base/instruction_set.hpp"

// For a lambda or function between one of the calls below and its loops. Clang flattens only one level.
#define SAMOVAR_INLINE __attribute__((always_inline))

// These compile `work` with more instructions, by inlining it, and return what it does.
namespace samovar {

#ifdef __x86_64__
template <class Work>
[[SAMOVAR_AVX2, gnu::flatten]] auto with_avx2(Work work) {
  return work();
}
template <class Work>
[[SAMOVAR_AVX512, gnu::flatten]] auto with_avx512(Work work) {
  return work();
}
#endif

// With the best that this processor has. The compiler turns a loop into vectors only if it has no branches, and uses
// copies of its pointers and bounds: capture by value.
template <class Work>
auto vectorised(Work work) {
#ifdef __x86_64__
  if (has_instructions(InstructionSet::Avx512)) return with_avx512(work);
  if (has_instructions(InstructionSet::Avx2)) return with_avx2(work);
#endif
  return work();
}

}  // namespace samovar
