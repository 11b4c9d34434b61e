#include <algorithm>

#include <omp.h>

#include "engine/core/accumulator.hpp"
#include "engine/cpu/cpu_backend.hpp"
#include "engine/reference/elements.hpp"
#include "kernels/cpu/cpu_parallel.hpp"
#include "kernels/cpu/cpu_sequential.hpp"
#include "kernels/dispatch.hpp"

namespace wf {
namespace {

enum class Threads { sequential, one_of_many, all };

/// A whole array, a row or a segment; or neighbouring columns.
struct CpuWork {
  const std::byte* elements;
  uint64_t count;
  uint64_t second;  // how many elements further on a second input is
  std::byte* outputs;
  Threads threads = Threads::sequential;
  uint64_t columns = 0;
  uint64_t stride = 1;
};

template <class Operation>
[[gnu::noinline]] void do_work(const CpuWork& work) {
  const std::span in(reinterpret_cast<const typename Operation::Element*>(work.elements),
                     work.count);
  auto* out = reinterpret_cast<warpfold::ResultOf<Operation>*>(work.outputs);
  const auto run = [&](auto... second) {
    if (work.columns > 0) {
      cpu_sequential::reduce_columns<Operation>(in.data(), work.count, work.stride,
                                                {out, work.columns}, second...);
    } else if (work.threads == Threads::sequential) {
      *out = cpu_sequential::reduce<Operation>(in, second...);
    } else {
      *out = work.threads == Threads::all ? cpu_parallel::reduce<Operation>(in, second...)
                                          : cpu_parallel::reduce_row<Operation>(in, second...);
    }
  };
  if constexpr (TwoInputs<Operation>) {
    run(in.data() + work.second);
  } else {
    run();
  }
}

template <Threads How, class Operation>
void reduce(std::byte* elements, uint64_t n, std::byte* result) {
  do_work<Operation>({elements, n, n, result, How});
}

template <bool Parallel>
void histogram(std::byte* elements, uint64_t n, std::byte* result) {
  std::array<uint64_t, 256> bins{};
  (Parallel ? cpu_parallel::histogram : cpu_sequential::histogram)(
      {reinterpret_cast<const uint8_t*>(elements), n}, bins);
  store_to(result, bins);
}

template <bool Parallel>
void sort(std::byte* elements, uint64_t n, std::byte* /*result*/) {
  (Parallel ? cpu_parallel::sort : cpu_sequential::sort)({reinterpret_cast<int32_t*>(elements), n});
}

template <bool Parallel>
CpuKernel kernel_for(const Case& point) {
  if (point.op == Op::histogram) {
    return histogram<Parallel>;
  }
  if (point.op == Op::sort) {
    return sort<Parallel>;
  }
  return with_element_type(point.type, [&]<class T>() {
    return with_operator<T>(operator_of(point).name, []<class Operation>() -> CpuKernel {
      return reduce < Parallel ? Threads::all : Threads::sequential, Operation > ;
    });
  });
}

}  // namespace

void reduce_slices_on_cpu(const Case& point, const std::byte* elements, const int64_t* offsets,
                          std::byte* outputs) {
  const auto run = with_element_type(point.type, [&]<class T>() {
    return with_operator<T>(operator_of(point).name,
                            []<class Operation>() { return &do_work<Operation>; });
  });
  const Extents extents = point.extents();
  const uint64_t size = size_of(point.type);
  const uint64_t output_size = output_bytes(point);
  const bool segmented = !point.segments.empty();
  const bool parallel = point.kernel == "cpu-parallel";
  const uint64_t threads = parallel ? omp_get_max_threads() : 1;
  // Narrower groups of columns if that keeps more threads busy, down to a cache line.
  const uint64_t width =
      std::clamp<uint64_t>(point.outputs() / threads, 64 / size, cpu_sequential::most_columns);
  const uint64_t groups = (extents.inner + width - 1) / width;
  const uint64_t jobs = extents.outer * groups;
  const bool shared_out =
      parallel && point.n >= cpu_parallel::threads_from && (extents.inner > 1 || jobs >= threads);
  const Threads how = !parallel                                            ? Threads::sequential
                      : shared_out || point.n < cpu_parallel::threads_from ? Threads::one_of_many
                                                                           : Threads::all;
#pragma omp parallel for schedule(dynamic, 1 + jobs / 1024) if (shared_out)
  for (uint64_t job = 0; job < jobs; ++job) {
    if (extents.inner == 1) {
      const uint64_t first = segmented ? offsets[job] : job * extents.reduced;
      const uint64_t count = segmented ? offsets[job + 1] - first : extents.reduced;
      run({elements + first * size, count, point.n, outputs + job * output_size, how});
    } else {
      const uint64_t plane = job / groups * extents.inner;
      const uint64_t column = job % groups * width;
      run({elements + (plane * extents.reduced + column) * size, extents.reduced, point.n,
           outputs + (plane + column) * output_size, how, std::min(width, extents.inner - column),
           extents.inner});
    }
  }
}

CpuKernel cpu_kernel(const Case& point) {
  return point.kernel == "cpu-parallel" ? kernel_for<true>(point) : kernel_for<false>(point);
}

}  // namespace wf
