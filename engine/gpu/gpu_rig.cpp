#include "engine/gpu/gpu_rig.hpp"

#include "engine/gpu/gpu_contender.hpp"
#include "engine/gpu/libraries.hpp"
#include "engine/model/catalogue.hpp"
#include "engine/model/stopwatch.hpp"

namespace wf {
namespace {

class GpuRig final : public Rig {
 public:
  GpuRig(Gpu& gpu, const InputSpec& input) : gpu_(gpu) {
    free_.before = free_card_bytes();
    allocate_s_ = seconds_of(
        [&] { placement_ = place(input, gpu.stream(), static_cast<int>(gpu.device())); });
  }

  std::span<std::byte> staging() override { return gpu_.staging(); }

  void write(uint64_t offset, std::span<const std::byte> bytes) override {
    placement_->write(offset, bytes);
  }

  std::unique_ptr<Contender> enter(const Case& point) override {
    const KernelInfo& kernel = kernel_named(point.kernel);
    if (destroys_input(kernel, point)) {
      require_room_for_copy(point);
    }
    return make_gpu_contender(point,
                              kernel.backend == Backend::lesson
                                  ? gpu_.lessons().bind(point)
                                  : bind_library(point, gpu_.stream()),
                              gpu_, *placement_, scratch_);
  }

  bool throttled() override { return gpu_.throttled(); }

  RigReport close() override {
    free_.during = free_card_bytes();
    const double free_s = seconds_of([&] { placement_->release(); });
    placement_.reset();
    scratch_ = {};
    free_.after = free_card_bytes();
    return {allocate_s_, free_s, free_};
  }

 private:
  Gpu& gpu_;
  std::unique_ptr<Placement> placement_;
  SharedScratch scratch_;
  double allocate_s_ = 0;
  FreeMemory free_;
};

}  // namespace

std::unique_ptr<Rig> open_gpu_rig(Gpu& gpu, std::span<const Case> cases) {
  require_room(cases.front());
  gpu.lessons().compile_ahead(cases);
  return std::make_unique<GpuRig>(gpu, cases.front());
}

}  // namespace wf
