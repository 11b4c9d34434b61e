#include "engine/gpu/prepared_kernel.hpp"

#include <algorithm>
#include <map>

#include "engine/backend/host_memory.hpp"
#include "engine/core/accumulator.hpp"
#include "engine/core/catalogue.hpp"
#include "engine/core/nvtx_names.hpp"
#include "engine/core/pooling.hpp"
#include "engine/gpu/nvtx_range.hpp"
#include "engine/gpu/properties.hpp"
#include "engine/reference/result.hpp"
#include "engine/system/stopwatch.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// Many outputs go before the scratch, which stays aligned.
uint64_t room_for_outputs(const Case& point) {
  return point.is_whole() ? 0 : (result_bytes(point) + 255) / 256 * 256;
}

class PreparedGpuKernel final : public PreparedKernel {
 public:
  PreparedGpuKernel(const Case& point, std::unique_ptr<GpuKernel> kernel, Gpu& gpu,
                    Placement& placement, const SharedScratch& scratch)
      : point_(point),
        changes_input_(kernel->changes_input() ||
                       destroys_input(kernel_or_user(point.kernel), point)),
        moves_input_(kernel_or_user(point.kernel).provider == Provider::streamed),
        first_byte_(InputLayout(point).first_byte),
        offsets_byte_(InputLayout(point).offsets_byte),
        outputs_room_(room_for_outputs(point)),
        whole_(point.is_whole()),
        kernel_(std::move(kernel)),
        gpu_(gpu),
        stream_(gpu.stream()),
        placement_(placement),
        scratch_(scratch) {}

  Value result() override {
    call_on_junk();
    Value value =
        point_.op == Op::sort ? inspect_sorted() : decode_result(point_, gpu_.result_on_host());
    end_call();
    return value;
  }

  void outputs(std::span<std::byte> into) override {
    call_on_junk();
    if (whole_) {
      std::copy_n(gpu_.result_on_host(), into.size(), into.data());
    } else {
      stream_.copy(into.data(), scratch_.get(), into.size());
      stream_.wait("copying the outputs");
    }
    end_call();
  }

  std::optional<int64_t> device_sample() override {
    if (kernel_->blocks() || !placement_.can_be_gated()) {
      return std::nullopt;
    }
    // A busy host can miss the gate's time-out once. Under a profiler it always does.
    for (int attempt = 0; attempt < 3; ++attempt) {
      begin_sample();
      const auto nanoseconds = gpu_.timer().time([&] { transfer_and_compute(); });
      end_call();
      if (nanoseconds) {
        return nanoseconds;
      }
    }
    gate_failed_ = true;
    return std::nullopt;
  }

  uint64_t device_tick_ns() override { return gpu_.tick_ns(); }

  int64_t call_sample() override {
    begin_sample();
    stream_.wait("emptying L2");
    ++call_samples_;
    shared_samples_ += gpu_.is_shared() ? 1 : 0;
    const Stopwatch watch;
    fetch(transfer_and_compute());
    const int64_t nanoseconds = watch.nanoseconds();
    end_call();
    return nanoseconds;
  }

  void describe(Measurement& measurement) override {
    measurement.clocks = gpu_.clocks();
    mark_contended(measurement, shared_samples_, call_samples_);
    append(measurement.note, "; ", placement_.caveat());
    time_phases(*measurement.phases, measurement.call_time->median_s() < 0.01 ? 5 : 1);
    const bool on_device = !crosses_bus(point_.memory);
    measurement.peak_gb_s =
        if_real(reads_own_memory(gpu_.info(), point_.memory) ? gpu_.info().peak_gb_s
                                                             : gpu_.bus_rate_gb_s());
    measurement.cached =
        on_device && point_.cache == Cache::hot && point_.bytes() <= gpu_.info().l2_bytes;
    append(measurement.note, "; ", measurement.cached ? "cached: the input fits in L2" : "");
    if (gate_failed_) {
      append(measurement.note, "; ", "no device time: " + std::string(kernel_->why_not_gated()));
    }
    kernel_->describe(measurement);
  }

  void call_in(const ProfiledRange& range) override {
    gpu_.keep_warm();
    begin_sample();
    stream_.wait("emptying L2");
    range([&] {
      transfer_and_compute();
      stream_.wait("the kernel");
    });
    end_call();
  }

