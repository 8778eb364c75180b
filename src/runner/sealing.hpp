#pragma once

#include <string>

// Encrypts what a job keeps for --resume, as its variables and rows may hold passwords.
namespace samovar {

// From the random bytes of a private file, which is made if need be, and from `given`. Without both, nothing opens.
std::string sealing_key(const std::string& key_file, std::string_view given);

std::string sealed(std::string_view bytes, const std::string& key);
// Throws for another key.
std::string unsealed(std::string_view bytes, const std::string& key);

}  // namespace samovar
