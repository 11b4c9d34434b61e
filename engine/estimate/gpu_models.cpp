#include <algorithm>

#include "engine/estimate/model.hpp"

namespace wf {
namespace {

// The fitted constants are as `estimate_benchmark` prints them.
// clang-format off
constexpr auto model_table = std::to_array<GpuModel>({
  {"h100", 85017493504, 52428800, 1980, 3352.32, 52.3,
   {4.01, 2.02, 0.543, 0.976, 11.2, 0.752, 1.74, 0.256, 0.796, 0.894, 0.905,
    0.716, 29.2, 48, 325, 734, 24.1, 2.27}},
  {"h200", 150109880320, 62914560, 1980, 4814.304, 55.2,
   {3.76, 1.74, 0.541, 0.979, 9.39, 0.75, 1.76, 0.257, 0.863, 0.913, 0.85,
    0.736, 33.3, 47.7, 364, 718, 25.1, 2.28}},
});
// clang-format on

}  // namespace

std::span<const GpuModel> gpu_models() {
  return model_table;
}

const GpuModel& gpu_model(std::string_view id) {
  std::vector<std::string_view> ids(model_table.size());
  std::ranges::transform(model_table, ids.begin(), &GpuModel::id);
  return model_table[index_of_id(id, ids, "GPU")];
}

}  // namespace wf
