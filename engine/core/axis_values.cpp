#include "engine/core/axis_values.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/core/imported.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

constexpr size_t most_listed = 40;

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
    const std::vector<Coordinate> coordinates = coordinates_of(m->point);
    const std::string size = size_axis_name(coordinates);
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

PointList all_points(const Run& run) {
  PointList points(run.points.size());
  std::ranges::transform(run.points, points.begin(), [](const Measurement& m) { return &m; });
  return points;
}

PointList imported_points(const Run& run) {
  PointList points = all_points(run);
  std::erase_if(points, [](const Measurement* m) { return !m->imported; });
  return points;
}

AxisValues::AxisValues(const PointList& points) {
  for (const Measurement* m : points) {
    has_imported_ = has_imported_ || m->imported;
    has_whole_ = has_whole_ || (!m->imported && m->point.is_whole());
    has_two_clocks_ = has_two_clocks_ || !m->imported || (m->device_time && m->call_time);
  }
  for (const Axis& axis : built_in_axes()) {
    add_built_in(axis, points);
  }
  add_imported(points);
}

void AxisValues::add_built_in(const Axis& axis, const PointList& points) {
  // Text tells apart what shares a rank, as the kernels do that this version does not know.
  const bool by_text = axis == kernel_axis() || axis.field.is_text;
  std::map<std::pair<uint64_t, std::string>, const Case*> examples;
  for (const Measurement* m : points) {
    const Case& point = m->point;
    const uint64_t rank = axis.rank(point);
    if ((rank > 0 || !axis.optional) && (!point.imported || axis.applies(point))) {
      examples.try_emplace({rank, by_text ? axis.text(point) : std::string()}, &point);
    }
  }
  places_[axis] = entries_.size();
  Entry& entry = entries_.emplace_back(Entry{.axis = axis, .numeric = axis.is_count()});
  size_t chosen = 0;
  for (const auto& [key, point] : examples) {
    if (!std::holds_alternative<std::monostate>(axis.value(*point))) {
      entry.values.push_back(axis.text(*point));
    }
    chosen += axis.applies(*point) ? 1 : 0;
    if (axis == size_axis()) {
      sizes_.push_back(point->size());
    }
  }
  // Beside whole arrays, even a single width or kind of segment tells points apart.
  const bool tells_shape = axis == width_axis() || axis.id == "segments";
  entry.varies = chosen > (tells_shape && has_whole_ ? 0U : 1U);
}

void AxisValues::add_imported(const PointList& points) {
  std::set<Coordinate> seen;
  for (const Measurement* m : points) {
    for (const Coordinate& coordinate : coordinates_of(m->point)) {
      if (!seen.insert(coordinate).second) {
        continue;
      }
      const auto [place, is_new] =
          places_.try_emplace(imported_axis(coordinate.axis), entries_.size());
      Entry& entry = is_new ? entries_.emplace_back(Entry{place->first}) : entries_[place->second];
      entry.values.push_back(coordinate.value);
      entry.numeric = entry.numeric && number_in(coordinate.value);
      entry.varies = !is_new;
    }
  }
  for (Entry& entry : entries_) {
    if (entry.axis.imported && entry.numeric) {
      std::ranges::stable_sort(entry.values, {}, [](const auto& text) { return *number_in(text); });
    }
  }
}

const AxisValues::Entry& AxisValues::of(const Axis& axis) const {
  static const Entry none;
  const auto place = places_.find(axis);
  return place == places_.end() ? none : entries_[place->second];
}

bool AxisValues::has(const Axis& axis, const std::string& value) const {
  return std::ranges::find(values(axis), value) != values(axis).end();
}

const Axis& AxisValues::imported_named(std::string_view text) const {
  if (const Entry& exact = of(imported_axis(std::string(text))); !exact.values.empty()) {
    return exact.axis;
  }
  const auto resembles = [&](const Entry& e) { return lower_case(e.axis.id) == lower_case(text); };
  if (std::ranges::count_if(imported(), resembles) == 1) {
    return std::ranges::find_if(imported(), resembles)->axis;
  }
  const std::string names = join(at_most(imported(), most_listed), ", ",
                                 [](const Entry& entry) { return quote(entry.axis.id); });
  throw InputError(fmt::format("no axis is called {}; {}", quote(text),
                               names.empty() ? "only imported points have axes, and these have none"
                                             : "there are " + names));
}

