#include "engine/compiler/library_plan.hpp"

#include <fmt/core.h>
#include <warpfold/detail/plan.hpp>

namespace wf {
namespace {

namespace library = warpfold::detail;

struct LibraryKernelName {
  library::Kernel kernel;
  std::string_view name;
  std::string_view header;
  bool takes_loads = false;  // as a template argument
};

constexpr auto library_kernel_names = std::to_array<LibraryKernelName>({
    {library::Kernel::tiny_reduce, "short_reduce_kernel", "reduce_kernel", true},
    {library::Kernel::short_reduce, "short_reduce_kernel", "reduce_kernel", true},
    {library::Kernel::reduce, "reduce_kernel", "reduce_kernel", true},
    {library::Kernel::short_axis, "short_axis_kernel", "rows_kernels"},
    {library::Kernel::long_rows, "long_rows_kernel", "rows_kernels"},
    {library::Kernel::columns, "columns_kernel", "columns_kernel"},
    {library::Kernel::segments, "segments_kernel", "segments_kernel"},
});

library::Job plain_job(const LibraryJob& job) {
  return {job.element_bytes,
          job.value_bytes,
          job.inputs,
          job.segments.value_or(job.outer),
          job.reduced,
          job.inner,
          job.segments.has_value()};
}

const LibraryKernelName& library_kernel_of(const LibraryJob& job) {
  return *std::ranges::find(library_kernel_names, library::kernel_for(plain_job(job)),
                            &LibraryKernelName::kernel);
}

library::Tuning library_tuning(const LibraryJob& job) {
  return library::tuning_of(library_kernel_of(job).kernel, job.value_bytes);
}

}  // namespace

std::string library_source(const LibraryJob& job) {
  return fmt::format("#include <warpfold/detail/{}.cuh>\n", library_kernel_of(job).header);
}

std::string library_entry(const LibraryJob& job) {
  const LibraryKernelName& kernel = library_kernel_of(job);
  return fmt::format("warpfold::detail::{}<{}{}{}>", kernel.name, job.op,
                     kernel.takes_loads ? fmt::format(", {}", library_tuning(job).loads) : "",
                     job.inputs == 2 ? fmt::format(", const {}::Element*", job.op) : "");
}

std::vector<std::string> library_entries(const LibraryJob& job) {
  return {library_entry(job)};
}

uint64_t library_block(const LibraryJob& job) {
  return library_tuning(job).block;
}

LaunchPlan plan_library(const LibraryJob& job, uint64_t resident_blocks) {
  const library::Plan chosen = library::plan_for(
      plain_job(job), {job.multiprocessors, std::max<uint64_t>(resident_blocks, 1)});
  LaunchPlan plan;
  if (chosen.blocks == 0) {
    return plan;
  }
  const Pointer workspace = reserve_scratch(plan, std::max<uint64_t>(chosen.workspace_bytes, 8));
  plan.zeroed_bytes = plan.scratch_bytes;
  Launch& launch = plan.launches.emplace_back(library_entry(job), chosen.blocks, chosen.threads);
  launch.arguments = {Pointer{Buffer::input}, job.reduced, Pointer{Buffer::result}, workspace};
  if (job.segments) {
    launch.arguments.emplace_back(job.offsets);
  }
  launch.arguments.insert(launch.arguments.end(), chosen.parameters.begin(),
                          chosen.parameters.begin() + chosen.parameter_count);
  if (job.inputs == 2) {
    launch.arguments.emplace_back(job.second);
  }
  return plan;
}

}  // namespace wf
