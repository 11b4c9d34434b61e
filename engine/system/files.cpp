#include "engine/system/files.hpp"

#include <array>
#include <atomic>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/text/errors.hpp"
#include "engine/text/limits.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

namespace fs = std::filesystem;

/// A new file beside the target, which is removed unless it takes the target's place.
class Replacement {
 public:
  explicit Replacement(const std::string& path) : path_(path) {
    std::error_code ignored;
    target_ = fs::weakly_canonical(path, ignored);  // write through a link, not over it
    if (target_.empty()) {
      target_ = path;
    }
    struct stat old{};
    const bool exists = stat(target_.c_str(), &old) == 0;
    if (exists && access(target_.c_str(), W_OK) != 0) {
      fail_with_errno("write", path_);
    }
    static std::atomic<unsigned> serial;
    do {
      temporary_ = target_.parent_path() / fmt::format(".warpfold-{}-{}", getpid(), serial++);
      file_ = Descriptor(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    } while (!file_ && errno == EEXIST);
    if (!file_) {
      fail_with_errno("write", path_);
    }
    if (exists) {
      fchmod(file_.get(), old.st_mode & 0777U);
    }
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() { unlink(temporary_.c_str()); }

  void commit(std::string_view bytes) {
    write_all(file_, bytes, path_);
    if (fsync(file_.get()) != 0 || rename(temporary_.c_str(), target_.c_str()) != 0) {
      fail_with_errno("write", path_);
    }
  }

 private:
  std::string path_;
  fs::path target_;
  fs::path temporary_;
  Descriptor file_;
};

/// A pipe or a device cannot be replaced, and is written as it is.
bool is_stream(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    return false;
  }
  if (S_ISDIR(status.st_mode)) {
    errno = EISDIR;
    fail_with_errno("write", path);
  }
  return !S_ISREG(status.st_mode);
}

}  // namespace

std::string read_bytes(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) {
    fail_with_errno("read", path);
  }
  const auto require_room = [&](size_t size) {
    if (size > max_file_bytes) {
      throw InputError(fmt::format("{} is too large; a file may have up to {}", quote(path),
                                   format_bytes(max_file_bytes)));
    }
  };
  require_room(status.st_size);
  std::string bytes;
  bytes.reserve(status.st_size);
  std::array<char, 1 << 16> buffer{};
  while (const ssize_t got = read(file.get(), buffer.data(), buffer.size())) {
    if (got > 0) {
      require_room(bytes.size() + got);  // a pipe has no size to ask for
      bytes.append(buffer.data(), got);
    } else if (errno != EINTR) {
      fail_with_errno("read", path);
    }
  }
  return bytes;
}

std::string read_text_file(const std::string& path) {
  std::string bytes = read_bytes(path);
  try {
    return decode_text(std::move(bytes));
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}", quote(path), error.what()));
  }
}

void write_all(const Descriptor& file, std::string_view bytes, const std::string& path) {
  while (!bytes.empty()) {
    const ssize_t written = write(file.get(), bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      fail_with_errno("write", path);
    }
  }
}

void write_file(const std::string& path, std::string_view bytes) {
  if (!is_stream(path)) {
    Replacement(path).commit(bytes);
    return;
  }
  const Descriptor stream(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (!stream) {
    fail_with_errno("write", path);
  }
  write_all(stream, bytes, path);
}

void require_writable(const std::string& path) {
  if (!is_stream(path)) {
    const Replacement trial(path);
  }
}

std::string extension_of(const std::string& path) {
  return lower_case(fs::path(path).extension().string());
}

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    close(number_);
  }
}

void fail_with_errno(std::string_view verb, const std::string& path) {
  const std::string cause = std::generic_category().message(errno);
  throw InputError(fmt::format("cannot {} {}: {}", verb, quote(path), cause));
}

}  // namespace wf
