// The files of NVBench and Google Benchmark.

#include <gmock/gmock.h>

#include "engine/core/axis_values.hpp"
#include "engine/core/metrics.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/formats/run_table.hpp"
#include "engine/import/open.hpp"
#include "engine/system/files.hpp"
#include "engine/text/text.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Opened = wf::Run;  // a test has a Run of its own

std::string fixture(const std::string& name) {
  return read_text_file(WARPFOLD_SOURCE_DIR "/tests/fixtures/import/" + name);
}

Opened imported(const std::string& name) {
  return runs_from_text(fixture(name)).at(0);
}

std::string benchmarks(const std::string& rows) {
  return R"({"context":{},"benchmarks":[)" + rows + "]}";
}

TEST(Nvbench, GivesEachStateItsTimesRatesAndGpu) {
  const Opened run = imported("nvbench.json");
  EXPECT_EQ(describe_origin(run), "Imported from NVBench, measured on Alpha and Beta");
  ASSERT_EQ(run.points.size(), 4);
  const Measurement& first = run.points[0];
  EXPECT_EQ(describe(first.point), "cub.bench.reduce.sum, Elements=1Mi, T=F32");
  EXPECT_EQ(first.point.n, 1 << 20);
  EXPECT_EQ(*first.device_time->summary(),
            (Summary{.seconds = 2e-5, .is_mean = true, .deviation = 0.02, .count = 400}));
  EXPECT_EQ(first.call_time->median_s(), 2.5e-5);
  EXPECT_EQ(metric_of(first, Metric::bandwidth), 250);
  EXPECT_EQ(first.peak_gb_s, 1000);
  EXPECT_EQ(*run.points[1].device_time->summary(),
            (Summary{.seconds = 1e-4, .quartiles = Quartiles{9e-5, 1.1e-4}}));
  EXPECT_NE(run.points[2].point, run.points[1].point);
  EXPECT_EQ(imported_axis("Device").text(run.points[2].point), "Beta");
  EXPECT_EQ(run.points[2].note, "Too large for this card.");
  EXPECT_EQ(run.points[3].status, Status::skipped);
  EXPECT_EQ(run.points[3].note, "NVBench gave no time");
}

TEST(Nvbench, OneBenchmarkHasOneCaseInAllThreeLayouts) {
  const Measurement legacy = imported("nvbench_legacy.json").points.at(0);
  EXPECT_EQ(legacy.device_time->median_s(), 3e-5);
  EXPECT_EQ(metric_of(legacy, Metric::throughput), 35);
  EXPECT_EQ(legacy.point, imported("nvbench.json").points[0].point);
  EXPECT_EQ(legacy.point, imported("nvbench.csv").points[0].point);
}

TEST(Nvbench, ItsCsvHasTwoNoisesAndAxesAmongItsFigures) {
  const Opened run = imported("nvbench.csv");
  ASSERT_EQ(run.points.size(), 4);
  EXPECT_EQ(run.points[0].device_time, imported("nvbench.json").points[0].device_time);
  EXPECT_EQ(run.points[0].call_time->deviation(), 0.3);
  EXPECT_EQ(imported_axis("T").text(run.points[1].point), "pair<int, int>");
  EXPECT_EQ(run.points[1].status, Status::skipped);
  EXPECT_EQ(describe(run.points[3].point), "strided, Stride=2");
  EXPECT_EQ(run.points[3].device_time->deviation(), std::nullopt);
  EXPECT_THAT(run.remarks,
              ElementsAre(HasSubstr("figures: 'Stride'"), HasSubstr("left out: 'Touched'")));
}

TEST(GoogleBenchmark, RepetitionsAndAggregatesMakeOnePointEach) {
  const Opened run = imported("google_benchmark.json");
  EXPECT_EQ(run.date, "2031-05-17");
  EXPECT_THAT(run.remarks, ElementsAre(HasSubstr("BigO")));
  ASSERT_EQ(run.points.size(), 6);
  EXPECT_EQ(describe(run.points[0].point), "BM_sum<float>, arg1=1024");
  EXPECT_THAT(run.points[0].call_time->samples_s(), ElementsAre(1.5 / 1e9, 1.25 / 1e9, 9 / 1e9));
  EXPECT_EQ(metric_of(run.points[0], Metric::bandwidth), 4);
  EXPECT_EQ(*run.points[1].call_time->summary(),
            (Summary{.seconds = 2e-6, .deviation = 0.04, .count = 5}));
  EXPECT_EQ(describe(run.points[2].point), "BM_tile, rows=8, columns=16");
  EXPECT_EQ(run.points[2].device_time->median_s(), 3e-3);
  EXPECT_EQ(run.points[3].status, Status::failed);
  EXPECT_EQ(run.points[3].note, "no NaN allowed");
  EXPECT_FALSE(run.points[3].device_time);
  EXPECT_EQ(run.points[4].point.kernel, "BM_old");
  EXPECT_EQ(*run.points[4].call_time->summary(),
            (Summary{.seconds = 4, .is_mean = true, .deviation = 0.1}));
  EXPECT_EQ(run.points[4].imported->items_per_s, std::nullopt);
  EXPECT_EQ(run.points[5].point.kernel, "BM_running_mean");
}

TEST(GoogleBenchmark, ANameThatReturnsLaterIsAnotherPoint) {
  const std::string a = R"({"name":"cub/8","real_time":1},)";
  const Opened run = runs_from_text(benchmarks(a + a + a + R"({"name":"b","real_time":1},)" + a +
                                               R"({"name":"c","real_time":nan})"))[0];
  ASSERT_EQ(run.points.size(), 4);
  EXPECT_EQ(run.points[0].call_time->sample_count(), 3);
  EXPECT_EQ(describe(run.points[2].point), "cub (imported), arg1=8, copy=#2");
  EXPECT_EQ(run.points[3].status, Status::skipped);
}

