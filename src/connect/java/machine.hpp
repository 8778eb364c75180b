#pragma once

#include <jni.h>

#include "connect/java/installation.hpp"

// The JVM itself. Only jvm.cpp uses this.
namespace samovar::java {

// Does nothing if the JVM runs already. It is never shut down.
void start_machine(const Settings& settings);
// The calling thread's entry to the JVM, which it leaves when it ends.
JNIEnv& thread_environment();

}  // namespace samovar::java
