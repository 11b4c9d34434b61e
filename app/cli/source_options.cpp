#include "app/cli/source_options.hpp"

#include <set>

#include <fmt/core.h>

#include "app/command/console.hpp"
#include "engine/formats/kernel_file.hpp"
#include "engine/session/launch_options.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

std::string trace_hint(const Case& point, const Finding& finding, const Arguments& arguments) {
  std::string command = "warpfold trace";
  for (const Option& option : source_options()) {
    if (const auto text = arguments.text(option.name)) {
      command += " --" + option.name + (option.value_name.empty() ? "" : ' ' + shell_word(*text));
    }
  }
  command += fmt::format(" --op {} --type {} --block {} --sizes {}", id_of(point.op),
                         id_of(point.type), point.block, finding.n);
  constexpr size_t longest_list = 200;
  const bool listed = !finding.values.empty() && finding.values.size() <= longest_list;
  return command + (listed ? " --values=" + finding.values : "");
}

/// Says each thing once, however many settings it holds for.
void say_inspection(const UserKernel& kernel, const Inspection& inspection,
                    const Arguments& arguments, std::set<std::string>& said) {
  const auto tell = [&](const std::string& line) {
    if (!line.empty() && said.insert(line).second) {
      say(line);
    }
  };
  tell(inspection.launched);
  for (const Finding& finding : inspection.findings) {
    tell(fmt::format("{}{}: {}: {}", kernel.file_name,
                     finding.line != 0 ? fmt::format(":{}", finding.line) : "",
                     id_of(finding.severity), finding.text));
  }
  const Finding* worst = worst_finding(inspection);
  tell(worst != nullptr ? "to look closer: " + trace_hint(inspection.point, *worst, arguments)
                        : "");
  if (inspection.soundness == Soundness::sound) {
    tell(kernel.file_name + " is " + inspection.summary);
  } else if (inspection.soundness == Soundness::unsafe && !kernel.forced) {
    tell(kernel.file_name + " is not launched; --force launches it all the same");
  }
}

}  // namespace

std::vector<Option> source_options() {
  std::vector<Option> options = {
      {"source", "FILE", "a kernel of your own, with the parameters (in, out) or (in, out, n)"}};
  for (const LaunchOption& option : launch_options()) {
    options.push_back(
        {std::string(option.name), std::string(option.value_name), std::string(option.help)});
  }
  return options;
}

std::vector<Option> source_gpu_options() {
  std::vector<Option> options = source_options();
  options.insert(
      options.end(),
      {{"force", "", "launch it even if the simulator finds it out of bounds or never ending"},
       {"launch-limit", "SECONDS", "end the engine if one call of it takes longer (default 10)"}});
  return options;
}

std::optional<UserKernel> read_user_kernel(const Arguments& arguments) {
  const auto path = arguments.text("source");
  if (!path) {
    for (const Option& option : source_gpu_options()) {
      if (arguments.has(option.name)) {
        throw InputError("--" + option.name +
                         " describes a kernel of your own, so it needs --source");
      }
    }
    return std::nullopt;
  }
  UserKernel kernel = user_kernel_of(read_source_file(*path), *path);
  for (const LaunchOption& option : launch_options()) {
    arguments.with(option.name, [&](const std::string& text) { option.parse(kernel, text); });
  }
  kernel.forced = arguments.has("force");
  return kernel;
}

AskedFor asked_for(const Arguments& arguments) {
  return {.accumulate = arguments.has("accumulate"), .block = arguments.has("block")};
}

void say_lines(std::string_view log) {
  for (size_t end = 0; end != std::string_view::npos; log.remove_prefix(end + 1)) {
    end = log.find('\n');
    if (!trim(log.substr(0, end)).empty()) {
      say(log.substr(0, end));
    }
  }
}

std::optional<Soundness> validate(EngineClient& client, Plan& plan, const Arguments& arguments,
                                  const StopFlag& stop) {
  std::string refusal;
  std::set<std::string> said;
  const auto tell = [&](const Inspection& found) {
    const bool refused = found.soundness == Soundness::refused;
    if (refused && (found.log.empty() || found.findings.front().text == found.summary)) {
      refusal = found.summary;
      return;
    }
    say_inspection(*plan.user, found, arguments, said);
    refusal = refused ? plan.user->file_name + " does not compile" : refusal;
  };
  const auto soundness = inspect_plan(client, plan, asked_for(arguments), tell, stop);
  if (soundness == Soundness::refused) {
    throw InputError(refusal);
  }
  return soundness;
}

}  // namespace wf
