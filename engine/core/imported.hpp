// Points that another tool measured. They have a name and the axes of their file.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/core/case.hpp"

namespace wf {

/// `table` stands for any program that printed a table of its own.
enum class Tool { nvbench, google_benchmark, table };

struct ToolInfo {
  Tool value;
  std::string_view id;
  std::string_view title;
  std::string_view device_clock = "device";  // its names for the two clocks
  std::string_view call_clock = "call";
};

template <>
struct EnumTable<Tool> {
  static constexpr auto what = "tool";
  static constexpr auto rows = std::to_array<ToolInfo>({
      {Tool::nvbench, "nvbench", "NVBench"},
      {Tool::google_benchmark, "google-benchmark", "Google Benchmark", "manual", "real"},
      {Tool::table, "table", "a table", "reported"},
  });
};

constexpr std::string_view title_of(Tool tool) {
  return info_of(tool).title;
}

/// What a user says of a plain table, as --unit and --columns spell it. Either may be empty.
struct TableOptions {
  std::string unit;
  std::string columns;

  bool operator==(const TableOptions&) const = default;
};

/// What the tool reported beside the times. No rate is ever worked out from a size.
struct Imported {
  Tool tool = Tool::nvbench;
  std::optional<double> bytes_per_s;
  std::optional<double> items_per_s;

  bool operator==(const Imported&) const = default;
};

/// Makes the texts printable, and sets `n` if a coordinate plainly counts elements.
Case imported_case(std::string_view name, ImportedAxes axes);

/// With "Device" last where the file has several GPUs. None for a case of Warpfold's.
std::vector<Coordinate> coordinates_of(const Case& point);

/// The axis that plainly counts elements, by its name or as a lone argument; empty if none does.
std::string size_axis_name(std::span<const Coordinate> coordinates);

/// Whether an axis or a column of that name counts elements; `surely`, if it does whatever other
/// axes there are.
bool names_size(std::string_view axis, bool surely);

/// Whether it is a setting of the launch, such as the block size, and so no dimension of the input.
bool names_launch_setting(std::string_view axis);

/// The axis of a Google Benchmark argument that has no name. The first is number 1.
std::string argument_axis(size_t number);

/// The finite number that a value is, if it is one.
std::optional<double> number_in(std::string_view value);

/// A whole number as format_count spells it, and anything else as it is.
std::string short_value(const std::string& value);

/// "T=F32, Elements=16Mi".
std::string describe(std::span<const Coordinate> coordinates);

inline constexpr size_t max_axes = 64;  // of one point

/// A time or a rate that means something. Tools write 0, NaN or infinity where they have none.
std::optional<double> if_real(std::optional<double> figure);

/// A deviation that means something; it may be zero.
std::optional<double> if_finite(std::optional<double> figure);

}  // namespace wf
