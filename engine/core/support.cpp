// Which kernel can do what, and the reason where it cannot.
#include <bit>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/core/catalogue.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

std::string why_not_for(const KernelInfo& kernel, Op op, Type type, Accumulate accumulate) {
  std::string reason;
  if (!kernel.support.ops(op)) {
    reason = fmt::format("{} has no {}", kernel.id, op == Op::user ? "--operator" : id_of(op));
  } else if (!kernel.support.types(type)) {
    reason = fmt::format("{} does not take {}", kernel.id, id_of(type));
  } else if (accumulate == Accumulate::wide && !kernel.support.widens) {
    reason = fmt::format("{} has no wide accumulator", kernel.id);
  } else {
    return std::string(type == info_of(op).default_type ? "" : info_of(op).type_limit);
  }
  append(reason, ": ", is_fold(op) ? kernel.support.limit : "");
  return reason;
}

std::string why_not_shaped(const KernelInfo& kernel, const InputSpec& input) {
  using enum ShapeKind;
  if (kernel.support.shapes(input.shape_kind(), input.op)) {
    return {};
  }
  std::vector<std::string_view> taken;
  for (const auto& [kind, words] : {std::pair{whole, "a whole array"},
                                    {rows, "rows (--shape or --width)"},
                                    {columns, "columns (--shape or --width, with --axis 0)"},
                                    {segments, "segments (--segments)"}}) {
    if (kernel.support.shapes(kind, input.op)) {
      taken.emplace_back(words);
    }
  }
  return fmt::format("{} takes the {} of {} only", kernel.id, id_of(input.op), either_of(taken));
}

std::vector<int> version_numbers(std::string_view version) {
  std::vector<int> numbers;
  for (const std::string_view part : split(version, '.')) {
    numbers.push_back(whole_text_as<int>(part).value_or(0));
  }
  return numbers;
}

}  // namespace

bool supports(const KernelInfo& kernel, Op op, Type type) {
  return why_not_for(kernel, op, type, Accumulate::native).empty();
}

bool supports(const KernelInfo& kernel, const InputSpec& input) {
  return supports(kernel, input.op, input.type) &&
         kernel.support.shapes(input.shape_kind(), input.op);
}

bool compiled_on_demand(const KernelInfo& kernel, const InputSpec& input) {
  const bool built_in = input.is_whole() && info_of(input.op).basic && info_of(input.type).basic;
  return kernel.provider == Provider::lesson || (kernel.provider == Provider::tuned && !built_in);
}

bool destroys_input(const KernelInfo& kernel, const Case& point) {
  return point.op == Op::sort || kernel.config.finish == Finish::in_place ||
         (kernel.config.finish == Finish::relaunch_in_input && accumulates_in_element_type(point));
}

std::string why_unsupported(const KernelInfo& kernel, const Case& point) {
  if (auto reason = why_not_for(kernel, point.op, point.type, point.accumulate); !reason.empty()) {
    return reason;
  }
  if (auto reason = why_not_shaped(kernel, point); !reason.empty()) {
    return reason;
  }
  if (point.op == Op::user && !point.user_operator) {
    return "this operation needs the file of --operator";
  }
  if (!kernel.reads(point.memory)) {
    return kernel.on_gpu()
               ? "a GPU kernel cannot read host memory; choose mapped, pinned or pageable"
               : "a CPU kernel reads host memory only";
  }
  if (kernel.provider == Provider::streamed && point.memory != Memory::pageable) {
    return "streamed reads pageable memory only";
  }
  if (kernel.provider == Provider::lesson && find_kernel(kernel.id) != nullptr &&
      (!std::has_single_bit(point.block) || point.block < kernel.config.min_block ||
       point.block > 1024)) {
    return fmt::format("block size {} does not suit {}, which needs a power of two from {} to 1024",
                       point.block, kernel.id, kernel.config.min_block);
  }
  if (kernel.config.chunked &&
      (!std::has_single_bit(point.chunk_bytes) || point.chunk_bytes < 16)) {
    return fmt::format("chunk size {} is not a power of two from 16 bytes up", point.chunk_bytes);
  }
  return {};
}

std::string why_unavailable(const KernelInfo& kernel, const EngineInfo& engine) {
  if (kernel.on_gpu() && engine.gpus.empty()) {
    return engine.no_gpu;
  }
  if (engine.libraries_left_out && kernel.on_gpu() && kernel.provider != Provider::lesson &&
      kernel.provider != Provider::python) {
    return fmt::format(
        "{} is left out of this build, which was made with no GPU; run scripts/start again on the "
        "machine with the GPU",
        kernel.id);
  }
  if (version_numbers(engine.platform.cub) < version_numbers(kernel.support.min_cub)) {
    return fmt::format("{} needs CUB {} or later, and this build has {} (see WARPFOLD_CCCL_DIR)",
                       kernel.id, kernel.support.min_cub, engine.platform.cub);
  }
  return {};
}

std::string why_unavailable(Memory memory, const EngineInfo& engine) {
  if (memory != Memory::host && engine.gpus.empty()) {
    return engine.no_gpu;
  }
  return is_managed(memory) ? engine.no_managed : "";
}

}  // namespace wf
