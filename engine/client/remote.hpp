// An engine on another machine or behind a launcher, and the command that starts it.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wf {

struct Remote {
  /// As ssh takes it: an alias, user@host or ssh://user@host:port. Empty for this machine.
  std::string host;
  std::string program;   // the path of `warpfold` there; empty to look on the PATH
  std::string launcher;  // a shell command that runs its arguments, such as "srun --gres=gpu:1"

  /// The host, or else the launcher's program.
  std::string name() const;
  bool operator==(const Remote&) const = default;
};

/// Something that ssh asks of the user.
struct Prompt {
  enum class Kind { secret, text, consent };
  Kind kind = Kind::secret;
  std::string text;  // printable, but for its line ends
};

/// The user, as a login sees them. Both are called on the thread that connects.
struct LoginPrompter {
  /// Empty if the user declines, or once the flag is set. Null where nobody can be asked.
  std::function<std::optional<std::string>(const Prompt&, const std::atomic<bool>& stop)> ask;
  std::function<void(const std::string&)> tell = [](const std::string&) {};
};

/// Each returns the text, or throws an InputError if it could not be passed on safely.
std::string parse_host(std::string_view text);
std::string parse_remote_program(std::string_view text);
std::string parse_launcher(std::string_view text);

/// The words that start the engine there. Of engines with the same `client_id`, a name of letters
/// and digits, only the newest lives. If not `attended`, ssh fails where it would have to ask.
std::vector<std::string> engine_command(const Remote& remote, std::string_view client_id,
                                        bool attended);

}  // namespace wf
