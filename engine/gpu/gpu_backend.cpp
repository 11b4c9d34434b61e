#include "engine/gpu/gpu_backend.hpp"

#include <algorithm>

#include "engine/compiler/user_operator.hpp"
#include "engine/core/catalogue.hpp"
#include "engine/gpu/external.hpp"
#include "engine/gpu/libraries.hpp"
#include "engine/gpu/prepared_kernel.hpp"
#include "engine/system/stopwatch.hpp"
#include "engine/text/errors.hpp"

namespace wf {
namespace {

bool is_streamed(const Case& point) {
  return kernel_or_user(point.kernel).provider == Provider::streamed;
}

Launchable on_demand(const Case& point, const Gpu& gpu, const LaunchableOf& launchable_of) {
  if (point.kernel == reference_kernel) {
    return reference_launchable(point);
  }
  return kernel_or_user(point.kernel).provider == Provider::lesson
             ? launchable_of(point)
             : library_launchable(point, gpu.info().multiprocessors);
}

class GpuBackend final : public Backend {
 public:
  /// `why_not_on_device` is empty unless the input gets no place there.
  GpuBackend(Gpu& gpu, const InputSpec& input, std::string why_not_on_device,
             LaunchableOf launchable_of)
      : gpu_(gpu),
        launchable_of_(std::move(launchable_of)),
        why_not_on_device_(std::move(why_not_on_device)) {
    free_.before = free_device_bytes();
    allocate_s_ = seconds_of([&] {
      placement_ = why_not_on_device_.empty() ? place(input, gpu.stream(), device())
                                              : place_on_host_only(input, gpu.stream());
    });
  }

  std::span<std::byte> staging() override { return gpu_.staging(); }

  void write(uint64_t offset, std::span<const std::byte> bytes) override {
    placement_->write(offset, bytes);
  }

  std::unique_ptr<PreparedKernel> prepare(const Case& point) override {
    return prepare_gpu_kernel(point, bind(point), gpu_, *placement_, scratch_);
  }

  std::unique_ptr<PreparedKernel> prepare_external(const Case& point,
                                                   ExternalKernel& kernel) override {
    if (!why_not_on_device_.empty()) {
      throw Skipped(why_not_on_device_);
    }
    if (kernel.changes_input() || point.op == Op::sort) {
      require_room_for_copy(point);
    }
    return prepare_gpu_kernel(point, bind_external(point, kernel, gpu_.stream()), gpu_, *placement_,
                              scratch_);
  }

  Counters read_counters(PreparedKernel& kernel, double seconds) override {
    return gpu_.profiler().read(kernel, seconds);
  }

  bool throttled() override { return gpu_.throttled(); }

  BackendReport close() override {
    free_.during = free_device_bytes();
    const double free_s = seconds_of([&] { placement_->release(); });
    placement_.reset();
    scratch_ = {};
    free_.after = free_device_bytes();
    return {allocate_s_, free_s, free_};
  }

 private:
  int device() const { return static_cast<int>(gpu_.device()); }

  std::unique_ptr<GpuKernel> bind(const Case& point) {
    if (is_streamed(point)) {
      return bind_streamed(point, device());
    }
    if (!why_not_on_device_.empty()) {
      throw Skipped(why_not_on_device_);
    }
    const KernelInfo kernel = kernel_or_user(point.kernel);
    auto bound = compiled_on_demand(kernel, point)
                     ? gpu_.lessons().bind(on_demand(point, gpu_, launchable_of_), point)
                     : bind_library(point, gpu_.stream());
    if (bound->changes_input() || destroys_input(kernel, point)) {
      require_room_for_copy(point);
    }
    return bound;
  }

  Gpu& gpu_;
  LaunchableOf launchable_of_;
  std::string why_not_on_device_;
  std::unique_ptr<Placement> placement_;
  SharedScratch scratch_;
  double allocate_s_ = 0;
  FreeMemory free_;
};

}  // namespace

Launchable catalogue_launchable(const Case& point) {
  return lesson_launchable(kernel_named(point.kernel), point);
}

std::unique_ptr<Backend> open_gpu_backend(Gpu& gpu, std::span<const Case> cases,
                                          const LaunchableOf& launchable_of) {
  std::string why_not_on_device = std::ranges::all_of(cases, is_streamed) ? "not needed there" : "";
  try {
    require_room_on_device(cases.front());
  } catch (const Skipped& reason) {
    if (std::ranges::none_of(cases, is_streamed)) {
      throw;
    }
    why_not_on_device = reason.what();
  }
  require_room_on_host(cases.front());
  std::vector<Launchable> launchables;
  for (const Case& point : cases) {
    if (compiled_on_demand(kernel_or_user(point.kernel), point)) {
      launchables.push_back(on_demand(point, gpu, launchable_of));
    }
  }
  gpu.lessons().compile_ahead(launchables);
  return std::make_unique<GpuBackend>(gpu, cases.front(), why_not_on_device, launchable_of);
}

}  // namespace wf
