#include "base/charset.hpp"

#include <unicode/ucnv.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace samovar {
namespace {

icu::LocalUConverterPointer open_converter(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(name.c_str(), &status));
  if (U_FAILURE(status) != 0 || name.empty()) throw invalid("{} is not a known encoding", shown(name));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  ucnv_setFromUCallBack(converter.getAlias(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  return converter;
}

}  // namespace

struct Transcoder::State {
  icu::LocalUConverterPointer from, to;
  std::array<UChar, 4096> pivot{};
  UChar* pivot_source = pivot.data();
  UChar* pivot_target = pivot.data();
};

Transcoder::Transcoder(const std::string& from, const std::string& to) : state_(std::make_unique<State>()) {
  state_->from = open_converter(from);
  state_->to = open_converter(to);
}

Transcoder::~Transcoder() = default;

bool Transcoder::convert(std::string_view piece, bool is_last, std::string& out) {
  const char* source = piece.empty() ? "" : piece.data();
  const char* source_end = source + piece.size();
  UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
  while (status == U_BUFFER_OVERFLOW_ERROR) {
    const size_t used = out.size();
    out.resize(used + ((source_end - source) * 3 / 2) + 64);
    char* target = out.data() + used;
    status = U_ZERO_ERROR;
    ucnv_convertEx(state_->to.getAlias(), state_->from.getAlias(), &target, out.data() + out.size(), &source,
                   source_end, state_->pivot.data(), &state_->pivot_source, &state_->pivot_target,
                   state_->pivot.data() + state_->pivot.size(), 0, is_last ? 1 : 0, &status);
    out.resize(target - out.data());
  }
  return U_SUCCESS(status) != 0;
}

bool is_utf8(std::string_view charset) {
  return equals_ignoring_case(charset, "UTF-8") || equals_ignoring_case(charset, "UTF8");
}

std::string transcode(std::string_view text, const std::string& from, const std::string& to) {
  std::string out;
  if (Transcoder(from, to).convert(text, true, out)) return out;
  throw invalid("line {} cannot be converted from {} to {}", std::ranges::count(out, '\n') + 1, from, to);
}

}  // namespace samovar
