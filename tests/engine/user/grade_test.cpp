// `warpfold grade`, with no GPU.
#include <filesystem>

#include <gmock/gmock.h>

#include "engine/formats/messages.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/json/json_reader.hpp"
#include "engine/system/files.hpp"
#include "tests/support/kernel_shapes.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Grading : public testing::Test {
 protected:
  Grading() { assign(""); }

  /// `more` comes after the keys that every assignment has.
  void assign(const std::string& more, const std::string& sizes = "[1, 300]",
              const std::string& type = "f32") const {
    folder.write("a.toml", "op = 'sum'\ntype = '" + type + "'\nsizes = " + sizes + '\n' + more);
  }

  void submit(const std::string& name, std::string_view text) const {
    std::filesystem::create_directories(
        std::filesystem::path(folder / ("class/" + name)).parent_path());
    folder.write("class/" + name, text);
  }

  void submit_fixture(const std::string& name) const {
    submit(name + ".cu",
           read_text_file(WARPFOLD_SOURCE_DIR "/tests/fixtures/kernels/" + name + ".cu"));
  }

  /// A sum that compiles only if ZERO is defined, and is right only if that is 0.
  static std::string needing_zero(const std::string& includes) {
    return includes + '\n' + plain_kernel("in[i] : 0", "in[i] : ZERO").source;
  }

  using Rows = std::map<std::string, std::string>;

  /// Grades the class, and expects just these files. Each row is given by how "verdict: reason"
  /// starts.
  void expect_rows(const Rows& expected,
                   const std::string& command = "warpfold grade a.toml class") {
    printed = folder.run(command + " -o grades.csv");
    ASSERT_EQ(printed.status, 0) << printed.err;
    const auto rows = parse_csv(folder.read("grades.csv"));
    EXPECT_EQ(rows.size(), expected.size()) << printed.out;
    for (const auto& row : rows) {
      const auto wanted = expected.find(row.at("file").substr(std::string_view("class/").size()));
      ASSERT_NE(wanted, expected.end()) << row.at("file");
      EXPECT_THAT(row.at("verdict") + ": " + row.at("reason"), StartsWith(wanted->second))
          << wanted->first;
    }
  }

  Folder folder;
  Folder::Printed printed;
};

TEST_F(Grading, AKernelThatComputesSomethingElseFailsWhateverItsName) {
  const auto adding = [](const std::string& name, const std::string& term) {
    return "__global__ void " + name +
           "(const float* in, float* out, int n) {"
           "  const int i = blockIdx.x * blockDim.x + threadIdx.x;"
           "  if (i < n) atomicAdd(out, " +
           term + "); }";
  };
  submit("squares.cu", plain_kernel().source + adding("mine", "in[i] * in[i]"));
  submit("named.cu", plain_kernel().source + adding("scan", "in[i] + 1"));
  submit("divides.cu", adding("mine", "in[i] / 12"));
  expect_rows({{"squares.cu", "fail: mine"}, {"named.cu", "fail: scan"}, {"divides.cu", "fail"}});
}

TEST_F(Grading, AStubOfTheHandoutIsLeftOutAndNoArgumentIsGuessed) {
  submit("stub.cu",
         plain_kernel().source + "__global__ void reduce2(const float* in, float* out, int n) {}");
  submit("scaled.cu", R"(__global__ void total(const float* in, float* out, int n, float scale) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(out, scale * in[i]);
  })");
  expect_rows({{"stub.cu", "pass"}, {"scaled.cu", "error: total has an extra parameter"}});
}

TEST_F(Grading, ALaterKernelOfAFileGetsNoGuessesEither) {
  submit("two.cu", plain_kernel().source + R"(
  __global__ void divided(const float* in, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(out, in[i] / 12);
  })");
  expect_rows({{"two.cu", "fail: divided: wrong at length 1"}});
}

