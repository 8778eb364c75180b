#pragma once

#include <string>

namespace samovar {

// Where the running program is, and so the other programs and files that come with it.
std::string program_folder();

// Goes on as the program of that name in that folder. Returns only by throwing.
[[noreturn]] void become_program(const std::string& name, char** words);

}  // namespace samovar
