// A file as people write it for nvcc, made fit for NVRTC, which has no host code and no standard
// library.
#pragma once

#include "engine/compiler/compiler.hpp"

namespace wf::user {

struct DeviceCode {
  CompileRequest request;  // one that compiles
  CompiledCode ptx;
  std::string left_out;  // a sentence on the host code; empty if there was none
};

/// Lines keep their numbers. Throws a CompileError.
DeviceCode compile_device_code(const UserKernel& kernel, const std::vector<std::string>& entries);

/// Its source, and after that its headers'.
std::string with_headers(const UserKernel& kernel);
/// Those that it includes and that nothing stands behind, so that they count as empty.
std::vector<std::string> missing_headers(const UserKernel& kernel);

}  // namespace wf::user
