#pragma once

#include <cstddef>

#include "engine/core/case.hpp"

namespace wf {

/// Writes result_bytes(point) bytes of result, laid out as a GPU kernel would leave them.
using CpuKernel = void (*)(std::byte* elements, uint64_t n, std::byte* result);

CpuKernel cpu_kernel(const Case& point);

}  // namespace wf
