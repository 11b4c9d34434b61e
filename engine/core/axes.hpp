// The axes that other tools' points have among them, and the one that a chart starts with.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/core/run.hpp"

namespace wf {

struct NamedAxis {
  std::string name;
  std::vector<std::string> values;  // rising if they are numbers, otherwise as they first appear
  bool numeric = true;
};

using PointList = std::vector<const Measurement*>;

/// The run's points that another tool measured.
PointList imported_points(const Run& run);

/// In the order in which they first appear.
std::vector<NamedAxis> axes_of(const PointList& points);

/// Null if there is none of exactly that name.
const NamedAxis* find_axis(std::span<const NamedAxis> axes, std::string_view name);

/// The axis that a user means, in any letter case. Throws an InputError that lists them.
const NamedAxis& axis_named(std::span<const NamedAxis> axes, std::string_view text);

/// The point's value on that axis, if it has the axis.
std::optional<std::string> value_on(const Measurement& m, std::string_view axis);

/// The finite number that a value is, if it is one.
std::optional<double> number_in(std::string_view value);

/// A plain size that varies, or else the axis that gives the longest curves, with numbers before
/// names and bandwidths before bare times. Empty if nothing varies.
std::string likely_axis(const PointList& points, std::span<const NamedAxis> axes);

/// The user's choice, or else the likely one.
std::string x_axis_of(const Run& run);

/// Records the user's choice, and puts the points in order along it, curve by curve.
void choose_x_axis(Run& run, const NamedAxis& axis);

}  // namespace wf
