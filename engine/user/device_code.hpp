// Adapts a file written for nvcc to NVRTC, which accepts no host code and has no standard library.
#pragma once

#include <set>

#include "engine/compiler/compiler.hpp"

namespace wf::user {

struct DeviceCode {
  CompileRequest request;  // one that compiles
  CompiledCode ptx;
  std::string left_out;  // a sentence on the host code; empty if there was none
};

/// What Warpfold chose, that the compiler must know.
struct CompileChoices {
  std::vector<std::string> defines;    // besides the kernel's
  std::vector<std::string> overloads;  // as for blank_unneeded_code
};

class DeviceCompiler {
 public:
  /// The kernel must outlive it.
  explicit DeviceCompiler(const UserKernel& kernel, bool may_guess = true);

  /// Whether a macro or an argument that nothing gives may be guessed. Not so in a submission.
  bool may_guess() const { return may_guess_; }

  /// Lines keep their numbers. Throws a CompileError.
  DeviceCode compile(const std::vector<std::string>& entries, const CompileChoices& choices = {});

  /// The included headers that were not found, and are treated as empty. It grows as the compiler
  /// asks for more.
  std::vector<std::string> missing_headers() const;
  /// The names to look for. They are the missing headers and, once something has failed to compile,
  /// their other paths, such as "../include/utils.h", and the patterns that add_headers takes.
  std::vector<std::string> wanted_headers() const;
  /// Adds to those the file that launches a kernel which its own file does not.
  void want_launch_of(std::string_view kernel);

 private:
  bool note_if_missing(const std::string& header);
  void compile_with_stand_ins(DeviceCode& code);
  /// The last is as for blank_unneeded_code.
  DeviceCode compile_needed_code(const DeviceCode& whole, const CompileChoices& choices,
                                 bool keeps_macro_calls);

  const UserKernel& kernel_;
  bool may_guess_;
  std::vector<std::string> missing_;
  std::set<std::string> wanted_launches_;
  bool compiles_unchanged_ = true;  // as far as is known
  bool has_failed_ = false;
  bool lacks_name_ = false;
};

/// Its source, and after that its headers', each after a line end.
std::string with_headers(const UserKernel& kernel);

}  // namespace wf::user
