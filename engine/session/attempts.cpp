#include "engine/session/attempts.hpp"

#include <algorithm>
#include <set>

namespace wf {
namespace {

auto essence(const UserKernel& k) {
  return std::tie(k.file_name, k.source, k.entry, k.items_per_thread, k.grid, k.output,
                  k.shared_bytes, k.padded, k.block_x, k.arguments, k.defines, k.architecture,
                  k.headers, k.array);
}

}  // namespace

bool takes_attempt(const Run& run, const Run& here, const std::string& file_name, Op op) {
  return run.origin == Origin::measured && run.gpu == here.gpu && run.platform == here.platform &&
         std::ranges::count(run.user_kernels, file_name, &UserKernel::file_name) > 0 &&
         std::ranges::all_of(run.points, [&](const Measurement& m) { return m.point.op == op; });
}

std::string attempt_id(const UserKernel& kernel, const Run& earlier) {
  for (const UserKernel& known : earlier.user_kernels) {
    if (essence(known) == essence(kernel)) {
      return known.id;
    }
  }
  for (size_t number = earlier.user_kernels.size() + 1;; ++number) {
    std::string id = kernel.file_name + " #" + std::to_string(number);
    if (find_user_kernel(earlier.user_kernels, id) == nullptr) {
      return id;
    }
  }
}

Run with_attempt(Run earlier, const Run& newer) {
  Run run = newer;
  std::erase_if(run.points, [&](const Measurement& m) {
    return m.status == Status::skipped &&
           std::ranges::any_of(earlier.points, [&](const Measurement& old) {
             return old.point == m.point && old.status != Status::skipped;
           });
  });
  std::set<Case> renewed;
  for (const Measurement& m : run.points) {
    renewed.insert(m.point);
  }
  std::erase_if(earlier.points, [&](const Measurement& m) { return renewed.contains(m.point); });
  run.points.insert(run.points.begin(), earlier.points.begin(), earlier.points.end());
  run.user_kernels = std::move(earlier.user_kernels);
  for (const UserKernel& kernel : newer.user_kernels) {
    const auto known = std::ranges::find(run.user_kernels, kernel.id, &UserKernel::id);
    (known != run.user_kernels.end() ? *known : run.user_kernels.emplace_back()) = kernel;
  }
  return run;
}

}  // namespace wf
