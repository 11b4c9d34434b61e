#include "engine/system/input_files.hpp"

#include <cerrno>
#include <cstdlib>
#include <map>

#include <fcntl.h>
#include <unistd.h>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// Changed only between jobs.
std::map<std::string, Descriptor>& received_files() {
  static std::map<std::string, Descriptor> files;
  return files;
}

}  // namespace

void receive_input_file(const std::string& path, uint64_t offset, std::string_view bytes) {
  const char* chosen = std::getenv("TMPDIR");
  const std::string folder = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  Descriptor& copy = received_files()[path];
  if (offset == 0) {
    std::string name = folder + "/warpfold-XXXXXX";
    copy = Descriptor(mkostemp(name.data(), O_CLOEXEC));
    if (!copy) {
      fail_with_errno("write in", folder);
    }
    unlink(name.c_str());
  } else if (!copy || static_cast<uint64_t>(lseek(copy.get(), 0, SEEK_END)) != offset) {
    throw InputError("a part of " + quote(path) + " came out of order");
  }
  write_all(copy, bytes, folder);
}

Descriptor open_input_file(const std::string& path) {
  const auto copy = received_files().find(path);
  return Descriptor(copy != received_files().end()
                        ? fcntl(copy->second.get(), F_DUPFD_CLOEXEC, 0)
                        : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

}  // namespace wf
