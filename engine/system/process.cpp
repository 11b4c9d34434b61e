#include "engine/system/process.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <span>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/system/stopwatch.hpp"
#include "engine/text/limits.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

constexpr int poll_milliseconds = 20;
constexpr size_t kept_error_bytes = 32 << 10;  // Python lists its modules after a traceback

/// Sockets rather than pipes: writing to a dead child then gives an error, not SIGPIPE.
struct Channel {
  Channel() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      throw EngineError("cannot start the engine: " + std::generic_category().message(errno));
    }
    ours = Descriptor(ends[0]);
    theirs = Descriptor(ends[1]);
  }
  Descriptor ours;
  Descriptor theirs;
};

/// Appends what has arrived, and closes the descriptor at its end.
void receive(Descriptor& from, std::string& text) {
  std::array<char, 1 << 16> buffer;
  const ssize_t got = recv(from.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
  if (got > 0) {
    text.append(buffer.data(), got);
  } else if (got == 0 || (errno != EAGAIN && errno != EINTR)) {
    from = Descriptor();
  }
}

std::vector<std::string> environment_with(std::vector<std::string> settings) {
  const size_t given = settings.size();
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view setting = *inherited;
    const auto replaces = [&](const std::string& other) {
      return other.starts_with(setting.substr(0, setting.find('=') + 1));
    };
    if (std::ranges::none_of(std::span(settings).first(given), replaces)) {
      settings.emplace_back(setting);
    }
  }
  return settings;
}

/// With a null at the end.
std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

}  // namespace

Process::Process(const std::vector<std::string>& command, const ProcessOptions& options)
    : ends_with_input_(options.ends_with_input) {
  std::array<Channel, 3> channels;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; number < 3; ++number) {
    posix_spawn_file_actions_adddup2(&actions, channels.at(number).theirs.get(), number);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes,
                           options.without_terminal ? POSIX_SPAWN_SETSID : POSIX_SPAWN_SETPGROUP);

  std::vector<std::string> words = command;
  std::vector<std::string> settings = environment_with(options.environment);
  const int error = posix_spawnp(&pid_, words[0].c_str(), &actions, &attributes,
                                 pointers_to(words).data(), pointers_to(settings).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw EngineError(fmt::format("cannot start {}: {}", quote(command[0]),
                                  std::generic_category().message(error)));
  }
  input_ = std::move(channels[0].ours);
  output_ = std::move(channels[1].ours);
  errors_ = std::move(channels[2].ours);
}

Process::~Process() {
  reap();
}

void Process::send(const std::string& line) {
  unsent_ += line;
  unsent_ += '\n';
}

std::optional<std::string> Process::read_line(const StopFlag& stop, std::optional<double> limit_s) {
  const Stopwatch waited;
  for (bool late = false;;) {
    if (const size_t end = received_.find('\n', searched_); end != std::string::npos) {
      std::string line = received_.substr(0, end);
      received_.erase(0, end + 1);
      searched_ = 0;
      return line;
    }
    searched_ = received_.size();
    if (!output_ || stop || late) {
      return std::nullopt;
    }
    if (received_.size() > max_file_bytes) {
      throw EngineError("the engine sent a line with no end");
    }
    // Judged before the last look, so that an answer is not lost while this process is suspended.
    late = limit_s && waited.seconds() > *limit_s;
    exchange();
  }
}

std::string Process::read_all(const StopFlag& stop) {
  std::string text;
  while (const std::optional<std::string> line = read_line(stop)) {
    text.append(*line).push_back('\n');
  }
  return text;
}

bool Process::skip_to(std::string_view text) {
  if (!received_.starts_with(text)) {
    exchange();
    // The end of what has come may be the start of the text.
    const size_t unsure = received_.size() - std::min(received_.size(), text.size());
    received_.erase(0, std::min(received_.find(text), unsure));
    searched_ = 0;
  }
  return received_.starts_with(text);
}

void Process::exchange() {
  std::array<pollfd, 3> waits = {{{unsent_.empty() ? -1 : input_.get(), POLLOUT, 0},
                                  {output_.get(), POLLIN, 0},
                                  {errors_.get(), POLLIN, 0}}};
  poll(waits.data(), waits.size(), poll_milliseconds);
  if (waits[0].revents != 0) {
    const ssize_t sent =
        ::send(input_.get(), unsent_.data(), unsent_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) {
      unsent_.erase(0, sent);
    } else if (errno != EAGAIN && errno != EINTR) {
      unsent_.clear();  // the child has gone, as the end of its output will show
    }
  }
  if (waits[1].revents != 0) {
    receive(output_, received_);
  }
  if (waits[2].revents != 0) {
    receive(errors_, last_errors_);
    last_errors_.erase(0, last_errors_.size() - std::min(last_errors_.size(), kept_error_bytes));
  }
}

bool Process::has_ended() const {
  siginfo_t child{};
  return status_ || waitid(P_PID, pid_, &child, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         child.si_pid != 0;
}

void Process::dismiss() {
  input_ = Descriptor();
  for (const Stopwatch watch; !has_ended() && watch.seconds() < 10;) {
    poll(nullptr, 0, 2);
  }
}

void Process::kill() {
  if (ends_with_input_) {
    input_ = Descriptor();
  } else if (!status_) {
    ::kill(-pid_, SIGKILL);
  }
}

int Process::reap() {
  if (!status_) {
    if (ends_with_input_) {
      dismiss();
    }
    ::kill(-pid_, SIGKILL);
    int status = 0;
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    status_ = status;
    if (errors_) {
      receive(errors_, last_errors_);
    }
  }
  return *status_;
}

std::optional<int> Process::exit_status() {
  const int status = reap();
  return WIFEXITED(status) ? std::optional(WEXITSTATUS(status)) : std::nullopt;
}

std::string Process::cause_of_end() {
  const int status = reap();
  std::string cause = WIFSIGNALED(status) ? fmt::format("signal {}, {}", WTERMSIG(status),
                                                        strsignal(WTERMSIG(status)))
                                          : fmt::format("exit status {}", WEXITSTATUS(status));
  const std::string_view said = trim(last_errors_);
  append(cause, ": ", printable(said.substr(said.rfind('\n') + 1)));
  return cause;
}

std::string& running_program() {
  static std::string path = std::filesystem::read_symlink("/proc/self/exe");
  return path;
}

std::string sibling_program(std::string_view name) {
  return std::filesystem::path(running_program()).replace_filename(name);
}

}  // namespace wf
