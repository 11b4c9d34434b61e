#include "engine/client/ssh_link.hpp"

#include <algorithm>
#include <array>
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

/// ssh closes its output before it has the status, so this waits for that.
bool link_failed(Process& ssh) {
  ssh.dismiss();
  return ssh.exit_status().value_or(ssh_failed) == ssh_failed;
}

/// Trying again would not help, and a server may ban those who do.
bool was_refused(const Process& ssh) {
  return has_said(ssh, "Permission denied") || has_said(ssh, "Host key verification failed") ||
         has_said(ssh, "authentication failures");
}

std::string in_brackets(const std::string& text) {
  return text.empty() ? "" : " (" + text + ")";
}

}  // namespace

SshLink::SshLink(Remote remote, LoginPrompter prompter, double patience_s)
    : remote_(std::move(remote)),
      prompter_(std::move(prompter)),
      patience_s_(patience_s),
      client_id_(unique_name()) {}

std::unique_ptr<Process> SshLink::start(std::vector<std::string> environment) const {
  if (!prompter_.ask) {
    environment.clear();
  }
  try {
    return std::make_unique<Process>(
        ssh_command(remote_, client_id_, prompter_.ask != nullptr),
        ProcessOptions{.environment = std::move(environment), .without_terminal = true});
  } catch (const EngineError& error) {
    throw EngineError(fmt::format("{}; to measure on {}, install OpenSSH's client (openssh-client)",
                                  error.what(), host()));
  }
}

std::unique_ptr<Process> SshLink::log_in(const StopFlag& stop) const {
  const PromptServer desk;
  auto ssh = start(desk.environment());
  Stopwatch waiting;
  bool told = false;
  while (!stop && !ssh->skip_to(hello_start) && ssh->has_output()) {
    const auto served = desk.serve(prompter_, stop);
    if (served == PromptServer::Served::declined && !stop) {
      throw EngineError(fmt::format("the login to {} was cancelled", host()));
    }
    if (served == PromptServer::Served::answered) {
      waiting = {};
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

std::unique_ptr<Process> SshLink::open(const StopFlag& stop) {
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

std::string SshLink::explain_failure(Process& ssh) const {
  const int status = ssh.exit_status().value_or(ssh_failed);
  const std::string said = last_words(ssh);
  if (status == ssh_failed) {
    return fmt::format("cannot connect to {}{}{}", host(), in_brackets(said),
                       was_refused(ssh) && !prompter_.ask
                           ? "; with no terminal, ssh cannot ask for a password or about a new host"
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

void SshLink::welcome(const EngineInfo& engine) {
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

SshLink::Working::Working(SshLink* link, std::span<const Case> cases) : link_(link) {
  if (link == nullptr) {
    return;
  }
  // The engine would open the path on its own machine, and might find other numbers there.
  if (const auto found = std::ranges::find(cases, Pattern::file, &Case::pattern);
      found != cases.end()) {
    throw InputError(fmt::format(
        "an input file is not sent to another machine; copy {} to {} and use 'warpfold run' there",
        quote(found->source), link->host()));
  }
  link->in_job_ = true;
  link->losses_ = 0;
}

SshLink::Working::~Working() {
  if (link_ != nullptr) {
    link_->in_job_ = false;
  }
}

bool SshLink::was_lost(Process& ssh, size_t done) {
  if (!link_failed(ssh)) {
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
