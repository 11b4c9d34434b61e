// Which values each setting takes among some points.
#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "engine/core/axes.hpp"
#include "engine/plot/chart.hpp"

namespace wf {

/// False for a block or chunk size that the kernel lacks, and for a CPU kernel's memory kind.
/// Another tool's point has only a kernel, and perhaps a size.
bool applies(const Case& point, Setting setting);

/// Puts the values of a setting in their natural order; kernels in that of the catalogue.
uint64_t rank_of(const Case& point, Setting setting);

/// The case with that setting at its default, so that cases which differ in it alone are equal.
Case without(Case point, Setting setting);

/// The values to show of each setting named, as options spell them. None means all.
using Filter = std::map<Setting, std::vector<std::string>>;

/// A point passes a setting that does not apply to it.
bool passes(const Case& point, const Filter& filter);

/// The same for other tools' axes, by name. A point passes an axis that it lacks.
using AxisFilter = std::map<std::string, std::vector<std::string>>;
bool passes(const Measurement& m, const AxisFilter& filter);

class AxisValues {
 public:
  AxisValues() = default;
  explicit AxisValues(std::span<const Source> points);

  /// As options spell them, in their natural order.
  const std::vector<std::string>& values(Setting setting) const {
    return values_[static_cast<size_t>(setting)];
  }
  const std::vector<uint64_t>& sizes() const { return sizes_; }
  bool has(Setting setting, const std::string& value) const;

  /// Whether it takes several values among the points to which it applies.
  bool varies(Setting setting) const;

  /// Whether any point is Warpfold's own, or another tool's.
  bool has_native() const { return !values(Setting::op).empty(); }
  bool has_imported() const { return has_imported_; }
  const std::vector<NamedAxis>& axes() const { return axes_; }
  /// False where a choice of clock could change nothing, as for Google Benchmark's points.
  bool has_two_clocks() const { return has_two_clocks_; }

 private:
  std::array<std::vector<std::string>, EnumTable<Setting>::rows.size()> values_;
  std::vector<uint64_t> sizes_;
  std::vector<NamedAxis> axes_;
  bool has_imported_ = false;
  bool has_two_clocks_ = false;
};

}  // namespace wf
