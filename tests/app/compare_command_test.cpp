// `warpfold compare`, as a script would call it.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "engine/formats/run_file.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class CompareCommand : public testing::Test {
 protected:
  void write(const char* name, const std::map<std::string, int64_t>& nanoseconds,
             Status status = Status::ok) const {
    wf::Run run{.date = "2031-05-17T09:30:00Z", .gpu = GpuInfo{.name = name}};
    for (const auto& [kernel, time] : nanoseconds) {
      const Timing timing(std::vector<int64_t>(20, time));
      run.points.push_back({.point = {{.n = 1024}, kernel},
                            .status = status,
                            .device_time = timing,
                            .call_time = timing});
    }
    save_run(run, folder / name);
  }
  int status_of(const std::string& words) const {
    return folder.run("warpfold compare " + words).status;
  }

  Folder folder;
};

TEST_F(CompareCommand, PrintsRatiosUnmatchedPointsAndWarningsInEachFormat) {
  write("a.json", {{"cub", 1'000'000}, {"shuffle", 5000}});
  write("b.json", {{"cub", 1'500'000}, {"=x\x1b[31m", 5000}});
  const auto text = folder.run("warpfold compare a.json b.json");
  EXPECT_EQ(text.status, 0) << text.err;
  EXPECT_THAT(text.out, HasSubstr("1.488 to 1.512  slower"));
  EXPECT_THAT(text.out, HasSubstr("Unmatched points:"));
  EXPECT_THAT(text.out, HasSubstr("Warning: the GPU differs"));
  EXPECT_THAT(text.out, Not(HasSubstr("\x1b")));

  const auto csv = folder.run("warpfold compare a.json b.json --format csv");
  const auto rows = parse_csv(csv.out);
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0].at("kernel")[0], '\'');
  EXPECT_EQ(rows[1].at("ratio"), "1.5");
  EXPECT_EQ(rows[2].at("verdict"), "only old");
  EXPECT_THAT(csv.err, HasSubstr("the GPU differs"));

  const auto json = nlohmann::json::parse(
      folder.run("warpfold compare a.json b.json --format json --fail-slower 5").out);
  EXPECT_EQ(json.at("points").at(1).at("ratio"), 1.5);
  EXPECT_EQ(json.at("warnings").size(), 1);
  EXPECT_EQ(json.at("gate").at("failures").size(), 2);
}

TEST_F(CompareCommand, ExitsAsAGateShould) {
  write("a.json", {{"cub", 1'000'000}});
  write("slow.json", {{"cub", 1'500'000}});
  write("wrong.json", {{"cub", 1000}}, Status::wrong);
  write("other.json", {{"tuned", 1000}});
  EXPECT_EQ(status_of("a.json a.json --fail-slower 0"), 0);
  EXPECT_EQ(status_of("a.json slow.json --fail-slower 10%"), 1);
  EXPECT_EQ(status_of("a.json slow.json --fail-slower 60"), 0);
  EXPECT_EQ(status_of("slow.json a.json --fail-slower 10"), 0);
  write("short.json", {{"cub", 4000}});
  const auto open = folder.run("warpfold compare short.json short.json --fail-slower 1");
  EXPECT_EQ(open.status, 4);
  EXPECT_THAT(open.err, HasSubstr("measure both versions again with --processes 5"));
  EXPECT_EQ(status_of("a.json wrong.json"), 1);
  EXPECT_EQ(status_of("a.json wrong.json --fail-slower 10"), 1);
  EXPECT_EQ(status_of("a.json other.json --fail-slower 10"), 1);
  for (const char* bad : {"a.json", "a.json a.json a.json", "a.json none.json",
                          "a.json a.json --fail-slower nan", "a.json a.json --fail-slower=-1",
                          "a.json a.json --fail-slower ''", "a.json a.json --clock wall"}) {
    EXPECT_EQ(status_of(bad), 2) << bad;
  }
}

// Only the statistics are judged, and loosely: a busy machine may truly slow one run.
TEST_F(CompareCommand, TwoRealRunsOfTheSameCodeMostlyAgree) {
  const std::string run = "warpfold run --kernel cpu-sequential --type f32,f64 --sizes 4Ki..512Ki";
  const std::string twice = run + " -o a.json && " + run + " -o b.json";
  size_t most_agreeing = 0;
  for (int attempt = 0; attempt < 3 && most_agreeing < 14; ++attempt) {
    ASSERT_EQ(folder.run(twice).status, 0);
    const auto rows = parse_csv(folder.run("warpfold compare a.json b.json --format csv").out);
    ASSERT_EQ(rows.size(), 16);
    most_agreeing = std::max<size_t>(most_agreeing, std::ranges::count_if(rows, [](const auto& r) {
                                       return r.at("verdict") == "within noise";
                                     }));
  }
  EXPECT_GE(most_agreeing, 14);
}

}  // namespace
}  // namespace wf::test
