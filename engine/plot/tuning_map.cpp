// The view of a tuning run: a cell for each variant, coloured by how near it is to the best.
#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "engine/analysis/tuning.hpp"
#include "engine/plot/chart_data.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

constexpr size_t most_tuning_rows = 64;

struct Shade {
  std::string_view name;
  Colour colour;
  double within = 0;  // of the best variant's time
};

constexpr auto shades = std::to_array<Shade>({{"Best", {0xfde725, 0xfde725}},
                                              {"Within 2%", {0x7ad151, 0x7ad151}, 1.02},
                                              {"Within 10%", {0x22a884, 0x22a884}, 1.1},
                                              {"Within 25%", {0x2a788e, 0x2a788e}, 1.25},
                                              {"Slower", {0x414487, 0x50549f}, INFINITY},
                                              {"Baseline", {0xc9ccd1, 0xc9ccd1}},
                                              {"No right result", {0xb3261e, 0xb3261e}}});
constexpr size_t baseline_shade = 5;
constexpr size_t faulty_shade = 6;

/// A variant's settings as NAME=VALUE.
using Settings = std::vector<std::string>;

std::string_view value_in(std::string_view setting) {
  return setting.substr(setting.find('=') + 1);
}

std::string name_in(const std::string& setting) {
  return setting.substr(0, setting.find('='));
}

/// By their values, and numbers in their natural order.
bool comes_before(const Settings& a, const Settings& b) {
  return std::ranges::lexicographical_compare(
      a, b, {}, [](const std::string& each) { return std::pair(each.size(), each); },
      [](const std::string& each) { return std::pair(each.size(), each); });
}

using Categories = std::set<Settings, decltype(&comes_before)>;

PlotAxis axis_of(const Categories& categories) {
  PlotAxis axis{join(*categories.begin(), ", ", name_in), Scale::category};
  for (const Settings& settings : categories) {
    axis.categories.push_back(join(settings, ", ", value_in));
  }
  return axis;
}

struct PlacedVariant {
  Source source;
  Settings row;
  Settings column;
};

/// The last setting that varies goes along x, and all others that do along y.
std::vector<PlacedVariant> place_variants(const std::vector<Source>& sources) {
  std::vector<PlacedVariant> variants;
  std::map<std::string, std::set<std::string>> values;
  for (const Source& source : sources) {
    const Case& point = source.measurement->point;
    Settings all = find_user_kernel(source.run->user_kernels, point.kernel)->tuned;
    all.push_back(fmt::format("Block size={}", point.block));
    for (const std::string& setting : all) {
      values[name_in(setting)].insert(setting);
    }
    variants.push_back({source, std::move(all), {}});
  }
  for (auto& [source, row, column] : variants) {
    column = {row.back()};
    std::erase_if(row, [&](const std::string& each) { return values[name_in(each)].size() == 1; });
    if (!row.empty()) {
      column = {row.back()};
      row.pop_back();
    }
  }
  return variants;
}

size_t shade_of(const Measurement& m, const Measurement& best) {
  const auto gain = speedup(best, m);
  if (!gain || &m == &best) {
    return gain ? 0 : faulty_shade;
  }
  return std::ranges::find_if(shades,
                              [&](const Shade& each) { return gain->ratio <= each.within; }) -
         shades.begin();
}

/// Those of the first run that `tune` made.
std::pair<std::vector<Source>, std::vector<Source>> variants_and_baselines(
    const std::vector<Source>& points) {
  const auto timed = std::ranges::find_if(
      points, [](const Source& source) { return source.measurement->round != 0; });
  std::vector<Source> sources;
  std::vector<Source> others;
  for (const Source& source : points) {
    if (timed != points.end() && source.run == timed->run) {
      const std::string& id = source.measurement->point.kernel;
      (find_user_kernel(source.run->user_kernels, id) != nullptr ? sources : others)
          .push_back(source);
    }
  }
  return {sources, others};
}

std::string cell_text(const Measurement& m, Metric metric, const std::optional<Reading>& reading) {
  return reading ? cell_figure(metric, reading->value)
                 : std::string(m.status == Status::ok ? "" : id_of(m.status));
}

}  // namespace

void describe_tuning(ChartData& data, Chart& chart) {
  const auto [sources, others] = variants_and_baselines(data.points);
  const std::vector<PlacedVariant> variants = place_variants(sources);
  Categories rows(comes_before);
  Categories columns(comes_before);
  for (const PlacedVariant& variant : variants) {
    rows.insert(variant.row);
    columns.insert(variant.column);
  }
  if (variants.empty() || rows.size() > most_tuning_rows) {
    chart.blank = variants.empty() ? "This chart shows a run of 'warpfold tune -o FILE'."
                                   : "Too many variants; use the filter to choose some.";
    return;
  }
  const Measurement& best = *std::ranges::min(sources, [](const Source& a, const Source& b) {
                               return ranks_before(*a.measurement, *b.measurement);
                             }).measurement;
  const UserKernel& winner = *find_user_kernel(sources[0].run->user_kernels, best.point.kernel);

  HeatMap& map = chart.heat_map.emplace(axis_of(columns), axis_of(rows));
  const ChartRequest& request = data.request;
  const Baselines baselines(data.runs, request.metric == Metric::speedup ? request.baseline : "");
  const auto add_cell = [&](const Source& source, size_t column, size_t row, size_t shade) {
    const Measurement& m = *source.measurement;
    const auto reading = read_metric(source, request.metric, request.clock, baselines.of(source));
    Bar bar{.label = kernel_name(m.point.kernel),
            .segments = {{reading ? reading->value : 0, shades.at(shade).colour}},
            .cells = {cell_text(m, request.metric, reading)},
            .source = source};
    map.cells.push_back({column, row, shade, std::move(bar)});
  };
  const auto place = [](const Categories& all, const Settings& one) {
    return static_cast<size_t>(std::distance(all.begin(), all.find(one)));
  };
  size_t best_row = 0;
  Absences absences;
  for (const auto& [source, row, column] : variants) {
    add_cell(source, place(columns, column), place(rows, row), shade_of(*source.measurement, best));
    best_row = source.measurement == &best ? place(rows, row) : best_row;
    if (const Measurement& m = *source.measurement; m.status != Status::ok) {
      absences.add(fmt::format("{} block {}", m.point.kernel, m.point.block), m, request.metric);
    }
  }
  std::string verdict = fmt::format("The best variant of {} is {}", winner.file_name,
                                    describe_variant(winner, best.point));
  for (const Source& source : others) {
    const std::string name = kernel_name(source.measurement->point.kernel);
    add_cell(source, map.x.categories.size(), best_row, baseline_shade);
    map.x.categories.push_back(name);
    if (const auto gain = speedup(best, *source.measurement)) {
      verdict += fmt::format(", at {:.2f} times the speed of {}", gain->ratio, name);
    }
  }
  for (const Shade& shade : shades) {
    chart.key.push_back({std::string(shade.name), shade.colour});
  }
  if (best.status == Status::ok) {
    chart.notes.push_back({verdict + ". Slow variants were timed only briefly."});
  }
  absences.write(chart.notes);
  if (data.runs.size() > 1) {
    chart.notes.push_back({"This chart shows one run only."});
  }
  chart.subtitle = fmt::format("{} of each variant", info_of(request.metric).title);
}

}  // namespace wf
