#include "engine/client/askpass.hpp"

#include <cstdio>
#include <cstdlib>

#include <fmt/core.h>

#include "engine/system/local_socket.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

constexpr const char* desk_variable = "WARPFOLD_PROMPT_DESK";

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// A server writes some of the prompts.
Prompt prompt_from(std::string_view hint, std::string_view text) {
  Prompt prompt{.text = join(split(text, '\n'), "\n", printable)};
  if (hint == "confirm") {
    prompt.kind = Prompt::Kind::consent;
  } else if (text.find("(yes/no") != std::string_view::npos || text.starts_with("Please type ")) {
    prompt.kind = Prompt::Kind::text;
  }
  return prompt;
}

}  // namespace

PromptServer::PromptServer() : name_(unique_name()), listener_(listen_locally(name_)) {}

std::vector<std::string> PromptServer::environment() const {
  std::vector<std::string> settings = {"SSH_ASKPASS=" + sibling_program("warpfold"),
                                       "SSH_ASKPASS_REQUIRE=force",
                                       fmt::format("{}={}", desk_variable, name_)};
  if (variable("DISPLAY").empty()) {
    settings.emplace_back("DISPLAY=none");  // before 8.4, OpenSSH asks only if there is one
  }
  return settings;
}

PromptServer::Served PromptServer::serve(const LoginPrompter& prompter,
                                         const StopFlag& stop) const {
  const Descriptor caller = accept_locally(listener_, 0);
  const std::string packet = caller ? receive_packet(caller) : "";
  const size_t end = packet.find('\n');
  if (end == std::string::npos) {
    return Served::nothing;
  }
  const std::string hint = packet.substr(0, end);
  const Prompt prompt = prompt_from(hint, packet.substr(end + 1));
  if (hint == "none") {  // such as "touch your key"
    prompter.tell(prompt.text);
    return Served::answered;
  }
  const auto answer = prompter.ask(prompt, stop);
  if (answer) {
    send_packet(caller, *answer + '\n');
  }
  return answer ? Served::answered : Served::declined;
}

std::optional<int> relay_prompt(int argc, char** argv) {
  // All that ssh starts inherits the variable, and a stand-in for ssh may start an engine.
  if (variable(desk_variable).empty() || argc != 2 || std::string_view(argv[1]) == "serve") {
    return std::nullopt;
  }
  const Descriptor desk = connect_locally(variable(desk_variable));
  send_packet(desk, fmt::format("{}\n{}", variable("SSH_ASKPASS_PROMPT"), argv[1]));
  const std::string answer = receive_packet(desk);
  std::fputs(answer.c_str(), stdout);
  return answer.empty() ? EXIT_FAILURE : EXIT_SUCCESS;
}

}  // namespace wf
