#include "app/cli/source_options.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "app/command/console.hpp"
#include "engine/formats/kernel_file.hpp"
#include "engine/session/launch_options.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

std::string trace_hint(UserKernel kernel, const Inspection& inspection, const Finding& finding,
                       const Arguments& arguments) {
  const Case& point = inspection.point;
  std::string command = "warpfold trace --source " + shell_word(*arguments.text("source"));
  append(command, " ",
         join(launch_words(as_tried(std::move(kernel), inspection, &finding)), " ", shell_word));
  append(command, " ", join(shape_words(point, &finding), " ", shell_word));
  command += point.offset != 0 ? fmt::format(" --offset {}", point.offset) : "";
  command += fmt::format(" --op {} --type {} --block {} --sizes {}", id_of(point.op),
                         id_of(point.type), point.block, finding.n);
  constexpr size_t longest_list = 200;
  const bool listed = !finding.values.empty() && finding.values.size() <= longest_list;
  return command + (listed ? " --values=" + finding.values : "");
}

/// Says each thing once, however many settings it holds for.
void say_inspection(const UserKernel& kernel, const Inspection& inspection, Task task,
                    const Arguments& arguments, std::set<std::string>& said) {
  const auto tell = [&](const std::string& line) {
    if (!line.empty() && said.insert(line).second) {
      say(line);
    }
  };
  if (!inspection.headers.empty()) {
    tell("These headers are used, and are stored in a saved run: " +
         join(inspection.headers, ", ", [](const Header& each) { return printable(each.name); }));
  }
  tell(inspection.launched);
  for (const Finding& finding : inspection.findings) {
    tell(fmt::format("{}{}: {}: {}", kernel.file_name,
                     finding.line != 0 ? fmt::format(":{}", finding.line) : "",
                     id_of(finding.severity), finding.text));
  }
  const Finding* worst = worst_finding(inspection);
  tell(worst != nullptr ? "for details: " + trace_hint(kernel, inspection, *worst, arguments) : "");
  // A check ends with its verdicts.
  if (task != Task::check && inspection.summary.starts_with("right")) {
    tell(verdict_line(kernel.id, inspection.summary));
  }
  if (inspection.soundness == Soundness::unsafe && !kernel.forced) {
    tell(fmt::format("{} is not launched{}; --force launches it anyway", kernel.id,
                     inspection.covered != Soundness::unsafe ? " at other lengths" : ""));
  }
}

}  // namespace

std::vector<Option> source_options() {
  std::vector<Option> options = {
      {"source", "FILE",
       "a kernel of your own, with the parameters (in, out, n) or (in, out, rows, cols)"}};
  for (const LaunchOption& option : launch_options()) {
    options.push_back({std::string(option.name), std::string(option.value_name),
                       std::string(option.help), option.repeats});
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
      if (arguments.has(option.name) && option.name != "launch-limit") {
        throw InputError(option.dashed() + " describes a kernel of your own, so it needs --source");
      }
    }
    return std::nullopt;
  }
  if (is_python(*path)) {
    throw InputError("--source takes CUDA; give a Python file to 'run' or 'check' with --python");
  }
  UserKernel kernel = user_kernel_of(read_source_file(*path), *path);
  for (const LaunchOption& option : launch_options()) {
    arguments.with(option.name, [&](const std::string& text) { option.parse(kernel, text); });
  }
  kernel.forced = arguments.has("force");
  return kernel;
}

AskedFor asked_for(const Arguments& arguments) {
  return {.accumulate = arguments.has("accumulate"),
          .block = arguments.has("block"),
          .op = arguments.has("op") || arguments.has("preset"),
          .sizes = std::ranges::any_of(std::array{"sizes", "values", "input", "shape", "width"},
                                       [&](const char* option) { return arguments.has(option); })};
}

void say_lines(std::string_view log) {
  for (size_t end = 0; end != std::string_view::npos; log.remove_prefix(end + 1)) {
    end = log.find('\n');
    if (!trim(log.substr(0, end)).empty()) {
      say(log.substr(0, end));
    }
  }
}

std::string verdict_line(const std::string& id, const std::string& summary) {
  const bool is_adjective =
      summary.starts_with("right") || summary.starts_with("wrong") || summary.starts_with("not ");
  return printable(id) + (is_adjective ? " is " : ": ") + summary;
}

std::vector<InspectedPlan> validate(EngineClient& client, const Plan& plan,
                                    const Arguments& arguments, const StopFlag& stop) {
  say("compiling " + plan.user->file_name + " and checking it in the simulator");
  std::string refusal;
  std::set<std::string> said;
  const auto tell = [&](const UserKernel& kernel, const Inspection& found) {
    const bool refused = found.soundness == Soundness::refused;
    if (refused && (found.log.empty() || found.findings.front().text == found.summary)) {
      refusal = found.summary;
      return;
    }
    say_inspection(kernel, found, plan.task, arguments, said);
    refusal = refused ? kernel.file_name + " does not compile" : refusal;
  };
  auto plans = inspect_plan(client, plan, asked_for(arguments), tell, stop);
  if (plans && plans->empty()) {
    throw InputError(refusal);
  }
  return std::move(plans).value_or(std::vector<InspectedPlan>());
}

}  // namespace wf
