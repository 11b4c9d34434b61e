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
  command +=
      fmt::format(" --op {} --type {} --block {}", id_of(point.op), id_of(point.type), point.block);
  command += point.shape.size() > 2 ? "" : fmt::format(" --sizes {}", finding.n);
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

Option launch_limit_option() {
  return {"launch-limit", "SECONDS", "end the engine if one call of it takes longer (default 10)"};
}

std::vector<Option> source_gpu_options() {
  std::vector<Option> options = source_options();
  for (Option& option : options) {
    if (option.name == "source" || option.name == "entry") {
      option.repeats = true;
      option.help += "; repeat it for several";
    }
  }
  options.insert(
      options.end(),
      {{"force", "", "launch it even if the simulator finds it out of bounds or never ending"},
       launch_limit_option()});
  return options;
}

std::vector<Arguments> for_each_source(const Arguments& arguments) {
  const auto all = [&](const char* name) {
    std::vector<std::string> values;
    arguments.with(name, [&](const std::string& value) { values.push_back(value); });
    return values;
  };
  const std::vector<std::string> paths = all("source");
  const std::vector<std::string> entries = all("entry");
  if (paths.empty()) {
    read_user_kernel(arguments);  // refuses the options that need it
    return {};
  }
  if (paths.size() > 1 && entries.size() > 1 && paths.size() != entries.size()) {
    throw InputError(
        fmt::format("with {} files, give --entry once for all or once for each", paths.size()));
  }
  std::vector<Arguments> sources(std::max(paths.size(), entries.size()), arguments);
  for (size_t i = 0; i < sources.size(); ++i) {
    auto& options = sources[i].options;
    options.erase("source");
    options.erase("entry");
    options.emplace("source", paths[i % paths.size()]);
    if (!entries.empty()) {
      options.emplace("entry", entries[i % entries.size()]);
    }
  }
  return sources;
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

std::vector<UserKernel> read_user_kernels(const std::vector<Arguments>& sources) {
  std::vector<UserKernel> kernels;
  kernels.reserve(sources.size());
  for (const Arguments& source : sources) {
    kernels.push_back(*read_user_kernel(source));
  }
  std::set<std::string> ids;
  for (size_t i = 0; i < kernels.size(); ++i) {
    UserKernel& kernel = kernels[i];
    const std::string path = sources[i]["source"];
    bool shares_name = false;
    bool shares_file = false;
    for (size_t other = 0; other < kernels.size(); ++other) {
      const bool same_path = sources[other]["source"] == path;
      shares_name = shares_name || (!same_path && kernels[other].file_name == kernel.file_name);
      shares_file = shares_file || (same_path && other != i);
    }
    kernel.id = shares_name && path != kernel.file_name ? printable(path) : kernel.id;
    append(kernel.id, ":", shares_file ? printable(kernel.entry) : "");
    if (!ids.insert(kernel.id).second) {
      throw InputError(quote(kernel.id) + " is given twice");
    }
  }
  return kernels;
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
  std::map<std::string, std::string> unsaid;  // refusals, by kernel
  const auto tell = [&](const UserKernel& kernel, const Inspection& found) {
    const bool refused = found.soundness == Soundness::refused;
    if (refused && (found.log.empty() || found.findings.front().text == found.summary)) {
      refusal = unsaid[kernel.id] = found.summary;
      return;
    }
    say_inspection(kernel, found, plan.task, arguments, said);
    refusal = refused ? kernel.file_name + " does not compile" : refusal;
  };
  auto plans = inspect_plan(client, plan, asked_for(arguments), tell, stop);
  if (plans && plans->empty()) {
    throw InputError(refusal);
  }
  for (const auto& [id, reason] : unsaid) {
    const auto id_in = [](const InspectedPlan& each) { return each.plan.user->id; };
    if (plans && id != plan.user->id && std::ranges::count(*plans, id, id_in) == 0) {
      say(fmt::format("{} is left out: {}", printable(id), reason));
    }
  }
  return std::move(plans).value_or(std::vector<InspectedPlan>());
}

}  // namespace wf
