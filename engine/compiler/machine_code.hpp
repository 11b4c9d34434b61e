// What ptxas makes of a kernel: the resources that it takes, and its SASS.
#pragma once

#include "engine/compiler/compiler.hpp"

namespace wf {

struct SassLine {
  std::string address;  // in hexadecimal; empty for a label
  std::string text;
  int line = 0;  // of the request's source; 0 for none
};

struct KernelCode {
  std::string entry;
  std::string symbol;
  uint64_t registers = 0;     // a thread
  uint64_t shared_bytes = 0;  // static
  uint64_t stack_bytes = 0;
  uint64_t spill_store_bytes = 0;
  uint64_t spill_load_bytes = 0;
  std::vector<SassLine> sass;  // see disassemble
};

struct MachineCode {
  std::string file_name;
  std::string cubin;
  std::vector<KernelCode> kernels;  // one for each entry of the request
};

/// Compiles for the request's architecture. Throws a CompileError.
MachineCode assemble(CompileRequest request);

/// Fills in each kernel's SASS. Throws a CompileError if nvdisasm is missing or fails.
void disassemble(MachineCode& code);

/// The same from the output of `nvdisasm -c -gi`.
void read_listing(std::string_view listing, MachineCode& code);

}  // namespace wf
