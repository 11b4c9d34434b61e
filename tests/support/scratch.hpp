// Temporary folders, and running the real program in one.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace wf::test {

/// Removed, with all in it, at the end of the test.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  std::string operator/(std::string_view name) const { return path_ + '/' + std::string(name); }
  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;
  std::string read(std::string_view name) const;
  std::vector<std::string> names() const;

  struct Printed {
    int status;
    std::string out;
    std::string err;
  };
  /// Runs a shell command here, with the built programs first on the path and no GPU in sight.
  Printed run(const std::string& command) const;

 private:
  std::string path_;
};

/// The rows of CSV text, each by column name.
std::vector<std::map<std::string, std::string>> parse_csv(std::string_view text);

/// The message of the std::runtime_error that `work` throws; empty if it throws none.
std::string error_of(const std::function<void()>& work);

/// The bytes of a version 1 .npy file.
std::string npy_bytes(std::string_view dtype, std::string_view shape, bool fortran,
                      std::string_view data);

template <class T>
std::string bytes_of(const std::vector<T>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

}  // namespace wf::test
