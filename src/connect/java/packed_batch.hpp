#pragma once

#include "base/buffer.hpp"
#include "data/batch.hpp"

// A batch in the one block of memory in which it crosses to Java or back. Batch.java describes the layout.
namespace samovar::java {

// Returns how much of `buffer` is used.
size_t pack(const Batch& batch, Buffer& buffer);
Batch unpack(const char* block);

}  // namespace samovar::java
