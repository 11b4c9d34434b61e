// Shapes, segments and statistics through the real program.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/scratch.hpp"

namespace wf::test::shapes_command {
namespace {

using testing::HasSubstr;

class Shapes : public testing::Test {
 protected:
  std::vector<std::map<std::string, std::string>> rows_of(const std::string& options) const {
    const auto printed = folder.run(
        "warpfold run --kernel cpu-sequential --point-time 0.001 --format csv " + options);
    EXPECT_EQ(printed.status, 0) << printed.err;
    return parse_csv(printed.out);
  }

  template <class T>
  void array(const char* name, const char* dtype, const std::vector<T>& items) const {
    const std::string shape = "(" + std::to_string(items.size()) + ",)";
    folder.write(name, npy_bytes(dtype, shape, false, bytes_of(items)));
  }

  Folder folder;
};

TEST_F(Shapes, WidthsCutASizeToWholeRows) {
  auto rows = rows_of("--type i32 --pattern ones --sizes 1000 --width 3,250 --axis -1,0");
  std::vector<std::string> seen;
  seen.reserve(rows.size());
  for (auto& row : rows) {
    seen.push_back(row["shape"] + ' ' + row["axis"] + ' ' + row["n"] + ' ' + row["result"]);
  }
  EXPECT_THAT(seen,
              testing::ElementsAre("333x3 1 999 [3 3 ...]", "333x3 0 999 [333 333 333]",
                                   "4x250 1 1000 [250 250 250 250]", "4x250 0 1000 [4 4 ...]"));
}

TEST_F(Shapes, BandwidthCountsTheOutputsAndOffsets) {
  auto row = rows_of("--sizes 4096 --segments uniform:4").at(0);
  EXPECT_NEAR(std::stod(row["bandwidth_gb_s"]) * std::stod(row["time_s"]) * 1e9,
              4096 * 4 + 1024 * 4 + 1025 * 8, 1);
}

TEST_F(Shapes, AnArrayKeepsItsShapeOnlyWithAnAxis) {
  folder.write("a.npy",
               npy_bytes("'<i4'", "(2, 3)", true, bytes_of<int32_t>({1, 40, 2, 50, 3, 60})));
  EXPECT_EQ(rows_of("--input a.npy").at(0)["result"], "156");
  EXPECT_EQ(rows_of("--input a.npy --axis 0").at(0)["result"], "[41 52 63]");
  EXPECT_EQ(rows_of("--input a.npy --op minmax --axis 1").at(0)["result"], "[[1 3] [40 60]]");
}

TEST_F(Shapes, ArraysOfTheNewerTypesOpen) {
  array<uint8_t>("bool.npy", "'|b1'", {1, 0, 1, 1});
  array<int8_t>("i8.npy", "'|i1'", {127, 127, -1});
  array<int16_t>("i16.npy", "'<i2'", {30000, 30000, -5});
  array<uint16_t>("u16.npy", "'<u2'", {65535, 1});
  array<uint32_t>("u32.npy", "'<u4'", {4'000'000'000, 8});
  array<uint16_t>("bf16.npy", "'<V2'", {0x4380, 0xbe80});
  for (const auto& [name, sum] : {std::pair{"bool", "3"},
                                  {"i8", "253"},
                                  {"i16", "59995"},
                                  {"u16", "65536"},
                                  {"u32", "4000000008"},
                                  {"bf16", "255.75"}}) {
    EXPECT_EQ(rows_of(std::string("--accumulate wide --input ") + name + ".npy").at(0)["result"],
              sum);
  }
  EXPECT_EQ(rows_of("--input i16.npy").at(0)["type"], "i32");
  EXPECT_EQ(rows_of("--input i16.npy --type i16").at(0)["result"], "59995");
  EXPECT_EQ(rows_of("--input u16.npy --type u16 --op max").at(0)["result"], "65535");
}

TEST_F(Shapes, ASecondInputComesFromNumbersAFileOrTheNextSeed) {
  array<float>("y.npy", "'<f4'", {4, 5, 6});
  EXPECT_EQ(rows_of("--op dot --values 1,2,3 --input2 y.npy").at(0)["result"], "32");
  EXPECT_EQ(rows_of("--op dot --type i32 --values 1 --sizes 999 --seed 6").at(0)["result"],
            rows_of("--type i32 --sizes 999 --seed 7").at(0)["result"]);
}

TEST_F(Shapes, RunsSurviveTheirFilesAndCompare) {
  array<int32_t>("o.npy", "'<i4'", {0, 0, 2, 6});
  for (const char* options : {"--sizes 1000,2000 --width 3,8", "--shape 2x3x4 --axis 1",
                              "--sizes 500 --segments pareto:9 --op minmax", "--segments o.npy",
                              "--op dot --values 1,2 --values2 3,4"}) {
    auto measured = rows_of(std::string(options) + " -o a.json");
    ASSERT_EQ(folder.run("warpfold show a.json --format csv >a.csv").status, 0);
    auto shown = parse_csv(folder.run("warpfold show a.csv --format csv").out);
    ASSERT_EQ(shown.size(), measured.size()) << options;
    for (const char* column : {"n", "shape", "axis", "segments", "outputs", "result"}) {
      EXPECT_EQ(shown.back()[column], measured.back()[column]) << options << ": " << column;
    }
    EXPECT_EQ(parse_csv(folder.run("warpfold compare a.json a.csv --format csv").out).size(),
              measured.size())
        << options;
  }
}

TEST_F(Shapes, ATraceListsTheFirstOutputs) {
  const auto trace = [&](const std::string& options) {
    return nlohmann::json::parse(
        folder.run("warpfold trace --format json --type i32 " + options).out);
  };
  const auto rows = trace("--pattern iota --shape 2000x1");
  EXPECT_EQ(rows["kernel"], "row-warp");
  ASSERT_EQ(rows["results"].size(), 1024);
  EXPECT_EQ(rows["results"][1023], 1023);
  EXPECT_EQ(trace("--op minmax --values 4,-2,9")["results"].dump(), "[[-2,9]]");
}

TEST_F(Shapes, BadSettingsAreRefusedWithTheCause) {
  array<int64_t>("down.npy", "'<i8'", {0, 4, 2});
  array<int64_t>("far.npy", "'<i8'", {0, 7});
  array<int64_t>("below.npy", "'<i8'", {-1, 2});
  array<float>("float.npy", "'<f4'", {0, 2});
  for (const auto& [options, cause] :
       {std::pair{"--sizes 6 --segments down.npy", "decrease"},
        {"--sizes 6 --segments far.npy", "far.npy"},
        {"--sizes 6 --segments below.npy", "below.npy"},
        {"--sizes 6 --segments float.npy", "integers"},
        {"--segments normal:4", "uniform:MEAN"},
        {"--shape 3x4 --axis 2", "has no axis 2"},
        {"--sizes 12 --axis 1", "add --shape or --width"},
        {"--shape 3by4", "not a shape"},
        {"--shape 2^40x2^40", "more than"},
        {"--shape 3x4 --sizes 12", "choose one"},
        {"--sizes 12 --width 3 --segments uniform:2", "choose one"},
        {"--sizes 12 --width 13", "no size has room"},
        {"--op dot --values 1,2 --values2 1,2,3", "the second has 3"},
        {"--values2 1,2,3", "--op dot"},
        {"--operator absent.cuh", "absent.cuh"}}) {
    const auto printed = folder.run(std::string("warpfold run --kernel cpu-sequential ") + options);
    EXPECT_EQ(printed.status, 2) << options;
    EXPECT_THAT(printed.err, HasSubstr(cause)) << options;
  }
}

}  // namespace
}  // namespace wf::test::shapes_command
