#include <algorithm>

#include "engine/estimate/model.hpp"

namespace wf {
namespace {

// The fitted constants are as `estimate_benchmark` prints them.
// clang-format off
constexpr auto model_table = std::to_array<GpuModel>({
  {"h100", 85017493504, 52428800, 1980, 3352.32, 52.3,
   {3, 2, 0.6, 0.93, 15, 0.75, 1.75, 0.3, 1, 1, 1, 1, 25, 35, 250, 700, 30, 4}},
  {"h200", 150109880320, 62914560, 1980, 4814.304, 55.2,
   {3, 2, 0.6, 0.93, 15, 0.75, 1.75, 0.3, 1, 1, 1, 1, 25, 35, 250, 700, 30, 4}},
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
