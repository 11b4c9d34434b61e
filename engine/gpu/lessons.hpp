#pragma once

#include <map>
#include <span>

#include "engine/gpu/gpu_kernel.hpp"
#include "engine/model/machine.hpp"

namespace wf {

/// Compiles lesson kernels for one card, and keeps them loaded.
class Lessons {
 public:
  Lessons(const Stream& stream, const Card& card, int device);
  ~Lessons();

  /// Compiles those of the cases that are lessons, on all cores. Errors wait for `bind`.
  void compile_ahead(std::span<const Case> cases);

  std::unique_ptr<GpuKernel> bind(const Case& point);

  struct Program;

 private:
  Program& program_for(const Case& point);

  const Stream& stream_;
  const Card& card_;
  uint64_t threads_per_multiprocessor_;
  std::map<std::string, std::unique_ptr<Program>> programs_;
};

}  // namespace wf
