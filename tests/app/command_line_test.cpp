// The real program, as a script would call it, on a machine with no GPU.
#include <gmock/gmock.h>

#include "engine/core/catalogue.hpp"
#include "engine/import/open.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class CommandLine : public testing::Test {
 protected:
  Folder folder;
};

TEST_F(CommandLine, RunPrintsThePromisedColumnsAndShowPrintsTheSame) {
  const auto run = folder.run(
      "warpfold run --kernel cpu-sequential --type i32 --values -1,5,3 -o r.json --format csv");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(
      run.out,
      StartsWith("kernel,op,type,memory,n,status,result,expected,rel_error,time_s,call_time_s,"
                 "bandwidth_gb_s,throughput_gelem_s,note,"));
  EXPECT_THAT(run.out, HasSubstr("\ncpu-sequential,sum,i32,host,3,ok,7,7,0,"));
  EXPECT_EQ(folder.run("warpfold show r.json --format csv").out, run.out);
  EXPECT_EQ(folder.run("warpfold show r.json --format json").out, folder.read("r.json"));
}

TEST_F(CommandLine, SavesCsvAndReadsNumPyFiles) {
  folder.write("a.npy", npy_bytes("'<f8'", "(2, 2)", true, bytes_of<double>({4, 1, 3, 2})));
  EXPECT_EQ(
      folder.run("warpfold run --kernel cpu-parallel --op argmin --input a.npy -o r.CSV").status,
      0);
  const auto row = parse_csv(folder.read("r.CSV")).at(0);
  EXPECT_EQ(row.at("type"), "f64");
  EXPECT_EQ(row.at("result"), "2");
}

TEST_F(CommandLine, WithNoGpuItSaysSoAndMeasuresTheCpu) {
  const auto plain = folder.run("warpfold run --sizes 1Ki --format csv");
  EXPECT_EQ(plain.status, 0);
  EXPECT_THAT(plain.err, HasSubstr("no GPU can be used"));
  EXPECT_EQ(parse_csv(plain.out).at(0).at("status"), "ok");
  EXPECT_EQ(parse_csv(plain.out).at(1).at("status"), "skipped");

  EXPECT_EQ(folder.run("warpfold run --kernel cub --sizes 1Ki").status, 3);
  EXPECT_EQ(folder.run("warpfold check --quick --type i32").status, 3);
  const auto devices = folder.run("warpfold devices");
  EXPECT_EQ(devices.status, 0);
  EXPECT_THAT(devices.out, HasSubstr("no GPU can be used"));
  EXPECT_THAT(folder.run("warpfold show recorded:h100/overview").out, StartsWith("Recorded 20"));
}

TEST_F(CommandLine, CheckPassesTheCpuKernels) {
  const auto check =
      folder.run("warpfold check --quick --kernel cpu-sequential,cpu-parallel --format csv");
  EXPECT_EQ(check.status, 0) << check.out;
  for (const auto& row : parse_csv(check.out)) {
    EXPECT_GT(std::stoi(row.at("ok")), 300);
    EXPECT_EQ(row.at("skipped"), "0");
  }
}

TEST_F(CommandLine, ListsEveryKernel) {
  const auto rows = parse_csv(folder.run("warpfold list --format csv").out);
  ASSERT_EQ(rows.size(), catalogue().size());
  EXPECT_EQ(rows[17].at("id"), "thrust");
  EXPECT_EQ(rows[17].at("ops"), "sum product min max argmin argmax sort");
}

TEST_F(CommandLine, EveryCommandsHelpHasExamples) {
  for (const std::string command :
       {"", "run", "show", "list", "devices", "check", "grade", "serve"}) {
    const auto help = folder.run("warpfold " + command + " --help");
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, testing::ContainsRegex("Examples:\n +(warpfold|echo) ")) << command;
  }
}

