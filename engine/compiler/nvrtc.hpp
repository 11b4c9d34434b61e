// NVRTC itself, in the calling process.
#pragma once

#include "engine/compiler/compiler.hpp"

namespace wf {

/// All that NVRTC is given.
struct NvrtcInput {
  std::string file_name;
  std::string source;
  std::vector<std::string> options;
  std::vector<std::string> entries;
  std::vector<Header> headers;
};

// These throw a CompileError if NVRTC is missing.

std::string nvrtc_version();
/// Where the toolkit's headers are; empty if they are not installed.
std::string nvrtc_include_folder();
NvrtcInput nvrtc_input(const CompileRequest& request);
/// Gives a cubin if the options name a real architecture, and else PTX.
CompiledCode run_nvrtc(const NvrtcInput& input);

}  // namespace wf
