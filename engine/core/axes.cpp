#include "engine/core/axes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// What speaks for an axis as the x axis.
struct Merit {
  bool is_size = false;
  bool has_rates = false;
  size_t points = 0;  // that have a time
  std::set<std::pair<std::string_view, std::vector<Coordinate>>> curves;

  size_t links() const { return points - curves.size(); }
};

std::map<std::string, Merit> merits_of(const PointList& points) {
  // A sample is enough to choose by, and bounds the work on a huge file.
  constexpr size_t enough = 5000;
  std::map<std::string, Merit> merits;
  size_t taken = 0;
  for (const Measurement* m : points) {
    if (m->status != Status::ok || ++taken > enough) {
      continue;
    }
    const std::vector<Coordinate> coordinates = coordinates_of(*m);
    const std::string size = size_axis(coordinates);
    for (size_t i = 0; i < coordinates.size(); ++i) {
      std::vector<Coordinate> others = coordinates;
      others.erase(others.begin() + static_cast<ptrdiff_t>(i));
      Merit& merit = merits[coordinates[i].axis];
      merit.is_size = merit.is_size || coordinates[i].axis == size;
      merit.has_rates = merit.has_rates || m->imported->bytes_per_s;
      ++merit.points;
      merit.curves.emplace(m->point.kernel, std::move(others));
    }
  }
  return merits;
}

}  // namespace

PointList imported_points(const Run& run) {
  PointList points;
  for (const Measurement& m : run.points) {
    if (m.imported) {
      points.push_back(&m);
    }
  }
  return points;
}

std::vector<NamedAxis> axes_of(const PointList& points) {
  std::vector<NamedAxis> axes;
  std::map<std::string, size_t> places;
  std::set<Coordinate> seen;
  for (const Measurement* m : points) {
    for (const Coordinate& coordinate : coordinates_of(*m)) {
      const auto [place, is_new] = places.try_emplace(coordinate.axis, axes.size());
      NamedAxis& axis =
          is_new ? axes.emplace_back(NamedAxis{coordinate.axis, {}}) : axes[place->second];
      if (seen.insert(coordinate).second) {
        axis.values.push_back(coordinate.value);
        axis.numeric = axis.numeric && number_in(coordinate.value);
      }
    }
  }
  for (NamedAxis& axis : axes) {
    if (axis.numeric) {
      std::ranges::stable_sort(axis.values, {}, [](const auto& text) { return *number_in(text); });
    }
  }
  return axes;
}

const NamedAxis* find_axis(std::span<const NamedAxis> axes, std::string_view name) {
  const auto found = std::ranges::find(axes, name, &NamedAxis::name);
  return found == axes.end() ? nullptr : &*found;
}

const NamedAxis& axis_named(std::span<const NamedAxis> axes, std::string_view text) {
  if (const NamedAxis* exact = find_axis(axes, text)) {
    return *exact;
  }
  const auto resembles = [&](const NamedAxis& axis) {
    return lower_case(axis.name) == lower_case(text);
  };
  if (std::ranges::count_if(axes, resembles) == 1) {
    return *std::ranges::find_if(axes, resembles);
  }
  const auto listed = axes.first(std::min<size_t>(axes.size(), 40));
  throw InputError(fmt::format(
      "no axis is called {}; {}", quote(text),
      axes.empty()
          ? "only the points of NVBench and Google Benchmark have axes, and these have none"
          : "there are " + join(listed, ", ", [](const auto& a) { return quote(a.name); })));
}

std::optional<std::string> value_on(const Measurement& m, std::string_view axis) {
  const std::vector<Coordinate> coordinates = coordinates_of(m);
  const auto found = std::ranges::find(coordinates, axis, &Coordinate::axis);
  return found == coordinates.end() ? std::nullopt : std::optional(found->value);
}

std::optional<double> number_in(std::string_view value) {
  const auto number = whole_text_as<double>(value);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string likely_axis(const PointList& points, std::span<const NamedAxis> axes) {
  std::map<std::string, Merit> merits = merits_of(points);
  const auto rank = [&](const NamedAxis& axis) {
    const Merit& merit = merits[axis.name];
    // A few chance pairs do not make curves.
    const size_t links = 2 * merit.links() >= merit.points ? merit.links() : 0;
    return std::tuple(axis.values.size() > 1, merit.is_size, axis.numeric && links > 0,
                      axis.name != "Device", merit.has_rates, links, merit.points,
                      axis.values.size());
  };
  const auto best = std::ranges::max_element(axes, {}, rank);
  return best != axes.end() && best->values.size() > 1 ? best->name : "";
}

std::string x_axis_of(const Run& run) {
  const PointList points = imported_points(run);
  const std::vector<NamedAxis> axes = axes_of(points);
  return find_axis(axes, run.x_axis) != nullptr ? run.x_axis : likely_axis(points, axes);
}

void choose_x_axis(Run& run, const NamedAxis& axis) {
  run.x_axis = axis.name;
  std::map<std::string_view, size_t> ranks;
  for (const std::string& value : axis.values) {
    ranks.emplace(value, ranks.size());
  }
  std::map<std::pair<std::string, std::vector<Coordinate>>, size_t> curves;
  std::multimap<std::pair<size_t, size_t>, Measurement> ordered;
  for (Measurement& m : run.points) {
    std::vector<Coordinate> others = coordinates_of(m);
    std::erase_if(others, [&](const Coordinate& c) { return c.axis == axis.name; });
    const size_t curve = curves.try_emplace({m.point.kernel, others}, curves.size()).first->second;
    const auto rank = ranks.find(value_on(m, axis.name).value_or(""));
    ordered.emplace(std::pair(curve, rank == ranks.end() ? 0 : rank->second), std::move(m));
  }
  run.points.clear();
  for (auto& [place, m] : ordered) {
    run.points.push_back(std::move(m));
  }
}

}  // namespace wf
