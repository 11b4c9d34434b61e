#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/compiler/machine_code.hpp"
#include "engine/compiler/toolkit.hpp"
#include "tests/support/kernel_shapes.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::HasSubstr;

TEST(Sass, AnInstructionBelongsToTheInnermostLineOfTheKernelsOwnFile) {
  MachineCode code{.file_name = "k.cu", .kernels = {{.symbol = "k"}}};
  read_listing(R"(
.text.k2:
        /*0000*/                   EXIT ;
//--------------------- .text.k --------------------------
        .global         k
k:
.text.k:
	//## File "/x/k.cu", line 3 inlined at "/x/k.cu", line 9
	//## File "/x/k.cu", line 9
        /*0000*/                   LDC R1, c[0x0][0x28] ;
.L_x_0:
        /*0010*/              @!P1 BRA `(.L_x_0) ;
	//## File "/x/bank.cu", line 440 inlined at "/x/k.cu", line 8
	//## File "/x/k.cu", line 8
        /*0020*/                   SHFL.DOWN PT, R7, R0, 0x1, 0x1f ;
$slowpath:
        /*0030*/                   RET.REL.NODEC R14 `(k);
        /*0040*/                   NOP;
.L_x_1:

//--------------------- SYMBOLS --------------------------
)",
               code);
  std::string found;
  for (const auto& [address, text, line] : code.kernels[0].sass) {
    found += fmt::format("{}|{}|{}\n", address, text, line);
  }
  EXPECT_EQ(
      found,
      "0000|LDC R1, c[0x0][0x28]|3\n|.L_x_0:|0\n0010|@!P1 BRA `(.L_x_0)|3\n"
      "0020|SHFL.DOWN PT, R7, R0, 0x1, 0x1f|8\n|$slowpath:|0\n0030|RET.REL.NODEC R14 `(k)|0\n");
}

TEST(Sass, SpillsAreCountedForEachKernel) {
  const MachineCode code = assemble({.file_name = "k.cu",
                                     .source = R"(
    template <int N> __global__ void __launch_bounds__(1024, 2) k(volatile float* data) {
      __shared__ volatile float s[N];
      float held[N];
      for (int i = 0; i < N; ++i) held[i] = data[i];
      for (int i = 0; i < N; ++i) s[i] = held[N - 1 - i];
    })",
                                     .entries = {"k<4>", "k<48>"}});
  EXPECT_EQ(code.kernels.at(0).spill_store_bytes, 0);
  EXPECT_EQ(code.kernels.at(0).shared_bytes, 16);
  const KernelCode& spilling = code.kernels.at(1);
  EXPECT_EQ(spilling.registers, 32);
  EXPECT_GE(spilling.spill_store_bytes, 4 * (48 - 32));
  EXPECT_GE(spilling.spill_load_bytes, 4 * (48 - 32));
  EXPECT_GE(spilling.stack_bytes, 4 * (48 - 32));
}

TEST(Sass, WithoutNvdisasmTheRegistersAreStillShown) {
  const Folder folder;
  const std::string command = "WARPFOLD_TOOLKIT=$PWD warpfold sass --kernel strided-shared";
  const auto missing = folder.run("ln -s '" + load_nvrtc().folder() + "' lib && " + command);
  EXPECT_EQ(missing.status, 2);
  EXPECT_THAT(missing.out, HasSubstr("for sm_90\n// 1"));
  EXPECT_THAT(missing.err,
              HasSubstr("nvdisasm was not found, so there is no SASS; install cuda-nvdisasm"));

  folder.write("broken", "#!/bin/sh\necho too old >&2\nexit 1\n");
  EXPECT_THAT(folder.run("install -D broken bin/nvdisasm && " + command).err,
              HasSubstr("failed (exit status 1: too old)"));
}

TEST(Sass, WhatItCannotShowIsRefusedWithTheReason) {
  for (const auto& [options, message] :
       std::map<std::string, std::string>{{"--arch 9.9", "does not compile for sm_99; it has sm_"},
                                          {"--type f32,f64", "shows one case"},
                                          {"--kernel cpu-parallel", "runs on the CPU"}}) {
    const auto refused = Folder().run("warpfold sass " + options);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr(message));
  }
}

TEST(Sass, ABarrierStandsUnderItsLineOnEveryArchitecture) {
  if (const std::string missing = error_of(find_nvdisasm); !missing.empty()) {
    GTEST_SKIP() << missing;
  }
  const Folder folder;
  folder.write("my kernel.cu", plain_kernel().source);
  for (const std::string arch : {"75", "120"}) {
    const auto printed = folder.run("warpfold sass --source 'my kernel.cu' --arch " + arch);
    EXPECT_EQ(printed.status, 0) << printed.err;
    EXPECT_THAT(printed.out, HasSubstr("// total for sm_" + arch));
    EXPECT_THAT(printed.out, testing::ContainsRegex("// 7: __syncthreads\\(\\);\n  0...  BAR"));
  }
}

}  // namespace
}  // namespace wf::test
