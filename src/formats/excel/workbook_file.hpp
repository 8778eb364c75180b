#pragma once

#include "base/error.hpp"
#include "base/local_file.hpp"

namespace samovar::excel {

enum class Container { Compound, Zip };

// By the file's first bytes, whatever its name. Throws, saying what the file is, if it cannot be a workbook.
Container container_of(const LocalFile& file);

}  // namespace samovar::excel
