// `estimate`: predicted times, with no GPU.
#include <algorithm>

#include "app/cli/case_options.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/local_cases.hpp"
#include "app/cli/source_options.hpp"
#include "app/command/console.hpp"
#include "engine/estimate/estimate.hpp"
#include "engine/estimate/model.hpp"
#include "engine/formats/estimate_table.hpp"
#include "engine/text/errors.hpp"

namespace wf {
namespace {

Exit estimate_all(const Arguments& arguments) {
  const Format format = read_format(arguments);
  std::string_view gpu = gpu_models().front().id;
  arguments.read("gpu", gpu, [](const std::string& id) { return gpu_model(id).id; });
  std::optional<UserKernel> user = read_user_kernel(arguments);
  std::vector<EstimateRow> rows;
  for (const Case& point : read_local_cases(arguments, user, parse_counts("2^12..2^26:x4"))) {
    try {
      rows.push_back(
          {user ? estimate_user_kernel(*user, point, gpu) : estimate_lesson(point, gpu)});
    } catch (const InputError& reason) {
      rows.push_back({{point}, reason.what()});
    }
  }
  if (!rows.empty() && std::ranges::none_of(rows, &std::string::empty, &EstimateRow::why_none)) {
    throw InputError(rows.front().why_none);
  }
  print(render_estimates(rows, gpu, format));
  return Exit::fine;
}

}  // namespace

Command estimate_command() {
  std::vector<Option> options = case_options();
  std::ranges::copy_if(source_options(), std::back_inserter(options),
                       [](const Option& option) { return option.name != "arch"; });
  options.insert(options.end(), {{"gpu", "NAME", "h100 (default) or h200"}, format_option()});
  return {.name = "estimate",
          .summary = "Predict a kernel's time and what limits it, with no GPU",
          .options = options,
          .examples =
              "  warpfold estimate                  (sequential-shared, 2^12 to 2^26 elements)\n"
              "  warpfold estimate --kernel strided-shared,shuffle --sizes 2^26 --gpu h200\n"
              "  warpfold estimate --source mine.cu --block 128,256,512 --sizes 1e8 --format csv",
          .run = with_compiler_log(estimate_all)};
}

}  // namespace wf
