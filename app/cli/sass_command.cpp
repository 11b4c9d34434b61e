// `sass`: a kernel's machine code, with no GPU.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "app/cli/case_options.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/local_cases.hpp"
#include "app/cli/source_options.hpp"
#include "app/command/console.hpp"
#include "engine/compiler/machine_code.hpp"
#include "engine/compiler/target.hpp"
#include "engine/compiler/user_operator.hpp"
#include "engine/core/axes.hpp"
#include "engine/session/launch_options.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/choose.hpp"

namespace wf {
namespace {

std::string sass_listing(const KernelCode& kernel, std::string_view source, uint64_t architecture) {
  const std::vector<std::string_view> lines = split(source, '\n');
  std::string text = fmt::format(
      "// {} for sm_{}\n// {} registers, {} bytes of static shared memory, {} bytes of stack\n"
      "// spills: {} bytes stored, {} bytes loaded\n",
      printable(kernel.entry), architecture, kernel.registers, kernel.shared_bytes,
      kernel.stack_bytes, kernel.spill_store_bytes, kernel.spill_load_bytes);
  int quoted = 0;
  for (const auto& [address, instruction, line] : kernel.sass) {
    if (address.empty()) {
      text += printable(instruction) + '\n';
      continue;
    }
    if (std::exchange(quoted, line) != line) {
      text += line > 0 && line <= std::ssize(lines)
                  ? fmt::format("// {}: {}\n", line, printable(lines[line - 1]))
                  : "// from another file\n";
    }
    text += fmt::format("  {}  {}\n", address, printable(instruction));
  }
  return text;
}

/// A row for each instruction, or with no SASS one for each kernel.
Table sass_table(const MachineCode& code, uint64_t architecture) {
  Table table{{"entry", "arch", "registers", "shared_bytes", "stack_bytes", "spill_store_bytes",
               "spill_load_bytes", "line", "address", "instruction"}};
  for (const KernelCode& kernel : code.kernels) {
    for (const SassLine& each : kernel.sass.empty() ? std::vector<SassLine>(1) : kernel.sass) {
      table.rows.push_back({kernel.entry, architecture, kernel.registers, kernel.shared_bytes,
                            kernel.stack_bytes, kernel.spill_store_bytes, kernel.spill_load_bytes,
                            each.line != 0 ? Value(int64_t{each.line}) : Value(),
                            each.address.empty() ? "" : "0x" + each.address, each.text});
    }
  }
  return table;
}

Exit print_sass(const Arguments& arguments) {
  const Format format = read_format(arguments);
  // Here a lesson takes --arch too.
  UserKernel target{.architecture = CompileRequest().compute_capability};
  arguments.with("arch", [&](const std::string& text) {
    std::ranges::find(launch_options(), "arch", &LaunchOption::name)->parse(target, text);
  });
  require_architecture(target.architecture);
  Arguments rest = arguments;
  if (!rest.has("source")) {
    rest.options.erase("arch");
  }
  std::optional<UserKernel> user = read_user_kernel(rest);
  const std::vector<Case> cases = read_local_cases(rest, user, {1 << 20});
  if (cases.empty() || std::ranges::any_of(cases, [&](const Case& point) {
        return without_size(point) != without_size(cases.front());
      })) {
    throw InputError(fmt::format("sass shows one case, and these settings make {}", cases.size()));
  }
  const Case point = with_operator_sizes(cases.front());
  CompileRequest request =
      user ? user::choose_with_headers(*user, requested_case(point)).resolved.launchable.request
           : lesson_launchable(kernel_with_source(point), point).request;
  request.compute_capability = target.architecture;

  MachineCode code = assemble(request);
  std::string problem;
  try {
    disassemble(code);
  } catch (const CompileError& error) {
    problem = error.what();  // the registers and spills are still worth having
  }
  print(format != Format::table ? render(sass_table(code, target.architecture), format)
                                : join(code.kernels, "\n", [&](const KernelCode& kernel) {
                                    return sass_listing(kernel,
                                                        user ? user->source : request.source,
                                                        target.architecture);
                                  }));
  if (!problem.empty()) {
    throw InputError(problem);
  }
  return Exit::fine;
}

}  // namespace

Command sass_command() {
  std::vector<Option> options = case_options();
  for (Option option : source_options()) {
    option.help = option.name == "arch"
                      ? "the compute capability to compile for, such as 8.6 or sm_120 (default 9.0)"
                      : option.help;
    options.push_back(std::move(option));
  }
  options.push_back(format_option());
  return {.name = "sass",
          .summary = "Show a kernel's machine code by source line, with its registers and spills",
          .options = options,
          .examples =
              "  warpfold sass --kernel divergent-shared\n"
              "  warpfold sass --kernel warp-reduce --type i32 --arch sm_80\n"
              "  warpfold sass --source mine.cu --format csv",
          .run = with_compiler_log(print_sass)};
}

}  // namespace wf