TEST_F(Grading, TwoNumbersForEachBlockAreNoResult) {
  submit("both.cu", plain_kernel("out[blockIdx.x] = s[0];",
                                 "{ out[2 * blockIdx.x] = s[0]; out[2 * blockIdx.x + 1] = 0; }")
                        .source);
  expect_rows({{"both.cu", "fail: each block passes on several partial results"}});
}

TEST_F(Grading, AClassOfSoundWrongAndBrokenSubmissionsOnTheExampleAssignment) {
  folder.write("a.toml", read_text_file(WARPFOLD_SOURCE_DIR "/examples/assignment.toml"));
  for (const char* name : {"compare_and_swap", "with_setup_kernel", "one_block_only",
                           "whole_blocks_only", "sums_magnitudes", "rows_by_warp", "int4_input"}) {
    submit_fixture(name);
  }
  submit("stride_assigns.cu",
         plain_kernel("s[t] = i < n ? in[i] : 0;",
                      "s[t] = 0; for (int k = i; k < n; k += gridDim.x * blockDim.x) s[t] = in[k];")
             .source);
  submit("once.cu",
         "__device__ int done; " +
             plain_kernel("= s[0];", "= atomicAdd(&done, 1) < gridDim.x ? s[0] : 0;").source);
  submit("maximum.cu", plain_kernel("s[t] += s[t + d]", "s[t] = fmaxf(s[t], s[t + d])").source);
  submit("race.cu", plain_kernel("__syncthreads();", "if (d >= 32) __syncthreads();").source);
  submit(
      "conflicts.cu",
      plain_kernel("if (t < d) s[t] += s[t + d];",
                   "unsigned k = blockDim.x / 2 / d, a = 2 * k * t; if (t < d) s[a] += s[a + k];")
          .source);
  submit("endless.cu", plain_kernel("d > 0", "d >= 0").source);
  submit("=typo <b>.cu", plain_kernel("s[0];", "z[0]; // </pre><script>\x1b[2J").source);
  submit("empty.cu", "");
  submit("cut_short.json", R"({"format":)");
  submit("essay_only/essay.txt", "No code.");
  submit("notes.txt", "Not a submission.");
  submit(".hidden.cu", "");
  // With no warpfold-gui beside it, as where only the engine is installed.
  expect_rows({{"compare_and_swap.cu", "pass: right at 5 lengths; the speed was not checked"},
               {"with_setup_kernel.cu", "pass"},
               {"one_block_only.cu", "fail: not right at length 1000: it works only up to 256"},
               {"whole_blocks_only.cu", "fail: out-of-bounds at line"},
               {"sums_magnitudes.cu", "fail: wrong at length"},
               {"stride_assigns.cu", "fail: wrong at length 1000:"},
               {"once.cu", "fail: wrong at length 1 in a second call"},
               {"rows_by_warp.cu", "fail: it reduces rows"},
               {"int4_input.cu", "error: total reads i32, not f32"},
               {"maximum.cu", "fail: wrong at length"},
               {"race.cu", "fail: race at line 8"},
               {"conflicts.cu", "fail: bank_conflicts is 105 at length 1, and may be at most 0"},
               {"endless.cu", "fail: never ending"},
               {"=typo <b>.cu", "error: it does not compile: line 10: identifier \"z\""},
               {"empty.cu", "error: 'empty.cu' has no kernel"},
               {"cut_short.json", "error"},
               {"essay_only", "error: it has no .cu file"}},
              "cp \"$(command -v warpfold)\" . && ./warpfold grade a.toml class/ --feedback pages");
  EXPECT_THAT(printed.err, HasSubstr("the speed is NOT checked"));
  EXPECT_THAT(printed.err, HasSubstr("'class/notes.txt' is not a submission"));
  EXPECT_THAT(printed.err, HasSubstr("2 pass, 10 fail, 5 error"));
  EXPECT_EQ(folder.run("ls -A pages | wc -l").out, "17\n");
  EXPECT_THAT(folder.read("grades.csv"), HasSubstr(",'=typo <b>.cu.html,"));

  const std::string typo = folder.read("pages/=typo <b>.cu.html");
  EXPECT_THAT(typo, HasSubstr("<mark>  10    if (t == 0) out[blockIdx.x] = z[0]; // &lt;/pre&gt;"));
  EXPECT_THAT(typo, Not(testing::ContainsRegex("<b>|<script|\x1b")));
  const std::string wrong = folder.read("pages/maximum.cu.html");
  EXPECT_THAT(wrong, HasSubstr("pictures need a build with Qt"));
  const std::string strides = folder.read("pages/stride_assigns.cu.html");
  EXPECT_THAT(strides, HasSubstr("769 elements: 3, 1, 4,"));
  const size_t start = strides.find("warpfold trace");
  const std::string command = strides.substr(start, strides.find('<', start) - start);
  EXPECT_THAT(folder.run("cd class && " + command).out, HasSubstr("WRONG")) << command;
}

