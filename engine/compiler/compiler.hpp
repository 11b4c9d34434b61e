// Compiles CUDA source with NVRTC. It needs no GPU and no driver, and is safe on several threads.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "engine/core/user_kernel.hpp"

namespace wf {

/// NVRTC is missing, or it refused the source; the message has its log.
class CompileError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The compiler was stopped at its limit of time or memory.
class CompileLimitError : public CompileError {
  using CompileError::CompileError;
};

enum class CodeKind {
  cubin,          // for a GPU
  ptx,            // optimised, with line information
  debug_ptx,      // as by -G
  verbose_cubin,  // its log also has what ptxas says of registers and spills
};

struct CompileRequest {
  std::string file_name;             // as messages and line information give it
  std::string source;                // may include "common/lesson.cuh" and <warpfold/...>
  std::vector<std::string> entries;  // name expressions
  CodeKind kind = CodeKind::cubin;
  uint64_t compute_capability = 90;
  std::vector<Header> headers;       // besides those built in
  std::string prelude;               // the name of a header to read before the source
  std::vector<std::string> defines;  // NAME or NAME=VALUE
  bool relocatable = false;          // as by -rdc, which a kernel needs to launch kernels

  bool operator==(const CompileRequest&) const = default;
};

struct CompiledCode {
  std::string code;
  std::vector<std::string> symbols;  // the mangled name of each entry
  std::string log;                   // its warnings
};

/// Results are kept on disk, under $XDG_CACHE_HOME/warpfold, by all that went into them. Only the
/// toolkit's headers are read from disk, so a header of the user's must be among the request's.
CompiledCode compile(const CompileRequest& request);

/// NVRTC runs in a second `warpfold` process, so that a crash or a runaway costs only that one.
/// Does its work and gives the exit status, if this process was started as such.
std::optional<int> serve_as_compiler(int argc, char** argv);

}  // namespace wf
