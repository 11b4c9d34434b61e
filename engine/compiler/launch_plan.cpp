#include "engine/compiler/launch_plan.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"

namespace wf {
namespace {

constexpr uint64_t scratch_alignment = 256;

uint64_t divide_up(uint64_t a, uint64_t b) {
  return (a + b - 1) / b;
}

std::string instance_name(const DeviceOperator& device, Type type) {
  // A histogram's bins are sums.
  return fmt::format("{}<{}>", device.name == "histogram" ? "Sum" : device.name,
                     info_of(type).lesson_name);
}

/// The names that it writes are those of kernels/ladder/common/lesson.cuh.
class Planner {
 public:
  Planner(const KernelInfo& kernel, const Case& point, const DeviceOperator& device)
      : config_(kernel.config),
        point_(point),
        device_(device),
        element_(info_of(point.type).lesson_name),
        instance_(instance_name(device, point.type)),
        operation_(device.transforms ? fmt::format("Transformed<{}, {}>", instance_, device.inputs)
                                     : instance_),
        elements_are_partials_(accumulates_in_element_type(point) && !device.transforms) {}

  std::vector<std::string> entries() const {
    std::vector<std::string> names = main_entries();
    if (device_.inputs == 2) {
      names.push_back(set_second_input());
    }
    if (device_.finalizes) {
      names.push_back(finalize());
    }
    return names;
  }

  LaunchPlan plan(uint64_t resident_blocks) && {
    const uint64_t grid = first_grid(resident_blocks);
    if (device_.inputs == 2) {
      const Pointer second{Buffer::input, point_.n * size_of(point_.type)};
      plan_.launches.push_back({.entry = set_second_input(), .arguments = {second}});
    }
    switch (config_.finish) {
      case Finish::relaunch:
        relaunch(on_input(), input, grid);
        break;
      case Finish::relaunch_in_input:
        relaunch(on_partials(), elements_are_partials_ ? input : widened(grid), grid);
        break;
      case Finish::atomic:
        start_at_identity();
        add(on_input(), grid, {input, result(), point_.n});
        break;
      case Finish::last_block: {
        plan_.zeroed_bytes = sizeof(uint32_t);
        const Pointer ticket = reserve_scratch(plan_, plan_.zeroed_bytes);
        add(on_input(), grid, {input, partials(grid), ticket, result(), point_.n});
        break;
      }
      case Finish::grid_sync:
        add(on_input(), grid, {input, partials(grid), result(), point_.n}).cooperative = true;
        break;
      case Finish::in_place:
        in_place();
        break;
      default:  // see shape_plan.cpp
        break;
    }
    if (device_.finalizes) {
      plan_.launches.push_back(
          {.entry = finalize(), .arguments = {result(), plan_.result, point_.n}});
    }
    return std::move(plan_);
  }

 private:
  static constexpr Pointer input{Buffer::input};

  /// Where the last partial result goes.
  Pointer result() {
    if (!result_) {
      result_ = device_.finalizes ? partials(1) : plan_.result;
    }
    return *result_;
  }

  std::vector<std::string> main_entries() const {
    switch (config_.finish) {
      case Finish::relaunch:
        return elements_are_partials_ ? std::vector{on_input()}
                                      : std::vector{on_input(), on_partials()};
      case Finish::relaunch_in_input:
        return elements_are_partials_ ? std::vector{on_partials()}
                                      : std::vector{on_partials(), widen()};
      case Finish::atomic:
        return {on_input(), set_identity()};
      case Finish::in_place:
        return {on_partials(), set_identity()};
      default:
        return {on_input()};
    }
  }

  std::string entry(const std::string& element) const {
    if (point_.op == Op::histogram) {
      return fmt::format("histogram<{}>", point_.block);
    }
    const bool takes_element =
        config_.finish != Finish::relaunch_in_input && config_.finish != Finish::in_place;
    return fmt::format("reduce<{}{}{}>", operation_, takes_element ? ", " + element : "",
                       config_.fixed_block ? fmt::format(", {}", point_.block) : "");
  }
  std::string on_input() const { return entry(element_); }
  std::string on_partials() const {
    return elements_are_partials_ ? on_input() : entry(operation_ + "::Value");
  }
  std::string set_identity() const { return fmt::format("set_identity<{}>", operation_); }
  std::string set_second_input() const { return fmt::format("set_second_input<{}>", element_); }
  std::string finalize() const { return fmt::format("finalize<{}>", instance_); }
  std::string widen() const { return fmt::format("widen<{}, {}>", operation_, element_); }

