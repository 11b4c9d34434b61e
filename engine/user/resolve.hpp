// From a user's source to something that can be launched, guessing whatever was not said.
#pragma once

#include "engine/simulator/trace_case.hpp"
#include "engine/user/device_code.hpp"
#include "engine/user/launch.hpp"
#include "engine/user/source_file.hpp"

namespace wf::user {

struct ResolvedKernel {
  Case point;  // of no length
  UserLaunch config;
  Launchable launchable;
  CompiledCode ptx;
  std::string launched;          // how, with every guess, in a few sentences
  std::string length_constant;   // the name of config.fixed_length, if it has one
  std::string why_no_reduction;  // empty if it seems to be one
  bool block_is_guessed = false;
  uint64_t host_grid = 0;   // of its launch in the file, if that is a constant
  uint64_t host_items = 0;  // the elements per thread by which that launch sizes its grid
};

/// `entry` is as for --entry, and empty for a kernel that only the compiler can see. Throws a
/// CompileError, or an InputError if the kernel has no shape that can be launched.
ResolvedKernel resolve_entry(const SourceFile& file, DeviceCompiler& compiler,
                             const std::string& entry, const RequestedCase& requested);

/// Likewise, but in an exact launch. Throws an InputError if it is right for no shape there.
ResolvedKernel resolve_exact(const SourceFile& file, DeviceCompiler& compiler,
                             const std::string& entry, const RequestedCase& requested);

}  // namespace wf::user
