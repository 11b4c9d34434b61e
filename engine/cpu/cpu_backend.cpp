#include "engine/cpu/cpu_backend.hpp"

#include <algorithm>
#include <vector>

#include "engine/backend/host_memory.hpp"
#include "engine/core/accumulator.hpp"
#include "engine/reference/result.hpp"
#include "engine/system/stopwatch.hpp"

namespace wf {
namespace {

class PreparedCpuKernel final : public PreparedKernel {
 public:
  /// It has one of the two kernels.
  PreparedCpuKernel(const Case& point, CpuKernel kernel, ExternalKernel* external, HostInput& input)
      : point_(point),
        kernel_(kernel),
        external_(external),
        changes_input_(point.op == Op::sort || (external != nullptr && external->changes_input())),
        input_(input),
        elements_(input.bytes().subspan(InputLayout(point).first_byte, point.bytes())),
        result_(result_bytes(point)) {}

  Value result() override {
    call_on_junk();
    if (point_.op != Op::sort) {
      restore_input();
      return decode_result(point_, result_.data());
    }
    SortInspector inspector;
    inspector.take({reinterpret_cast<const int32_t*>(elements_.data()), point_.n});
    restore_input();
    return inspector.verdict();
  }

  void outputs(std::span<std::byte> into) override {
    call_on_junk();
    restore_input();
    copy_bytes(into.data(), result_);
  }

  std::optional<int64_t> device_sample() override { return std::nullopt; }

  int64_t call_sample() override {
    if (point_.cache == Cache::cold) {
      evict_from_cpu_caches(elements_);
    } else {
      call();
      restore_input();
    }
    const int64_t nanoseconds = call();
    restore_input();
    return nanoseconds;
  }

  void describe(Measurement& measurement) override {
    (*measurement.phases)[Phase::compute] = measurement.call_time->median_s();
  }

 private:
  void call_on_junk() {
    std::ranges::fill(result_, junk);
    call();
    if (external_ != nullptr) {
      external_->read(result_);
    }
  }

  int64_t call() {
    if (changes_input_) {
      input_.preserve();
    }
    std::byte* offsets = input_.bytes().data() + InputLayout(point_).offsets_byte;
    const Stopwatch watch;
    if (external_ != nullptr) {
      external_->call(elements_.data(), offsets);
    } else if (point_.is_whole()) {
      kernel_(elements_.data(), point_.n, result_.data());
    } else {
      reduce_slices_on_cpu(point_, elements_.data(), reinterpret_cast<const int64_t*>(offsets),
                           result_.data());
    }
    return watch.nanoseconds();
  }

  void restore_input() {
    if (changes_input_) {
      input_.restore();
    }
  }

  Case point_;
  CpuKernel kernel_;
  ExternalKernel* external_;
  bool changes_input_;
  HostInput& input_;
  std::span<std::byte> elements_;
  std::vector<std::byte> result_;
};

class CpuBackend final : public Backend {
 public:
  CpuBackend(uint64_t bytes, FindCpuKernel find)
      : find_(find),
        staging_bytes_(std::clamp<uint64_t>(bytes, 64, staging_bytes)),
        staging_(allocate_host(staging_bytes_)) {
    report_.allocate_s = seconds_of([&] { memory_ = allocate_host(bytes); });
    input_.emplace(std::span(memory_.get(), bytes));
  }

  std::span<std::byte> staging() override { return {staging_.get(), staging_bytes_}; }

  void write(uint64_t offset, std::span<const std::byte> bytes) override {
    input_->write(offset, bytes);
  }

  std::unique_ptr<PreparedKernel> prepare(const Case& point) override {
    return std::make_unique<PreparedCpuKernel>(point, find_(point), nullptr, *input_);
  }

  std::unique_ptr<PreparedKernel> prepare_external(const Case& point,
                                                   ExternalKernel& kernel) override {
    if (kernel.changes_input()) {  // the input has not been written yet, so it still counts as free
      require_memory("host", 2 * input_->bytes().size(), free_host_bytes());
    }
    return std::make_unique<PreparedCpuKernel>(point, nullptr, &kernel, *input_);
  }

  bool throttled() override { return false; }

  BackendReport close() override {
    report_.free_s = seconds_of([&] { memory_.reset(); });
    return report_;
  }

 private:
  FindCpuKernel find_;
  uint64_t staging_bytes_;
  HostBytes staging_;
  HostBytes memory_;
  std::optional<HostInput> input_;
  BackendReport report_;
};

}  // namespace

std::unique_ptr<Backend> open_cpu_backend(const InputSpec& input, FindCpuKernel find) {
  const uint64_t bytes = InputLayout(input).total_bytes;
  // A sort needs a copy to restore from, and the parallel one as much again to merge in.
  require_memory(
      "host",
      bytes * (input.op == Op::sort ? 3 : 1) + (input.is_whole() ? 0 : 2 * result_bytes(input)),
      free_host_bytes());
  return std::make_unique<CpuBackend>(bytes, find);
}

}  // namespace wf
