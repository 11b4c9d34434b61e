// The build as it is installed and moved, and other projects that use the library.
#include <filesystem>

#include <gmock/gmock.h>

#include "engine/system/process.hpp"
#include "engine/system/resources.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Installed : public testing::Test {
 protected:
  /// What the command prints, with the moved programs first on the path. It must succeed.
  std::string run(const std::string& command) const {
    const auto printed = folder.run(
        R"(export PATH="$PWD/moved here/bin:$PATH" XDG_CACHE_HOME="$PWD/cache"; )" + command);
    EXPECT_EQ(printed.status, 0) << command << '\n' << printed.out << printed.err;
    return printed.out;
  }

  void install_and_move(const std::string& build = WARPFOLD_BINARY_DIR) const {
    run("\"$cmake\" --install '" + build + "' --prefix first && mv first 'moved here'");
  }

  void SetUp() override { setenv("cmake", WARPFOLD_CMAKE, 1); }

  Folder folder;
  /// Options that name a kernel which needs the toolkit's headers.
  std::string with_headers = "--source " + folder.write("groups.cu", R"(
#include <cooperative_groups.h>
__global__ void groups(const float* in, float* out, int n) {
  if (cooperative_groups::this_thread_block().thread_rank() == 0) {
    float sum = 0;
    for (int i = 0; i < n; ++i) sum += in[i];
    out[0] = sum;
  }
})");
};

TEST_F(Installed, MeasuresTracesAndPlotsAfterAMove) {
  install_and_move();
  EXPECT_THAT(run("ldd 'moved here'/bin/*; readelf -d 'moved here'/bin/*"),
              AllOf(Not(HasSubstr(WARPFOLD_BINARY_DIR)), Not(HasSubstr("not found"))));
  const auto rows = parse_csv(run(
      "warpfold run --kernel cpu-sequential --type i32 --values 1,5,3 -o run.json --format csv"));
  EXPECT_EQ(rows.at(0).at("result"), "9");
  EXPECT_THAT(run("warpfold trace --sizes 64 " + with_headers), HasSubstr("groups"));
  if (std::filesystem::exists(sibling_program("warpfold-gui"))) {
    run("ln -s 'moved here/bin/warpfold' link && ./link plot run.json recorded:h100/ladder -o "
        "a.svg");
    EXPECT_THAT(folder.read("a.svg"), HasSubstr("</svg>"));
    EXPECT_THAT(run("cd 'moved here/share'; cat applications/warpfold.desktop icons/*/*/apps/*"),
                AllOf(HasSubstr("Icon=warpfold"), HasSubstr("<svg")));
  }
  EXPECT_THAT(run("ls 'moved here'/share/doc/warpfold/docs"), HasSubstr("library.md"));
}

TEST_F(Installed, TheLibraryAloneNeedsNoCompilerAndFindPackageBuildsWithIt) {
  run("CXX=/none CUDACXX=/none \"$cmake\" -G Ninja -S '" WARPFOLD_SOURCE_DIR
      "' -B library -DWARPFOLD_PROGRAMS=OFF");
  install_and_move("library");
  folder.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(Consumer CUDA)
find_package(Warpfold )" + std::string(program_version()) +
                                     R"( REQUIRED)
add_executable(sum ")" WARPFOLD_SOURCE_DIR R"(/examples/sum.cu")
target_link_libraries(sum PRIVATE warpfold::warpfold)
)");
  EXPECT_THAT(run("\"$cmake\" -G Ninja -B build -DCMAKE_PREFIX_PATH=\"$PWD/moved here\" "
                  "-DCMAKE_CUDA_ARCHITECTURES=75-virtual -DCMAKE_CUDA_COMPILER='" WARPFOLD_NVCC
                  "' && \"$cmake\" --build build -v"),
              AllOf(HasSubstr("moved here/include"), Not(HasSubstr("kernels/include"))));
}

