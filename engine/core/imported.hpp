// Points that another tool measured. They have a name and the axes of their file.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/core/case.hpp"

namespace wf {

enum class Tool { nvbench, google_benchmark };

template <>
struct EnumTable<Tool> {
  static constexpr auto what = "tool";
  static constexpr auto rows = std::to_array<Named<Tool>>(
      {{Tool::nvbench, "nvbench"}, {Tool::google_benchmark, "google-benchmark"}});
};

/// "Google Benchmark".
std::string_view title_of(Tool tool);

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
