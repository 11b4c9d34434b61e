#pragma once

#include "engine/core/measurement.hpp"
#include "engine/gpu/cuda.hpp"

namespace wf {

/// What one call works on.
struct Buffers {
  std::byte* input;    // the first element
  std::byte* offsets;  // of segments
  std::byte* scratch;
  std::byte* result;
  std::byte* result_on_host;  // for many outputs, the same as `result`
};

/// One case of a lesson or a library, bound to its length.
class GpuKernel {
 public:
  virtual ~GpuKernel() = default;

  /// Scratch that holds nothing between calls, and so may be shared with other kernels.
  virtual uint64_t scratch_bytes() const = 0;

  /// Queues all that one call needs, and returns where its result will be on the GPU. A kernel
  /// that blocks returns null instead, with the result on the host already.
  virtual const std::byte* call(const Buffers& buffers) = 0;
  virtual bool blocks() const { return false; }
  /// For one that keeps its result to itself, and so returns null: brings that to the host.
  virtual void fetch() {}
  /// What it means if the gate times out.
  virtual std::string_view why_not_gated() const {
    return "launches block here, as they do under a profiler";
  }
  /// For a kernel of which the catalogue cannot say so.
  virtual bool changes_input() const { return false; }

  /// Brings a result that has reached the host into the common layout.
  virtual void normalise(std::byte* /*result_on_host*/) const {}

  /// Adds what a reader of the point should know.
  virtual void describe(Measurement& /*measurement*/) const {}
};

}  // namespace wf