TEST(Importing, AFileCutAnywhereKeepsItsWholeRowsAndSaysSo) {
  for (const char* name : {"nvbench.json", "google_benchmark.json"}) {
    const std::string text = fixture(name);
    const Opened whole = imported(name);
    size_t most = 0;
    for (size_t length = 1; length < text.rfind('}'); ++length) {
      Opened cut;
      if (!error_of([&] { cut = runs_from_text(text.substr(0, length))[0]; }).empty()) {
        ASSERT_EQ(most, 0) << length;
        continue;
      }
      ASSERT_FALSE(cut.complete);
      ASSERT_THAT(cut.remarks.at(0), HasSubstr("cut short"));
      ASSERT_GE(cut.points.size(), most);
      ASSERT_EQ(cut.points[0].point, whole.points[0].point);
      most = cut.points.size();
    }
    EXPECT_EQ(most, whole.points.size());
  }
}

TEST(Importing, SaysWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> files = {
      {benchmarks(""), "Google Benchmark with no results"},
      {benchmarks(R"({"name":"a","real_time":1,"time_unit":"min"})"),
       "benchmark 1: unknown time unit 'min'"},
      {benchmarks("{\"name\":\"a\"},\n{\"name\" \"b\"}"), "line 2 is not valid JSON"},
      {R"({"benchmarks":[{"mean":1}]})", "not as NVBench or Google Benchmark"},
      {R"({"meta":{"version":{"json":{"major":2}}},"devices":[],"benchmarks":[]})", "version 2"},
      {"name,iterations,real_time\na,1,2\n", "does not give the unit of 'real_time'"},
      {"Running...\n" + benchmarks(""), "line 1 is 'Running...'"},
      {"PK\x03\x04", "save the sheet as CSV"}};
  for (const auto& file : files) {
    EXPECT_THAT(error_of([&] { runs_from_text(file.first); }), HasSubstr(file.second));
  }
}

TEST(Importing, WhatTheToolDidNotGiveStaysAbsent) {
  const Opened run = imported("google_benchmark.json");
  const auto row = parse_csv(runs_to_csv({&run, 1})).at(2);
  for (const char* column : {"op", "type", "memory", "n", "result", "rel_error", "call_time_s",
                             "bandwidth_gb_s", "throughput_gelem_s", "time_q1_s", "throttled",
                             "percent_of_peak", "cached", "pattern", "seed", "offset", "cache"}) {
    EXPECT_EQ(row.at(column), "") << column;
  }
  EXPECT_EQ(row.at("origin"), "imported");
  EXPECT_EQ(row.at("clock"), "manual");
  EXPECT_EQ(row.at("axes"), "rows=8; columns=16");
  EXPECT_THAT(run_to_json(run), Not(testing::ContainsRegex("\"(op|type|memory|pace)\"|:0[,}]")));
  EXPECT_THAT(run_to_text(run), HasSubstr("unchecked"));
  EXPECT_THAT(run_to_text(run), Not(testing::ContainsRegex(" ok |f32|device")));
}

TEST(Importing, GoesByContentAndSavesWhole) {
  const Folder folder;
  for (const char* name :
       {"nvbench.json", "nvbench_legacy.json", "nvbench.csv", "google_benchmark.json", "own.csv"}) {
    save_run(open_run(folder.write("results.txt", gzip("\xef\xbb\xbf" + fixture(name)))),
             folder / "saved.json");
    EXPECT_TRUE(open_run(folder / "saved.json") == imported(name)) << name;
  }
}

TEST(Importing, ShowTellsItsXAxisAndTakesAnother) {
  const Folder folder;
  folder.write("g", benchmarks(R"({"name":"t/a:1/b:20","real_time":1},{"name":"t/a:2/b:20",
      "real_time":2},{"name":"t/a:3/b:20","real_time":3},{"name":"t/a:1/b:3","real_time":4})"));
  EXPECT_THAT(folder.run("warpfold show g").out,
              HasSubstr("The x axis is 'a'; --x chooses another: 'b'."));
  const auto rows = parse_csv(folder.run("warpfold show g --x B --format csv").out);
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[0].at("x") + " " + rows[0].at("time_s") + " " + rows[1].at("x"), "3 4e-09 20");
  const auto refused = folder.run("warpfold show g --x c");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--x: no axis is called 'c'; there are 'a', 'b'"));
}

TEST(Importing, NamesStayTextInTheTerminalAndInCells) {
  const Folder folder;
  const std::string steer = R"(\u001b[2J\u202e\u009b)";
  folder.write("g", benchmarks(R"({"name":"=1+1)" + steer + "/@a" + steer + ":-" + steer +
                               R"(","real_time":1,"label":")" + steer + "\"}"));
  folder.write("bad", benchmarks(R"({"name":"a","real_time":1,"time_unit":")" + steer + "\"}"));
  const auto printed = folder.run(
      "warpfold show g; warpfold show g --x q; warpfold show bad; "
      "warpfold show g --format json; warpfold compare g g");
  const std::string all = printed.out + printed.err;
  for (const std::string_view line : split(all, '\n')) {
    EXPECT_EQ(printable(line), line);
  }
  const auto row = parse_csv(folder.run("warpfold show g --format csv").out).at(0);
  EXPECT_EQ(row.at("kernel"), "'=1+1?[2J??");
  EXPECT_EQ(row.at("axes"), "'@a?[2J?\?=-?[2J??");
  EXPECT_EQ(printable("µ\x9b\xc0\x9b\xe2\x81\xa6"), "µ????");
}

}  // namespace
}  // namespace wf::test
