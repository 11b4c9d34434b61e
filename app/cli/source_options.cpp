#include "app/cli/source_options.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "app/cli/console.hpp"
#include "engine/formats/kernel_file.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/shell_word.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

uint64_t parse_positive(std::string_view text) {
  const uint64_t count = parse_count(text);
  if (count == 0) {
    throw InputError("it must be 1 or more");
  }
  return count;
}

/// One empty choice, unless the list was asked for.
template <class T>
std::vector<std::optional<T>> choices(const std::vector<T>& list, bool asked) {
  return asked ? std::vector<std::optional<T>>(list.begin(), list.end())
               : std::vector<std::optional<T>>(1);
}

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
  const Finding* worst = nullptr;
  for (const Finding& finding : inspection.findings) {
    tell(fmt::format("{}{}: {}: {}", kernel.file_name,
                     finding.line != 0 ? fmt::format(":{}", finding.line) : "",
                     id_of(finding.severity), finding.text));
    if (finding.n != 0 &&
        (worst == nullptr || rank_of(finding.severity) > rank_of(worst->severity))) {
      worst = &finding;
    }
  }
  tell(worst != nullptr ? "to look closer: " + trace_hint(inspection.point, *worst, arguments)
                        : "");
  if (inspection.soundness == Soundness::sound) {
    tell(kernel.file_name + " is " + inspection.summary);
  } else if (inspection.soundness == Soundness::unsafe && !kernel.forced) {
    tell(kernel.file_name + " is not launched; --force launches it all the same");
  }
}

/// Returns the last line to say.
std::string explain_refusal(const UserKernel& kernel, const Inspection& inspection,
                            const Arguments& arguments, std::set<std::string>& said) {
  if (inspection.log.empty() || inspection.findings.front().text == inspection.summary) {
    return inspection.summary;
  }
  say_inspection(kernel, inspection, arguments, said);
  return kernel.file_name + " does not compile";
}

}  // namespace

std::vector<Option> source_options() {
  return {{"source", "FILE", "a kernel of your own, with the parameters (in, out) or (in, out, n)"},
          {"entry", "NAME", "which kernel of that file, such as 'reduce<float, 256>'"},
          {"items-per-thread", "COUNT", "how many elements each of its threads takes (guessed)"},
          {"grid", "BLOCKS", "its number of blocks, if it has a grid-stride loop (guessed)"},
          {"output", "KIND",
           "partials: it writes out[blockIdx.x]; atomic: it adds into out[0]; last-block: that "
           "totals the partials (guessed)"},
          {"shared-bytes", "COUNT",
           "its dynamic shared memory for a block (default one accumulator a thread)"},
          {"pad", "", "fill its input up with the identity, for a kernel that needs whole blocks"}};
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
  kernel.entry = arguments.text("entry").value_or("");
  arguments.read("items-per-thread", kernel.items_per_thread, parse_positive);
  arguments.read("grid", kernel.grid, parse_count);
  arguments.read("output", kernel.output, parse_id<Output>);
  arguments.read("shared-bytes", kernel.shared_bytes, parse_count);
  kernel.padded = arguments.has("pad");
  kernel.forced = arguments.has("force");
  return kernel;
}

std::vector<RequestedCase> requested_cases(const Sweep& sweep, const Arguments& arguments) {
  const Sweep usual;
  const auto accumulates = choices(
      sweep.accumulates, arguments.has("accumulate") || sweep.accumulates != usual.accumulates);
  const auto blocks = choices(sweep.blocks, arguments.has("block") || sweep.blocks != usual.blocks);
  std::vector<RequestedCase> requests;
  for (const Op op : sweep.ops) {
    for (const auto& type : choices(sweep.types, !sweep.types.empty())) {
      for (const auto& accumulate :
           op == Op::sum ? accumulates : choices(usual.accumulates, true)) {
        for (const auto& block : blocks) {
          requests.push_back({op, type, accumulate, block});
        }
      }
    }
  }
  return requests;
}

void fill_in(Sweep& sweep, const RequestedCase& requested, const Case& point) {
  sweep.types = requested.type ? sweep.types : std::vector{point.type};
  sweep.accumulates = requested.accumulate ? sweep.accumulates : std::vector{point.accumulate};
  sweep.blocks = requested.block ? sweep.blocks : std::vector{point.block};
}

void say_lines(std::string_view log) {
  for (size_t end = 0; end != std::string_view::npos; log.remove_prefix(end + 1)) {
    end = log.find('\n');
    if (!trim(log.substr(0, end)).empty()) {
      say(log.substr(0, end));
    }
  }
}

Soundness validate(EngineClient& client, UserKernel& kernel, std::vector<Sweep>& sweeps,
                   const Arguments& arguments, const StopFlag& stop) {
  std::optional<Inspection> worst;
  std::string refusal;
  std::set<std::string> said;
  for (Sweep& sweep : sweeps) {
    for (const RequestedCase& requested : requested_cases(sweep, arguments)) {
      const auto inspection = client.inspect({kernel, requested}, stop);
      if (!inspection) {
        return Soundness::sound;
      }
      if (inspection->soundness == Soundness::refused) {
        // One that reads only floats is skipped for the other types of a list.
        refusal = explain_refusal(kernel, *inspection, arguments, said);
        continue;
      }
      say_inspection(kernel, *inspection, arguments, said);
      fill_in(sweep, requested, inspection->point);
      worst =
          !worst || rank_of(inspection->soundness) > rank_of(worst->soundness) ? inspection : worst;
    }
  }
  if (!worst) {
    throw InputError(refusal);
  }
  kernel = annotated(std::move(kernel), *worst);
  return worst->soundness;
}

}  // namespace wf
