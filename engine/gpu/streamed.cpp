// A plain copy from pageable memory is slow because one driver thread stages it through pinned
// memory. Here several threads each take every so-manyth chunk: while the GPU copies and reduces
// one, the thread stages the next. The GPU holds one chunk for each, however long the input is.

#include <algorithm>
#include <cstring>
#include <vector>

#include "engine/core/accumulator.hpp"
#include "engine/gpu/libraries.hpp"
#include "engine/reference/elements.hpp"
#include "kernels/dispatch.hpp"

namespace wf {
namespace {

constexpr uint64_t most_lanes = 16;
constexpr uint64_t chunk_bytes = 2 << 20;
constexpr uint64_t result_room = 256;

/// One thread's stream and buffers.
class Lane {
 public:
  Lane(LibraryKernel kernel, uint64_t bytes)
      : kernel_(kernel),
        slot_bytes_(result_room + (bytes + result_room - 1) / result_room * result_room),
        pinned_(allocate_pinned(2 * slot_bytes_)),
        pinned_on_device_(address_on_device(pinned_)),
        chunk_(allocate_device(bytes)) {
    check(kernel_.run(call_), "asking for the size of the workspace");
    workspace_ = allocate_device(call_.scratch_bytes);
    stream_.fill(workspace_.get(), std::byte{0}, call_.scratch_bytes);
    call_.scratch = workspace_.get();
    call_.input = chunk_.get();
    call_.stream = stream_.get();
  }

  /// Where to put a chunk for one of the two slots.
  std::byte* staging(size_t slot) { return pinned_.get() + slot * slot_bytes_ + result_room; }

  /// Queues the copy and the reduction of a staged chunk.
  void send(size_t slot, uint64_t count, uint64_t bytes) {
    stream_.copy(chunk_.get(), staging(slot), bytes);
    call_.n = count;
    call_.result = pinned_on_device_ + slot * slot_bytes_;
    check(kernel_.run(call_), "the launch");
    stream_.record(done_.at(slot));
  }

  /// Waits for a slot's result, after which the slot is free again.
  const std::byte* receive(size_t slot) {
    check(cudaEventSynchronize(done_.at(slot).get()), "the kernel");
    return pinned_.get() + slot * slot_bytes_;
  }

 private:
  LibraryKernel kernel_;
  LibraryCall call_;
  uint64_t slot_bytes_;
  Stream stream_;
  PinnedBytes pinned_;
  std::byte* pinned_on_device_;
  DeviceBytes chunk_;
  DeviceBytes workspace_;
  std::array<Event, 2> done_ = {make_event(), make_event()};
};

/// What the host does with the chunks' partial results, for one operation.
struct Combiner {
  using Partial = std::array<std::byte, 32>;

  template <class Operation>
  static Combiner of() {
    using Value = typename Operation::Value;
    static_assert(sizeof(Value) <= sizeof(Partial));
    Combiner combiner;
    combiner.combine = [](Partial& total, const std::byte* result, uint64_t first) {
      auto b = load_from<Value>(result);
      if constexpr (requires { b.index; }) {
        b.index += first;
      }
      store_to(total.data(), Operation::combine(load_from<Value>(total.data()), b));
    };
    store_to(combiner.identity.data(), Operation::identity());
    return combiner;
  }

  Partial identity{};
  void (*combine)(Partial& total, const std::byte* result, uint64_t first_index);
};

class Streamed final : public GpuKernel {
 public:
  Streamed(const Case& point, Combiner combiner, int device)
      : n_(point.n), size_(size_of(point.type)), combiner_(combiner), device_(device) {
    const LibraryChoice choice = library_choice(point);
    const uint64_t bytes = n_ * size_;
    const uint64_t chunks = (bytes + chunk_bytes - 1) / chunk_bytes;
    while (lanes_.size() < std::min(chunks, most_lanes)) {
      lanes_.emplace_back(library_kernel(choice), std::min(chunk_bytes, bytes));
    }
  }

  uint64_t scratch_bytes() const override { return 0; }
  bool blocks() const override { return true; }

  const std::byte* call(const Buffers& buffers) override {
    std::vector<Combiner::Partial> partials(lanes_.size(), combiner_.identity);
    std::exception_ptr error;
#pragma omp parallel for schedule(static, 1) if (lanes_.size() > 1)
    for (size_t lane = 0; lane < lanes_.size(); ++lane) {
      try {
        drive(lane, buffers.input, partials[lane]);
      } catch (...) {
#pragma omp critical
        error = std::current_exception();
      }
    }
    if (error) {
      std::rethrow_exception(error);
    }
    Combiner::Partial total = combiner_.identity;
    for (const Combiner::Partial& partial : partials) {
      combiner_.combine(total, partial.data(), 0);
    }
    std::memcpy(buffers.result_on_host, total.data(), total.size());
    return nullptr;
  }

 private:
  void drive(size_t lane, const std::byte* input, Combiner::Partial& total) {
    check(cudaSetDevice(device_), "selecting the GPU");  // each thread has its own current GPU
    const uint64_t chunk = chunk_bytes / size_;
    const auto first_of = [&](uint64_t turn) { return (turn * lanes_.size() + lane) * chunk; };
    for (uint64_t turn = 0; turn == 0 || first_of(turn - 1) < n_; ++turn) {
      if (const uint64_t first = first_of(turn); first < n_) {
        const uint64_t count = std::min(chunk, n_ - first);
        std::memcpy(lanes_[lane].staging(turn % 2), input + first * size_, count * size_);
        lanes_[lane].send(turn % 2, count, count * size_);
      }
      if (turn > 0) {
        combiner_.combine(total, lanes_[lane].receive((turn - 1) % 2), first_of(turn - 1));
      }
    }
  }

  uint64_t n_;
  uint64_t size_;
  Combiner combiner_;
  int device_;
  std::vector<Lane> lanes_;
};

}  // namespace

std::unique_ptr<GpuKernel> bind_streamed(const Case& point, int device) {
  const Combiner combiner = with_element_type(point.type, [&]<class T>() {
    return with_basic_operator<T>(operator_of(point).name,
                                  []<class Operation>() { return Combiner::of<Operation>(); });
  });
  return std::make_unique<Streamed>(point, combiner, device);
}

}  // namespace wf