TEST_F(Grading, NothingIsGuessedOrSearchedForToMakeASubmissionCompile) {
  folder.write("a.toml", read_text_file(WARPFOLD_SOURCE_DIR "/examples/assignment.toml"));
  submit("macro.cu", plain_kernel("d = blockDim.x", "d = BLOCK_DIM").source);
  submit("header.cu", "#include \"zero.h\"\n" + plain_kernel("in[i] : 0", "in[i] : ZERO").source);
  submit("threads.cu", R"(__global__ void k(const float* in, float* out, int n) {
    const int t = blockIdx.x * blockDim.x + threadIdx.x;
    out[t] = (2 * t < n ? in[2 * t] : 0) + (2 * t + 1 < n ? in[2 * t + 1] : 0);
  })");
  ASSERT_EQ(folder.run("mkdir .git solution").status, 0);
  folder.write("solution/zero.h", "#define ZERO 0\n");
  expect_rows({{"macro.cu", "error: it does not compile"},
               {"header.cu", "error: it does not compile"},
               {"threads.cu", "fail: each block passes on several partial results"}},
              "warpfold grade a.toml class/");
}

TEST_F(Grading, TheAssignmentChoosesTheLengthsAndWhetherRacesCount) {
  submit_fixture("whole_blocks_only");
  submit_fixture("one_block_only");
  submit("race.cu", plain_kernel("__syncthreads();", "if (d >= 32) __syncthreads();").source);
  submit("no_length.cu",
         "__global__ void k(const float* in, float* out) { atomicAdd(out, in[blockIdx.x * "
         "blockDim.x + threadIdx.x]); }");
  submit("copy.cu",
         "__global__ void k(const float* in, float* out, int n) { out[blockIdx.x] = "
         "in[blockIdx.x]; }\n"
         "void run(float* a, float* b, int n) { k<<<n, 1>>>(a, b, n); }");
  submit("two.cu",
         plain_kernel().source + "namespace mine {" + plain_kernel("d > 0", "d > 1").source + '}');
  Rows rows = {{"whole_blocks_only.cu", "pass"},
               {"one_block_only.cu", "pass"},
               {"race.cu", "pass"},
               {"no_length.cu", "pass"},
               {"copy.cu", "fail: each block passes on one element"},
               {"two.cu", "fail: mine::total: wrong"}};
  assign("", "256");
  expect_rows(rows);
  assign("files = 'no_*'", "'255..256:+1'");
  expect_rows(
      {{"no_length.cu", "fail: not right at length 255: it works only for multiples of 256"}});
  assign("entry = 'total'\nfiles = 'two.cu'");
  expect_rows({{"two.cu", "pass"}});
}

TEST_F(Grading, AHalfAccumulatorGetsNoEasierInputs) {
  submit_fixture("half_accumulator");
  assign("", "1000", "f16");
  expect_rows({{"half_accumulator.cu", "fail: wrong at length 1000"}});
}

