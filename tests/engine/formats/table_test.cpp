// Tables that users' own programs printed, and other tools' files as people really have them.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/core/metrics.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/formats/run_table.hpp"
#include "engine/import/open.hpp"
#include "engine/text/text.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

wf::Run open_fixture(const std::string& name, const TableOptions& options = {}) {
  return open_run(WARPFOLD_SOURCE_DIR "/tests/fixtures/import/" + name, options);
}

/// Each point's name, size and microseconds.
std::string times_in(const wf::Run& run) {
  return join(run.points, "; ", [](const Measurement& m) {
    const auto seconds = metric_of(m, Metric::time);
    return fmt::format(
        "{} {} {}", m.point.kernel, m.point.n,
        seconds ? fmt::format("{:g}", *seconds * 1e6) : std::string(id_of(m.status)));
  });
}

std::string times_in(const std::string& text, const TableOptions& options = {}) {
  std::string times;
  const std::string error =
      error_of([&] { times = times_in(runs_from_text(text, options).at(0)); });
  return times + error;
}

TEST(PlainTable, TakesItsUnitFromTheHeaderAndSaysWhatItAssumed) {
  const wf::Run run = open_fixture("timings.csv");
  EXPECT_EQ(times_in(run),
            "naive 1048576 412; naive 16777216 6250; shuffle (imported) 1048576 31; "
            "shuffle (imported) 16777216 268");
  EXPECT_THAT(run.remarks,
              ElementsAre("Read as a table: the name is 'version'; the number of elements is "
                          "'elements'; 'time_ms' is in ms."));
  EXPECT_EQ(metric_of(run.points[0], Metric::bandwidth), std::nullopt);
  EXPECT_EQ(times_in(open_fixture("timings_spreadsheet.csv")),
            "naive 1048576 412.5; shuffle (imported) 1048576 31.25");
}

TEST(PlainTable, ReadsAlikeHoweverItWasPrinted) {
  for (const char* text : {
           "kernel,n,time_s\na,1024,1.5e-6\na,2048,2.5e-6\n",
           "Kernel\tArray Size\tAvg time [us]\r\na\t1,024\t1.5\r\na\t2,048\t2.5\r\n",
           ("Device 0: A GPU\n\nkernel      N    time (ms)\n---------------\n"
            "a        1024       0.0015\na        2048       0.0025\nDone in 3 s\n"),
           ("| name | size | time |\n|---|--:|--:|\n"
            "| **a** | 2^10 | 1.5 us |\n| a | 2^11 | 2500 ns |"),
           "# method n timeNs\na 1<<10 1500\na 1<<11 2500\n",
           ",impl,numel,latency_us\n0,a,1024,1.5\n1,a,2048,2.5\n",
           "name;N;Zeit (µs)\na;1024;1,5\n;2048;2,5\nTotal;;4,0\n",
           "kernel,n,min_us,median_us,max_us,stddev_us\na,1024,1,1.5,9,2\na,2048,2,2.5,9,2\n",
           "kernel,n,time,unit\na,1024,1.5,us\na,2048,2500,ns\n",
           "kernel,n,trial,us\na,1024,0,1\na,1024,1,1.5\na,1024,2,9\na,2048,0,2.5\n",
           "kernel,n,us\na,1024,1.5\nkernel,n,us\na,2048,2.5\n",
           "kernel,n,time\n,-,[us]\na,1024,1.5\na,2048,2.5\n",
           "N,a,Remarks\nelements,us,-\n1024,1.5,fine\n2048,2.5,fine\n",
           "N,a (us)\n1024,1.5\n2048,2.5\n",
       }) {
    EXPECT_EQ(times_in(text), "a 1024 1.5; a 2048 2.5") << text;
  }
}

TEST(PlainTable, AsksForAMissingUnit) {
  EXPECT_THAT(error_of([] { open_fixture("a_column_a_kernel.csv"); }),
              HasSubstr("does not give the unit of 'Mine', 'Torch'; add --unit with ms, us"));
  EXPECT_THAT(times_in(open_fixture("a_column_a_kernel.csv", {.unit = "us"})),
              HasSubstr("Torch 65536 74.5;"));
  EXPECT_EQ(times_in("a,1024,1.5\na,2048,2.5\n", {.unit = "ms"}), "a 1024 1500; a 2048 2500");
  EXPECT_EQ(times_in("kernel,1024,2048\na,1.5,2.5\n", {.unit = "us"}), "a 1024 1.5; a 2048 2.5");
  EXPECT_EQ(times_in("kernel,n,us\na,8,2\n", {.unit = "s"}), "a 8 2");
}

TEST(PlainTable, ARateIsNeverTurnedIntoATime) {
  const wf::Run run = open_fixture("a_column_a_kernel.csv", {.unit = "GB/s"});
  EXPECT_EQ(metric_of(run.points.at(0), Metric::bandwidth), 7.5);
  EXPECT_EQ(metric_of(run.points.at(0), Metric::time), std::nullopt);
  const Measurement both = runs_from_text("kernel,n,ms,GB/s\na,8,2,50\n").at(0).points.at(0);
  EXPECT_EQ(metric_of(both, Metric::time), 2e-3);
  EXPECT_EQ(metric_of(both, Metric::bandwidth), 50);
}

