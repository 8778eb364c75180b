#include "formats/arrow/module.hpp"

#include "base/error.hpp"
#include "base/program_folder.hpp"
#include "base/shared_library.hpp"

namespace samovar::arrow_module {

const Functions& functions() {
  static const SharedLibrary library((program_folder() + "/libsamovar-arrow.so").c_str(), "samovar");
  return *static_cast<const Functions*>(library.symbol("samovar_arrow_functions"));
}

void rethrow_as_error() {
  try {
    throw;
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    throw invalid("{}", error.what());
  }
}

}  // namespace samovar::arrow_module
