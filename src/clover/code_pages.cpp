#include "clover/code_pages.hpp"

#include <algorithm>
#include <array>

#include "base/strings.hpp"

namespace samovar::clover {
namespace {

struct Page {
  uint8_t number;
  std::string_view charset;
};

constexpr auto pages =
    std::to_array<Page>({{0x01, "IBM437"},       {0x02, "ISO-8859-1"},   {0x03, "windows-1252"}, {0x64, "IBM852"},
                         {0x65, "IBM865"},       {0x66, "IBM866"},       {0x67, "IBM861"},       {0x6A, "IBM737"},
                         {0x6B, "IBM857"},       {0x7D, "windows-1255"}, {0x7E, "windows-1256"}, {0x98, "x-mac-greek"},
                         {0xC8, "windows-1250"}, {0xC9, "windows-1251"}, {0xCA, "windows-1254"}, {0xCB, "windows-1253"},
                         {0x7A, "GBK"},          {0x7B, "Shift_JIS"},    {0x7B, "windows-31j"},  {0x78, "Big5"}});

}  // namespace

std::string charset_of(uint8_t code_page) {
  const auto* page = std::ranges::find(pages, code_page, &Page::number);
  return std::string(page == pages.end() ? "IBM850" : page->charset);
}

uint8_t code_page_of(const std::string& charset) {
  const auto* page =
      std::ranges::find_if(pages, [&](const Page& own) { return equals_ignoring_case(own.charset, charset); });
  return page == pages.end() ? 0 : page->number;
}

}  // namespace samovar::clover
