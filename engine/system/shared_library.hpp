#pragma once

#include <memory>
#include <string>
#include <vector>

namespace wf {

/// A library that is loaded at run time, so that the program starts without it.
class SharedLibrary {
 public:
  /// Takes the first of the names that loads.
  explicit SharedLibrary(const std::vector<std::string>& names);

  explicit operator bool() const { return handle_ != nullptr; }

  /// Null if the library or the function is missing.
  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

  /// The folder that it was loaded from.
  std::string folder() const;

 private:
  void* address_of(const char* name) const;

  std::shared_ptr<void> handle_;
};

}  // namespace wf
