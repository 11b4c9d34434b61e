#include "engine/gpu/libraries.hpp"

#include <algorithm>
#include <cstring>

#include "engine/core/accumulator.hpp"
#include "engine/core/catalogue.hpp"
#include "engine/gpu/resource_usage.hpp"
#include "engine/text/errors.hpp"

namespace wf {
namespace {

class BoundLibrary final : public GpuKernel {
 public:
  BoundLibrary(const Case& point, const Stream& stream)
      : kernel_(library_kernel(library_choice(point))),
        call_{.n = point.n,
              .outputs = point.outputs(),
              .width = point.extents().reduced,
              .segmented = !point.segments.empty(),
              .stream = stream.get()} {
    if (kernel_.run == nullptr) {
      throw Skipped("CUB " + cub_version() + " has no such call with 64-bit counts");
    }
    if (!kernel_.blocks) {
      check(kernel_.run(call_), "asking for the size of the scratch");
    }
    if (kernel_.keeps_zeroed_scratch) {
      own_scratch_ = allocate_device(call_.scratch_bytes);
      stream.fill(own_scratch_.get(), std::byte{0}, call_.scratch_bytes);
    }
  }

  uint64_t scratch_bytes() const override { return own_scratch_ ? 0 : call_.scratch_bytes; }
  bool blocks() const override { return kernel_.blocks; }

  const std::byte* call(const Buffers& buffers) override {
    call_.input = buffers.input;
    call_.offsets = reinterpret_cast<const int64_t*>(buffers.offsets);
    call_.result = kernel_.blocks ? buffers.result_on_host : buffers.result;
    call_.scratch = own_scratch_ ? own_scratch_.get() : buffers.scratch;
    check(kernel_.run(call_), "the library's call");
    return kernel_.blocks ? nullptr : buffers.result;
  }

  void normalise(std::byte* result_on_host) const override {
    if (kernel_.narrow_bins) {
      std::array<uint32_t, histogram_bins> narrow{};
      std::memcpy(narrow.data(), result_on_host, sizeof narrow);
      std::ranges::copy(narrow, reinterpret_cast<uint64_t*>(result_on_host));
    }
  }

  void describe(Measurement& measurement) const override {
    if (!kernel_.blocks) {
      measurement.usage = captured_usage([&](cudaStream_t stream) {
        LibraryCall call = call_;
        call.stream = stream;
        return kernel_.run(call);
      });
    }
  }

 private:
  LibraryKernel kernel_;
  LibraryCall call_;
  DeviceBytes own_scratch_;
};

}  // namespace

LibraryChoice library_choice(const Case& point) {
  return {point.kernel, operator_of(point).name, id_of(point.type), point.n, point.is_whole()};
}

std::unique_ptr<GpuKernel> bind_library(const Case& point, const Stream& stream) {
  return std::make_unique<BoundLibrary>(point, stream);
}

}  // namespace wf
