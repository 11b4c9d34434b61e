// The memory kinds of GPU kernels: where an input lives, and how it gets to the GPU.
#pragma once

#include <memory>
#include <span>

#include "engine/backend/backend.hpp"
#include "engine/gpu/cuda.hpp"

namespace wf {

/// Offsets count from the start of the allocation (InputLayout). A call goes: begin_call, transfer,
/// the kernel, bring_back if it sorts, and restore if it changed the input. Only `transfer` and
/// `bring_back` are timed.
class Placement {
 public:
  virtual ~Placement() = default;

  /// The allocation as kernels address it.
  virtual std::byte* on_device() = 0;
  /// The allocation in pageable memory, for a kernel that moves it itself.
  virtual std::byte* on_host() { return nullptr; }

  virtual void write(uint64_t offset, std::span<const std::byte> bytes) = 0;
  /// From where the input lives, as a sort has left it.
  virtual void read(uint64_t offset, std::span<std::byte> bytes) = 0;

  /// Puts the input where this kind has it at the start of a call. The stream must be idle.
  virtual void begin_call(bool changes_input) = 0;
  /// Queues the work that moves it to the GPU; false if this kind has none.
  virtual bool transfer() { return false; }
  /// Returns a changed input to where it lives. The stream may still be busy afterwards.
  virtual void bring_back() {}
  /// The stream must be idle.
  virtual void restore() = 0;

  /// Whether `transfer` returns at once, as work behind the gate must.
  virtual bool can_be_gated() const { return true; }

  /// What a reader should know about the times; mostly nothing.
  virtual std::string_view caveat() const { return {}; }

  /// Frees the input itself, but not a copy kept for restoring, so that the two can be timed apart.
  virtual void release() = 0;
};

/// These throw Skipped with the bytes needed and free, and allocate nothing.
void require_room_on_device(const InputSpec& input);
void require_room_on_host(const InputSpec& input);
/// For the copy that `restore` needs, once the input is placed.
void require_room_for_copy(const InputSpec& input);

/// Allocates the input, and nothing else yet.
std::unique_ptr<Placement> place(const InputSpec& input, const Stream& stream, int device);
/// A pageable input with no place on the GPU, which only `streamed` can use.
std::unique_ptr<Placement> place_on_host_only(const InputSpec& input, const Stream& stream);

}  // namespace wf
