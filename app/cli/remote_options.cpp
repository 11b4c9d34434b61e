#include "app/cli/remote_options.hpp"

#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

Descriptor open_terminal() {
  return Descriptor(open("/dev/tty", O_RDWR | O_CLOEXEC));
}

bool write_to(const Descriptor& terminal, const std::string& text) {
  return write(terminal.get(), text.data(), text.size()) >= 0;
}

/// Empty at Ctrl-D, or once `stop` is set.
std::optional<std::string> typed_line(const Descriptor& terminal, const StopFlag& stop) {
  std::string line;
  while (!stop) {
    if (pollfd wait{terminal.get(), POLLIN, 0}; poll(&wait, 1, 20) > 0) {
      char c = 0;
      if (read(terminal.get(), &c, 1) != 1) {
        break;
      }
      if (c == '\n') {
        return line;
      }
      line += c;
    }
  }
  return std::nullopt;
}

std::optional<std::string> ask_on_terminal(const Prompt& prompt, const StopFlag& stop) {
  const Descriptor terminal = open_terminal();
  termios usual{};
  if (tcgetattr(terminal.get(), &usual) != 0) {
    return std::nullopt;
  }
  const bool secret = prompt.kind == Prompt::Kind::secret;
  const bool consent = prompt.kind == Prompt::Kind::consent;
  termios asking = usual;
  asking.c_lflag &= secret ? ~tcflag_t{ECHO} : ~tcflag_t{0};
  tcsetattr(terminal.get(), TCSAFLUSH, &asking);
  std::optional<std::string> answer;
  if (write_to(terminal, "\r\033[K" + prompt.text + (consent ? " (yes/no) " : " "))) {
    answer = typed_line(terminal, stop);
  }
  tcsetattr(terminal.get(), TCSANOW, &usual);
  write_to(terminal, secret || !answer ? "\n" : "");
  return consent && lower_case(answer.value_or("")) != "yes" ? std::nullopt : answer;
}

}  // namespace

Option remote_option() {
  return {"remote", "HOST", "use the GPUs of another machine, through ssh"};
}

Option remote_program_option() {
  return {"remote-program", "PATH", "where warpfold is on that machine or in that container"};
}

Option launcher_option() {
  return {"launcher", "COMMAND", "start the engine through this, as in 'srun --gres=gpu:1'"};
}

std::unique_ptr<EngineClient> client_for(const Arguments& arguments,
                                         std::function<void(const std::string&)> tell) {
  Remote remote;
  arguments.read("remote", remote.host, parse_host);
  arguments.read("remote-program", remote.program, parse_remote_program);
  arguments.read("launcher", remote.launcher, parse_launcher);
  if (remote.name().empty()) {
    if (arguments.has("remote-program")) {
      throw InputError("--remote-program needs --remote HOST or --launcher COMMAND");
    }
    return std::make_unique<EngineClient>();
  }
  LoginPrompter prompter{.tell = std::move(tell)};
  if (!remote.host.empty() && open_terminal()) {
    prompter.ask = ask_on_terminal;
  }
  return std::make_unique<EngineClient>(std::make_unique<EngineLink>(remote, prompter));
}

}  // namespace wf
