// Points that another tool measured. They have a name and axes, and none of Warpfold's settings.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/model/case.hpp"

namespace wf {

enum class Tool { nvbench, google_benchmark };

template <>
struct Ids<Tool> {
  static constexpr auto what = "tool";
  static constexpr std::array list = {"nvbench", "google-benchmark"};
};

/// "Google Benchmark".
std::string_view title_of(Tool tool);

/// A benchmark's place on one of its axes, as the file spells it.
struct Coordinate {
  std::string axis;
  std::string value;

  auto operator<=>(const Coordinate&) const = default;
};

/// What the tool reported beside the times. No rate is ever worked out from a size.
struct Foreign {
  Tool tool = Tool::nvbench;
  std::string device;  // only where the file has several
  std::optional<double> bytes_per_s;
  std::optional<double> items_per_s;

  bool operator==(const Foreign&) const = default;
};

/// The key of another tool's point: the same in every file that has this benchmark at these
/// coordinates on its first card (`device` 0), its second, and so on. Only `kernel`, the name, is
/// to be read directly: setting_text() is empty for every other setting but a plain size.
Case foreign_case(std::string_view name, std::span<const Coordinate> coordinates,
                  uint64_t device = 0);

bool is_foreign(const Case& point);
std::vector<Coordinate> coordinates_of(const Case& point);
uint64_t device_of(const Case& point);

/// The axis that plainly counts elements, by its name or as a lone argument; empty if none does.
std::string size_axis(std::span<const Coordinate> coordinates);

/// The axis of a Google Benchmark argument that has no name. The first is number 1.
std::string argument_axis(size_t number);

/// A whole number as format_count spells it, and anything else as it is.
std::string short_value(const std::string& value);

/// "T=F32, Elements=16Mi".
std::string describe(std::span<const Coordinate> coordinates);

}  // namespace wf
