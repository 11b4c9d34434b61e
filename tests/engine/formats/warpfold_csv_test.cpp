// Warpfold's CSV after a spreadsheet has saved it, and round trips of seeded runs.
#include <random>

#include <gmock/gmock.h>

#include "engine/formats/run_file.hpp"
#include "engine/formats/run_table.hpp"
#include "engine/import/cells.hpp"
#include "engine/import/open.hpp"
#include "engine/system/files.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Opened = wf::Run;  // a test has a Run of its own
using Edits = std::vector<std::pair<std::string, std::string>>;

std::string edited(const Edits& edits) {
  std::string text = read_text_file(WARPFOLD_SOURCE_DIR "/tests/fixtures/import/own.csv");
  for (const auto& [from, to] : edits) {
    EXPECT_THAT(text, HasSubstr(from));
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
      text.replace(at, from.size(), to);
    }
  }
  return text;
}

Opened opened(const Edits& edits = {}) {
  return runs_from_text(edited(edits)).at(0);
}

TEST(WarpfoldCsv, OpensAsAnImportedRun) {
  const Opened run = opened();
  EXPECT_EQ(describe_origin(run), "Imported from CSV, measured 2031-05-17 on Alpha");
  EXPECT_THAT(run.remarks, ElementsAre());
  ASSERT_EQ(run.points.size(), 2);
  EXPECT_EQ(describe(run.points[0].point), "cub, sum of 1Mi f32 in device memory");
  EXPECT_EQ(
      *run.points[0].device_time->summary(),
      (Summary{.seconds = 8.192e-6, .quartiles = Quartiles{8.125e-6, 8.375e-6}, .count = 40}));
  EXPECT_EQ(run.points[0].call_time->median_s(), 2.05e-5);
  EXPECT_EQ(run.points[0].call_time->spread(), std::nullopt);
  EXPECT_EQ(run.points[0].note, "=µ");
  EXPECT_EQ(run.points[1].result, Value(int64_t{-5}));
  EXPECT_EQ(run.points[1].point.block, 256);
  EXPECT_TRUE(run.points[1].cached);
}

TEST(WarpfoldCsv, AQuotedCellMayEndInAnotherDelimiter) {
  for (const std::string end : {";", "|", ","}) {
    EXPECT_EQ(opened({{"b, c", "b, c" + end}}).points.size(), 2) << end;
  }
}

TEST(WarpfoldCsv, IsTheSameAfterASpreadsheet) {
  const Edits german = {{",", ";"},
                        {".", ","},
                        {"b; c", "b, c"},
                        {"1048576", "1.048.576"},
                        {"2147,484", "2.147,484"},
                        {"e-0", "E-0"},
                        {"2,05E", "2,050E"}};
  const std::vector<Edits> variants = {
      german,
      {{",", "\t"}, {"b\t c", "b, c"}},
      {{"kernel,", "sep=;\nkernel,"}, {",", ";"}, {"b; c", "b, c"}},
      {{"\n", "\r\n"}},
      {{"\n", "\r"}},
      {{"2147.484", "\"2147,484\""},
       {"0.002,0.002125", "\"0,002\",2.125e-03"},
       {"0.001975,0.002025", "1.975e-03,2.025e-03"},
       {"524288.5,524288.25", R"("524288,5","524288,25")"}},
      {{"17T09:30:00Z", "16 23:00:00-10:30"}},
      {{"\n", ",,\n,,,\n\n"}},
      {{"kernel,", "[Lab 3], \"the ladder\n\nkernel,"}},
      {{"kernel,op,type", " Kernel ,OP,Type"},
       {"time_s", "Time S"},
       {"cub,sum,f32", "CUB,Sum,F32"}},
      {{"µ", "\xb5"}},
      {{",no,", ",FALSE,"}, {",yes,", ",TRUE,"}, {",,0,", ",NA,0.0,"}},
      {{"1048576", "\"1,048,576\""}, {"1073741824", "1.073741824E+09"}},
      {{"1048576", "1\u00a0048\u00a0576"}, {"'=", "="}},
      {{"kernel,op,", "mine,op,kernel,"},
       {"cub,sum,", "x,sum,cub,"},
       {"shuffle,sum,", ",sum,shuffle,"}}};
  const Folder folder;
  for (const Edits& edits : variants) {
    EXPECT_TRUE(open_run(folder.write("a.csv", edited(edits))) == opened()) << edited(edits);
  }
  std::string utf16 = "\xff\xfe";
  for (const char byte : edited({{"µ", "\xb5"}})) {
    utf16 += {byte, '\0'};
  }
  EXPECT_TRUE(open_run(folder.write("a.csv", utf16)) == opened());
}

