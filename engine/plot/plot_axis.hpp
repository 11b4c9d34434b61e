// Axes, their ranges and their ticks. Ranges and ticks are in positions: the value itself on a
// linear axis, its logarithm on a log axis, and the category's number on a category axis.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "engine/text/units.hpp"

namespace wf {

enum class Scale { linear, log, category };

struct PlotAxis {
  std::string title;
  Scale scale = Scale::linear;
  Unit unit = Unit::plain;
  std::vector<std::string> categories;
  std::string suffix;  // follows a value in running text: " GB/s"

  /// False for what is not finite, and on a log axis for what is not above zero.
  bool can_show(double value) const;
  double position(double value) const;
};

/// Empty until something is included.
struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  bool empty() const { return low > high; }
  double span() const { return high - low; }
  bool contains(double position) const { return position >= low && position <= high; }
  double fraction(double position) const { return (position - low) / span(); }
  void include(double position);
  bool operator==(const Range&) const = default;
};

struct Tick {
  double position;
  std::string label;
};

/// The data's range with a margin. Never empty or flat, whatever the data.
Range padded(const PlotAxis& axis, Range data, bool from_zero);

/// Round values within the range: about `most` at the most, and some even in a narrow range.
std::vector<Tick> ticks(const PlotAxis& axis, Range range, int most);

}  // namespace wf
