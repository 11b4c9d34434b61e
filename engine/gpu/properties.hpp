// What follows from a GPU's properties. Nothing here calls CUDA, so any GPU can be tested.
#pragma once

#include "engine/core/machine.hpp"
#include "engine/core/memory.hpp"

namespace wf {

/// In 10^9 B/s, from the memory clock and the bus width that CUDA reports; 0 if it is not known.
double peak_bandwidth(const GpuInfo& gpu, int memory_clock_khz, int bus_bits);

/// CUDA counts the file cache as used, though it gives way to an allocation.
uint64_t free_bytes_if_integrated(uint64_t reported, uint64_t host_available);

/// Whether that kind of input comes from the GPU's own memory, with no copy and no bus.
bool reads_own_memory(const GpuInfo& gpu, Memory memory);

}  // namespace wf
