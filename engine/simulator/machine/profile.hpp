// What one block of a launch asks of the hardware. It holds counts; engine/estimate gives them
// times.
#pragma once

#include <array>
#include <cstdint>
#include <map>

namespace wf::sim {

/// What an instruction can wait for.
enum class Stall : std::uint8_t { arithmetic, shared, l1, l2, dram, barrier };

/// A chain of instructions that each wait for the one before: how often it waits for each thing.
/// Arithmetic is counted in cycles.
struct CriticalPath {
  std::array<float, 6> stalls{};

  float& operator[](Stall stall) { return stalls[static_cast<std::size_t>(stall)]; }
  float operator[](Stall stall) const { return stalls[static_cast<std::size_t>(stall)]; }
};

/// Operations that global memory must do one after another.
struct AtomicQueue {
  double integers = 0;
  double floats = 0;
  double swaps = 0;  // compare-and-swaps that change their word, and so make others try again
};

struct BlockProfile {
  CriticalPath path;
  double instructions = 0;  // of warps, weighted by how many SASS instructions each is likely to be
  double barriers = 0;
  double shared_wavefronts = 0;  // with shuffles
  double l1_lines = 0;           // of 128 bytes, summed over the requests to global memory
  double l2_lines = 0;           // those of them that L1 cannot serve
  double input_bytes = 0;        // fetched, each once
  double other_bytes = 0;        // written, or fetched from another buffer
  std::map<std::uint64_t, AtomicQueue> atomics;  // by range of addresses
  /// Above 1 if the block was stopped early: its whole work is that many times what is counted.
  double scale = 1;
};

struct SampledBlock {
  std::uint32_t index = 0;
  std::uint32_t weight = 1;  // how many blocks of the grid it stands for
  // The longest segment. If the block is stopped early while a warp reads that, the warp is taken
  // to read all of it. Otherwise the block is taken to read an equal share of its buffer.
  std::uint64_t segment_address = 0;
  std::uint64_t segment_bytes = 0;
};

}  // namespace wf::sim
