#include "engine/client/engine_link.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include <fmt/core.h>
#include <poll.h>

#include "engine/client/askpass.hpp"
#include "engine/system/local_socket.hpp"
#include "engine/system/resources.hpp"
#include "engine/system/stopwatch.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

constexpr std::string_view hello_start = R"({"message":"hello")";
constexpr std::array pauses_s = {1, 2, 4, 8};  // between attempts to get a connection back
constexpr int max_losses = 3;
constexpr int ssh_failed = 255;
constexpr int cannot_execute = 126;
constexpr int not_found = 127;

bool has_said(const Process& ssh, std::string_view words) {
  return ssh.last_errors().find(words) != std::string::npos;
}

/// ssh often gives the cause in the last line but one.
std::string last_words(const Process& ssh) {
  std::vector<std::string_view> lines = split(ssh.last_errors(), '\n');
  std::erase(lines, "");
  return join(std::span(lines).last(std::min<size_t>(lines.size(), 2)), " ", printable);
}

/// Trying again would not help, and a server may ban those who do.
bool was_refused(const Process& ssh) {
  return has_said(ssh, "Permission denied") || has_said(ssh, "Host key verification failed") ||
         has_said(ssh, "authentication failures");
}

std::string in_brackets(const std::string& text) {
  return text.empty() ? "" : " (" + text + ")";
}

/// Tells what a launcher says while it waits, such as "job 7 queued and waiting for resources",
/// and now and then that it still does.
class QueueNews {
 public:
  void follow(const Process& launcher, const LoginPrompter& prompter, const std::string& name) {
    const std::string_view said = launcher.last_errors();
    const std::vector<std::string_view> lines = split(said.substr(0, said.rfind('\n') + 1), '\n');
    const auto last = std::ranges::find_if(lines.rbegin(), lines.rend(),
                                           [](std::string_view line) { return !line.empty(); });
    if (last != lines.rend() && *last != last_line_) {
      last_line_ = *last;
      prompter.tell(printable(last_line_));
    }
    if (waited_.seconds() > next_s_) {
      prompter.tell(fmt::format("still waiting for {} after {}", name,
                                next_s_ < 60 ? "10 s" : fmt::format("{:.0f} min", next_s_ / 60)));
      next_s_ = std::max(60.0, std::min(2 * next_s_, next_s_ + 600));
    }
  }

 private:
  std::string last_line_;
  Stopwatch waited_;
  double next_s_ = 10;
};

/// By its time limit or by a person. Another job would go against either.
bool was_cancelled(Process& launcher) {
  return launcher.exit_status() == 128 + SIGTERM || has_said(launcher, "CANCELLED") ||
         has_said(launcher, "Job step aborted") || has_said(launcher, "has been revoked");
}

}  // namespace

EngineLink::EngineLink(Remote remote, LoginPrompter prompter, double patience_s)
    : remote_(std::move(remote)),
      prompter_(std::move(prompter)),
      patience_s_(patience_s),
      client_id_(unique_name()) {}

std::unique_ptr<Process> EngineLink::start(std::vector<std::string> environment) const {
  if (!prompter_.ask) {
    environment.clear();
  }
  try {
    return std::make_unique<Process>(engine_command(remote_, client_id_, prompter_.ask != nullptr),
                                     ProcessOptions{.environment = std::move(environment),
                                                    .without_terminal = true,
                                                    .ends_with_input = remote_.host.empty()});
  } catch (const EngineError& error) {
    if (remote_.host.empty()) {
      throw;
    }
    throw EngineError(fmt::format("{}; to measure on {}, install OpenSSH's client (openssh-client)",
                                  error.what(), host()));
  }
}

std::unique_ptr<Process> EngineLink::log_in(const StopFlag& stop) const {
  const PromptServer desk;
  auto ssh = start(desk.environment());
  Stopwatch waiting;
  bool told = false;
  QueueNews queue;
  while (!stop && !ssh->skip_to(hello_start) && ssh->has_output()) {
    const auto served = desk.serve(prompter_, stop);
    if (served == PromptServer::Served::declined && !stop) {
      throw EngineError(fmt::format("the login to {} was cancelled", host()));
    }
    if (served == PromptServer::Served::answered) {
      waiting = {};
    }
    if (!remote_.launcher.empty()) {
      queue.follow(*ssh, prompter_, host());
      continue;
    }
    if (waiting.seconds() > patience_s_ / 6 && !std::exchange(told, true)) {
      prompter_.tell(fmt::format("still waiting for {}{}", host(), in_brackets(last_words(*ssh))));
    }
    if (waiting.seconds() > patience_s_) {
      throw EngineError(fmt::format(
          "no engine answered from {0} in {1:.0f} s{2}; check that 'ssh {0} true' returns at once",
          host(), patience_s_, in_brackets(last_words(*ssh))));
    }
  }
  return stop ? nullptr : std::move(ssh);
}

