#include "engine/core/accumulator.hpp"
#include "engine/cpu/cpu_backend.hpp"
#include "engine/reference/elements.hpp"
#include "kernels/cpu/cpu_parallel.hpp"
#include "kernels/cpu/cpu_sequential.hpp"
#include "kernels/dispatch.hpp"

namespace wf {
namespace {

template <bool Parallel, class Operation>
void reduce(std::byte* elements, uint64_t n, std::byte* result) {
  const std::span in(reinterpret_cast<const typename Operation::Element*>(elements), n);
  const auto run = [&](auto... second) {
    store_to(result, Parallel ? cpu_parallel::reduce<Operation>(in, second...)
                              : cpu_sequential::reduce<Operation>(in, second...));
  };
  if constexpr (TwoInputs<Operation>) {
    run(in.data() + n);
  } else {
    run();
  }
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
      return reduce<Parallel, Operation>;
    });
  });
}

}  // namespace

CpuKernel cpu_kernel(const Case& point) {
  return point.kernel == "cpu-parallel" ? kernel_for<true>(point) : kernel_for<false>(point);
}

}  // namespace wf
