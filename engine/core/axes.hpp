// The axes: whatever a sweep can vary, a table can list and a chart can have along x.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/catalogue.hpp"
#include "engine/core/sweep.hpp"
#include "engine/core/value.hpp"
#include "engine/text/units.hpp"

namespace wf {

/// How an axis reaches its value in a Case and its list in a Sweep. A value is a count or text.
struct AxisField {
  Value (*get)(const Case&) = nullptr;
  void (*set)(Case&, const Value&) = nullptr;  // throws an InputError for an unknown id
  std::vector<Value> (*get_list)(const Sweep&) = nullptr;
  void (*set_list)(Sweep&, const std::vector<Value>&) = nullptr;
  uint64_t (*rank)(const Case&) = nullptr;
  std::vector<std::string_view> (*choices)() = nullptr;  // null for a count or free text
  bool is_text = false;
  /// Takes the value out, if setting the default does not.
  void (*clear)(Case&) = nullptr;
  /// If this is set, only cases for which it holds are told apart by the axis.
  bool (*chosen)(const Case&) = nullptr;
};

/// A row of the table in axis_table.cpp, or one made at run time for an axis of another tool's
/// file.
struct Axis {
  std::string id;  // in JSON and CSV, and for --x and --only
  std::string label;
  AxisField field;
  std::string_view option;  // if it is not the id
  std::string_view help;    // follows the choices, if there are any
  /// The kernels and operations that it is swept for; all, if this is null.
  bool (*swept_for)(const KernelInfo&, Op) = nullptr;
  bool required = false;      // files and tables always give it
  bool defines_task = false;  // cases that differ in it are never compared
  bool optional = false;      // a sweep's list may be empty, and its cases then have no such axis
  bool of_shapes = false;     // a whole array has no such axis
  bool derived = false;       // follows from the others: it is in files, but has no option
  /// Checks the option's text and splits it into items, unless it is a list of counts or choices.
  std::vector<std::string> (*items)(std::string_view) = nullptr;
  std::string_view example;  // for its empty field

  // For counts.
  std::string_view unit;
  uint64_t least = 0;  // of an option's values. If it is above 0, a case with 0 has no such axis
  uint64_t most = max_count;
  bool logarithmic = false;  // on a chart, where it spans enough
  bool abbreviated = false;  // as "16Mi"

  /// Names the value in a chart's subtitle, where all points share it and it is not the default.
  std::string_view subtitle;
  bool subtitle_if_default = false;

  bool imported = false;

  bool is_count() const { return !imported && field.choices == nullptr && !field.is_text; }
  /// Elements are limited, so that their bytes can be counted.
  uint64_t most_in_file() const { return unit == "elements" || derived ? max_count : ~uint64_t{0}; }
  /// Empty where the case has no such axis.
  Value value(const Case& point) const;
  /// The value as options spell it ("f32", "16Mi"), or as another tool's file does.
  std::string text(const Case& point) const;
  /// That text for a reader, who would rather see another tool's 16777216 as 16Mi.
  std::string shortened(const std::string& text) const;
  std::optional<double> number(const Case& point) const;
  /// Whether the value was chosen. A CPU kernel has a memory kind, but only the one.
  bool applies(const Case& point) const;
  /// Puts the values of a built-in axis in their natural order.
  uint64_t rank(const Case& point) const { return field.rank(point); }
  /// The case with no value of its own here, so that cases which differ only here are equal.
  Case without(Case point) const;

  bool operator==(const Axis& other) const { return imported == other.imported && id == other.id; }
  bool operator<(const Axis& other) const {
    return imported != other.imported ? other.imported : id < other.id;
  }
};

/// In the order of the columns.
std::span<const Axis> built_in_axes();
/// Throws an InputError that lists the ids.
const Axis& axis_named(std::string_view id);
Axis imported_axis(const std::string& name);

// Those that code has special rules for.
const Axis& kernel_axis();
const Axis& op_axis();
const Axis& type_axis();
const Axis& memory_axis();
const Axis& size_axis();
const Axis& pattern_axis();
const Axis& width_axis();
/// Tells the GPUs of another tool's file apart, where it has several.
const Axis& device_axis();

/// The value that a sweep has unless it is told otherwise, as text.
std::string default_text(const Axis& axis);

/// The same for all points of one curve over the size.
inline Case without_size(Case point) {
  return size_axis().without(std::move(point));
}

}  // namespace wf