TEST_F(Grading, ALimitCostsOneRow) {
  submit_fixture("never_compiles");
  submit("sound.cu", plain_kernel().source);
  submit(
      "slow.cu",
      plain_kernel("  for (", "for (volatile int k = 0; k < 20000; k = k + 1) {}\n for (").source);
  assign("files = '*[de]*.cu'");
  expect_rows({{"sound.cu", "pass"},
               {"never_compiles.cu", "error: compiling was stopped at its limit of 1.5 s"}},
              "WARPFOLD_COMPILE_LIMIT=1.5 warpfold grade a.toml class");
  assign("", "70001");
  expect_rows({{"slow.cu", "error: checking was stopped at its limit of 0.3 s of CPU time"}},
              "warpfold grade a.toml class/slow.cu --time-limit 0.3");
  expect_rows({{"slow.cu", "error: checking was stopped at its limit of 1 MiB of memory"}},
              "warpfold grade a.toml class/slow.cu --memory-limit 1Mi");
}

TEST_F(Grading, NothingOutsideASubmissionsFolderIsIncluded) {
  const std::string zero = "#define ZERO 0\n";
  const std::string outside =
      folder.write("outside.h", zero + "static_assert(false, \"SECRET\");\n");
  submit("zero.h", zero);
  submit("beside.cu", needing_zero("#include \"zero.h\""));
  submit("tidy/src/sum.cu", needing_zero("#define H \"mine.h\"\n#include H"));
  submit("tidy/include/mine.h", zero);
  submit("above/sum.cu", needing_zero("#include \"../zero.h\""));
  submit("usual/sum.cu", needing_zero("#include \"zero.h\""));
  submit("neighbour.cu", "#include \"beside.cu\"\n");
  submit("below.cu", needing_zero("#include \"tidy/include/mine.h\""));
  submit("absolute.cu", needing_zero("#include \"" + outside + '"'));
  submit("spelt.cu", needing_zero("#define TEXT(x) #x\n%:include TEXT(" + outside + ")"));
  const std::string climb = "/../../../../../../../../../../.." + outside;
  submit("toolkit.cu", needing_zero("#include <cub" + climb + '>'));
  submit("cuda_folder.cu", needing_zero("#include <cuda" + climb + '>'));
  submit("asks.cu", needing_zero("#if !__has_include(\"" + outside + "\") && !__has_include(<" +
                                 climb + ">)\n" + zero + "#endif"));
  submit("linked/sum.cu", needing_zero("#include \"link.h\""));
  std::filesystem::create_symlink(outside, folder / "class/linked/link.h");
  std::filesystem::create_symlink(outside, folder / "class/link.cu");
  save_run({.user_kernels = {{.file_name = folder / "sum.cu",
                              .source = needing_zero("#include \"outside.h\""),
                              .id = "k"}}},
           folder / "class/named.json");
  save_run({.user_kernels = {{.file_name = "sum.cu",
                              .source = needing_zero("#include \"a.h\""),
                              .headers = {{"a.h", "#include \"" + outside + "\"\n"}},
                              .id = "k"}}},
           folder / "class/stored.json");
  const std::string refused = "error: it includes '";
  const std::string undefined = "error: it does not compile: line 6: identifier \"ZERO\"";
  expect_rows({{"beside.cu", "pass"},
               {"tidy/src/sum.cu", "pass"},
               {"asks.cu", "pass"},
               {"above/sum.cu", refused + "../zero.h', which is not a header in its own folder"},
               {"usual/sum.cu", undefined},
               {"neighbour.cu", refused},
               {"below.cu", refused},
               {"absolute.cu", refused},
               {"spelt.cu", refused},
               {"cuda_folder.cu", "error: it includes 'cuda/../"},
               {"toolkit.cu", "error: it does not compile: line 1: cannot open source file"},
               {"linked/sum.cu", refused},
               {"link.cu", "error: it is a link"},
               {"named.json", undefined},
               {"stored.json", refused}},
              "warpfold grade a.toml class --feedback pages");
  EXPECT_THAT(folder.run("cat pages/* grades.csv").out, Not(HasSubstr("SECRET")));
  EXPECT_THAT(folder.read("pages/neighbour.cu.html"), Not(HasSubstr("__global__")));
}

