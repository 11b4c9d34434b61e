#include "engine/plot/describe.hpp"

#include <set>

#include <gmock/gmock.h>

#include "engine/core/catalogue.hpp"
#include "engine/core/shape.hpp"
#include "engine/import/open.hpp"
#include "tests/ui/made_up.hpp"

namespace wf {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

constexpr uint64_t million = 1'000'000;  // of f32: 4 MB, so 10 µs is 400 GB/s

auto has_note(const std::string& text) {
  return Contains(Field(&Note::text, HasSubstr(text)));
}

std::vector<std::string> names_of(const Chart& chart) {
  std::vector<std::string> names;
  for (const Curve& curve : chart.plots.at(0).curves) {
    names.push_back(curve.name);
  }
  return names;
}

TEST(Curves, WholeArraysAndShapesAreToldApart) {
  wf::Run run = open_run("recorded:h100/frameworks");
  const auto dots = [](const Chart& chart) { return chart.plots.at(0).curves.at(0).dots.size(); };
  const Chart by_size = describe_run(run, {}).chart;
  EXPECT_EQ(names_of(by_size).size(), 5);
  EXPECT_EQ(dots(by_size), 19);
  EXPECT_THAT(by_size.notes, has_note("whole arrays only"));

  const Chart by_width = describe_run(run, {.x = width_axis()}).chart;
  EXPECT_EQ(names_of(by_width), names_of(by_size));
  EXPECT_EQ(dots(by_width), 13);
  EXPECT_THAT(by_width.notes, testing::IsEmpty());
  EXPECT_EQ(dots(describe_run(run, {.only = {{width_axis(), {"32"}}}}).chart), 1);

  std::erase_if(run.points, [](const Measurement& m) {
    return m.point.kernel != "cub" || (!m.point.is_whole() && m.point.extents().reduced != 32);
  });
  const Chart both = describe_run(run, {}).chart;
  EXPECT_THAT(names_of(both), ElementsAre("CUB", HasSubstr("width 32")));
  EXPECT_THAT(both.subtitle, testing::Not(HasSubstr("32")));
}

TEST(Curves, EveryMetricHasItsValue) {
  const auto run = run_of({on_device("cub", million, 20e-6), on_device("tuned", million, 10e-6)});
  for (const auto& [metric, expected] : {std::pair{Metric::bandwidth, 400.0},
                                         {Metric::throughput, 100.0},
                                         {Metric::time, 10e-6},
                                         {Metric::peak, 40.0},
                                         {Metric::speedup, 2.0}}) {
    const Chart chart = describe_run(run, {.metric = metric}).chart;
    const Dot& dot = chart.plots.at(0).curves.at(1).dots.at(0);
    EXPECT_NEAR(dot.y, expected, 1e-9 * expected) << id_of(metric);
    EXPECT_NEAR(dot.high / dot.low, 1.1 / 0.9, 1e-6) << id_of(metric);
  }
}

TEST(Curves, SayWhatWasReducedAndWhereTheFiguresAreFrom) {
  auto run = run_of({on_device("cub", 1024, 5e-6), on_device("cub", 4096, 5e-6)});
  run.origin = Origin::recorded;
  run.complete = false;
  const Chart chart = describe_run(run).chart;
  EXPECT_EQ(chart.title, "Sum of f32 in device memory, Made-up 1000");
  EXPECT_EQ(chart.origin, "Recorded");
  EXPECT_THAT(chart.footer, HasSubstr("Recorded 2031-05-17 on Made-up 1000, incomplete"));
  EXPECT_EQ(chart.plots[0].y_guides.at(0).value, 1000);
  EXPECT_EQ(chart.plots[0].x_guides.at(0).value, 1 << 20);  // 4 MiB of f32
  EXPECT_THAT(describe_run(run_of({on_cpu("cpu-parallel", 8, 1e-6)})).chart.title,
              HasSubstr("in host memory, Made-up CPU"));
}

TEST(Curves, MarkCallTimesAmongDeviceTimes) {
  const auto run =
      run_of({on_cpu("cpu-sequential", million, 1e-3), on_device("cub", million, 10e-6)});
  const Chart mixed = describe_run(run).chart;
  EXPECT_THAT(names_of(mixed), ElementsAre("1. CPU, sequential †", "CUB"));
  EXPECT_THAT(mixed.subtitle, HasSubstr("Device time († call time)"));

  const Chart calls = describe_run(run, {.clock = Clock::call}).chart;
  EXPECT_THAT(names_of(calls), ElementsAre("1. CPU, sequential", "CUB"));
  EXPECT_THAT(calls.subtitle, HasSubstr("Call time"));
  EXPECT_NEAR(calls.plots[0].curves[1].dots[0].y, 200, 1e-6);
}

TEST(Curves, ARatioNeverMixesTheClocks) {
  const auto run =
      run_of({on_cpu("cpu-sequential", million, 1e-3), on_device("cub", million, 10e-6)});
  const Chart chart =
      describe_run(run, {.metric = Metric::speedup, .baseline = "cpu-sequential"}).chart;
  EXPECT_NEAR(chart.plots[0].curves[1].dots[0].y, 50, 1e-6);  // by device time it would be 100
  EXPECT_THAT(chart.subtitle, HasSubstr("call time"));
}

TEST(Curves, AWrongResultIsNeitherAWinNorABaseline) {
  auto run = run_of({on_device("shuffle", million, 1e-6), on_device("cub", million, 10e-6)});
  run.points[0].status = Status::wrong;
  run.points[0].note = "it dropped an element";
  const Chart curves = describe_run(run).chart;
  EXPECT_EQ(curves.plots[0].curves[0].dots[0].kind, DotKind::wrong);
  EXPECT_THAT(curves.notes, has_note("Wrong result (14. Shuffle, at 1e6): it dropped an element"));

  const Chart ratios = describe_run(run, {.metric = Metric::speedup, .baseline = "shuffle"}).chart;
  EXPECT_FALSE(ratios.plots[0].curves[1].dots[0].drawn());

  const Chart ladder = describe_run(run, {.view = View::ladder}).chart;
  const Bar& bar = ladder.groups.at(0).bars.at(0);
  EXPECT_TRUE(bar.segments.empty());
  EXPECT_EQ(bar.absent, "wrong result");
  EXPECT_THAT(bar.cells, testing::Each(""));
}

TEST(Curves, SkippedAndCachedPointsAreExplained) {
  auto run = run_of({on_device("cub", 1024, 5e-6), on_device("cub", 2048, 5e-6)});
  run.points[0].cached = true;
  run.points[1] = unmeasured(run.points[1].point, Status::skipped, "needs 9 GiB");
  const Chart chart = describe_run(run).chart;
  EXPECT_EQ(chart.plots[0].curves[0].dots[0].kind, DotKind::cached);
  EXPECT_EQ(chart.plots[0].curves[0].dots[1].kind, DotKind::missing);
  EXPECT_THAT(chart.notes, has_note("Not measured (CUB, at 2Ki): needs 9 GiB"));
  EXPECT_THAT(chart.notes, has_note("Hollow markers"));
}

TEST(Curves, AnySettingCanBeTheXAxis) {
  auto run = run_of({});
  for (const Type type : {Type::f64, Type::u8}) {
    for (const uint64_t n : {1024, 4096}) {
      run.points.push_back(on_device("cub", n, 5e-6));
      run.points.back().point.type = type;
    }
  }
  EXPECT_THAT(names_of(describe_run(run).chart), ElementsAre("CUB · u8", "CUB · f64"));
  const Chart chart = describe_run(run, {.x = type_axis(), .size = 1024}).chart;
  EXPECT_THAT(chart.plots[0].x.categories, ElementsAre("u8", "f64"));
  const auto& dots = chart.plots[0].curves.at(0).dots;
  ASSERT_EQ(dots.size(), 2U);
  EXPECT_NEAR(dots[1].y / dots[0].y, 8, 1e-9);
  EXPECT_THAT(chart.title, HasSubstr("of 1Ki u8 and f64"));
}

TEST(Curves, AKernelWithNoBlockSizeIsALevelAndABaselineForEveryBlock) {
  auto run = run_of({on_device("shuffle", million, 40e-6), on_device("shuffle", million, 20e-6),
                     on_device("cub", million, 10e-6)});
  run.points[0].point.block = 32;
  run.points[1].point.block = 256;
  const Described described = describe_run(run, {.metric = Metric::speedup});
  EXPECT_EQ(described.request.x, axis_named("block"));
  const auto& curves = described.chart.plots[0].curves;
  EXPECT_NEAR(curves.at(0).dots.at(0).y, 0.25, 1e-9);
  EXPECT_NEAR(curves.at(0).dots.at(1).y, 0.5, 1e-9);
  EXPECT_EQ(curves.at(1).kind, CurveKind::level);
}

TEST(Curves, OverlaidRunsAreNamedAndStyledApart) {
  auto other = run_of({on_device("cub", 1024, 4e-6)});
  other.gpu->name = "NVIDIA Other 2000";
  const Chart chart =
      describe_chart({std::make_shared<const wf::Run>(run_of({on_device("cub", 1024, 5e-6)})),
                      std::make_shared<const wf::Run>(other)},
                     {})
          .chart;
  EXPECT_THAT(names_of(chart), ElementsAre("CUB · Made-up 1000", "CUB · Other 2000"));
  EXPECT_EQ(chart.plots[0].curves[0].style, kernel_style("cub"));
  EXPECT_NE(chart.plots[0].curves[1].style.dash, kernel_style("cub").dash);
}

TEST(Curves, ACrowdedChartIsNarrowedOrCutAndSaysSo) {
  auto run = run_of({});
  for (uint64_t seed = 1; seed <= 50; ++seed) {
    run.points.push_back(on_device("cub", 1024, 5e-6));
    run.points.back().point.seed = seed;
  }
  const Chart narrowed = describe_run(run).chart;
  EXPECT_THAT(names_of(narrowed), ElementsAre("CUB"));
  EXPECT_THAT(narrowed.notes, has_note("seed 1 only"));
  EXPECT_THAT(describe_run(run, {.only = {{axis_named("seed"), {}}}}).chart.notes,
              has_note("40 of 50 curves"));
  EXPECT_THAT(names_of(describe_run(run, {.only = {{axis_named("seed"), {"49", "50"}}}}).chart),
              ElementsAre("CUB · seed 49", "CUB · seed 50"));
}

TEST(Ladder, CountsEachStepFromTheOneThatItBuildsOn) {
  const Chart chart = describe_run(run_of({on_device("strided-shared", million, 20e-6),
                                           on_device("strided-global", million, 100e-6),
                                           on_device("divergent-shared", million, 50e-6),
                                           on_device("divergent-global", million, 200e-6),
                                           on_cpu("cpu-sequential", million, 2100e-6)}),
                                   {.view = View::ladder})
                          .chart;
  const auto& bars = chart.groups.at(0).bars;
  ASSERT_EQ(bars.size(), 5U);
  EXPECT_THAT(bars[1].cells, ElementsAre("20.0", "† 10.0×", "step 1", "1.00×"));
  EXPECT_THAT(bars[4].cells, ElementsAre("200", "2.50×", "step 3", "10.0×"));
}

TEST(Ladder, TheBaselineIsAKernelThatHasTheSizeShown) {
  const Described described =
      describe_run(run_of({on_device("thrust", 1024, 5e-6), on_device("cub", million, 20e-6),
                           on_device("tuned", million, 10e-6)}),
                   {.view = View::ladder});
  EXPECT_EQ(described.request.baseline, "cub");
  EXPECT_EQ(described.chart.groups.at(0).bars.at(1).cells.back(), "2.00×");
}

TEST(MemoryView, StacksPhasesAndSaysWhereTheGpuWins) {
  auto run = run_of({on_cpu("cpu-parallel", 1024, 1e-6), on_cpu("cpu-parallel", million, 1e-3),
                     on_device("cub", 1024, 5e-6), on_device("cub", million, 10e-6),
                     on_device("cub", million, 2e-3), on_device("cub", million, 1)});
  run.points[4].point.memory = Memory::pageable;
  run.points[5].point.memory = Memory::managed;
  for (Measurement& m : run.points) {
    m.phases = {{1e-3, 2e-3, 3e-3, 4e-3, 5e-3, 6e-3}};
  }
  run.points[5] = unmeasured(run.points[5].point, Status::skipped, "managed memory is off");

  const Chart chart = describe_run(run, {.view = View::memory}).chart;
  const auto& bars = chart.groups.at(0).bars;
  ASSERT_EQ(bars.size(), 3U);
  EXPECT_EQ(bars[1].segments.size(), 6U);
  EXPECT_THAT(bars[1].cells, ElementsAre("21.0 ms", "20.0 µs", "from 1e6"));
  EXPECT_EQ(bars[2].cells.at(2), "no");
  EXPECT_THAT(chart.notes, has_note("managed memory is off"));
  const Chart calls = describe_run(run, {.view = View::memory, .call_phases_only = true}).chart;
  EXPECT_EQ(calls.groups[0].bars[1].cells[0], "12.0 ms");
}

TEST(HeatMapView, GivesEachCellToItsFastestKernelInAColourOfItsOwn) {
  auto run = run_of({on_cpu("cpu-sequential", 1024, 1e-6), on_cpu("cpu-parallel", 1024, 2e-6),
                     on_cpu("cpu-sequential", 1024, 2e-6), on_cpu("cpu-parallel", 1024, 1e-6)});
  for (size_t i = 0; i < run.points.size(); ++i) {
    set_shape(run.points[i].point,
              i < 2 ? std::vector<uint64_t>{256, 4} : std::vector<uint64_t>{4, 256});
  }
  const Chart chart = describe_run(run, {.view = View::heat_map}).chart;
  EXPECT_THAT(chart.title, testing::StartsWith("Sum of each row of 1Ki f32"));
  const auto& cells = chart.heat_map.value().cells;
  ASSERT_EQ(cells.size(), 2U);
  EXPECT_EQ(cells[0].bar.label, "1. CPU, sequential");
  EXPECT_EQ(cells[1].bar.label, "CPU, parallel");
  EXPECT_NE(cells[0].bar.segments.at(0).colour, cells[1].bar.segments.at(0).colour);
}

TEST(Curves, AnyAxisCanBeTheXAxis) {
  auto run = run_of({on_device("cub", 1024, 1e-6), on_device("tuned", 1024, 1e-6),
                     on_device("tuned", 1024, 1e-6), on_device("tuned", 1024, 1e-6)});
  width_axis().field.set(run.points[2].point, uint64_t{3});
  width_axis().field.set(run.points[3].point, uint64_t{100});
  for (const Axis& axis : built_in_axes()) {
    EXPECT_EQ(describe_run(run, {.x = axis}).chart.plots.size(), 1U) << axis.id;
  }
}

TEST(AccuracyView, PlotsErrorAgainstSizeAndSpeed) {
  auto run = run_of({on_device("cub", 1024, 5e-6), on_device("cub", million, 10e-6)});
  run.points[0].rel_error = 0;
  run.points[1].rel_error = 3e-8;
  const Chart chart = describe_run(run, {.view = View::accuracy}).chart;
  ASSERT_EQ(chart.plots.size(), 2U);
  EXPECT_EQ(chart.plots[0].curves[0].dots[1].y, 3e-8);
  EXPECT_NEAR(chart.plots[1].curves[0].dots.at(0).x, 400, 1e-6);
  EXPECT_EQ(chart.plots[1].curves[0].dots.at(0).y, 3e-8);
  EXPECT_THAT(chart.notes, has_note("1 point with zero error"));
}

TEST(Styles, NoTwoKernelsLookAlike) {
  std::set<std::pair<Colour, Marker>> markers;
  std::set<std::pair<Colour, Dash>> lines;
  for (const KernelInfo& kernel : catalogue()) {
    const CurveStyle style = kernel_style(kernel.id);
    EXPECT_TRUE(markers.emplace(style.colour, style.marker).second) << kernel.id;
    EXPECT_TRUE(lines.emplace(style.colour, style.dash).second) << kernel.id;
  }
}

std::vector<std::string> labels(Scale scale, Unit unit, double low, double high, int most) {
  const PlotAxis axis{"", scale, unit};
  std::vector<std::string> found;
  for (const Tick& tick : ticks(axis, {axis.position(low), axis.position(high)}, most)) {
    found.push_back(tick.label);
  }
  return found;
}

TEST(Ticks, AreRound) {
  EXPECT_THAT(labels(Scale::log, Unit::count, 1 << 10, 1 << 30, 5),
              ElementsAre("1Ki", "32Ki", "1Mi", "32Mi", "1Gi"));
  EXPECT_THAT(labels(Scale::linear, Unit::count, 0, 1 << 21, 4),
              ElementsAre("0", "512Ki", "1Mi", "1.5Mi", "2Mi"));
  EXPECT_THAT(labels(Scale::linear, Unit::plain, 0, 2481.3, 3), ElementsAre("0", "1000", "2000"));
  EXPECT_THAT(labels(Scale::log, Unit::seconds, 4e-6, 2e-3, 4),
              ElementsAre("10 µs", "100 µs", "1 ms"));
  EXPECT_THAT(labels(Scale::log, Unit::plain, 5e-9, 2e-7, 3), ElementsAre("1e-8", "1e-7"));
}

TEST(Ticks, ARangeWithinOnePowerStillHasSome) {
  EXPECT_THAT(labels(Scale::log, Unit::plain, 2950, 3350, 8),
              ElementsAre("3000", "3100", "3200", "3300"));
  EXPECT_THAT(labels(Scale::log, Unit::count, 1100, 1900, 8),
              ElementsAre("1.25Ki", "1.5Ki", "1.75Ki"));
}

}  // namespace
}  // namespace wf
