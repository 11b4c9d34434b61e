#include "engine/user/describe_launch.hpp"

#include <bit>

#include <fmt/core.h>

#include "engine/core/shape.hpp"
#include "engine/text/text.hpp"
#include "engine/user/matrix.hpp"

namespace wf::user {
namespace {

std::string argument_text(const UserLaunch& config, const Parameter& parameter) {
  const bool is_extent = parameter.role == Role::length || parameter.role == Role::outputs;
  if (config.levels || (is_extent && config.signature.find(Role::outer) != nullptr)) {
    return parameter.name;
  }
  switch (parameter.role) {
    case Role::in:
      return "in";
    case Role::out:
      return "out";
    case Role::scratch:
      return "scratch";
    case Role::blocks:
      return "blocks";
    case Role::outer:
      return parameter.name;
    case Role::elements:
      return "rows * cols";
    case Role::outputs:
      return config.shape == ShapeKind::rows ? "rows" : "cols";
    case Role::length:
      if (config.shape != ShapeKind::whole) {
        return config.shape == ShapeKind::rows ? "cols" : "rows";
      }
      return parameter.is_pointer ? "&n"
             : config.unit == 1   ? "n"
                                  : fmt::format("n / {}", config.unit);
    case Role::value:
      break;
  }
  if (parameter.is_null) {
    return "nullptr";
  }
  if (!parameter.is_float) {
    return parameter.bytes == 0 ? "{}" : std::to_string(static_cast<int64_t>(parameter.value));
  }
  return parameter.bytes == 8
             ? fmt::format("{}", std::bit_cast<double>(parameter.value))
             : fmt::format("{}", std::bit_cast<float>(static_cast<uint32_t>(parameter.value)));
}

std::string call_text(const UserLaunch& config) {
  return printable(fmt::format("{}({})", config.entry,
                               join(config.signature.parameters, ", ", [&](const Parameter& each) {
                                 return argument_text(config, each);
                               })));
}

std::string block_text(const UserLaunch& config) {
  if (const uint64_t y = config.exact ? config.exact->block_y : 0; y != 0) {
    return fmt::format("{} x {} x {}", config.block_x, y, config.block / config.block_x / y);
  }
  return config.block_x == 0
             ? std::to_string(config.block)
             : fmt::format("{} x {}", config.block_x, config.block / config.block_x);
}

std::string tiling_text(const UserLaunch& config) {
  const Tiling& tiling = config.tiling;
  const std::string_view plural = id_of(config.shape);
  if (config.lesson != nullptr) {
    return "the lesson's grid";
  }
  if (tiling.is_flat) {
    return fmt::format("{} elements per block", tiling.elements);
  }
  const std::string text =
      tiling.outputs == 0
          ? fmt::format("a loop over the {}", plural)
          : fmt::format("{} {} per block", tiling.outputs,
                        plural.substr(0, plural.size() - (tiling.outputs == 1 ? 1 : 0)));
  return text + (tiling.has_y ? " in a two-dimensional grid" : "");
}

std::string share_text(const UserLaunch& config) {
  if (config.exact) {
    const auto [x, y, z] = config.exact->grid;
    return "a grid of " + (z > 1   ? fmt::format("{} x {} x {}", x, y, z)
                           : y > 1 ? fmt::format("{} x {}", x, y)
                                   : std::to_string(x));
  }
  if (config.shape != ShapeKind::whole) {
    return tiling_text(config);
  }
  if (config.levels) {
    return "the launches of its host loop";
  }
  if (config.is_matrix) {
    return fmt::format("a grid that covers rows of {}", config.unit);
  }
  if (!config.strides) {
    return fmt::format("{} element{} per thread", config.items, config.items == 1 ? "" : "s");
  }
  return config.grid != 0 ? fmt::format("a grid of {}", config.grid)
                          : "a grid-stride loop in as many blocks as can be resident";
}

std::string output_text(const UserLaunch& config) {
  if (config.shape != ShapeKind::whole) {
    return fmt::format("{} for each of the {}",
                       config.output == Output::atomic ? "an atomic result" : "a result",
                       id_of(config.shape));
  }
  if (config.levels) {
    return "the result in the first element after the last launch";
  }
  if (config.partials_per_block > 1) {
    return config.partials_per_block == config.block ? "one partial result per thread"
                                                     : "one partial result per warp";
  }
  if (!config.result_variable.empty()) {
    return "the result in " + printable(config.result_variable);
  }
  if (config.in_place) {
    return config.needs_finisher() ? "one partial result per block, in the input"
                                   : "the result in in[0]";
  }
  switch (config.output) {
    case Output::atomic:
      return "an atomic result in out[0]";
    case Output::last_block:
      return config.long_output || config.first_block_writes
                 ? "the result in out[0]"
                 : "partial results that the last block reduces";
    case Output::atomic_partials:
      return "an atomic partial result per block";
    case Output::partials:
      break;
  }
  return config.partial_for_cluster ? "one partial result per cluster"
                                    : "one partial result per block";
}

}  // namespace

std::string describe_launch(const UserLaunch& config, const Case& point, const DeviceCode& code,
                            const LaunchNotes& notes) {
  std::string text = fmt::format(
      "Launched as {} on {}{}, in blocks of {}{}, with {}, {} dynamic shared memory and {}.",
      config.lesson != nullptr
          ? printable(fmt::format("{} (like the lesson {})", code.request.entries.front(),
                                  config.lesson->id))
          : call_text(config),
      id_of(point.type), point.accumulate == Accumulate::wide ? " with a wide sum" : "",
      block_text(config), notes.block_origin, share_text(config),
      config.shared_bytes == 0 ? "no" : fmt::format("{} bytes of", config.shared_bytes),
      output_text(config));
  const uint64_t architecture = code.request.compute_capability;
  const bool has_scratch = config.signature.find(Role::scratch) != nullptr && !config.levels;
  for (const auto& [holds, sentence] : std::initializer_list<std::pair<bool, std::string>>{
           {config.second != nullptr,
            fmt::format("Then {} reduces the partials, in blocks of {}.", call_text(config.last()),
                        block_text(config.last()))},
           {!notes.guesses.empty(), "Guessed: " + join(notes.guesses, ", ", std::identity()) + '.'},
           {config.exact.has_value(),
            fmt::format("Warpfold cannot vary its shape. In this launch it finds the {} of {}, and "
                        "is checked and measured only for that.",
                        id_of(point.op), config.exact ? describe_shape(point) : "")},
           {notes.replaces_loop,
            "It has a grid-stride loop, but --items-per-thread sets the size of its grid."},
           {config.cluster > 1, fmt::format("Its clusters have {} blocks.", config.cluster)},
           {code.request.relocatable,
            "It uses the device runtime, so it is checked in the simulator but not measured."},
           {config.cooperative, "The launch is cooperative."},
           {config.one_block,
            "It is written for one block, so it gets only as many elements as one block covers."},
           {config.tiling.leaves_partials(),
            "It leaves a partial result for each tile. Another kernel reduces those, and is "
            "included in the time."},
           {config.fixed_length != 0,
            fmt::format("Its length is the constant {}.", notes.length_constant.empty()
                                                              ? std::to_string(config.fixed_length)
                                                              : printable(notes.length_constant))},
           {config.is_padded(),
            config.takes_length()
                ? "Its input is padded with the identity."
                : "As it takes no length, its input is padded with the identity."},
           {config.long_output,
            "Its output is as long as its input, and its other elements are not checked."},
           {config.results > 1,
            fmt::format("It writes {} numbers for each result, of which {} is checked.",
                        config.results,
                        config.result_index > 0U ? fmt::format("out[{}]", *config.result_index)
                                                 : "the first")},
           {config.last().narrow_output ||
                (config.lesson == nullptr && !config.levels && config.needs_finisher()),
            config.last().narrow_output
                ? "Another kernel widens its output, and is included in the time."
                : "It cannot be relaunched on its partial results, so a tree kernel reduces them."},
           {has_scratch && config.shape != ShapeKind::whole,
            "What it writes to scratch is not checked."},
           {has_scratch && (config.shape == ShapeKind::whole || config.clears_scratch()),
            config.clears_scratch() ? "Its scratch is zeroed before each call."
                                    : "Its scratch is zeroed before the first call only."},
           {config.loads_length(), "Another kernel stores n for it, and is included in the time."},
           {!config.result_variable.empty(),
            "Two more kernels clear and read that, and are included in the time."},
           {config.writes_input, "Its input is restored after each call, outside the timing."},
           {true, code.left_out},
           {true, fmt::format("It is checked for compute capability {}.{}.", architecture / 10,
                              architecture % 10)}}) {
    append(text, " ", holds ? sentence : "");
  }
  return text;
}

}  // namespace wf::user
