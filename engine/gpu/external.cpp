#include "engine/gpu/external.hpp"

#include <vector>

#include "engine/core/accumulator.hpp"

namespace wf {
namespace {

/// An exception of the framework's may stand for a fault that has corrupted the context, for which
/// the next kernel must not be blamed.
template <class Step>
void watching_for_faults(Step step) {
  try {
    step();
  } catch (const std::runtime_error& error) {
    if (cudaDeviceSynchronize() != cudaSuccess) {
      throw DeviceFault(error.what());
    }
    throw;
  }
}

class ExternalGpuKernel final : public GpuKernel {
 public:
  ExternalGpuKernel(const Case& point, ExternalKernel& kernel, const Stream& stream)
      : kernel_(kernel), stream_(stream), whole_(point.is_whole()), bytes_(result_bytes(point)) {}

  uint64_t scratch_bytes() const override { return 0; }
  bool changes_input() const override { return kernel_.changes_input(); }
  std::string_view why_not_gated() const override {
    return "the call synchronises with the GPU, so it has only a call time";
  }

  const std::byte* call(const Buffers& buffers) override {
    outputs_ = buffers.result;
    watching_for_faults([&] { kernel_.call(buffers.input, buffers.offsets); });
    return nullptr;
  }

  void fetch() override {
    watching_for_faults([&] { kernel_.fetch(); });
  }

  void normalise(std::byte* result_on_host) const override {
    std::vector<std::byte> many(whole_ ? 0 : bytes_);
    watching_for_faults([&] { kernel_.read({whole_ ? result_on_host : many.data(), bytes_}); });
    stream_.copy(outputs_, many.data(), many.size());
    stream_.wait("copying the outputs");
  }

 private:
  ExternalKernel& kernel_;
  const Stream& stream_;
  bool whole_;
  uint64_t bytes_;
  std::byte* outputs_ = nullptr;  // where many outputs are looked for
};

}  // namespace

std::unique_ptr<GpuKernel> bind_external(const Case& point, ExternalKernel& kernel,
                                         const Stream& stream) {
  return std::make_unique<ExternalGpuKernel>(point, kernel, stream);
}

}  // namespace wf
