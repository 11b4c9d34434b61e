// Runs small kernels of the form k(const int* in, int* out, int n) in the simulator.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "engine/trace/trace.hpp"

namespace wf {

struct LaunchSetup {
  uint64_t blocks = 1;
  uint64_t threads = 32;
  uint64_t shared_bytes = 0;
  std::vector<int> input;  // empty: 1, 2, ... for each thread
  uint64_t input_skew = 0;
  uint64_t outputs = 1;
  bool zero_output = false;
  bool debug_ptx = false;
  bool record_steps = false;
};

struct Outcome {
  Trace trace;
  std::vector<int> out;  // empty if the launch did not end
};

/// `body` is that of the kernel, which may use `t` for threadIdx.x. `before` precedes the kernel.
std::string kernel_source(std::string_view body, std::string_view before = {});

Outcome run_ptx(std::string ptx, const LaunchSetup& setup = {});
Outcome run_source(const std::string& source, const LaunchSetup& setup = {});

inline Outcome run_body(std::string_view body, const LaunchSetup& setup = {}) {
  return run_source(kernel_source(body), setup);
}

/// PTX for `k` that has `in` and `out` in %in and %out, and %tid.x in %t.
std::string ptx_kernel(std::string_view body);

/// The number of the first line that holds `text`.
int line_with(std::string_view source, std::string_view text);

inline std::ostream& operator<<(std::ostream& stream, const Fault& fault) {
  return stream << id_of(fault.kind) << ": " << fault.message;
}

}  // namespace wf
