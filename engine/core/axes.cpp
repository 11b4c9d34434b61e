#include "engine/core/axes.hpp"

#include <algorithm>

#include "engine/core/imported.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

std::string spelled(const Axis& axis, const Value& value) {
  const auto* count = std::get_if<uint64_t>(&value);
  return count != nullptr && axis.abbreviated ? format_count(*count) : to_text(value);
}

Value imported_value(const Axis& axis, const Case& point) {
  if (!axis.imported) {
    return axis == kernel_axis() || (axis == size_axis() && point.n > 0) ? axis.field.get(point)
                                                                         : Value();
  }
  const auto& coordinates = point.imported->coordinates;
  const auto found = std::ranges::find(coordinates, axis.id, &Coordinate::axis);
  if (found != coordinates.end()) {
    return found->value;
  }
  const std::string& device = point.imported->device_name;
  return axis == device_axis() && !device.empty() ? Value(device) : Value();
}

Case imported_without(const Axis& axis, const Case& point) {
  ImportedAxes rest = *point.imported;
  const std::string name = axis == size_axis() ? size_axis_name(rest.coordinates) : axis.id;
  if (axis.imported || axis == size_axis()) {
    std::erase_if(rest.coordinates, [&](const Coordinate& c) { return c.axis == name; });
  }
  if (axis == device_axis()) {
    rest = {std::move(rest.coordinates)};
  }
  return imported_case(axis == kernel_axis() ? "" : point.kernel, std::move(rest));
}

}  // namespace

Value Axis::value(const Case& point) const {
  if (point.imported) {
    return imported_value(*this, point);
  }
  return imported || (least > 0 && rank(point) == 0) ? Value() : field.get(point);
}

std::string Axis::text(const Case& point) const {
  return spelled(*this, point.cut > 0 && *this == size_axis() ? point.size() : value(point));
}

std::string Axis::shortened(const std::string& text) const {
  return imported ? short_value(text) : text;
}

std::optional<double> Axis::number(const Case& point) const {
  const Value held = point.cut > 0 && *this == size_axis() ? point.size() : value(point);
  if (const auto* count = std::get_if<uint64_t>(&held)) {
    return static_cast<double>(*count);
  }
  return imported ? number_in(to_text(held)) : std::nullopt;
}

bool Axis::applies(const Case& point) const {
  return !std::holds_alternative<std::monostate>(value(point)) &&
         (field.chosen == nullptr || field.chosen(point));
}

Case Axis::without(Case point) const {
  if (point.imported) {
    return imported_without(*this, point);
  }
  if (derived) {
    return point;  // it follows from other axes
  }
  static const Case blank;
  for (const Axis& axis : built_in_axes()) {
    // Whether there is a block or chunk size depends on the kernel, so they go with it.
    if (axis == *this && field.clear != nullptr) {
      field.clear(point);
    } else if (axis == *this || (axis.least > 0 && !axis.defines_task && *this == kernel_axis())) {
      axis.field.set(point, axis.field.get(blank));
    }
  }
  if (*this == pattern_axis()) {
    point.source.clear();
  }
  return point;
}

const Axis& axis_named(std::string_view id) {
  std::vector<std::string_view> ids(built_in_axes().size());
  std::ranges::transform(built_in_axes(), ids.begin(), &Axis::id);
  return built_in_axes()[index_of_id(id, ids, "axis")];
}

Axis imported_axis(const std::string& name) {
  return {.id = name, .label = name, .imported = true};
}

const Axis& kernel_axis() {
  static const Axis& axis = axis_named("kernel");
  return axis;
}

const Axis& op_axis() {
  static const Axis& axis = axis_named("op");
  return axis;
}

const Axis& type_axis() {
  static const Axis& axis = axis_named("type");
  return axis;
}

const Axis& memory_axis() {
  static const Axis& axis = axis_named("memory");
  return axis;
}

const Axis& size_axis() {
  static const Axis& axis = axis_named("n");
  return axis;
}

const Axis& pattern_axis() {
  static const Axis& axis = axis_named("pattern");
  return axis;
}

const Axis& width_axis() {
  static const Axis& axis = axis_named("width");
  return axis;
}

const Axis& device_axis() {
  static const Axis axis = imported_axis("Device");
  return axis;
}

std::string default_text(const Axis& axis) {
  const std::vector<Value> values = axis.field.get_list(Sweep());
  return values.empty() ? axis.text({}) : spelled(axis, values.front());
}

}  // namespace wf
