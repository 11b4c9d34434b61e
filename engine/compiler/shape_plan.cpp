#include "engine/compiler/shape_plan.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"

namespace wf {
namespace {

/// The names that it writes are those of kernels/ladder/common/shapes.cuh.
class ShapePlanner {
 public:
  ShapePlanner(const KernelInfo& kernel, const Case& point)
      : finish_(kernel.config.finish),
        point_(point),
        extents_(point.extents()),
        element_(info_of(point.type).lesson_name),
        paired_(operator_of(point).inputs == 2),
        operation_(paired_ ? fmt::format("Paired<{}>", operator_name(point))
                           : operator_name(point)) {}

  std::vector<std::string> entries() const {
    std::vector<std::string> names = {reduce()};
    if (finish_ == Finish::column_tiles || finish_ == Finish::element_tiles) {
      names.push_back(join_parts());
    }
    if (paired_) {
      names.push_back(set_input_length());
    }
    return names;
  }

  LaunchPlan plan(uint64_t resident_blocks) && {
    const uint64_t outputs = point_.outputs();
    if (outputs == 0) {
      return {};
    }
    if (paired_) {
      plan_.launches.push_back({.entry = set_input_length(), .arguments = {point_.n}});
    }
    const uint64_t threads = outputs * (finish_ == Finish::block_each  ? point_.block
                                        : finish_ == Finish::warp_each ? warp
                                                                       : 1);
    if (finish_ == Finish::column_tiles) {
      column_tiles(resident_blocks);
    } else if (finish_ == Finish::element_tiles) {
      element_tiles();
    } else if (point_.shape_kind() == ShapeKind::segments) {
      add(reduce(), threads, {input, offsets, out, outputs});
    } else if (point_.shape_kind() == ShapeKind::rows) {
      add(reduce(), threads, {input, out, outputs, extents_.reduced});
    } else {
      add(reduce(), threads, {input, out, outputs, extents_.reduced, extents_.inner});
    }
    return std::move(plan_);
  }

 private:
  static constexpr uint64_t warp = 32;
  static constexpr Pointer input{Buffer::input};
  static constexpr Pointer offsets{Buffer::offsets};
  static constexpr Pointer out{Buffer::result};

  std::string reduce() const {
    return fmt::format("reduce<{}, {}, {}>", operation_, element_, point_.block);
  }
  std::string join_parts() const {
    return fmt::format("join_{}<{}>", finish_ == Finish::column_tiles ? "bands" : "tiles",
                       operation_);
  }
  std::string set_input_length() const { return fmt::format("set_input_length<{}>", element_); }

  uint64_t blocks_for(uint64_t threads) const {
    return (threads + point_.block - 1) / point_.block;
  }
  Pointer partials(uint64_t count) {
    return reserve_scratch(plan_, count * accumulator_bytes(point_));
  }
  void add(std::string entry, uint64_t threads, std::vector<Argument> arguments) {
    plan_.launches.push_back(
        {std::move(entry), blocks_for(threads), point_.block, 0, false, std::move(arguments)});
  }

  /// As many bands as fill the GPU, while each warp still has 16 rows.
  void column_tiles(uint64_t resident_blocks) {
    const uint64_t outputs = point_.outputs();
    const uint64_t rows = extents_.reduced;
    const uint64_t tiles = (outputs + warp - 1) / warp;
    const uint64_t bands =
        std::max<uint64_t>(std::min(resident_blocks / tiles, rows / (16 * point_.block / warp)), 1);
    const Pointer parts = bands > 1 ? partials(bands * outputs) : out;
    add(reduce(), tiles * bands * point_.block,
        {input, parts, out, outputs, rows, extents_.inner, bands});
    if (bands > 1) {
      add(join_parts(), outputs * warp, {parts, out, outputs, rows, bands});
    }
  }

  /// The last tile reaches past n, since an empty segment may start there.
  void element_tiles() {
    const uint64_t tile = std::clamp<uint64_t>(std::bit_floor(point_.n / 8192), warp, 2048);
    const uint64_t threads = blocks_for((point_.n / tile + 1) * warp) * point_.block;
    const Pointer heads = partials(threads / warp);
    const Pointer tails = partials(threads / warp);
    add(reduce(), threads, {input, offsets, heads, tails, out, point_.outputs(), tile});
    add(join_parts(), threads, {offsets, heads, tails, out, point_.outputs(), tile});
  }

  Finish finish_;
  const Case& point_;
  Extents extents_;
  std::string element_;
  bool paired_;
  std::string operation_;
  LaunchPlan plan_;
};

}  // namespace

std::vector<std::string> shape_entries(const KernelInfo& kernel, const Case& point) {
  return ShapePlanner(kernel, point).entries();
}

LaunchPlan plan_shape(const KernelInfo& kernel, const Case& point, uint64_t resident_blocks) {
  return ShapePlanner(kernel, point).plan(resident_blocks);
}

}  // namespace wf
