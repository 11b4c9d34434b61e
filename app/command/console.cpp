#include "app/command/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include "engine/system/files.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

void to_standard_error(const std::string& text) {
  std::fputs(text.c_str(), stderr);
}

size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void print(std::string_view text, std::FILE* output) {
  if (std::fwrite(text.data(), 1, text.size(), output) != text.size() || std::fflush(output) != 0) {
    fail_with_errno("write", "standard output");
  }
}

void say(std::string_view message) {
  to_standard_error("warpfold: " + printable(message) + '\n');
}

StatusLine::StatusLine() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void StatusLine::show(std::string_view text) {
  if (since_shown_.seconds() < (on_terminal_ ? 0.1 : 2)) {
    return;
  }
  since_shown_ = {};
  showing_ = on_terminal_;
  to_standard_error(on_terminal_ ? "\r\033[K" + printable(text.substr(0, terminal_columns() - 1))
                                 : printable(text) + '\n');
}

void StatusLine::clear() {
  if (showing_) {
    to_standard_error("\r\033[K");
    showing_ = false;
  }
}

}  // namespace wf