TEST_F(Grading, AHandInsLastAttemptIsCheckedAfresh) {
  const auto hand_in = [&](const std::string& name, std::vector<UserKernel> attempts,
                           Status status) {
    wf::Run run{.user_kernels = std::move(attempts)};
    for (UserKernel& kernel : run.user_kernels) {
      kernel.id = "mine.cu #" + std::to_string(run.points.size() + 1);
      run.points.push_back({.point = {{.op = Op::max, .n = 64}, kernel.id, 64}, .status = status});
    }
    std::filesystem::create_directory(folder / "class");
    save_run(run, folder / ("class/" + name));
  };
  UserKernel for_64 = plain_kernel("blockDim.x / 2", "HALF");
  for_64.defines = {"HALF=32"};
  for_64.warning = "race at line 8";
  const UserKernel wrong = plain_kernel("d > 0", "d > 1");
  UserKernel padded = plain_kernel("i < n ? in[i] : 0", "in[i]");
  padded.padded = padded.forced = true;
  UserKernel other = plain_kernel();
  other.file_name = "other.cu";
  hand_in("mended.json.gz", {wrong, for_64}, Status::wrong);
  hand_in("forged.json", {for_64, wrong}, Status::ok);
  hand_in("padded.json", {padded}, Status::ok);
  hand_in("mixed.json", {wrong, other}, Status::ok);
  hand_in("no_source.json", {}, Status::ok);
  expect_rows({{"mended.json.gz", "pass"},
               {"forged.json", "fail: wrong at length"},
               {"padded.json", "fail: out-of-bounds"},
               {"mixed.json", "error: a hand-in holds the attempts at one file"},
               {"no_source.json", "error: this run holds no source"}});
}

TEST_F(Grading, GradescopeGetsAScoreForOneStudentsFolder) {
  assign("points = 2.5");
  const auto results = [&] {
    EXPECT_EQ(folder.run("warpfold grade a.toml class --gradescope class/results.json").status, 0);
    const JsonDocument document(folder.read("class/results.json"));
    const std::vector<Json> tests = document.root()["tests"].items();
    EXPECT_EQ(tests.size(), 1);
    return std::pair(document.root()["score"].number(),
                     tests.at(0)["status"].text() + ", " + tests.at(0)["output"].text());
  };
  submit("report/essay.txt", "");
  EXPECT_THAT(results(), testing::Pair(0, StartsWith("failed, error: it has no .cu file")));
  submit("src/sum.cu", needing_zero("#include \"../zero.h\""));
  submit("zero.h", "#define ZERO 0\n");
  EXPECT_THAT(results(), testing::Pair(2.5, StartsWith("passed")));
  submit("zero.h", "#define ZERO 1\n");
  EXPECT_THAT(results(), testing::Pair(0, StartsWith("failed, fail: wrong at length 1")));
}

