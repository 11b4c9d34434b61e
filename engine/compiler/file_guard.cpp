// NVRTC has no option that keeps it off the disk, and macros can hide a path from any scan of the
// source. It opens every header with fopen, so this program defines that function itself.
#include "engine/compiler/file_guard.hpp"

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <string_view>

#include <dlfcn.h>

#include "engine/system/paths.hpp"

namespace wf {
namespace {

constinit std::atomic<const std::filesystem::path*> nvrtc_folder = nullptr;

/// The driver, which NVRTC may load, has files of its own to read.
bool is_in_nvrtc(const void* address) {
  Dl_info info{};
  return dladdr(address, &info) != 0 &&
         std::string_view(info.dli_fname).find("libnvrtc") != std::string_view::npos;
}

std::FILE* guarded_open(const char* path, const char* mode, const void* caller) {
  static const auto open = reinterpret_cast<decltype(&std::fopen)>(dlsym(RTLD_NEXT, "fopen"));
  const std::filesystem::path* folder = nvrtc_folder;
  if (folder == nullptr || !is_in_nvrtc(caller)) {
    return open(path, mode);
  }
  // The toolkit's own links are trusted, but ".." must not climb out through one.
  const auto normal = std::filesystem::path(path).lexically_normal();
  if (!lies_in(normal, *folder)) {
    errno = ENOENT;
    return nullptr;
  }
  return open(normal.c_str(), mode);
}

}  // namespace

void confine_nvrtc_to(const std::filesystem::path& folder) {
  static const std::filesystem::path kept = folder.lexically_normal();
  nvrtc_folder = &kept;
}

}  // namespace wf

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
extern "C" std::FILE* fopen(const char* path, const char* mode) {
  return wf::guarded_open(path, mode, __builtin_return_address(0));
}
