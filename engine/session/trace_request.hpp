// Traces come from `warpfold trace`, run as a child process.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/core/catalogue.hpp"
#include "engine/system/process.hpp"
#include "engine/trace/trace.hpp"

namespace wf {

/// A kernel that is not in the catalogue.
struct KernelFile {
  std::string path;
  std::vector<std::string> options;  // further words for `warpfold trace`, such as --entry=NAME
  unsigned edition = 0;              // tells two readings of one file apart
  bool temporary = false;            // it holds the editor's unsaved text
  int fault_line = 0;                // of the fault to open on, if there are several

  bool operator==(const KernelFile&) const = default;
};

struct TraceRequest {
  std::string kernel;  // an id, unless `file` has a path
  KernelFile file;
  Op op = Op::sum;
  std::optional<Type> type = Type::i32;  // empty: as a file's kernel declares it
  uint64_t block = 64;
  uint64_t n = 0;      // 0: as many as `values` has
  std::string values;  // empty: the uniform pattern
  bool steps = false;
  bool debug_ptx = false;
  /// For a kernel with many outputs: of its matrix, or the mean length of its segments.
  uint64_t width = 0;

  bool operator==(const TraceRequest&) const = default;
};

/// Whether its partial result is one number, as a cell of the picture is.
bool can_be_drawn(Op op);

/// The options of `warpfold trace`, without their dashes, that give the kernel its shape.
std::vector<std::pair<std::string, std::string>> shape_options(const TraceRequest& request);

/// Reads a length, or a matrix such as "8x32", whose width goes into the request.
uint64_t parse_length(std::string_view text, TraceRequest& request);
std::string format_length(const TraceRequest& request);

/// The nearest operation, type, block size and width that the kernel can do.
TraceRequest fitted_to(const KernelInfo& kernel, TraceRequest request);

/// Blocks until the trace is there, or `stop` is set. Throws with the program's message.
Trace run_trace(const TraceRequest& request, const StopFlag& stop);

/// Small numbers, so that the results stay short enough to read. They are the same every time.
std::string sample_numbers(const TraceRequest& request);

/// Gives the request that length, or one that suits the kernels, and sample numbers if it has none.
/// Throws an InputError for a length that cannot be shown.
TraceRequest with_input(TraceRequest request, std::optional<uint64_t> length,
                        const std::vector<const KernelInfo*>& kernels);

}  // namespace wf
