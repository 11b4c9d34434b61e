#include "engine/formats/run_file.hpp"

#include <clocale>
#include <cmath>

#include <gmock/gmock.h>

#include "engine/analysis/findings.hpp"
#include "engine/core/catalogue.hpp"
#include "engine/core/counters.hpp"
#include "engine/formats/built_in.hpp"
#include "engine/formats/run_table.hpp"
#include "engine/import/open.hpp"
#include "engine/system/files.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Saved = wf::Run;  // a test has a Run of its own

/// Has every field set, to awkward values where there are any.
Saved sample_run() {
  Saved run{.origin = Origin::recorded, .date = "2031-05-17T09:30:00Z", .preset = "ladder"};
  run.platform = {"0.1.0", "A \"CPU\" µ", 8, "580.1", "13.0", "3.2.0"};
  run.gpu = GpuInfo{"NVIDIA Card", 90, 132, 1ULL << 36, 50 << 20, 3352.32, true};
  run.sweeps = {
      sweep_of(
          "kernel=scattered op=sum,min type=f64 sizes=1..8 values=1,nan seed=7 block=64 offset=3 "
          "accumulate=wide cache=hot chunk=32 memory=mapped"),
      sweep_of("values=")};
  run.sampling = {0.5, 3};
  run.complete = false;
  const Case point = expand(std::span(run.sweeps).first(1)).at(0);
  run.points.push_back({point, Status::wrong, "a note", 0.1, -INFINITY, 2.5e-9,
                        Timing({30, 10, 20}, {2}), Timing({45}, {0}), 55.5, true,
                        Phases{{1, 0.5, 0, 1e-7, 3, 4}}, FreeMemory{3, 1, 2},
                        ResourceUsage{32, 1024, 0.75, 2}});
  for (const Value& value :
       {Value(INT64_MIN), Value(UINT64_MAX), Value(16777216.0), Value("none")}) {
    run.points.push_back({.point = point, .result = value});
  }
  return run;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

TEST(RunFile, KeepsEverything) {
  wf::Run run = sample_run();
  run.points[0].usage = {32, 1024, 0.75, 2, 1056, 256};
  run.points[0].round = 3;
  run.user_kernels = {{.file_name = "k.cu", .source = ";", .id = "k.cu N=1", .tuned = {"N=1"}}};
  EXPECT_TRUE(run_from_json(run_to_json(run)) == run);
}

TEST(RunFile, Version1StillOpensWhole) {
  EXPECT_TRUE(open_run(WARPFOLD_SOURCE_DIR "/tests/fixtures/run_v1.json") == sample_run());
}

TEST(RunFile, Version1WithAUsersKernelOrAnImportStillOpensWhole) {
  for (const std::string name : {"own_kernel", "imported"}) {
    const std::string path = WARPFOLD_SOURCE_DIR "/tests/fixtures/run_v1_" + name + ".json";
    EXPECT_EQ(run_to_json(open_run(path)), read_text_file(path));
  }
}

TEST(RunFile, ReadsTheSameHoweverItWasSaved) {
  const Folder folder;
  const std::string text = replaced(run_to_json(sample_run()), "µ", "\\u00b5");
  std::string utf16 = "\xff\xfe";
  for (const char c : text) {
    utf16 += {c, '\0'};
  }
  for (const std::string& variant :
       {"\xef\xbb\xbf" + text, replaced(text, "\n", "\r\n"), utf16, "\n " + text + "\n\n",
        replaced(text, R"("n":1,)", R"("n":1.0, "later":{"x":[null]},)")}) {
    EXPECT_TRUE(open_run(folder.write("run.json", variant)) == sample_run()) << variant;
  }
}

TEST(RunFile, CanBeCompressed) {
  const Folder folder;
  save_run(sample_run(), folder / "a.json.gz");
  EXPECT_EQ(folder.run("gzip -dc a.json.gz | tee b.json && gzip b.json").out,
            run_to_json(sample_run()));
  EXPECT_TRUE(open_run(folder / "b.json.gz") == sample_run());
  folder.write("cut.json.gz", folder.read("a.json.gz").substr(0, 100));
  EXPECT_THAT(error_of([&] { open_run(folder / "cut.json.gz"); }),
              HasSubstr("damaged or cut short"));
}

TEST(RunFile, IsTheSameUnderAGermanLocale) {
  const Folder folder;
  const std::string json = run_to_json(sample_run());
  const std::string csv = runs_to_csv(std::vector{sample_run()});
  const auto made = folder.run("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8");
  setenv("LOCPATH", (folder / "").c_str(), 1);
  ASSERT_NE(std::setlocale(LC_ALL, "de_DE.UTF-8"), nullptr) << made.err;
  ASSERT_EQ(std::to_string(0.5), "0,500000");
  EXPECT_EQ(run_to_json(run_from_json(json)), json);
  EXPECT_EQ(runs_to_csv(std::vector{sample_run()}), csv);
  std::setlocale(LC_ALL, "C");
  unsetenv("LOCPATH");
}

TEST(RunFile, SaysWhatIsWrongWithIt) {
  const std::string good = run_to_json(sample_run());
  const std::vector<std::pair<std::string, std::string>> files = {
      {"", "it is empty"},
      {"kernel,op\n", "it is not JSON"},
      {"[1]", "not a Warpfold run file"},
      {R"({"points":[1]})", "not a Warpfold run file"},
      {good.substr(0, good.find("\"card\"")), "cut short at line 8"},
      {replaced(good, "\"date\":", "date:"), "line 5 is not valid JSON"},
      {replaced(replaced(good, "\"version\":1", "\"version\":2"), "\"op\"", "\"job\""),
       "format version 2"},
      {replaced(good, "\"n\":1,", "\"n\":-1,"), "point 1: 'n' must be a whole number"},
      {replaced(good, R"("status":"ok")", R"("status":"fine")"), "point 2: unknown status 'fine'"},
      {replaced(good, "[45]", "[0]"), "'call_ns' must be nanoseconds above zero"},
      {replaced(good, "[2]", "[3]"), "'device_throttled' must be a whole number from 0 to 2"},
      {replaced(good, "3352.32", "\"inf\""), "'pin_rate_gb_s' must be a finite number"},
      {replaced(good, "\"points\"", "\"dots\""), "'points' is missing"},
      {std::string(100'000, '['), "nested more than 32 deep"}};
  for (const auto& file : files) {
    EXPECT_THAT(error_of([&] { run_from_json(file.first); }), HasSubstr(file.second));
  }
}

TEST(RunFile, UsersTextStaysText) {
  Saved run = sample_run();
  run.points.resize(1);
  run.points[0].point.kernel = "=cmd(),\"x\"";
  run.points[0].note = "\x1b[2Jtwo\nlines";
  run.points[0].result = int64_t{-5};
  const auto row = parse_csv(runs_to_csv(std::vector{run})).at(0);
  EXPECT_EQ(row.at("kernel"), "'=cmd(),\"x\"");
  EXPECT_EQ(row.at("note"), "?[2Jtwo lines");
  EXPECT_EQ(row.at("result"), "-5");
  EXPECT_THAT(run_to_text(run), Not(HasSubstr("\x1b")));
  EXPECT_TRUE(run_from_json(run_to_json(run)) == run);
}

TEST(Csv, WorksItsFiguresOutFromTheSamples) {
  const auto rows = parse_csv(runs_to_csv(std::vector{sample_run()}));
  for (const auto& [column, cell] :
       std::map<std::string, std::string>{{"time_s", "2e-08"},
                                          {"call_time_s", "4.5e-08"},
                                          {"clock", "device"},
                                          {"bandwidth_gb_s", "0.4"},
                                          {"throughput_gelem_s", "0.05"},
                                          {"expected", "-inf"},
                                          {"origin", "recorded"}}) {
    EXPECT_EQ(rows.at(0).at(column), cell) << column;
  }
  EXPECT_EQ(rows.at(1).at("time_s"), "");
}

TEST(Findings, VersusGivesTheGeometricMeanOfThePeersTimeOverOurs) {
  Saved run{.preset = "versus"};
  for (const Case& point : cases_of("kernel=cub,tuned type=u8 sizes=1,4")) {
    const auto time = static_cast<int64_t>(point.kernel == "cub" ? 100 * point.n : 100);
    run.points.push_back({.point = point, .device_time = Timing({time})});
  }
  EXPECT_THAT(findings_of(run),
              testing::ContainsRegex("u8 sum +tuned +cub +2 +2.000 +1.000 +1 +4.000"));
}

TEST(BuiltIn, EveryExperimentAsksOnlyForWhatIsSupported) {
  ASSERT_GE(presets().size(), 10);
  for (const Preset& preset : presets()) {
    EXPECT_EQ(expand(preset.sweeps), expand(preset.sweeps, Unsupported::leave_out)) << preset.id;
  }
}

TEST(BuiltIn, EveryExperimentIsRecordedWholeOnBothGpus) {
  for (const Preset& preset : presets()) {
    for (const std::string gpu : {"h100", "h200"}) {
      const Saved run = open_run(RecordedRun{gpu, preset.id}.name());
      SCOPED_TRACE(gpu + '/' + preset.id);
      EXPECT_EQ(run.origin, Origin::recorded);
      EXPECT_THAT(run.gpu->name, HasSubstr('H' + gpu.substr(1)));
      EXPECT_TRUE(run.complete);
      EXPECT_TRUE(run.sweeps == preset.sweeps);
      for (const Measurement& point : run.points) {
        // A fault of CUB 3.5.0; see docs/figures.md.
        const bool known_wrong =
            point.point.kernel == "cub-reproducible" && point.point.n == 1 << 30;
        EXPECT_TRUE(point.status == Status::ok || known_wrong || is_managed(point.point.memory) ||
                    point.note.starts_with("too slow"))
            << describe(point.point) << ": " << point.note;
        const bool counted =
            std::set<std::string>{"ladder", "rows", "columns", "segments", "statistics"}.contains(
                preset.id);
        EXPECT_EQ(limited_by(point).has_value(), counted && point.point.memory == Memory::device)
            << describe(point.point);
      }
    }
  }
}

}  // namespace
}  // namespace wf::test
