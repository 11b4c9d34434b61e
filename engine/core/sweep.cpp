#include "engine/core/sweep.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "engine/core/axes.hpp"
#include "engine/core/catalogue.hpp"
#include "engine/core/shape.hpp"
#include "engine/core/value.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/limits.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

void require_room(size_t points) {
  if (points > max_points_per_sweep) {
    throw InputError(
        fmt::format("the sweep has more than the {} points allowed; choose fewer kernels or sizes",
                    max_points_per_sweep));
  }
}

std::vector<Memory> memories_for(const KernelInfo& kernel, std::vector<Memory> memories) {
  if (kernel.provider == Provider::streamed) {
    return {Memory::pageable};
  }
  if (kernel.support.runs_on == RunsOn::either) {
    return memories;
  }
  std::erase(memories, Memory::host);
  // A GPU kernel that is offered nothing else keeps `host`, and is skipped with the reason.
  return kernel.on_gpu() && !memories.empty() ? memories : std::vector{Memory::host};
}

std::vector<uint64_t> sizes_for(const Sweep& sweep, Type type) {
  if (!sweep.shapes.empty()) {
    return {0};
  }
  if (sweep.patterns != std::vector{Pattern::values}) {
    return sweep.sizes.empty() ? default_sizes() : sweep.sizes;
  }
  const size_t count = parse_values(sweep.source, type).size();
  return sweep.sizes.empty() || count == 0 ? std::vector<uint64_t>{count} : sweep.sizes;
}

std::vector<Case> expand_kernel(Sweep sweep, const KernelInfo& kernel, Op op, Type type) {
  sweep.sizes = sizes_for(sweep, type);
  sweep.memories = memories_for(kernel, sweep.memories);
  sweep.kernels = {std::string(kernel.id)};
  sweep.ops = {op};
  sweep.types = {type};
  std::vector<Case> cases = {{{.source = sweep.source,
                               .segment_count = sweep.segments_in_file,
                               .user_operator = sweep.user_operator},
                              {}}};
  for (const Axis& axis : built_in_axes()) {
    const std::vector<Value> values = axis.field.get_list(sweep);
    if ((axis.optional && values.empty()) ||
        (axis.swept_for != nullptr && !axis.swept_for(kernel, op))) {
      continue;
    }
    require_room(cases.size() * values.size());
    for (const Case& point : std::exchange(cases, {})) {
      for (const Value& value : values) {
        axis.field.set(cases.emplace_back(point), value);
      }
    }
  }
  if (std::erase_if(cases, [](const Case& point) { return point.n == 0 && point.cut > 0; }) > 0 &&
      cases.empty()) {
    throw InputError("--width: no size has room for one row");
  }
  return cases;
}

void require_consistent(const Sweep& sweep) {
  if (int{!sweep.shapes.empty()} + int{!sweep.widths.empty()} + int{!sweep.segments.empty()} > 1) {
    throw InputError("--shape, --width and --segments each divide the input; choose one");
  }
  const size_t seconds = sweep.values2.size() + sweep.inputs2.size();
  const auto takes_two = [](Op op) { return info_of(op).device.inputs == 2; };
  if (seconds > 1) {
    throw InputError("--values2 and --input2 each give the second input; choose one");
  }
  if (seconds > 0 && std::ranges::none_of(sweep.ops, takes_two)) {
    throw InputError("--values2 and --input2 are for an operation with two inputs; add --op dot");
  }
}

std::vector<KernelInfo> kernels_for(const Sweep& sweep, Op op, Type type, std::string_view user) {
  std::vector<KernelInfo> kernels;
  for (const std::string& id : sweep.kernels.empty() && user.empty()
                                   ? default_kernels(first_input(sweep, op, type))
                                   : sweep.kernels) {
    kernels.push_back(kernel_named(id));
  }
  // Last among those that share its input, so that no other is blamed for its changes to it.
  if (!user.empty()) {
    kernels.push_back(kernel_or_user(user));
  }
  return kernels;
}

