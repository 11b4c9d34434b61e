// Whole files in and out. Every failure is an InputError that names the file and the cause.
#pragma once

#include <string>
#include <string_view>

namespace wf {

/// Refuses a file beyond max_file_bytes.
std::string read_bytes(const std::string& path);

/// The same, through decode_text.
std::string read_text_file(const std::string& path);

/// Replaces the file in one step, so that a failure leaves the old one whole.
void write_file(const std::string& path, std::string_view bytes);

/// Finds out before long work whether write_file is likely to succeed.
void require_writable(const std::string& path);

/// In lower case and with its dot; empty if there is none.
std::string extension_of(const std::string& path);

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// `path` is for the error message.
void write_all(const Descriptor& file, std::string_view bytes, const std::string& path);

/// Throws an InputError: "cannot <verb> <path>: <what errno says>".
[[noreturn]] void fail_with_errno(std::string_view verb, const std::string& path);

bool is_gzip(std::string_view bytes);
std::string gzip(std::string_view text);

/// Throws an InputError if it is damaged, or would grow beyond max_file_bytes.
std::string gunzip(std::string_view bytes);

}  // namespace wf
