#include "engine/session/command_words.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/nvtx_names.hpp"
#include "engine/session/launch_options.hpp"

namespace wf {

std::vector<std::string> case_words(Sweep sweep, const UserKernel* user, const std::string& path) {
  std::vector<std::string> words;
  if (user != nullptr) {
    words = launch_words(*user);
    words.insert(words.begin(), "--source=" + path);
    sweep.kernels.clear();
  }
  if (!sweep.shapes.empty()) {
    sweep.sizes.clear();
  }
  for (const SweepOption& option : sweep_options()) {
    const std::string value = option.spell(sweep);
    const bool guessed = user != nullptr && (option.name == "op" || option.name == "block" ||
                                             option.name == "accumulate");
    if (!value.empty() && (guessed || value != option.spell(Sweep()))) {
      words.push_back(fmt::format("--{}={}", option.name, value));
    }
  }
  return words;
}

std::string why_not_profiled(const Measurement& m) {
  if (m.imported) {
    return "another tool measured this point";
  }
  return m.point.memory == Memory::host ? "this kernel runs on the CPU" : "";
}

std::string ncu_command(const Measurement& m, const ProfileTarget& target) {
  // The kernels run in the engine, which is a child process. The clocks stay as they are timed.
  // clang-format off
  std::vector<std::string> words = {"ncu", "--target-processes", "all", "--clock-control", "none",
      "--set", "full", "--nvtx", "--nvtx-include", fmt::format("{}/", profiled_range)};
  // clang-format on
  if (m.point.cache == Cache::hot) {
    words.insert(words.end(), {"--cache-control", "none"});
  }
  if (target.user != nullptr && m.usage) {
    // The run goes on to any other kernels of the file.
    words.insert(words.end(), {"--launch-count", std::to_string(m.usage->launches)});
  }
  words.insert(words.end(), {target.program, "run"});
  std::ranges::copy(case_words(sweep_of(m.point), target.user, target.user_path),
                    std::back_inserter(words));
  if (target.user != nullptr) {
    words.emplace_back("--launch-limit=600");  // ncu runs each launch dozens of times
  }
  if (target.user != nullptr && target.user->forced) {
    words.emplace_back("--force");
  }
  if (target.device != 0) {
    words.push_back(fmt::format("--device={}", target.device));
  }
  return join(words, " ", shell_word);
}

}  // namespace wf
