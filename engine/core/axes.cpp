#include "engine/core/axes.hpp"

#include <algorithm>

#include "engine/core/imported.hpp"

namespace wf {
namespace {

template <class T>
Value to_value(const T& field) {
  if constexpr (std::is_enum_v<T>) {
    return std::string(id_of(field));
  } else {
    return field;
  }
}

template <class T>
T from_value(const Value& value) {
  if constexpr (std::is_enum_v<T>) {
    return parse_id<T>(std::get<std::string>(value));
  } else {
    return std::get<T>(value);
  }
}

/// `member` is a count, an enumeration with a table, or a kernel's id.
template <auto member, auto list>
AxisField field() {
  using T = std::remove_cvref_t<decltype(Case().*member)>;
  AxisField made{
      .get = [](const Case& point) { return to_value(point.*member); },
      .set = [](Case& point, const Value& value) { point.*member = from_value<T>(value); },
      .get_list =
          [](const Sweep& sweep) {
            std::vector<Value> values((sweep.*list).size());
            std::ranges::transform(sweep.*list, values.begin(), to_value<T>);
            return values;
          },
      .set_list =
          [](Sweep& sweep, const std::vector<Value>& values) {
            std::vector<T> fields(values.size());
            std::ranges::transform(values, fields.begin(), from_value<T>);
            sweep.*list = std::move(fields);
          }};
  if constexpr (std::is_enum_v<T>) {
    made.rank = [](const Case& point) -> uint64_t { return rank_of(point.*member); };
    made.choices = [] { return ids_of<T>(); };
  } else if constexpr (std::is_same_v<T, std::string>) {
    made.rank = [](const Case& point) -> uint64_t { return kernel_rank(point.*member); };
    made.choices = kernel_ids;
  } else {
    made.rank = [](const Case& point) { return point.*member; };
  }
  return made;
}

std::vector<Axis> axis_table() {
  return {
      {.id = "kernel",
       .label = "Kernel",
       .field = field<&Case::kernel, &Sweep::kernels>(),
       .required = true,
       .defines_task = true},
      {.id = "op",
       .label = "Operation",
       .field = field<&Case::op, &Sweep::ops>(),
       .required = true,
       .defines_task = true},
      {.id = "type",
       .label = "Type",
       .field = field<&Case::type, &Sweep::types>(),
       .required = true,
       .defines_task = true},
      {.id = "memory",
       .label = "Memory",
       .field = field<&Case::memory, &Sweep::memories>(),
       .required = true},
      {.id = "n",
       .label = "Size",
       .field = field<&Case::n, &Sweep::sizes>(),
       .option = "sizes",
       .help = "elements: 3001, 1e8, 2^24, 4Mi, 2^10..2^28 (default), 2^10..2^30:x4, 0..64:+8",
       .required = true,
       .defines_task = true,
       .unit = "elements",
       .logarithmic = true,
       .abbreviated = true},
      {.id = "pattern",
       .label = "Pattern",
       .field = field<&Case::pattern, &Sweep::patterns>(),
       .subtitle = "input: {}",
       .subtitle_if_default = true},
      {.id = "seed",
       .label = "Seed",
       .field = field<&Case::seed, &Sweep::seeds>(),
       .help = "seeds of the patterns and check inputs"},
      {.id = "block",
       .label = "Block size",
       .field = field<&Case::block, &Sweep::blocks>(),
       .help = "threads per block, for lesson kernels",
       .swept_for = [](const KernelInfo& k, Op) { return k.provider == Provider::lesson; },
       .unit = "threads",
       .least = 1,
       .most = 1024,
       .logarithmic = true,
       .subtitle = "blocks of {}"},
      {.id = "offset",
       .label = "Offset",
       .field = field<&Case::offset, &Sweep::offsets>(),
       .help = "elements past an aligned address",
       .unit = "elements",
       .most = 1 << 20,
       .subtitle = "offset {}"},
      {.id = "accumulate",
       .label = "Accumulator",
       .field = field<&Case::accumulate, &Sweep::accumulates>(),
       .help = "a wide sum is in i64 or f64",
       .swept_for = [](const KernelInfo&, Op op) { return op == Op::sum; },
       .subtitle = "{} accumulator"},
      {.id = "cache",
       .label = "Cache",
       .field = field<&Case::cache, &Sweep::caches>(),
       .help = "a cold cache is emptied before each sample",
       .subtitle = "{} cache",
       .subtitle_if_default = true},
      {.id = "chunk",
       .label = "Chunk size",
       .field = field<&Case::chunk_bytes, &Sweep::chunks>(),
       .help = "bytes that 'scattered' reads in one piece",
       .swept_for = [](const KernelInfo& kernel, Op) { return kernel.config.chunked; },
       .unit = "bytes",
       .least = 16,
       .most = 1 << 30,
       .logarithmic = true,
       .abbreviated = true,
       .subtitle = "chunks of {}B",
       .subtitle_if_default = true},
  };
}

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
  return spelled(*this, value(point));
}

std::string Axis::shortened(const std::string& text) const {
  return imported ? short_value(text) : text;
}

std::optional<double> Axis::number(const Case& point) const {
  const Value held = value(point);
  if (const auto* count = std::get_if<uint64_t>(&held)) {
    return static_cast<double>(*count);
  }
  return imported ? number_in(to_text(held)) : std::nullopt;
}

bool Axis::applies(const Case& point) const {
  return !std::holds_alternative<std::monostate>(value(point)) &&
         (point.memory != Memory::host || *this != memory_axis());
}

Case Axis::without(Case point) const {
  if (point.imported) {
    return imported_without(*this, point);
  }
  static const Case blank;
  for (const Axis& axis : built_in_axes()) {
    // Whether there is a block or chunk size depends on the kernel, so they go with it.
    if (axis == *this || (axis.least > 0 && *this == kernel_axis())) {
      axis.field.set(point, axis.field.get(blank));
    }
  }
  if (*this == pattern_axis()) {
    point.source.clear();
  }
  return point;
}

std::span<const Axis> built_in_axes() {
  static const std::vector<Axis> axes = axis_table();
  return axes;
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

const Axis& device_axis() {
  static const Axis axis = imported_axis("Device");
  return axis;
}

std::string default_text(const Axis& axis) {
  const std::vector<Value> values = axis.field.get_list(Sweep());
  return values.empty() ? axis.text({}) : spelled(axis, values.front());
}

}  // namespace wf
