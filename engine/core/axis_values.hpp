// Which values each axis takes among some points.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "engine/core/axes.hpp"
#include "engine/core/run.hpp"

namespace wf {

using PointList = std::vector<const Measurement*>;

PointList all_points(const Run& run);
/// Those that another tool measured.
PointList imported_points(const Run& run);

class AxisValues {
 public:
  struct Entry {
    Axis axis;
    /// As Axis::text spells them, in their natural order. Another tool's rise if they are numbers,
    /// and are otherwise in the order in which they first appear.
    std::vector<std::string> values;
    bool numeric = true;
    bool varies = false;  // among the points to which the axis applies
  };

  explicit AxisValues(const PointList& points = {});

  /// The built-in axes, and then the imported ones as they first appear.
  std::span<const Entry> entries() const { return entries_; }
  std::span<const Entry> imported() const { return entries().subspan(built_in_axes().size()); }
  /// An entry with no values for an axis that no point has.
  const Entry& of(const Axis& axis) const;
  const std::vector<std::string>& values(const Axis& axis) const { return of(axis).values; }
  bool varies(const Axis& axis) const { return of(axis).varies; }
  bool has(const Axis& axis, const std::string& value) const;
  const std::vector<uint64_t>& sizes() const { return sizes_; }

  /// Whether any point is Warpfold's, or another tool's.
  bool has_native() const { return !values(op_axis()).empty(); }
  bool has_whole() const { return has_whole_; }  // array, among Warpfold's points
  bool has_imported() const { return has_imported_; }
  /// False where a choice of clock could change nothing, as for Google Benchmark's points.
  bool has_two_clocks() const { return has_two_clocks_; }

  /// The imported axis that a user means, in any letter case. Throws an InputError that lists them.
  const Axis& imported_named(std::string_view text) const;
  /// The same among all axes. An imported one may be called "Type" or "n" too, and then wins.
  const Axis& named(std::string_view text) const;
  /// The value that a user means, as the points spell it. Throws an InputError that lists them.
  std::string value_named(const Axis& axis, std::string_view text) const;

 private:
  void add_built_in(const Axis& axis, const PointList& points);
  void add_imported(const PointList& points);

  std::vector<Entry> entries_;
  std::map<Axis, size_t> places_;
  std::vector<uint64_t> sizes_;
  bool has_whole_ = false;
  bool has_imported_ = false;
  bool has_two_clocks_ = false;
};

/// The values to show of each axis named, as Axis::text spells them. None means all.
using Filter = std::map<Axis, std::vector<std::string>>;
/// A point passes an axis that does not apply to it.
bool passes(const Case& point, const Filter& filter);

/// Of other tools' points: a plain size that varies, or else the axis that gives the longest
/// curves, with numbers before names and bandwidths before bare times. Empty if nothing varies.
std::optional<Axis> likely_x_axis(const PointList& imported);
/// The user's choice among a run's imported axes, or else the likely one.
std::optional<Axis> x_axis_of(const Run& run);
/// The other imported axes that vary, as a list for a message.
std::string other_x_axes(const AxisValues& axes, const Axis& x);
/// Records the user's choice, and puts the points in order along it, curve by curve. Does nothing
/// to a run without that axis.
void choose_x_axis(Run& run, const Axis& axis);

}  // namespace wf
