// How ssh's questions reach the user. ssh has no terminal here, so for each password, passphrase
// or new host key it runs the program in SSH_ASKPASS. That is `warpfold`, which passes the question
// to the process that started ssh, and prints the answer.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/client/remote.hpp"
#include "engine/system/process.hpp"

namespace wf {

/// The end that has the user.
class PromptServer {
 public:
  PromptServer();

  /// What ssh needs in its environment, as NAME=VALUE. A jump host's ssh inherits it.
  std::vector<std::string> environment() const;

  enum class Served { nothing, answered, declined };
  /// Puts a question to the user, if one is waiting.
  Served serve(const LoginPrompter& prompter, const StopFlag& stop) const;

 private:
  std::string name_;
  Descriptor listener_;
};

/// The other end. Does its work and gives the exit status, if ssh started this process to ask.
std::optional<int> relay_prompt(int argc, char** argv);

}  // namespace wf
