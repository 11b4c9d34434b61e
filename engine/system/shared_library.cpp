#include "engine/system/shared_library.hpp"

#include <array>
#include <climits>

#include <dlfcn.h>

namespace wf {

SharedLibrary::SharedLibrary(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    // NVIDIA's libraries have exit handlers and threads, so their code must stay mapped.
    if (void* handle = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE)) {
      handle_ = {handle, dlclose};
      return;
    }
  }
}

void* SharedLibrary::address_of(const char* name) const {
  return handle_ ? dlsym(handle_.get(), name) : nullptr;
}

std::string SharedLibrary::folder() const {
  std::array<char, PATH_MAX> path{};
  return handle_ && dlinfo(handle_.get(), RTLD_DI_ORIGIN, path.data()) == 0 ? path.data() : "";
}

}  // namespace wf
