#pragma once

#include <span>

#include "engine/compiler/launchable.hpp"
#include "engine/core/machine.hpp"
#include "engine/gpu/gpu_kernel.hpp"

namespace wf {

/// Compiles the lessons' and the user's kernels for one GPU, and keeps them loaded.
class Lessons {
 public:
  Lessons(const Stream& stream, const GpuInfo& gpu);
  ~Lessons();

  /// Compiles them on all cores. Errors wait for `bind`.
  void compile_ahead(std::span<const Launchable> launchables);

  std::unique_ptr<GpuKernel> bind(const Launchable& launchable, const Case& point);

  struct Program;

 private:
  Program& program_for(const Launchable& launchable);

  const Stream& stream_;
  const GpuInfo& gpu_;
  std::vector<std::unique_ptr<Program>> programs_;
};

}  // namespace wf