TEST_F(Installed, FetchContentGivesTheLibraryAndNothingElse) {
  folder.write("CMakeLists.txt", R"cmake(cmake_minimum_required(VERSION 3.25)
project(Consumer NONE)
include(FetchContent)
FetchContent_Declare(Warpfold SOURCE_DIR ")cmake" WARPFOLD_SOURCE_DIR R"cmake(")
FetchContent_MakeAvailable(Warpfold)
file(GENERATE OUTPUT folder CONTENT $<TARGET_PROPERTY:warpfold::warpfold,INTERFACE_INCLUDE_DIRECTORIES>)
get_property(packages GLOBAL PROPERTY PACKAGES_FOUND)
get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
message(STATUS "uses [${packages}] [${languages}] [${CMAKE_BUILD_TYPE}]")
)cmake");
  EXPECT_THAT(run("\"$cmake\" -G Ninja -B build"), HasSubstr("uses [] [NONE] []"));
  EXPECT_THAT(folder.read("build/folder"), HasSubstr(WARPFOLD_SOURCE_DIR "/kernels/include"));
  EXPECT_THAT(run("\"$cmake\" --build build"), HasSubstr("no work to do"));
  run("\"$cmake\" --install build --prefix theirs && [ ! -e theirs ]");
}

TEST_F(Installed, WhatAToolkitLacksIsNamedByItsPackage) {
  const std::string trace = "WARPFOLD_TOOLKIT=\"$PWD/a [kit]\" warpfold trace --sizes 64 ";
  EXPECT_THAT(run("! " + trace + "--kernel shuffle 2>&1"),
              testing::ContainsRegex("NVRTC .* install cuda-nvrtc-1[0-9]-[0-9] from .* conda"));
  run("mkdir -p 'a [kit]/lib' && cp -L '" WARPFOLD_NVRTC_DIR "'/libnvrtc.so.?? '" WARPFOLD_NVRTC_DIR
      "'/libnvrtc-builtins.so.??.? 'a [kit]/lib'");
  run(trace + "--kernel shuffle");
  EXPECT_THAT(run("! " + trace + with_headers + " 2>&1"),
              HasSubstr("or cuda-cudart-dev cuda-crt cuda-cccl with"));
}

class Completion : public Installed {
 protected:
  /// What bash would offer, given the line and its own idea of the last word.
  std::string offers(const std::string& line, const std::string& piece) const {
    return run("COMP_LINE='" + line +
               "' bash -c 'source \"$0\"; COMP_POINT=${#COMP_LINE}; "
               "_warpfold warpfold \"$1\"; printf %s \"${COMPREPLY[*]}\"' '" WARPFOLD_SOURCE_DIR
               "/packaging/completion.bash' '" +
               piece + "'");
  }
};

TEST_F(Completion, OffersCommandsOptionsValuesAndFiles) {
  folder.write("before.json", "");
  EXPECT_THAT(offers("warpfold ", ""), AllOf(HasSubstr("gui"), HasSubstr("trace")));
  EXPECT_EQ(offers("warpfold devices --rem", "--rem"), "--remote --remote-program");
  EXPECT_EQ(offers("warpfold run --kernel cub,tun", "cub,tun"), "cub,tuned");
  EXPECT_EQ(offers("warpfold check --op=argm", "argm"), "argmin argmax");
  EXPECT_EQ(offers("warpfold list --format ", ""), "table csv json");
  EXPECT_EQ(offers("warpfold check --quick --qu", "--qu"), "--quick");
  EXPECT_EQ(offers("warpfold show recorded:h200/la", "h200/la"), "h200/ladder");
  EXPECT_EQ(offers("warpfold run -o be", "be"), "before.json");
  EXPECT_EQ(offers("warpfold run --sizes ", ""), "");
  EXPECT_EQ(offers("warpfold nonsense ", ""), "");
  if (std::filesystem::exists(sibling_program("warpfold-gui"))) {
    EXPECT_EQ(offers("warpfold gui --theme ", ""), "system light dark");
    EXPECT_EQ(offers("warpfold plot --y-scale l", "l"), "log linear");
    EXPECT_EQ(offers("warpfold plot be", "be"), "before.json");
  }
}

}  // namespace
}  // namespace wf::test
