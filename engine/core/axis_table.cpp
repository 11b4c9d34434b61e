// The rows of the axes, and how each reaches its members of Case and Sweep.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/core/axes.hpp"
#include "engine/core/imported.hpp"
#include "engine/core/shape.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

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
  } else if constexpr (std::is_same_v<T, std::string>) {
    return to_text(value);
  } else {
    return std::get<T>(value);
  }
}

/// A field with its two functions for the sweep's `list`.
template <auto list>
AxisField with_list(AxisField made) {
  using T = typename std::remove_cvref_t<decltype(Sweep().*list)>::value_type;
  made.get_list = [](const Sweep& sweep) {
    std::vector<Value> values((sweep.*list).size());
    std::ranges::transform(sweep.*list, values.begin(), to_value<T>);
    return values;
  };
  made.set_list = [](Sweep& sweep, const std::vector<Value>& values) {
    (sweep.*list).resize(values.size());
    std::ranges::transform(values, (sweep.*list).begin(), from_value<T>);
  };
  return made;
}

/// `member` is a count, an enumeration with a table, or a kernel's id.
template <auto member, auto list>
AxisField field() {
  using T = std::remove_cvref_t<decltype(Case().*member)>;
  AxisField made = with_list<list>(
      {.get = [](const Case& point) { return to_value(point.*member); },
       .set = [](Case& point, const Value& value) { point.*member = from_value<T>(value); }});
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

AxisField memory_field() {
  AxisField made = field<&Case::memory, &Sweep::memories>();
  made.chosen = [](const Case& point) { return point.memory != Memory::host; };
  return made;
}

AxisField size_field() {
  AxisField made = field<&Case::n, &Sweep::sizes>();
  made.rank = [](const Case& point) { return point.size(); };
  made.clear = [](Case& point) {
    point.n = point.cut = point.segment_count = 0;
    if (point.shape.size() == 2 && point.shape[1] > 0) {
      point.shape[0] = 0;
    }
  };
  return made;
}

Value if_any(const std::string& text) {
  return text.empty() ? Value() : text;
}

template <auto member, auto list>
AxisField text_field() {
  return with_list<list>(
      {.get = [](const Case& point) { return if_any(point.*member); },
       .set = [](Case& point, const Value& value) { point.*member = to_text(value); },
       .rank = [](const Case& point) -> uint64_t { return (point.*member).empty() ? 0 : 1; },
       .is_text = true});
}

/// A matrix is told apart by its size and its width, and any other array by its shape.
uint64_t width_of(const Case& point) {
  return point.shape.size() == 2 ? point.shape[1] : 0;
}

AxisField shape_field() {
  return with_list<&Sweep::shapes>(
      {.get = [](const Case& point) { return if_any(format_shape(point.shape)); },
       .set = [](Case& point,
                 const Value& value) { set_shape(point, parse_shape(to_text(value))); },
       .rank = [](const Case& point) { return point.shape.empty() ? 0 : point.n + 1; },
       .is_text = true,
       .clear =
           [](Case& point) {
             point.shape = width_of(point) > 0 ? point.shape : std::vector<uint64_t>();
           },
       .chosen = [](const Case& point) { return width_of(point) == 0; }});
}

AxisField width_field() {
  const auto set = [](Case& point, const Value& value) {
    if (const uint64_t width = std::get<uint64_t>(value); point.shape.empty() && width > 0) {
      point.cut = point.n % width;
      set_shape(point, {point.n / width, width});
    }
  };
  const auto clear = [](Case& point) {
    if (width_of(point) > 0) {
      point.n += std::exchange(point.cut, 0);
      point.shape = {0, 0};
    }
  };
  return with_list<&Sweep::widths>(
      {.get =
           [](const Case& point) { return width_of(point) > 0 ? Value(width_of(point)) : Value(); },
       .set = set,
       .rank = width_of,
       .clear = clear});
}

AxisField axis_field() {
  return with_list<&Sweep::axes>(
      {.get = [](const Case& point) { return point.shape.empty() ? Value() : Value(point.axis); },
       .set = [](Case& point, const Value& value) { set_axis(point, to_text(value)); },
       .rank = [](const Case& point) { return point.shape.empty() ? 0 : point.axis + 1; },
       .clear = [](Case& point) { point.axis = 0; }});
}

AxisField segments_field() {
  AxisField made = text_field<&Case::segments, &Sweep::segments>();
  made.set = [](Case& point, const Value& value) {
    point.segments = to_text(value);
    if (!point.shape.empty()) {
      throw InputError("a case has a shape or segments, but not both");
    }
    if (const auto random = parse_segments(point.segments)) {
      point.segment_count = random->count(point.n);
    }
  };
  made.rank = [](const Case& point) -> uint64_t {
    const auto random = point.segments.size() < 2 ? std::nullopt : parse_segments(point.segments);
    return random                   ? random->mean + (random->pareto ? max_count : 0)
           : point.segments.empty() ? 0
                                    : 3 * max_count;
  };
  made.clear = [](Case& point) {
    point.segments = point.segments.empty() ? "" : "-";
    point.segment_count = 0;
  };
  return made;
}

AxisField operator_field() {
  const auto set = [](Case& point, const Value& value) {
    if (!point.user_operator) {
      point.user_operator = SharedOptional(UserOperator{to_text(value)});
    }
  };
  return with_list<&Sweep::operators>(
      {.get =
           [](const Case& point) {
             return point.user_operator ? Value(point.user_operator->path) : Value();
           },
       .set = set,
       .rank = [](const Case& point) -> uint64_t { return point.user_operator ? 1 : 0; },
       .is_text = true,
       .clear = [](Case& point) { point.user_operator = {}; }});
}

/// For a count that only shapes and segments have.
AxisField derived_field(Value (*get)(const Case&), void (*set)(Case&, const Value&)) {
  return {.get = get,
          .set = set,
          .get_list = [](const Sweep&) { return std::vector<Value>(); },
          .set_list = [](Sweep&, const std::vector<Value>&) {},
          .rank = [](const Case&) -> uint64_t { return 0; },
          .clear = [](Case&) {},
          .chosen = [](const Case&) { return false; }};
}

std::vector<std::string> one_item(std::string_view text) {
  return {std::string(text)};
}

std::vector<std::string> shape_items(std::string_view text) {
  std::vector<std::string> items;
  for (const std::string_view item : trim(text).empty() ? std::vector{text} : split(text, ',')) {
    items.push_back(format_shape(parse_shape(item)));
  }
  return items;
}

std::vector<std::string> axis_items(std::string_view text) {
  const std::vector<std::string_view> items = split(text, ',');
  if (items.empty() ||
      !std::ranges::all_of(items, [](auto item) { return whole_text_as<int>(item).has_value(); })) {
    throw InputError(
        fmt::format("{} is not an axis; write such as 0, or -1 for the last", quote(text)));
  }
  return {items.begin(), items.end()};
}

std::vector<std::string> segment_items(std::string_view text) {
  if (lower_case(text).ends_with(".npy") || trim(text).empty()) {
    parse_segments(text);
    return one_item(text);
  }
  std::vector<std::string> items;
  for (const std::string_view item : split(text, ',')) {
    const auto random = parse_segments(item);
    if (!random) {
      throw InputError("a file of offsets cannot be in a list");
    }
    items.push_back(fmt::format("{}:{}", random->pareto ? "pareto" : "uniform", random->mean));
  }
  return items;
}

bool has_second_input(const KernelInfo& /*kernel*/, Op op) {
  return info_of(op).device.inputs == 2;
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
      {.id = "memory", .label = "Memory", .field = memory_field(), .required = true},
      {.id = "n",
       .label = "Size",
       .field = size_field(),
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
      {.id = "shape",
       .label = "Shape",
       .field = shape_field(),
       .help = "in place of sizes, an array such as 8192x768, to reduce along one axis",
       .defines_task = true,
       .optional = true,
       .of_shapes = true,
       .items = shape_items,
       .example = "8192x768",
       .subtitle = "shape {}"},
      {.id = "width",
       .label = "Width",
       .field = width_field(),
       .help = "cuts each size into whole rows of this many elements",
       .defines_task = true,
       .optional = true,
       .of_shapes = true,
       .example = "2,32,768",
       .unit = "elements",
       .least = 1,
       .logarithmic = true,
       .abbreviated = true,
       .subtitle = "width {}"},
      {.id = "axis",
       .label = "Axis",
       .field = axis_field(),
       .help = "the axis to reduce, as in NumPy: 0 for columns (default: the last, for rows)",
       .defines_task = true,
       .optional = true,
       .of_shapes = true,
       .items = axis_items,
       .example = "last",
       .subtitle = "axis {}"},
      {.id = "segments",
       .label = "Segments",
       .field = segments_field(),
       .help = "ragged segments: uniform:MEAN, pareto:MEAN, or a .npy file of offsets",
       .defines_task = true,
       .optional = true,
       .of_shapes = true,
       .items = segment_items,
       .example = "pareto:32",
       .subtitle = "segments {}"},
      {.id = "outputs",
       .label = "Outputs",
       .field = derived_field(
           [](const Case& point) { return point.is_whole() ? Value() : Value(point.outputs()); },
           [](Case& point, const Value& value) {
             const bool in_file = !point.segments.empty() && !parse_segments(point.segments);
             point.segment_count = in_file ? std::get<uint64_t>(value) : point.segment_count;
           }),
       .optional = true,
       .derived = true},
      {.id = "cut",
       .label = "Cut",
       .field = derived_field(
           [](const Case& point) { return point.cut > 0 ? Value(point.cut) : Value(); },
           [](Case& point, const Value& value) { point.cut = std::get<uint64_t>(value); }),
       .optional = true,
       .derived = true},
      {.id = "values2",
       .label = "Second values",
       .field = text_field<&Case::values2, &Sweep::values2>(),
       .help = "the numbers of dot's second input (default: the pattern, from the next seed)",
       .swept_for = has_second_input,
       .defines_task = true,
       .optional = true,
       .items = one_item,
       .example = "4, 5, 6"},
      {.id = "input2",
       .label = "Second file",
       .field = text_field<&Case::input2, &Sweep::inputs2>(),
       .help = "a NumPy .npy file as dot's second input",
       .swept_for = has_second_input,
       .defines_task = true,
       .optional = true,
       .items = one_item,
       .example = "NumPy .npy"},
      {.id = "operator",
       .label = "Operator",
       .field = operator_field(),
       .help = "in place of --op, a .cuh file with your own identity, load, combine and finalize",
       .defines_task = true,
       .optional = true,
       .items = one_item,
       .example = "file.cuh",
       .subtitle = "{}"},
  };
}

}  // namespace

std::span<const Axis> built_in_axes() {
  static const std::vector<Axis> axes = axis_table();
  return axes;
}

}  // namespace wf
