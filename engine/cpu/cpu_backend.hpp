#pragma once

#include <cstddef>

#include "engine/backend/backend.hpp"
#include "engine/core/case.hpp"

namespace wf {

/// Writes result_bytes(point) bytes of result, laid out as a GPU kernel would leave them.
using CpuKernel = void (*)(std::byte* elements, uint64_t n, std::byte* result);

CpuKernel cpu_kernel(const Case& point);

/// For a shape or segments. `offsets` is read only for segments.
void reduce_slices_on_cpu(const Case& point, const std::byte* elements, const int64_t* offsets,
                          std::byte* outputs);

using FindCpuKernel = CpuKernel (*)(const Case&);

/// An input in `host` memory. Throws Skipped if it does not fit.
std::unique_ptr<Backend> open_cpu_backend(const InputSpec& input, FindCpuKernel find = cpu_kernel);

}  // namespace wf
