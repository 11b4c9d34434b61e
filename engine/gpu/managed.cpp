#include "engine/gpu/managed.hpp"

#include <cstdlib>
#include <utility>

#include <fmt/core.h>

#include "engine/backend/host_memory.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

class CudaManagedCalls final : public ManagedCalls {
 public:
  CudaManagedCalls(const Stream& stream, int device) : stream_(stream), device_(device) {}

  uint64_t free_device_bytes() override { return wf::free_device_bytes(); }

  bool has_concurrent_access() override {
    return device_attribute(cudaDevAttrConcurrentManagedAccess, device_) != 0;
  }

  std::byte* allocate(uint64_t bytes) override {
    void* memory = nullptr;
    check(cudaMallocManaged(&memory, std::max<uint64_t>(bytes, 1)), "allocating managed memory");
    return static_cast<std::byte*>(memory);
  }

  void release(std::byte* memory) override { cudaFree(memory); }

  void queue_prefetch(std::span<std::byte> memory) override {
#if CUDART_VERSION >= 13000
    const cudaMemLocation gpu{cudaMemLocationTypeDevice, device_};
    check(cudaMemPrefetchAsync(memory.data(), memory.size(), gpu, 0, stream_.get()), "a prefetch");
#else
    check(cudaMemPrefetchAsync(memory.data(), memory.size(), device_, stream_.get()), "a prefetch");
#endif
  }

  void wait() override { stream_.wait("work on managed memory"); }

 private:
  const Stream& stream_;
  int device_;
};

class InManaged final : public Placement {
 public:
  InManaged(Memory kind, uint64_t bytes, std::unique_ptr<ManagedCalls> calls)
      : kind_(kind),
        calls_(std::move(calls)),
        memory_(calls_->allocate(bytes)),
        home_({memory_, bytes}) {}
  InManaged(const InManaged&) = delete;
  InManaged& operator=(const InManaged&) = delete;
  ~InManaged() override { release(); }

  std::byte* on_device() override { return memory_; }

  void write(uint64_t offset, std::span<const std::byte> bytes) override {
    host_access().write(offset, bytes);
  }

  void read(uint64_t offset, std::span<std::byte> bytes) override {
    copy_bytes(bytes.data(), host_access().bytes().subspan(offset, bytes.size()));
  }

  void begin_call(bool /*changes_input*/) override {
    if (kind_ != Memory::managed_resident) {
      // The host's write brings every page home, so that the next call pays for the journey again.
      host_access().preserve();
      home_.restore();
    } else if (!resident_) {
      host_access().preserve();
      calls_->queue_prefetch(home_.bytes());
      calls_->wait();
      resident_ = true;
    }
  }

  bool transfer() override {
    if (kind_ == Memory::managed_prefetch) {
      calls_->queue_prefetch(home_.bytes());
    }
    return kind_ == Memory::managed_prefetch;
  }

  void bring_back() override {
    if (kind_ != Memory::managed_resident) {
      constexpr size_t page = 4096;
      const std::span<const volatile std::byte> bytes = host_access().bytes();
      for (size_t i = 0; i < bytes.size(); i += page) {
        [[maybe_unused]] const std::byte touched = bytes[i];
      }
    }
  }

  std::string_view caveat() const override {
    return calls_->has_concurrent_access()
               ? ""
               : "migration is not timed: without concurrent managed access, pages move at an "
                 "earlier launch or not at all";
  }

  void restore() override { host_access().restore(); }

  void release() override {
    if (memory_ != nullptr) {
      calls_->release(std::exchange(memory_, nullptr));
    }
  }

 private:
  /// On some systems a host access while any kernel runs is a crash.
  HostInput& host_access() {
    calls_->wait();
    resident_ = false;
    return home_;
  }

  Memory kind_;
  std::unique_ptr<ManagedCalls> calls_;
  std::byte* memory_;
  HostInput home_;
  bool resident_ = false;
};

}  // namespace

ManagedLimit parse_managed_limit(const char* setting) {
  try {
    if (setting == nullptr) {
      return {};
    }
    const uint64_t bytes = parse_count(setting);
    return {bytes, bytes == 0 ? "managed memory is turned off by WARPFOLD_MANAGED_LIMIT=0" : ""};
  } catch (const InputError& error) {
    return {0, fmt::format("managed memory is off: in WARPFOLD_MANAGED_LIMIT, {}", error.what())};
  }
}

ManagedLimit managed_limit() {
  return parse_managed_limit(std::getenv("WARPFOLD_MANAGED_LIMIT"));
}

std::unique_ptr<ManagedCalls> cuda_managed_calls(const Stream& stream, int device) {
  return std::make_unique<CudaManagedCalls>(stream, device);
}

std::unique_ptr<Placement> place_managed(Memory kind, uint64_t bytes, const ManagedLimit& limit,
                                         std::unique_ptr<ManagedCalls> calls) {
  if (limit.bytes == 0) {
    throw Skipped(limit.why_off);
  }
  const uint64_t half_of_free = calls->free_device_bytes() / 2;
  if (const uint64_t allowed = std::min(limit.bytes, half_of_free); bytes > allowed) {
    throw Skipped(fmt::format(
        "needs {} bytes of managed memory, and {} is {} bytes", bytes,
        allowed == half_of_free ? "half of the GPU's free memory" : "WARPFOLD_MANAGED_LIMIT",
        allowed));
  }
  if (kind != Memory::managed && !calls->has_concurrent_access()) {
    throw Skipped("this system cannot prefetch managed memory");
  }
  return std::make_unique<InManaged>(kind, bytes, std::move(calls));
}

}  // namespace wf