TEST(WarpfoldCsv, RefusesWhatItCouldMisread) {
  const std::vector<std::pair<Edits, std::string>> files = {
      {{{"1073741824", "1.07E+09"}}, "line 3: 'n' is '1.07E+09', which may have lost digits"},
      {{{"ones,7", "ones,1.23457E+18"}}, "line 3: 'seed' is '1.23457E+18', which may have lost"},
      {{{"1048576", "1048576.5"}}, "line 2: 'n' is '1048576.5', which is not a whole number"},
      {{{"8.192e-06", "0.00"}}, "line 2: 'time_s' is '0.00', and a time is above zero"},
      {{{"8.192e-06", "8.2 us"}}, "line 2: 'time_s' is '8.2 us', which is not a number"},
      {{{"0.002125", "\"0,002125\""}},
       "line 3: 'call_time_s' is '0,002125', which has another decimal mark"},
      {{{",0.002,", ",0,002,"}}, "line 3 has 28 cells, and the header only 27"},
      {{{",f32,", ",float,"}}, "line 2: 'type' is 'float', not one of i8"},
      {{{",type,", ",kind,"}}, "line 1: the header has no column 'type'"},
      {{{",samples,", ",time_s,"}}, "line 1: two columns are called 'time_s'"},
      {{{"c\"", "c"}}, "line 3: a quote is opened and never closed"}};
  for (const auto& file : files) {
    EXPECT_THAT(error_of([&] { opened(file.first); }), HasSubstr(file.second));
  }
  const std::string header = "kernel;op;type;memory;n;time_s\n";
  EXPECT_THAT(error_of([&] { runs_from_text(header + "cub;sum;f32;device;8;1,234\n"); }),
              HasSubstr("line 2: 'time_s' is '1,234', which could be 1234 or 1.234"));
  const std::string row = "cub;sum;f32;device;8;1\n";
  EXPECT_THAT(error_of([&] { runs_from_text(header + row + row); }),
              HasSubstr("line 3 has the same settings as line 2"));
}

TEST(WarpfoldCsv, SaysWhatItAssumedOrLeftOut) {
  const std::vector<std::pair<Edits, std::string>> files = {
      {{{"2031-05-17T09:30:00Z", "05/06/2031 09:30"}}, "Line 2: the date '05/06/2031 09:30' is un"},
      {{{"1073741824", "1E+09"}}, "Line 3: the size and the time give 2000 GB/s"},
      {{{"8.192e-06", "8.19E-06"}}, "Line 2: the time '8.19E-06' has only three digits"},
      {{{",seed,", ",other,"}}, "taken at their usual values: seed."},
      {{{"\nshuffle", "\nTotal,,,,5\nshuffle"}}, "Line 3: this row is no point"},
      {{{"hot,measured,Alpha,2031-05-17T09:30:00Z\n", "h"}}, "cut short; line 3 is left out"}};
  for (const auto& file : files) {
    EXPECT_THAT(opened(file.first).remarks, ElementsAre(HasSubstr(file.second)));
  }
  for (const char* date :
       {"17.05.2031 09:30", "5/17/2031 9:30 AM", "17/05/2031", "2031-5-17 09:30"}) {
    EXPECT_EQ(date_in(date), "2031-05-17") << date;
  }
}

TEST(WarpfoldCsv, MayHoldSeveralRuns) {
  const Folder folder;
  const std::string path = folder.write("two.csv", runs_to_csv(std::vector{opened(), opened()}));
  EXPECT_EQ(open_runs(path).size(), 2);
  EXPECT_TRUE(open_run(path + "#2") == opened());
  EXPECT_THAT(error_of([&] { open_run(path); }), HasSubstr("holds 2 runs"));
  EXPECT_THAT(error_of([&] { open_run(path + "#3"); }), HasSubstr("numbered from 1 to 2"));
  EXPECT_EQ(runs_from_text(edited({}) + "\xef\xbb\xbf" + edited({})).size(), 2);
}