TEST_F(CommandLine, BadInputGetsOneLineAndStatus2) {
  const std::vector<std::pair<std::string, std::string>> commands = {
      {"walk", "unknown command 'walk'; choose from gui"},
      {"run --size 3", "does not take '--size'; it takes --preset"},
      {"run --sizes", "--sizes"},
      {"run --sizes 1e3x", "--sizes: '1e3x' is not a count"},
      {"run --preset none", "--preset: unknown preset 'none'; choose from overview"},
      {"run --type u8 --values 300", "'300' is not a whole number from 0 to 255"},
      {"run --values 1 --pattern ones", "choose one"},
      {"run --input none.npy", "cannot read 'none.npy'"},
      {"run --format xml", "choose from table, csv, json"},
      {"run --time-limit -1", "--time-limit: '-1' is not a time"},
      {"run --sizes 1..99999:+1", "100000 points"},
      {"run -o run.txt", "end the name in .json or .csv"},
      {"run -o no/run.json", "cannot write 'no/run.json'"},
      {"check --kernel exact --type u8", "none of these kernels"},
      {"show", "FILE is required"},
      {"show recorded:none", "choose from recorded:h100/"},
      {"list > /dev/full", "No space left"}};
  for (const auto& [command, message] : commands) {
    const auto printed = folder.run("warpfold " + command);
    EXPECT_EQ(printed.status, 2) << command;
    EXPECT_THAT(printed.err, testing::AllOf(StartsWith("warpfold: "), HasSubstr(message)));
    EXPECT_EQ(printed.err.find('\n'), printed.err.size() - 1) << printed.err;
  }
}

TEST_F(CommandLine, AFailedSaveKeepsTheOldFileAndPrintsThePoints) {
  folder.write("r.json", "old");
  const auto run = folder.run(
      "(ulimit -f 1; warpfold run --kernel cpu-sequential --sizes 1..16 -o r.json --format csv) | "
      "cat");
  EXPECT_THAT(run.err, HasSubstr("cannot write 'r.json'"));
  EXPECT_EQ(parse_csv(run.out).size(), 5);
  EXPECT_EQ(folder.read("r.json"), "old");
}

// Far more work than can finish, in the background, until it has reported some of it done.
constexpr std::string_view long_run =
    "warpfold run --kernel cpu-sequential --sizes 2^20..2^24:+256 -o r.json >out 2>err & "
    "until grep -qs 'at .*, [1-9][0-9]* of' err; do sleep 0.05; done; ";

TEST_F(CommandLine, CtrlCLeavesAValidFileOfWhatFinished) {
  EXPECT_EQ(folder.run(std::string(long_run) + "kill -INT $!; wait $!").status, 130);
  const auto run = open_run(folder / "r.json");
  EXPECT_FALSE(run.complete);
  ASSERT_FALSE(run.points.empty());
  EXPECT_EQ(run.points.back().status, Status::ok);
}

TEST_F(CommandLine, AnEngineEndsWhenItsClientIsKilled) {
  // The search is judged by what it finds: grep also fails if any other process ends meanwhile.
  const auto watched =
      folder.run(std::string(long_run) +
                 "engine=$(grep -ls \"^PPid:.$!$\" /proc/[0-9]*/status); kill -KILL $! && "
                 "[ -n \"$engine\" ] && for i in $(seq 400); do "
                 "grep -qs '^State:.[RSD]' $engine || { echo gone; break; }; sleep 0.05; done");
  EXPECT_EQ(watched.out, "gone\n");
}

TEST_F(CommandLine, ServeAnswersVersion1OfThePipe) {
  folder.write(
      "jobs",
      "not json\n"
      R"({"request":"measure","cases":[{"kernel":"cpu-sequential","op":"sum","type":"i32",)"
      R"("memory":"host","n":4,"pattern":"iota"},{"kernel":"x","op":"sum","type":"u8",)"
      R"("memory":"host","n":1}]})");
  const auto served = folder.run("warpfold serve < jobs");
  EXPECT_EQ(served.status, 0);
  EXPECT_THAT(served.out, StartsWith(R"({"message":"hello","version":1,)"));
  for (const char* part :
       {R"({"message":"refused","reason":"line 1 is not valid JSON)",
        R"({"message":"working","index":0})", R"("status":"ok","result":6,"expected":6,)",
        "this engine has no kernel 'x'"}) {
    EXPECT_THAT(served.out, HasSubstr(part));
  }
  EXPECT_THAT(served.out, testing::EndsWith("{\"message\":\"done\"}\n"));
}

}  // namespace
}  // namespace wf::test
