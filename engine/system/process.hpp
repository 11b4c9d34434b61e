#pragma once

#include <atomic>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <sys/types.h>

#include "engine/system/files.hpp"

namespace wf {

/// The engine cannot be started or understood. One line, fit to show as it is.
class EngineError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Set from any thread, or from a signal handler, to end a wait within a few hundredths of a
/// second.
using StopFlag = std::atomic<bool>;

struct ProcessOptions {
  std::vector<std::string> environment;  // NAME=VALUE, over what is inherited
  /// A child in a group of its own that reads the terminal is suspended without a word.
  bool without_terminal = false;
  /// It has cleaning up to do, which the end of its input starts. It is killed only if that hangs.
  bool ends_with_input = false;
};

/// A child process that is spoken to in lines. It is started with no shell and in a process group
/// of its own, so that Ctrl-C reaches its owner alone, and it does not outlive this object.
class Process {
 public:
  explicit Process(const std::vector<std::string>& command, const ProcessOptions& options = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Queues a line, which goes out while read_line waits.
  void send(const std::string& line);

  /// The next line of standard output. Empty once that has closed, when `stop` is set, or after
  /// `limit_s` seconds with no line.
  std::optional<std::string> read_line(const StopFlag& stop, std::optional<double> limit_s = {});

  /// All further lines, until standard output closes or `stop` is set.
  std::string read_all(const StopFlag& stop);

  /// Waits a moment for output, and drops all that comes before `text`. True once that is next.
  bool skip_to(std::string_view text);

  /// False once standard output has closed.
  bool has_output() const { return static_cast<bool>(output_); }
  bool has_ended() const;

  /// Closes its input, and gives it some seconds to end by itself. A profiler or a sanitizer
  /// writes its report then.
  void dismiss();

  /// Returns at once; the system may need a while to take the process's memory back.
  void kill();

  /// Ends the process if need be, and says how it ended, with its last words on standard error.
  std::string cause_of_end();

  /// Ends the process if need be. Empty if a signal ended it.
  std::optional<int> exit_status();

  /// The last few thousand bytes of standard error.
  const std::string& last_errors() const { return last_errors_; }

 private:
  void exchange();
  int reap();

  pid_t pid_ = -1;
  bool ends_with_input_;
  std::optional<int> status_;
  Descriptor input_;
  Descriptor output_;
  Descriptor errors_;
  std::string unsent_;
  std::string received_;
  size_t searched_ = 0;  // how much of received_ is known to hold no line end
  std::string last_errors_;
};

/// The path of the running program. An engine that Python has loaded sets it to that of `warpfold`.
std::string& running_program();

/// The path of a program that stands beside the running one.
std::string sibling_program(std::string_view name);

}  // namespace wf
