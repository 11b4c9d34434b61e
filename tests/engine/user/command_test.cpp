// --source on the command line, with no GPU.
#include <gmock/gmock.h>

#include "engine/import/open.hpp"
#include "tests/support/kernel_shapes.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::HasSubstr;

TEST(Source, ARunFileCarriesTheKernelWithItsHeaders) {
  const Folder folder;
  const std::string source = "#include \"zero.h\"\n#include \"secret.txt\"\n" +
                             plain_kernel("in[i] : 0", "in[i] : ZERO").source;
  folder.write("mine.cu", source);
  folder.write("zero.h", "#define ZERO 0\r\n");
  folder.write("secret.txt", "not for a run file");
  const auto printed = folder.run(
      "warpfold run --source mine.cu --kernel cpu-sequential --sizes 9 -o r.json --format csv");
  EXPECT_EQ(printed.status, 3) << printed.err;
  EXPECT_THAT(printed.err, HasSubstr("Launched as total(in, out, n) on f32"));
  EXPECT_THAT(printed.err, HasSubstr("mine.cu is right, with no fault, in the simulator"));
  const auto rows = parse_csv(printed.out);
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[1].at("kernel") + ' ' + rows[1].at("status"), "mine.cu skipped");

  const UserKernel kept = open_run(folder / "r.json").user_kernels.at(0);
  EXPECT_EQ(kept.source, source);
  EXPECT_TRUE((kept.headers == std::vector<Header>{{"zero.h", "#define ZERO 0\n"}}));
  EXPECT_THAT(kept.launched, HasSubstr("Guessed"));

  // Compiling would leave code in the cache.
  EXPECT_EQ(folder.run("XDG_CACHE_HOME=$PWD/cache warpfold show r.json && ! test -e cache").status,
            0);
}

TEST(Source, TheBaselinesTakeTheTypeThatTheKernelDeclares) {
  const Folder folder;
  folder.write("cub",
               "__global__ void k(int* in, int* out) { atomicAdd(out, in[blockIdx.x * blockDim.x + "
               "threadIdx.x]); }");
  const auto rows =
      parse_csv(folder.run("warpfold run --source cub --kernel cub --sizes 9 --format csv").out);
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0].at("type") + ' ' + rows[1].at("type") + ' ' + rows[1].at("kernel"),
            "i32 i32 cub.cu");
}

TEST(Source, AByteOrderMarkAndOtherLineEndsChangeNothing) {
  const Folder folder;
  const std::string source =
      "#define\u00a0ONE \\\n 1\n" + plain_kernel("i < n ?", "i <= n * ONE ?").source;
  folder.write("k.cu", source);
  // A slow machine also prints its progress.
  const std::string check = "warpfold check --source k.cu 2>&1 | grep -e k.cu: -e Launched";
  const auto plain = folder.run(check);
  EXPECT_THAT(plain.out, HasSubstr("k.cu:7: error: out-of-bounds"));
  for (const std::string end : {"\r\n", "\r"}) {
    std::string saved = "\xef\xbb\xbf";
    for (const char c : source) {
      saved += c == '\n' ? end : std::string(1, c);
    }
    folder.write("k.cu", saved);
    EXPECT_EQ(folder.run(check).out, plain.out);
  }
}

TEST(Source, TheExitStatusFollowsTheSimulator) {
  const Folder folder;
  const auto statuses = [&](const UserKernel& kernel) {
    folder.write("k.cu", kernel.source);
    return std::pair(folder.run("warpfold run --source k.cu --sizes 9").status,
                     folder.run("warpfold check --source k.cu --quick").status);
  };
  EXPECT_EQ(statuses(plain_kernel()), std::pair(3, 0));
  EXPECT_EQ(statuses(plain_kernel("__syncthreads();", "if (d >= 32) __syncthreads();")),
            std::pair(3, 1));
  EXPECT_EQ(statuses(plain_kernel("d > 0", "d > 1")), std::pair(1, 1));
  EXPECT_EQ(statuses(plain_kernel("d > 0", "d >= 0")), std::pair(1, 1));
  EXPECT_EQ(statuses(plain_kernel("d > 0", "d > ")), std::pair(2, 2));
  EXPECT_EQ(statuses(plain_kernel("  for (", "asm(\"pmevent 1;\"); for (")), std::pair(3, 3));
}

TEST(Source, TheCommandThatIsSuggestedShowsTheMistake) {
  const Folder folder;
  folder.write("it's mine.cu", plain_kernel("d > 0", "d > 1").source);
  const std::string said = folder.run("warpfold check --source \"it's mine.cu\"").err;
  EXPECT_EQ(
      parse_csv(folder.run("warpfold check --source it*.cu --format csv").out).back().at("wrong"),
      "1");
  EXPECT_THAT(said, HasSubstr("wrong at length 2: expected 4, got 3"));
  const size_t start = said.find("warpfold trace");
  ASSERT_NE(start, std::string::npos);
  EXPECT_THAT(folder.run(said.substr(start, said.find('\n', start) - start)).out,
              HasSubstr("Result 3, expected 4: WRONG"));
}

TEST(Source, BadOptionsAndFilesAreRefusedWithTheCause) {
  const Folder folder;
  folder.write("k.cu", plain_kernel().source);
  folder.write("k.o", std::string("\x7f"
                                  "ELF\0\0\1",
                                  7));
  for (const auto& [options, cause] : {std::pair{"--force", "needs --source"},
                                       {"--source gone.cu", "gone.cu"},
                                       {"--source k.o", "is not text"},
                                       {"--source k.cu --items-per-thread 0", "1 or more"},
                                       {"--source k.cu --shared-bytes 1Mi", "at most"},
                                       {"--source k.cu --output both", "partials"},
                                       {"--source k.cu --type i32", "reads f32, not i32"}}) {
    const auto printed = folder.run(std::string("warpfold run ") + options);
    EXPECT_EQ(printed.status, 2) << options;
    EXPECT_THAT(printed.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace wf::test