TEST_F(Grading, TheSpeedIsHeldToTheBaselinesOnAStandInForTheGpu) {
  assign("[require.speed]\nkernel = 'shuffle'\nsize = '2^20'\nat_least = 0.5");
  const auto answer = [&](const std::string& name, int64_t ns, Status status) {
    submit(name, plain_kernel().source + "#define BLOCK_SIZE 64\n");
    const auto point = [](const std::string& kernel, int64_t time, Status outcome) {
      return Measurement{.point = {{.n = 1 << 20}, kernel},
                         .status = outcome,
                         .note = "its note",
                         .device_time = Timing(std::vector{time})};
    };
    folder.write(name + ".answer", to_line(message::Point{0, point("shuffle", 1000, Status::ok)}) +
                                       '\n' + to_line(message::Point{1, point(name, ns, status)}) +
                                       '\n' + to_line(message::Done{}) + '\n');
  };
  answer("just.cu", 2000, Status::ok);
  answer("slow.cu", 2001, Status::ok);
  answer("wrong.cu", 500, Status::wrong);
  answer("skipped.cu", 500, Status::skipped);
  submit("unsafe.cu", plain_kernel("i < n", "i <= n").source);
  folder.write("hello",
               to_line(message::Hello{.engine = {.gpus = {{.name = "NVIDIA First"}}}}) + '\n');
  folder.write("engine", R"(cat hello
while read -r job; do
  printf '%s\n' "$job" >>jobs
  for name in *.answer; do case $job in *\""${name%.answer}"\"*) cat "$name" ;; esac; done
done)");
  expect_rows(
      {{"just.cu", "pass: right at 2 lengths, with 0.5 of the speed of shuffle at length 1Mi"},
       {"slow.cu", "fail: it has 0.499 of the speed of shuffle at length 1Mi, and needs 0.5"},
       {"wrong.cu", "fail: wrong on the GPU at length 1Mi: its note"},
       {"skipped.cu", "error: the speed of skipped.cu could not be measured"},
       {"unsafe.cu", "fail: out-of-bounds"}},
      "warpfold grade a.toml class --launcher 'sh engine'");
  EXPECT_THAT(printed.err, HasSubstr("measured on NVIDIA First"));
  const std::string jobs = folder.read("jobs");
  EXPECT_THAT(jobs, Not(HasSubstr("unsafe.cu")));
  const Job job = std::get<Job>(read_request(jobs.substr(0, jobs.find('\n'))));
  ASSERT_EQ(job.cases.size(), 2);
  EXPECT_TRUE(job.cases[0].input() == job.cases[1].input()) << "so that they take turns";
  EXPECT_EQ(job.cases[1].n, 1 << 20);
  EXPECT_EQ(std::pair(job.cases[0].block, job.cases[1].block),
            (std::pair<uint64_t, uint64_t>(256, 64)));
}

TEST_F(Grading, ABadAssignmentOrOptionIsRefusedWithTheCauseBeforeAnythingIsWritten) {
  submit("k.cu", "");
  const auto refusal = [&](const std::string& words = "class") {
    printed = folder.run("warpfold grade a.toml -o grades.csv " + words);
    EXPECT_EQ(printed.status, 2) << printed.err;
    return printed.err;
  };
  EXPECT_THAT(refusal("absent"), HasSubstr("cannot read 'absent'"));
  EXPECT_THAT(refusal(""), HasSubstr("name the submissions"));
  EXPECT_THAT(refusal("class --gradescope class/k.cu"), HasSubstr("in .json"));
  EXPECT_THAT(refusal("class --feedback a.toml"), HasSubstr("cannot make 'a.toml'"));
  for (const auto& [more, cause] :
       {std::pair{"[require]\nno_race = true", "'a.toml': line 5: 'no_race': there is no such key"},
        {"[require]\nno_races = 'yes'", "true or false"},
        {"[require.at_most]\nconflicts = 0", "bank_conflicts"},
        {"[require.at_most]\nbarriers = -1", "line 5: 'barriers'"},
        {"require = 1", "must be a table"},
        {"block = 2048", "from 1 to 1024"},
        {"title = unquoted", "line 4:"},
        {"[require.speed]\nkernel = 'cub'\nsize = 9", "'at_least' is missing"},
        {"[require.speed]\nkernel = 'histogram-shared'\nsize = 9\nat_least = 1", "has no sum"}}) {
    assign(more);
    EXPECT_THAT(refusal(), HasSubstr(cause));
  }
  for (const char* sizes : {"0", "'2^24'", "[]", "'1..2000:+1'", "1.5"}) {
    assign("", sizes);
    EXPECT_THAT(refusal(), HasSubstr("line 3: 'sizes'")) << sizes;
  }
  folder.write("a.toml", "op = 'mean'");
  EXPECT_THAT(refusal(), HasSubstr("argmax, histogram"));
  folder.write("a.toml", "op = 'sum'\nsizes = 1");
  EXPECT_THAT(refusal(), HasSubstr("'type' is missing"));
  EXPECT_THAT(folder.names(), testing::UnorderedElementsAre("a.toml", "class"));
}

}  // namespace
}  // namespace wf::test
