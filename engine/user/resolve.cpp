#include "engine/user/resolve.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/all_reduce.hpp"
#include "engine/user/ptx_text.hpp"
#include "engine/user/recognise.hpp"
#include "engine/user/stage.hpp"

namespace wf::user {
namespace {

/// Makes the second kernel reduce the partials of the first.
void chain(ResolvedStage& first, const ResolvedStage& second) {
  const UserLaunch& next = second.config;
  UserLaunch& config = first.config;
  if (next.signature.find(Role::out) == nullptr) {
    throw InputError(printable(next.entry) + " has no output pointer");
  }
  if ((config.signature.find(Role::out) == nullptr) != (next.signature.find(Role::in) == nullptr)) {
    throw InputError(fmt::format("{} does not read what {} writes", printable(next.entry),
                                 printable(config.entry)));
  }
  if (first.why_no_reduction.empty()) {
    first.why_no_reduction = first.host_out != second.host_in
                                 ? "they are launched on different arrays"
                                 : second.why_no_reduction;
  }
  if (next.one_block) {
    const uint64_t most = std::max<uint64_t>(next.tile() / config.partials_per_block, 1);
    config.most_blocks = std::min(most, config.most_blocks != 0 ? config.most_blocks : most);
  }
  // The second kernel may rely on the grid that the first is known to have.
  const uint64_t grid = config.grid != 0 ? config.grid : first.host_grid;
  if (config.strides && config.most_blocks == 0 && config.cluster == 1 && !next.relaunches &&
      grid != 0 && grid % 4 == 0) {
    config.grid_multiple = 4;
  }
  if (config.result_index || next.result_index) {
    throw InputError("--arg NAME=out[K] is for one kernel, not two in a row");
  }
  config.second = std::make_shared<const UserLaunch>(next);
  config.narrow_output = config.narrow_output && config.output != Output::partials;
}

/// The precision in bits of a kernel that accumulates in 16-bit floats; 0 for any other.
int digits_of(const UserLaunch& config, const Case& point, const CompiledCode& ptx) {
  const bool narrow = config.last().narrow_output;
  if (point.op != Op::sum || !is_float(point.type) || (size_of(point.type) > 2 && !narrow)) {
    return 0;
  }
  if (has_instruction(ptx, {"add.bf16", "add.rn.bf16", "fma.rn.bf16", "add.noftz.bf16"}) ||
      (narrow && config.last().signature.find(Role::out)->type == Type::bf16)) {
    return 8;
  }
  return narrow || has_instruction(ptx, {"add.f16", "add.rn.f16", "fma.rn.f16", "add.noftz.f16"})
             ? 11
             : 0;
}

void require_used_arguments(const SourceFile& file) {
  for (const std::string& argument : file.kernel().arguments) {
    const std::string name = argument.substr(0, argument.find('='));
    // It may be for a member of a structure whose header is still to be found.
    const auto names = [&](Token word) {
      return name == word || name.starts_with(std::string(word) + '_');
    };
    if (name == argument ||
        std::ranges::none_of(file.outline().kernels(), [&](const Declaration* each) {
          return std::ranges::any_of(each->head(), names);
        })) {
      throw InputError(fmt::format("--arg takes NAME=VALUE for a parameter of the kernel, not {}",
                                   quote(argument)));
    }
  }
}

ResolvedKernel with_helpers(ResolvedStage first, DeviceCompiler& compiler,
                            const RequestedCase& requested) {
  const UserLaunch& config = first.config;
  DeviceCode code = std::move(first.code);
  if (const auto entries = entries_for(config, first.point); entries != code.request.entries) {
    code = compiler.compile(entries, first.choices);
  }
  if (code.ptx.code.find(".attribute(.managed)") != std::string::npos) {
    throw InputError("__managed__ arrays are not supported; make it __device__");
  }
  if (has_instruction(code.ptx, {"vote.ballot.", "vote.all.", "vote.any."})) {
    throw InputError(
        "it does not compile for compute capability 7.0 or later, where __ballot, __all and __any "
        "must end in _sync and take a mask first");
  }
  Launchable launchable = make_launchable(config, first.point, code.request);
  launchable.digits = digits_of(config, first.point, code.ptx);
  std::string launched = describe_launch(config, first.point, code, first.notes);
  return {first.point,
          config,
          std::move(launchable),
          std::move(code.ptx),
          std::move(launched),
          first.notes.length_constant,
          first.why_no_reduction,
          first.block_is_guessed || (!first.is_launched && !requested.block),
          first.host_grid,
          first.host_items};
}

}  // namespace

ResolvedKernel resolve_entry(const SourceFile& file, DeviceCompiler& compiler,
                             const std::string& entry, const RequestedCase& requested) {
  require_used_arguments(file);
  // A plus inside template arguments does not separate two kernels.
  size_t plus = entry.find('+');
  while (plus != entry.npos && std::count(entry.data(), &entry[plus], '<') !=
                                   std::count(entry.data(), &entry[plus], '>')) {
    plus = entry.find('+', plus + 1);
  }
  ResolvedStage first = resolve_stage(file, compiler, entry.substr(0, plus), requested,
                                      plus == entry.npos ? Stage::only : Stage::first);
  if (plus != entry.npos) {
    const ResolvedStage second = resolve_stage(
        file, compiler, entry.substr(plus + 1),
        {.op = requested.op, .type = first.point.type, .accumulate = requested.accumulate},
        Stage::second);
    first.point.accumulate = second.point.accumulate;
    chain(first, second);
    CompileChoices& choices = first.choices;
    choices.defines = choices.defines.empty() ? second.choices.defines : choices.defines;
    std::ranges::copy(second.choices.overloads, std::back_inserter(choices.overloads));
  }
  if (first.why_no_reduction == writes_as_much && compiler.may_guess()) {
    if (auto stage = as_all_reduce(first)) {
      if (ResolvedKernel resolved = with_helpers(std::move(*stage), compiler, requested);
          reduces_whole_tiles(resolved)) {
        return resolved;
      }
    }
  }
  return with_helpers(std::move(first), compiler, requested);
}

ResolvedKernel resolve_exact(const SourceFile& file, DeviceCompiler& compiler,
                             const std::string& entry, const RequestedCase& requested) {
  require_used_arguments(file);
  return with_helpers(resolve_stage(file, compiler, entry, requested, Stage::exact), compiler,
                      requested);
}

}  // namespace wf::user