  uint64_t tile() const {
    return point_.block * config_.loads * (config_.vector_loads ? 16 / size_of(point_.type) : 1);
  }

  uint64_t first_grid(uint64_t resident_blocks) const {
    const uint64_t tiles = std::max<uint64_t>(divide_up(point_.n, tile()), 1);
    return config_.grid_stride ? std::min(tiles, resident_blocks) : tiles;
  }

  Pointer partials(uint64_t count) { return reserve_scratch(plan_, count * partial_bytes(point_)); }

  Launch& add(std::string name, uint64_t grid, std::vector<Argument> arguments) {
    if (config_.chunked) {
      arguments.emplace_back(point_.chunk_bytes);
    }
    const uint64_t shared = config_.dynamic_shared ? point_.block * partial_bytes(point_) : 0;
    return plan_.launches.emplace_back(
        Launch{std::move(name), grid, point_.block, shared, false, std::move(arguments)});
  }

  void relaunch(std::string name, Pointer from, uint64_t grid) {
    uint64_t count = point_.n;
    while (grid > 1) {
      const Pointer to = partials(grid);
      add(name, grid, {from, to, count});
      name = on_partials();
      from = to;
      count = grid;
      grid = config_.grid_stride ? 1 : divide_up(count, tile());
    }
    add(name, 1, {from, result(), count});
  }

  /// A tree cannot be built in elements that are narrower than its partial results.
  Pointer widened(uint64_t grid) {
    const Pointer copy = partials(point_.n);
    add(widen(), grid, {input, copy, point_.n});
    return copy;
  }

  void start_at_identity() {
    const uint64_t count = point_.op == Op::histogram ? histogram_bins : 1;
    plan_.launches.push_back({.entry = set_identity(), .block = count, .arguments = {result()}});
  }

  void in_place() {
    if (point_.n == 0) {
      start_at_identity();  // there is no element 0 to land in
      return;
    }
    plan_.result = input;
    uint64_t count = point_.n;
    uint64_t stride = 1;
    do {
      const uint64_t grid = divide_up(count, tile());
      add(on_partials(), grid, {input, count, stride});
      count = grid;
      stride *= tile();
    } while (count > 1);
  }

  LaunchConfig config_;
  const Case& point_;
  DeviceOperator device_;
  std::string element_;
  std::string instance_;
  std::string operation_;  // as the lesson kernel takes it
  bool elements_are_partials_;
  std::optional<Pointer> result_;
  LaunchPlan plan_;
};

}  // namespace

Pointer reserve_scratch(LaunchPlan& plan, uint64_t bytes) {
  const uint64_t offset = divide_up(plan.scratch_bytes, scratch_alignment) * scratch_alignment;
  plan.scratch_bytes = offset + bytes;
  return {Buffer::scratch, offset};
}

uint64_t padding_of(const LaunchPlan& plan, uint64_t n) {
  const uint64_t tile = plan.padded_tile;
  return tile == 0 ? 0 : std::max<uint64_t>(divide_up(n, tile), 1) * tile - n;
}

uint64_t partial_bytes(const Case& point) {
  const uint64_t bytes = accumulator_bytes(point);
  const uint64_t alignment = bytes > 8 ? 16 : bytes > 4 ? 8 : 4;
  return divide_up(bytes, alignment) * alignment;
}

std::string operator_name(const Case& point) {
  return instance_name(operator_of(point), point.type);
}

std::string accumulator_operation_name(const Case& point) {
  // The small floats accumulate as floats do, and their names belong to the lessons alone.
  const bool small = is_float(point.type) && size_of(point.type) < sizeof(float);
  return instance_name(operator_of(point), small ? Type::f32 : point.type);
}

std::vector<std::string> entries_of(const KernelInfo& kernel, const Case& point,
                                    std::optional<DeviceOperator> device) {
  return Planner(kernel, point, device.value_or(operator_of(point))).entries();
}

LaunchPlan plan_launches(const KernelInfo& kernel, const Case& point, uint64_t resident_blocks,
                         std::optional<DeviceOperator> device) {
  return Planner(kernel, point, device.value_or(operator_of(point))).plan(resident_blocks);
}

}  // namespace wf
