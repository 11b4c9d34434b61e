#include "engine/compiler/launchable.hpp"

#include "engine/compiler/library_plan.hpp"
#include "engine/compiler/shape_plan.hpp"
#include "engine/compiler/user_operator.hpp"
#include "engine/core/accumulator.hpp"
#include "engine/text/errors.hpp"

namespace wf {

const KernelInfo& kernel_with_source(const Case& point) {
  const KernelInfo& kernel = kernel_named(point.kernel);
  if (kernel.provider != Provider::lesson) {
    throw InputError(point.kernel + (kernel.on_gpu() ? " is a library call" : " runs on the CPU") +
                     "; choose a lesson's kernel, or one of your own with --source");
  }
  if (const std::string reason = why_unsupported(kernel, point); !reason.empty()) {
    throw InputError(reason);
  }
  return kernel;
}

Launchable lesson_launchable(const KernelInfo& kernel, const Case& point) {
  const std::string path = kernel.source_path();
  const bool widens =
      kernel.config.finish == Finish::relaunch_in_input && !accumulates_in_element_type(point);
  const bool shaped = kernel.family == Family::shapes;
  CompileRequest request{path.substr(path.rfind('/') + 1), std::string(kernel.source()),
                         shaped ? shape_entries(kernel, point) : entries_of(kernel, point)};
  include_operator(point, request);
  return {
      .request = std::move(request),
      .dynamic_shared_bytes = kernel.config.dynamic_shared ? point.block * partial_bytes(point) : 0,
      .changes_input = destroys_input(kernel, point),
      .remark = widens ? "includes a pass that copies the input into wider elements" : "",
      .plan = [kernel, point, shaped](uint64_t n, uint64_t resident_blocks) {
        Case sized = point;
        sized.n = n;
        return shaped ? plan_shape(kernel, point, resident_blocks)
                      : plan_launches(kernel, sized, resident_blocks);
      }};
}

Launchable library_launchable(const Case& point, uint64_t multiprocessors) {
  const Extents extents = point.extents();
  const bool segmented = !point.segments.empty();
  const LibraryJob job{.op = operator_name(point),
                       .element_bytes = size_of(point.type),
                       .value_bytes = accumulator_bytes(point),
                       .inputs = operator_of(point).inputs,
                       .outer = segmented ? 1 : extents.outer,
                       .reduced = extents.reduced,
                       .inner = extents.inner,
                       .segments = segmented ? std::optional(extents.outer) : std::nullopt,
                       .second = {Buffer::input, point.n * size_of(point.type)},
                       .offsets = {Buffer::offsets},
                       .multiprocessors = multiprocessors};
  CompileRequest request{"tuned.cu", library_source(job) + "#include \"common/lesson.cuh\"\n",
                         library_entries(job)};
  include_operator(point, request);
  return {.request = std::move(request),
          .block = library_block(job),
          .plan = [job](uint64_t, uint64_t resident) { return plan_library(job, resident); }};
}

}  // namespace wf
