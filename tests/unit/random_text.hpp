#pragma once

#include <random>
#include <string>
#include <vector>

namespace samovar {

inline std::string random_text(std::mt19937& random, const std::vector<std::string>& pieces, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += pieces[random() % pieces.size()];
  return text;
}

}  // namespace samovar