const Axis& AxisValues::named(std::string_view text) const {
  const std::string id = text == "size" || text == "sizes" ? "n" : lower_case(text);
  const bool built_in = std::ranges::any_of(entries_, [&](const Entry& entry) {
    return !entry.axis.imported && entry.axis.id == id && !entry.values.empty();
  });
  const bool exact = !values(imported_axis(std::string(text))).empty();
  return exact || (has_imported_ && !built_in) ? imported_named(text) : axis_named(id);
}

std::string AxisValues::value_named(const Axis& axis, std::string_view text) const {
  const Entry& entry = of(axis);
  // A command line holds no control character, so a name that has one is given as it is shown.
  auto found = std::ranges::find(entry.values, text, printable);
  if (found == entry.values.end()) {
    const bool counts = axis.is_count() && text.find_first_of("0123456789") == 0;
    found = std::ranges::find_if(entry.values, [&](const std::string& value) {
      if (axis.imported) {
        return short_value(value) == text || (entry.numeric && number_in(value) == number_in(text));
      }
      return counts ? value == format_count(parse_count(text)) ||
                          value == std::to_string(parse_count(text))
                    : value == lower_case(text);
    });
  }
  if (found == entry.values.end()) {
    const std::string list = join(at_most(entry.values, most_listed), ", ",
                                  [&](const std::string& value) { return axis.shortened(value); });
    throw InputError(fmt::format("no point has {} {}; the runs have {}{}", axis.id, quote(text),
                                 list.empty() ? "none" : list,
                                 entry.values.size() > most_listed ? ", ..." : ""));
  }
  return *found;
}

bool passes(const Case& point, const Filter& filter) {
  return std::ranges::all_of(filter, [&](const auto& entry) {
    const auto& [axis, wanted] = entry;
    return wanted.empty() || !axis.applies(point) ||
           std::ranges::find(wanted, axis.text(point)) != wanted.end();
  });
}

std::optional<Axis> likely_x_axis(const PointList& imported) {
  const AxisValues axes(imported);
  std::map<std::string, Merit> merits = merits_of(imported);
  const auto rank = [&](const AxisValues::Entry& entry) {
    const Merit& merit = merits[entry.axis.id];
    // A few chance pairs do not make curves.
    const size_t links = 2 * merit.links() >= merit.points ? merit.links() : 0;
    return std::tuple(entry.varies, merit.is_size, entry.numeric && links > 0,
                      entry.axis != device_axis(), merit.has_rates, links, merit.points,
                      entry.values.size());
  };
  const auto best = std::ranges::max_element(axes.imported(), {}, rank);
  return best != axes.imported().end() && best->varies ? std::optional(best->axis) : std::nullopt;
}

std::optional<Axis> x_axis_of(const Run& run) {
  const PointList points = imported_points(run);
  const Axis chosen = imported_axis(run.x_axis);
  const auto has_it = [&](const Measurement* m) { return chosen.applies(m->point); };
  return std::ranges::any_of(points, has_it) ? chosen : likely_x_axis(points);
}

std::string other_x_axes(const AxisValues& axes, const Axis& x) {
  return join(at_most(axes.imported(), 16), ", ", [&](const AxisValues::Entry& entry) {
    return entry.axis == x || !entry.varies ? "" : quote(entry.axis.id);
  });
}

void choose_x_axis(Run& run, const Axis& axis) {
  const AxisValues axes(imported_points(run));
  std::map<std::string, size_t> ranks;
  for (const std::string& value : axes.values(axis)) {
    ranks.emplace(value, ranks.size());
  }
  if (ranks.empty()) {
    return;
  }
  run.x_axis = axis.id;
  std::map<Case, size_t> curves;
  std::multimap<std::pair<size_t, size_t>, Measurement> ordered;
  for (Measurement& m : run.points) {
    const Case key = m.imported ? axis.without(m.point) : Case{{}, m.point.kernel};
    const std::pair place(curves.try_emplace(key, curves.size()).first->second,
                          ranks[axis.text(m.point)]);
    ordered.emplace(place, std::move(m));
  }
  run.points.clear();
  for (auto& [place, m] : ordered) {
    run.points.push_back(std::move(m));
  }
}

}  // namespace wf
