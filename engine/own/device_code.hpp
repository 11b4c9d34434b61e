// A file as people write it for nvcc, made fit for NVRTC, which has no host code and no standard
// library.
#pragma once

#include "engine/compiler/compiler.hpp"
#include "engine/model/inspection.hpp"

namespace wf::own {

struct DeviceCode {
  CompileRequest request;  // one that compiles
  CompiledCode ptx;
  std::string left_out;  // a sentence on the host code; empty if there was none
};

/// Lines keep their numbers. Throws a CompileError.
DeviceCode compile_device_code(const OwnKernel& kernel, const std::vector<std::string>& entries);

/// The messages of a compiler's log, with advice where a cause is known.
std::vector<Finding> read_log(std::string_view log, const OwnKernel& kernel);

}  // namespace wf::own
