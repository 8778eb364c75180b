#pragma once

#include <string>
#include <string_view>

namespace samovar {

// The columns of the terminal behind a file descriptor; 0 if there is none, or it cannot redraw a line.
size_t terminal_columns(int descriptor);

// The columns that text takes on a terminal: two for a Chinese or Japanese character, none for an accent.
size_t display_width(std::string_view text);
// The text on one line of at most `width` columns, with control characters spelled out.
std::string fitted(std::string_view text, size_t width);

}  // namespace samovar
