// The scripts' choice of a toolkit, with stand-ins for nvcc.
#include <gmock/gmock.h>

#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

TEST(Scripts, PassOverAnNvccThatCannotCompileHere) {
  const Folder folder;
  const std::string version = "#!/bin/sh\n[ $1 = --version ] && exec echo 'release 12.9, V12.9'\n";
  folder.write("clashing", version + "echo 'mathcalls.h(79): error: cospi' >&2; exit 1\n");
  folder.write("working", version + "exit 0\n");
  folder.write("try", "cd " WARPFOLD_SOURCE_DIR R"(; source scripts/lib/build.sh; cd "$OLDPWD"
    apt_install() { :; }
    mkdir bin; mv working bin/nvcc; chmod +x clashing bin/nvcc
    CUDACXX=./clashing CUDA_HOME=. find_nvcc)");
  const auto printed = folder.run("bash try");
  EXPECT_EQ(printed.out, "./bin/nvcc\n");
  EXPECT_THAT(printed.err,
              testing::HasSubstr("./clashing cannot compile on this system: mathcalls.h"));
}

}  // namespace
}  // namespace wf::test