 private:
  void call_on_junk() {
    gpu_.keep_warm();
    placement_.begin_call(changes_input_);
    stream_.fill(scratch_.get(), junk, outputs_room_ + kernel_->scratch_bytes());
    if (whole_) {
      stream_.fill(gpu_.result(), junk, result_bytes(point_));
      std::fill_n(gpu_.result_on_host(), result_bytes(point_), junk);
    }
    fetch(transfer_and_compute());
    kernel_->normalise(gpu_.result_on_host());
  }

  void begin_sample() {
    if (point_.cache == Cache::hot) {
      // Other kernels have had their turns since this one's last.
      placement_.begin_call(changes_input_);
      transfer_and_compute();
      stream_.wait("the kernel");
      end_call();
    }
    placement_.begin_call(changes_input_);
    if (point_.cache == Cache::cold) {
      gpu_.timer().empty_l2();
    }
  }

  const std::byte* compute() {
    std::byte* base = moves_input_ ? placement_.on_host() : placement_.on_device();
    return kernel_->call({.input = base + first_byte_,
                          .offsets = base + offsets_byte_,
                          .scratch = scratch_.get() + outputs_room_,
                          .result = whole_ ? gpu_.result() : scratch_.get(),
                          .result_on_host = whole_ ? gpu_.result_on_host() : scratch_.get()});
  }

  bool transfer() { return !moves_input_ && placement_.transfer(); }

  const std::byte* transfer_and_compute() {
    transfer();
    return compute();
  }

  void fetch(const std::byte* result_on_device) {
    if (point_.op == Op::sort) {
      placement_.bring_back();
    } else if (result_on_device != nullptr && whole_) {
      stream_.copy(gpu_.result_on_host(), result_on_device, result_bytes(point_));
    } else if (whole_) {
      kernel_->fetch();
    }
    stream_.wait("the kernel");
  }

  void end_call() {
    if (changes_input_) {
      placement_.restore();
    }
  }

  Value inspect_sorted() {
    SortInspector inspector;
    const std::span<std::byte> staging = gpu_.staging();
    for (uint64_t done = 0; done < point_.bytes(); done += staging.size()) {
      const auto part = staging.first(std::min(staging.size(), point_.bytes() - done));
      placement_.read(first_byte_ + done, part);
      inspector.take(
          {reinterpret_cast<const int32_t*>(part.data()), part.size() / sizeof(int32_t)});
    }
    return inspector.verdict();
  }

  /// Calls of their own, since waiting between the phases would lengthen a sample.
  void time_phases(Phases& phases, int calls) {
    std::map<Phase, std::vector<int64_t>> samples;
    Stopwatch watch;
    const auto lap = [&](Phase phase) {
      stream_.wait("the kernel");
      samples[phase].push_back(watch.nanoseconds());
      watch = {};
    };
    for (int call = 0; call < calls; ++call) {
      begin_sample();
      stream_.wait("emptying L2");
      const NvtxRange range(call == 0 ? profiled_range : "call");
      watch = {};
      if (transfer()) {
        lap(Phase::transfer);
      }
      const std::byte* result = compute();
      lap(Phase::compute);
      fetch(result);
      lap(Phase::copy_back);
      end_call();
    }
    for (const auto& [phase, nanoseconds] : samples) {
      phases[phase] = Timing(nanoseconds).median_s();
    }
  }

  Case point_;
  bool changes_input_;
  bool moves_input_;  // to the GPU itself, as part of its work
  uint64_t first_byte_;
  uint64_t offsets_byte_;
  uint64_t outputs_room_;
  bool whole_;
  std::unique_ptr<GpuKernel> kernel_;
  Gpu& gpu_;
  const Stream& stream_;
  Placement& placement_;
  const SharedScratch& scratch_;
  bool gate_failed_ = false;
  uint64_t call_samples_ = 0;
  uint64_t shared_samples_ = 0;
};

}  // namespace

void SharedScratch::reserve(uint64_t bytes) {
  if (!memory_ || bytes > bytes_) {
    require_memory("further GPU", bytes, free_device_bytes());
    memory_ = allocate_device(bytes);
    bytes_ = bytes;
  }
}

std::unique_ptr<PreparedKernel> prepare_gpu_kernel(const Case& point,
                                                   std::unique_ptr<GpuKernel> kernel, Gpu& gpu,
                                                   Placement& placement, SharedScratch& scratch) {
  scratch.reserve(room_for_outputs(point) + kernel->scratch_bytes());
  return std::make_unique<PreparedGpuKernel>(point, std::move(kernel), gpu, placement, scratch);
}

}  // namespace wf