TEST(PlainTable, TheUserCanNameItsColumns) {
  const std::string text = "was,wieviel,kalt,warm\na,8,3.5,2.5\n";
  EXPECT_EQ(times_in(text, {"us", "was,wieviel,warm"}), "a 8 2.5");
  EXPECT_EQ(times_in(text, {"us", "size=2,time=KALT"}), "a 8 3.5");
  EXPECT_THAT(times_in(text, {"us", "time=heiss"}),
              HasSubstr("no column is called 'heiss'; there are 'was'"));
}

TEST(PlainTable, KeepsOtherSettingsFailuresAndGaps) {
  const wf::Run run = runs_from_text(
                          "kernel,n,block,ms,correct\nk<1, 2>,8,64,1,yes\nk<1, 2>,8,128,2,no\n"
                          "k<1, 2>,16,64,OOM,\n")
                          .at(0);
  ASSERT_EQ(run.points.size(), 3);
  EXPECT_EQ(describe(run.points[0].point), "k<1, 2>, Elements=8, block=64");
  EXPECT_EQ(run.points[1].status, Status::wrong);
  EXPECT_EQ(run.points[2].status, Status::skipped);
  EXPECT_THAT(run.points[2].note, HasSubstr("'OOM'"));
  EXPECT_THAT(times_in("kernel,n,ms\na,8,1.5\na,16,2.5\na,32,1.2.3\n"),
              testing::AllOf(HasSubstr("line 4"), HasSubstr("'1.2.3'")));
}

TEST(PlainTable, SurvivesBeingSavedAsJsonOrCsv) {
  for (const char* unit : {"us", "GB/s"}) {
    const wf::Run run = open_fixture("a_column_a_kernel.csv", {.unit = unit});
    EXPECT_TRUE(run_from_json(run_to_json(run)) == run) << unit;
    const wf::Run again = runs_from_text(runs_to_csv({&run, 1})).at(0);
    EXPECT_EQ(times_in(again), times_in(run));
    EXPECT_EQ(metric_of(again.points.at(5), Metric::bandwidth),
              metric_of(run.points.at(5), Metric::bandwidth));
  }
}

TEST(PlainTable, TheCommandsTakeTheUnit) {
  const Folder folder;
  folder.write("old", "N,a\n1024,100\n");
  folder.write("new", "N,a\n1024,50\n");
  EXPECT_EQ(folder.run("warpfold show old").status, 2);
  EXPECT_THAT(folder.run("warpfold show old --unit min").err, HasSubstr("--unit: unknown unit"));
  EXPECT_EQ(folder.run("warpfold compare old new --unit ms --fail-slower 5").status, 0);
  EXPECT_EQ(folder.run("warpfold compare old new --unit GB/s --fail-slower 5").status, 1);
}

TEST(GoogleBenchmark, ItsCsvOpens) {
  const wf::Run run = open_fixture("google_benchmark.csv");
  EXPECT_EQ(times_in(run), "BM_Sum 1048576 8.6405; BM_Sum 16777216 28.2");
  EXPECT_NEAR(*metric_of(run.points[0], Metric::bandwidth), 485.424, 1e-9);
}

TEST(GoogleBenchmark, ARateByCpuTimeIsPutByRealTime) {
  const wf::Run run = open_fixture("rate_by_cpu_time.json");
  EXPECT_NEAR(*metric_of(run.points.at(0), Metric::bandwidth), 2237, 0.1);
  EXPECT_THAT(run.remarks, Contains(HasSubstr("per second of CPU time")));
}

TEST(Nvbench, ALengthIsTheSizeAndABlockSizeIsNot) {
  EXPECT_EQ(times_in(open_fixture("array_length_axis.csv")),
            "my_sum 65536 6; my_sum 1048576 21; my_sum 16777216 250");
  for (const char* name : {"Input Length", "Array Size", "problem_size", "Num Elements"}) {
    EXPECT_EQ(size_axis_name(std::vector<Coordinate>{{"Block Size", "256"}, {name, "8"}}), name);
  }
  EXPECT_EQ(size_axis_name(std::vector<Coordinate>{{"Block Size", "256"}}), "");
}

TEST(Nvbench, CommasInItsCsvNeedNoQuotes) {
  const wf::Run run =
      runs_from_text(
          "Benchmark,Device,Device Name,Shape,Elements,Skipped,Samples,GPU Time (sec),Noise\n"
          "sum, fast,0,A GPU,{2, 3},8,No,10,1e-06,0.01\n"
          "sum,slow,0,A GPU,tall,thin,8,No,10,2e-06,0.01\n")
          .at(0);
  EXPECT_EQ(times_in(run), "sum, fast 8 1; sum,slow 8 2");
  EXPECT_EQ(describe(run.points.at(1).point), "sum,slow, Elements=8, Shape=tall,thin");
}

}  // namespace
}  // namespace wf::test