/// Makes runs with awkward names and every kind of point. Times have the digits that CSV keeps.
class RunMaker {
 public:
  explicit RunMaker(uint64_t seed) : random_(seed) {}

  Opened run() {
    Opened made{.origin = Origin::imported, .date = "2031-05-17T09:30:00Z", .gpu = GpuInfo{text()}};
    made.imported_from = "CSV";
    for (uint64_t i = 0; i < 30; ++i) {
      made.points.push_back(point(i));
    }
    return made;
  }

 private:
  uint64_t below(uint64_t limit) { return random_() % limit; }

  template <class Enum>
  Enum any() {
    return static_cast<Enum>(below(EnumTable<Enum>::rows.size()));
  }

  std::string text() {
    constexpr std::array pieces = {"=", "'",  "-",   "@", "\"", ",",
                                   ";", "\\", "a b", "µ", "<",  "1.5"};
    std::string made;
    for (uint64_t count = below(5); count > 0; --count) {
      made += pieces[below(pieces.size())];
    }
    return made + "z";
  }

  Timing timing() {
    const uint64_t middle = 2 + below(999'999);
    const auto seconds = [](uint64_t ns) { return static_cast<double>(ns) / 1e9; };
    Summary summary{.seconds = seconds(middle), .is_mean = below(2) == 0, .count = 1 + below(999)};
    if (summary.is_mean) {
      summary.deviation = static_cast<double>(below(100)) / 100;
    } else {
      summary.quartiles = {seconds(middle - 1), seconds(middle + below(99))};
    }
    return Timing::from_summary(summary);
  }

  Measurement point(uint64_t place) {
    Measurement m{.status = any<Status>(), .note = text()};
    if (below(3) == 0) {
      const std::vector<Coordinate> at = {{text(), text()}, {"size", std::to_string(place)}};
      m.point = imported_case(text(), {at});
      m.imported = SharedOptional(Imported{.tool = any<Tool>()});
    } else {
      m.point = {{any<Op>(), any<Type>(), any<Accumulate>(), any<Memory>(), below(1ULL << 59),
                  place, Pattern::file, random_(), text()},
                 text(),
                 below(3) * 128,
                 below(2) << 20U,
                 any<Cache>()};
      const bool is_number = is_fold(m.point.op) && m.point.op != Op::minmax;
      m.result = is_number ? Value(random_()) : Value(text());
      m.expected = is_number ? Value(-0.5 - static_cast<double>(below(9999))) : Value("1e5");
      m.cached = below(2) == 0;
      m.usage = {below(255), below(9999), 0.75, below(9), 1 + below(999), 256};
    }
    if (m.status == Status::ok) {
      (below(2) == 0 ? m.device_time : m.call_time) = timing();
    }
    return m;
  }

  std::mt19937_64 random_;
};

TEST(RoundTrip, SeededRunsComeBackWholeFromJsonAndCsv) {
  for (uint64_t seed = 1; seed <= 100; ++seed) {
    Opened run = RunMaker(seed).run();
    const std::vector<Opened> from_csv = runs_from_text(runs_to_csv({&run, 1}));
    ASSERT_EQ(from_csv.size(), 1) << "seed " << seed;
    ASSERT_EQ(run_to_json(from_csv[0]), run_to_json(run)) << "seed " << seed;
    ASSERT_TRUE(from_csv[0] == run) << "seed " << seed;
    // Only JSON has room for these.
    run.points[0].device_time = Timing({static_cast<int64_t>(seed), 7, 3}, {1});
    run.points[1].call_time =
        Timing::from_summary(summarise({1 / static_cast<double>(seed), 1e-10}));
    run.remarks = {"a \"remark\""};
    run.x_axis = "size";
    ASSERT_TRUE(runs_from_text(run_to_json(run)).at(0) == run) << "seed " << seed;
  }
}

}  // namespace
}  // namespace wf::test
