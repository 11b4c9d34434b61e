// What follows from the tables of axes and metrics. These loop over the rows, so a new row is
// tested as soon as it is there.
#include <algorithm>

#include <gmock/gmock.h>

#include "engine/core/axis_values.hpp"
#include "engine/core/metrics.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/formats/run_table.hpp"
#include "engine/import/open.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

using testing::ElementsAre;

/// A case of a kernel that has every axis.
Case base_case() {
  return expand(std::vector<Sweep>{{.kernels = {"scattered"}, .sizes = {4096}}}).at(0);
}

Case changed_on(const Axis& axis) {
  Case point = base_case();
  if (axis.is_count()) {
    axis.field.set(point, uint64_t{64});
    return point;
  }
  // Not the first, which for the memory would be the CPU's.
  std::vector<std::string_view> others = axis.field.choices();
  std::erase(others, axis.text(point));
  axis.field.set(point, std::string(others.at(others.size() > 1 ? 1 : 0)));
  return point;
}

Run run_of(const std::vector<Case>& cases) {
  Run run;
  for (const Case& point : cases) {
    run.points.push_back({.point = point, .device_time = Timing({1000}), .peak_gb_s = 32.768});
    if (point.imported) {
      run.points.back().imported = SharedOptional(Imported());
    }
  }
  return run;
}

/// Those that every case has. The others depend on each other: see shapes_command_test.cpp.
std::vector<Axis> plain_axes() {
  std::vector<Axis> axes(built_in_axes().begin(), built_in_axes().end());
  std::erase_if(axes, [](const Axis& axis) { return axis.optional; });
  return axes;
}

TEST(Axes, EachTellsCasesApartAloneAndSurvivesEveryFormat) {
  for (const Axis& axis : plain_axes()) {
    SCOPED_TRACE(axis.id);
    const Case other = changed_on(axis);
    ASSERT_NE(other, base_case());
    EXPECT_EQ(axis.without(other), axis.without(base_case()));
    EXPECT_TRUE(passes(other, {{axis, {axis.text(other)}}}));
    EXPECT_FALSE(passes(base_case(), {{axis, {axis.text(other)}}}));

    const wf::Run run = run_of({base_case(), other});
    const AxisValues values(all_points(run));
    for (const Axis& any : built_in_axes()) {
      EXPECT_EQ(values.varies(any), any == axis) << any.id;
    }
    for (const std::string& text : {run_to_json(run), runs_to_csv({&run, 1})}) {
      EXPECT_EQ(runs_from_text(text).at(0).points.at(1).point, other);
    }
  }
}

TEST(Axes, EachHasAnOptionThatSpellsItsSweep) {
  for (const Axis& axis : plain_axes()) {
    Sweep sweep = sweep_of(base_case());
    const std::string_view option = axis.option.empty() ? axis.id : axis.option;
    const std::string text = axis.text(changed_on(axis));
    set_option(sweep, option, text);
    EXPECT_EQ(find_sweep_option(option)->spell(sweep), text);
    EXPECT_EQ(axis.text(expand({&sweep, 1}).at(0)), text);
  }
}

TEST(Axes, AnImportedOneAndTheDeviceWorkLikeTheOthers) {
  const auto at = [](const char* elements, uint64_t device, const char* name) {
    return imported_case("scan", {{{"Elements", elements}, {"seed", "x"}}, device, name});
  };
  const Case point = at("65536", 1, "B");
  EXPECT_EQ(point.source, "");
  EXPECT_EQ(point.seed, Case().seed);
  EXPECT_EQ(point, at("65536", 1, "a GPU of another name"));
  EXPECT_EQ(axis_named("seed").text(point), "");
  EXPECT_EQ(imported_axis("seed").text(point), "x");
  EXPECT_EQ(size_axis().text(point), "64Ki");
  EXPECT_EQ(device_axis().without(point), device_axis().without(at("65536", 0, "A")));
  EXPECT_EQ(without_size(point), imported_axis("Elements").without(at("16", 1, "B")));
  EXPECT_FALSE(passes(point, {{device_axis(), {"A"}}}));

  const wf::Run run = run_of({point, at("16", 0, "A")});
  const AxisValues values(all_points(run));
  EXPECT_THAT(values.values(values.named("elements")), ElementsAre("16", "65536"));
  EXPECT_THAT(values.values(device_axis()), ElementsAre("B", "A"));
  EXPECT_EQ(values.value_named(imported_axis("Elements"), "64Ki"), "65536");
}

TEST(Metrics, HaveTheirValuesAndColumns) {
  const wf::Run run = run_of({base_case()});
  EXPECT_EQ(format_metric(run.points[0], Metric::bandwidth), "16.4");
  EXPECT_EQ(format_metric(run.points[0], Metric::peak), "50.0%");
  EXPECT_EQ(format_metric(run.points[0], Metric::time), "1.00 µs");
  EXPECT_EQ(format_metric(run.points[0], Metric::speedup), "");
  const std::string csv = runs_to_csv({&run, 1});
  for (const MetricInfo& metric : EnumTable<Metric>::rows) {
    if (metric.of != nullptr) {
      EXPECT_THAT(split(csv.substr(0, csv.find('\n')), ','), testing::Contains(metric.csv_column));
    }
  }
}

}  // namespace
}  // namespace wf
