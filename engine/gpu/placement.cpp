#include "engine/gpu/placement.hpp"

#include <utility>

#include "engine/backend/host_memory.hpp"
#include "engine/gpu/managed.hpp"

namespace wf {
namespace {

class OnDevice final : public Placement {
 public:
  OnDevice(uint64_t bytes, const Stream& stream)
      : bytes_(bytes), stream_(stream), memory_(allocate_device(bytes)) {}

  std::byte* on_device() override { return memory_.get(); }

  void write(uint64_t offset, std::span<const std::byte> bytes) override {
    stream_.copy(memory_.get() + offset, bytes.data(), bytes.size());
    stream_.wait("filling the input");
    copied_ = false;
  }

  void read(uint64_t offset, std::span<std::byte> bytes) override {
    stream_.copy(bytes.data(), memory_.get() + offset, bytes.size());
    stream_.wait("reading the output");
  }

  void begin_call(bool changes_input) override {
    if (changes_input && !copy_) {
      copy_ = allocate_device(bytes_);
    }
    if (changes_input && !std::exchange(copied_, true)) {
      stream_.copy(copy_.get(), memory_.get(), bytes_);
    }
  }

  void restore() override {
    stream_.copy(memory_.get(), copy_.get(), bytes_);
    stream_.wait("restoring the input");
  }

  void release() override { memory_.reset(); }

 private:
  uint64_t bytes_;
  const Stream& stream_;
  DeviceBytes memory_;
  DeviceBytes copy_;
  bool copied_ = false;
};

/// `mapped`, `pinned` and `pageable`.
class OnHost final : public Placement {
 public:
  OnHost(const InputSpec& input, const Stream& stream, bool copied_to_device)
      : layout_(input),
        stream_(stream),
        pinned_(input.memory == Memory::pageable ? nullptr : allocate_pinned(layout_.total_bytes)),
        pageable_(pinned_ ? nullptr : allocate_host(layout_.total_bytes)),
        target_(copied_to_device ? allocate_device(layout_.total_bytes) : nullptr),
        on_device_(input.memory == Memory::mapped ? address_on_device(pinned_) : target_.get()),
        home_({pinned_ ? pinned_.get() : pageable_.get(), layout_.total_bytes}) {}

  std::byte* on_device() override { return on_device_; }
  std::byte* on_host() override { return pageable_.get(); }

  void write(uint64_t offset, std::span<const std::byte> bytes) override {
    home_.write(offset, bytes);
    // The poison goes to the GPU now, so that the timed copy is of the elements alone.
    if (target_ && (offset < layout_.first_byte || offset >= layout_.end_byte)) {
      stream_.copy(target_.get() + offset, bytes.data(), bytes.size());
      stream_.wait("filling the input");
    }
  }

  void read(uint64_t offset, std::span<std::byte> bytes) override {
    copy_bytes(bytes.data(), home_.bytes().subspan(offset, bytes.size()));
  }

  void begin_call(bool changes_input) override {
    if (changes_input) {
      home_.preserve();
    }
  }

  bool transfer() override {
    if (target_) {
      copy_elements(target_.get(), home_.bytes().data());
    }
    return target_ != nullptr;
  }

  void bring_back() override {
    if (target_) {
      copy_elements(home_.bytes().data(), target_.get());
    }
  }

  void restore() override { home_.restore(); }

  // The driver stages a pageable copy itself, and returns only when most of it is done.
  bool can_be_gated() const override { return !pageable_; }

  void release() override {
    target_.reset();
    pinned_.reset();
    pageable_.reset();
  }

 private:
  void copy_elements(std::byte* to, const std::byte* from) const {
    stream_.copy(to + layout_.first_byte, from + layout_.first_byte,
                 layout_.end_byte - layout_.first_byte);
  }

  InputLayout layout_;
  const Stream& stream_;
  PinnedBytes pinned_;
  HostBytes pageable_;
  DeviceBytes target_;
  std::byte* on_device_;
  HostInput home_;
};

}  // namespace

void require_room_on_device(const InputSpec& input) {
  if (input.memory != Memory::mapped) {
    require_memory("GPU", InputLayout(input).total_bytes, free_device_bytes());
  }
}

void require_room_on_host(const InputSpec& input) {
  if (input.memory != Memory::device) {
    // An integrated GPU's copy comes out of the same memory.
    const uint64_t copies =
        is_managed(input.memory) || (gpu_is_integrated() && input.memory != Memory::mapped) ? 2 : 1;
    require_memory("host", copies * InputLayout(input).total_bytes, free_host_bytes());
  }
}

void require_room_for_copy(const InputSpec& input) {
  const uint64_t bytes = InputLayout(input).total_bytes;
  if (input.memory == Memory::device) {
    require_memory("further GPU", bytes, free_device_bytes());
  } else {
    // Pageable memory that has not been written yet still counts as free.
    require_memory("host", input.memory == Memory::pageable ? 2 * bytes : bytes, free_host_bytes());
  }
}

std::unique_ptr<Placement> place(const InputSpec& input, const Stream& stream, int device) {
  const uint64_t bytes = InputLayout(input).total_bytes;
  if (is_managed(input.memory)) {
    return place_managed(input.memory, bytes, managed_limit(), cuda_managed_calls(stream, device));
  }
  if (input.memory == Memory::device) {
    return std::make_unique<OnDevice>(bytes, stream);
  }
  return std::make_unique<OnHost>(input, stream, input.memory != Memory::mapped);
}

std::unique_ptr<Placement> place_on_host_only(const InputSpec& input, const Stream& stream) {
  return std::make_unique<OnHost>(input, stream, false);
}

}  // namespace wf
