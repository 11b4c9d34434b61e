#include "engine/user/launch_settings.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "engine/core/accumulator.hpp"
#include "engine/user/block_size.hpp"
#include "engine/user/ptx_text.hpp"
#include "engine/user/template_arguments.hpp"

namespace wf::user {

void choose_shared_bytes(ResolvedStage& stage, const Entry& entry) {
  UserLaunch& config = stage.config;
  if (stage.code.ptx.code.find(".extern .shared") == std::string::npos) {
    return;
  }
  const auto launched = launched_shared_bytes(entry, stage.point);
  config.shared_bytes =
      launched.value_or(stage.point.block * std::max<uint64_t>(accumulator_bytes(stage.point),
                                                               shared_element_bytes(entry)));
  if (!launched && !entry.file().kernel().shared_bytes) {
    stage.notes.guesses.emplace_back("the shared memory (--shared-bytes)");
    if (config.lesson == nullptr && !config.levels) {
      config.shared_bytes = shared_bytes_needed(config, stage.point, stage.code.ptx);
    }
  }
}

void choose_small_block(ResolvedStage& stage, const Entry& entry) {
  UserLaunch& config = stage.config;
  const bool takes_any_block = !entry.is_open() || !block_parameter(entry);
  if (!entry.is_launched() && !has_instruction(stage.code.ptx, {"%tid", "%ntid", "%laneid"}) &&
      takes_any_block) {
    config.block = stage.point.block = 1;
    stage.notes.block_origin = " (as it never reads threadIdx)";
  } else if (stage.block_is_guessed && !entry.is_open() && config.shape == ShapeKind::whole &&
             config.block_x == 0 && !config.takes_length() &&
             has_instruction(stage.code.ptx, {"shfl.sync", "redux.sync"}) &&
             !has_instruction(stage.code.ptx, {"%ctaid", "%ntid", "%tid.y", ".shared", "bar.sync",
                                               "barrier.sync", "atom.", "red."})) {
    config.block = stage.point.block = 32;
    stage.notes.block_origin = " (as it works within one warp)";
  }
}

void choose_block_shape(ResolvedStage& stage) {
  UserLaunch& config = stage.config;
  // thread_rank() reads all three indices, whatever the block's shape.
  const bool has_y =
      has_instruction(stage.code.ptx, {"%tid.y"}) && !has_instruction(stage.code.ptx, {"%tid.z"});
  if (config.block_x == 0 && (config.is_matrix || (has_y && config.shape != ShapeKind::whole))) {
    const uint64_t side = uint64_t{1} << std::bit_width(config.block) / 2;
    config.block_x = has_y ? std::gcd(config.is_matrix ? side : 32, config.block) : config.block;
    stage.notes.guesses.emplace_back("the block's shape (--block-x)");
  }
}

void adopt_options(ResolvedStage& stage, const Entry& entry, bool is_only_stage) {
  const UserKernel& kernel = entry.file().kernel();
  UserLaunch& config = stage.config;
  // As a template argument it has changed the kernel, whose launch was then observed.
  const bool sets_launch = kernel.items_per_thread != 0 && !takes_items(entry);
  if (sets_launch) {
    stage.notes.replaces_loop = config.strides && kernel.grid == 0;
    config.items = kernel.items_per_thread;
    config.strides = false;
  } else if (!config.strides) {
    config.items = std::max(config.items, kernel.items_per_thread);
  }
  if (kernel.grid != 0) {
    config.strides = true;
    config.one_block = false;
    config.grid = kernel.grid;
  } else if (!sets_launch) {
    stage.notes.guesses.emplace_back(config.strides || !stage.point.is_whole()
                                         ? "the grid (--grid)"
                                         : "the elements per thread (--items-per-thread)");
  } else {
    config.one_block = config.one_block || std::exchange(config.grid, 0) == 1;
  }
  if (!kernel.output) {
    stage.notes.guesses.emplace_back("the output (--output)");
  }
  config.output = kernel.output.value_or(config.output);
  config.shared_bytes = kernel.shared_bytes.value_or(config.shared_bytes);
  config.padded = kernel.padded;
  const Parameter* in = config.signature.find(Role::in);
  const bool is_plain = in != nullptr && in->lanes == 1 && config.cluster == 1 &&
                        !config.is_matrix && config.partials_per_block == 1 &&
                        config.results == 1 && !config.long_output &&
                        config.signature.parameters.size() == (config.takes_length() ? 3 : 2);
  // Nothing would restore the padding of its partial results.
  const bool spoils_padding = config.writes_input && config.is_padded();
  config.relaunches = (config.relaunches || config.padded) && is_only_stage && is_plain &&
                      !spoils_padding && config.output == Output::partials &&
                      accumulates_in_element_type(stage.point) && !config.narrow_output &&
                      (config.strides || config.tile() > 1);
}

}  // namespace wf::user