std::unique_ptr<Process> EngineLink::open(const StopFlag& stop) {
  for (size_t attempt = 0;; ++attempt) {
    auto ssh = log_in(stop);
    if (!ssh || ssh->skip_to(hello_start)) {
      return ssh;
    }
    if (!link_failed(*ssh) || !in_job_ || was_refused(*ssh) || attempt == pauses_s.size()) {
      throw EngineError(explain_failure(*ssh));
    }
    for (const Stopwatch pause; pause.seconds() < pauses_s.at(attempt);) {
      if (stop) {
        return nullptr;
      }
      poll(nullptr, 0, 20);
    }
  }
}

/// ssh closes its output before it has the status, so this waits for that.
bool EngineLink::link_failed(Process& ssh) const {
  ssh.dismiss();
  return !remote_.host.empty() && ssh.exit_status().value_or(ssh_failed) == ssh_failed;
}

std::string EngineLink::explain_failure(Process& ssh) const {
  const int status = ssh.exit_status().value_or(ssh_failed);
  const std::string said = last_words(ssh);
  if (link_failed(ssh)) {
    return fmt::format("cannot connect to {}{}{}", host(), in_brackets(said),
                       was_refused(ssh) && !prompter_.ask
                           ? "; with no terminal, ssh cannot ask for a password or about a new host"
                           : "");
  }
  if (!remote_.launcher.empty()) {
    return fmt::format("the launcher started no engine (exit status {}{}{}){}", status,
                       said.empty() ? "" : ": ", said,
                       has_said(ssh, "warpfold") && !has_said(ssh, "shared libraries")
                           ? "; if warpfold has another path there, give it with --remote-program"
                           : "");
  }
  // The loader ends with the same status as the shell does.
  if (status == not_found && !has_said(ssh, "shared libraries")) {
    return remote_.program.empty()
               ? fmt::format(
                     "warpfold is not on the PATH that ssh gets on {}, nor in ~/.local/bin; "
                     "install it there, or give its path (--remote-program)",
                     host())
               : fmt::format("there is no {} on {}", quote(remote_.program), host());
  }
  if (status == cannot_execute) {
    return fmt::format("the program on {} cannot be run{}", host(), in_brackets(said));
  }
  return fmt::format("the engine on {} ended as it started ({})", host(), ssh.cause_of_end());
}

void EngineLink::welcome(const EngineInfo& engine) {
  if (in_job_ && known_ && (known_->platform != engine.platform || known_->gpus != engine.gpus)) {
    throw EngineError(fmt::format(
        "{} now has other hardware or software than when the run began, so the run ends here",
        host()));
  }
  if (!known_ && engine.platform.program != program_version()) {
    prompter_.tell(fmt::format("{} has Warpfold {} and this is {}; its own kernels are measured",
                               host(), printable(engine.platform.program), program_version()));
  }
  known_ = engine;
}

EngineLink::Working::Working(EngineLink* link) : link_(link) {
  if (link != nullptr) {
    link->in_job_ = true;
    link->losses_ = 0;
  }
}

EngineLink::Working::~Working() {
  if (link_ != nullptr) {
    link_->in_job_ = false;
  }
}

bool EngineLink::was_lost(Process& ssh, size_t done) {
  const bool lost = link_failed(ssh);
  if (!lost && !remote_.launcher.empty() && was_cancelled(ssh)) {
    throw EngineError("the launcher's job was ended" + in_brackets(last_words(ssh)));
  }
  if (!remote_.launcher.empty() && ssh.exit_status() == 0) {
    throw EngineError(
        "the engine got no request; the launcher must pass on standard input, as 'docker run -i' "
        "does");
  }
  if (!lost) {
    return false;
  }
  losses_ = std::exchange(done_at_loss_, done) == done ? losses_ + 1 : 1;
  const std::string news =
      fmt::format("the connection to {} was lost{}", host(), in_brackets(last_words(ssh)));
  if (losses_ == max_losses) {
    throw EngineError(fmt::format("{}, {} times with no point finished", news, losses_));
  }
  prompter_.tell(news + "; connecting again to go on");
  return true;
}

}  // namespace wf
