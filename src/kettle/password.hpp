#pragma once

#include "document/variables.hpp"

namespace samovar::kettle {

// What a password option stands for, once its variables are replaced: the text itself, Kettle's `Encrypted ` form of
// it,
// `${env:NAME}` for a variable of the shell, or `${file:PATH}` for a file's first line. Errors never show it.
std::string password_from(std::string_view option, const Variables& variables);
// What follows `Encrypted ` in that form.
std::string encrypted_password(std::string_view password, const Variables& variables);

// Only undoes the `Encrypted ` form. For text from rows, which must not name a file to read.
std::string decrypted_password(const std::string& text, const Variables& variables);

}  // namespace samovar::kettle