std::vector<Case> expand_one(const Sweep& sweep, Unsupported unsupported, std::string_view user) {
  std::vector<Case> cases;
  require_consistent(sweep);
  for (const Op op : sweep.operators.empty() ? sweep.ops : std::vector{Op::user}) {
    for (const Type type :
         sweep.types.empty() ? std::vector{info_of(op).default_type} : sweep.types) {
      for (const KernelInfo& kernel : kernels_for(sweep, op, type, user)) {
        std::vector<Case> more = expand_kernel(sweep, kernel, op, type);
        std::erase_if(more, [&](const Case& point) {
          return unsupported == Unsupported::leave_out && !why_unsupported(kernel, point).empty();
        });
        require_room(cases.size() + more.size());
        cases.insert(cases.end(), more.begin(), more.end());
      }
    }
  }
  return cases;
}

/// Inputs are ordered by size, and within a size as they first appear.
class MeasuringOrder {
 public:
  void add(std::vector<Case> cases) {
    for (Case& point : cases) {
      if (seen_.insert(point).second) {
        const size_t place = places_.try_emplace(point.input(), places_.size()).first->second;
        groups_[{point.size(), place}].push_back(std::move(point));
      }
    }
    require_room(seen_.size());
  }

  std::vector<Case> cases() && {
    std::vector<Case> all;
    for (auto& [key, group] : groups_) {
      std::ranges::move(group, std::back_inserter(all));
    }
    return all;
  }

 private:
  std::map<InputSpec, size_t> places_;
  std::map<std::pair<uint64_t, size_t>, std::vector<Case>> groups_;
  std::set<Case> seen_;
};

}  // namespace

std::vector<uint64_t> default_sizes() {
  static const std::vector<uint64_t> sizes = parse_counts("2^10..2^28");
  return sizes;
}

InputSpec first_input(const Sweep& sweep, Op op, Type type) {
  InputSpec input{.op = sweep.operators.empty() ? op : Op::user, .type = type};
  input.user_operator =
      sweep.operators.empty() ? input.user_operator : SharedOptional(UserOperator());
  input.segments = sweep.segments.empty() ? "" : sweep.segments[0];
  // With only an axis, the shape is a file's.
  if (!sweep.shapes.empty() || !sweep.widths.empty() ||
      (!sweep.axes.empty() && sweep.patterns == std::vector{Pattern::file} &&
       sweep.sizes.empty())) {
    set_shape(input,
              sweep.shapes.empty() ? std::vector<uint64_t>{1, 1} : parse_shape(sweep.shapes[0]));
    const auto dimensions = std::ssize(input.shape);
    const int64_t axis =
        sweep.axes.empty() ? -1 : whole_text_as<int64_t>(sweep.axes[0]).value_or(-1);
    input.axis = (axis % dimensions + dimensions) % dimensions;
  }
  return input;
}

std::vector<std::string> default_kernels(const InputSpec& input) {
  const auto listed =
      split(input.is_whole() ? info_of(input.op).default_kernels
                             : "cpu-sequential row-thread row-warp row-block column-thread "
                               "column-tile segment-warp segment-tile thrust cub tuned",
            ' ');
  std::vector<std::string> ids(listed.begin(), listed.end());
  const auto lacks = [&](const std::string& id) { return !supports(kernel_named(id), input); };
  // If none has it, each is skipped with the reason.
  if (!std::ranges::all_of(ids, lacks)) {
    std::erase_if(ids, lacks);
  }
  return ids;
}

std::vector<Case> expand(std::span<const Sweep> sweeps, Unsupported unsupported,
                         std::string_view user) {
  MeasuringOrder order;
  for (const Sweep& sweep : sweeps) {
    order.add(expand_one(sweep, unsupported, user));
  }
  return std::move(order).cases();
}

std::vector<Case> in_measuring_order(std::vector<Case> cases) {
  MeasuringOrder order;
  order.add(std::move(cases));
  return std::move(order).cases();
}

Sweep sweep_of(const Case& point) {
  Sweep sweep{.source = point.source,
              .segments_in_file = point.segment_count,
              .user_operator = point.user_operator};
  for (const Axis& axis : built_in_axes()) {
    if (const Value value = axis.value(point); !std::holds_alternative<std::monostate>(value)) {
      axis.field.set_list(sweep, {value});
    }
  }
  sweep.sizes = {point.size()};
  if (sweep.widths.empty()) {
    return sweep;
  }
  sweep.shapes.clear();
  return sweep;
}

}  // namespace wf
