#include <algorithm>

#include "engine/estimate/model.hpp"

namespace wf {
namespace {

// The fitted constants are as `estimate_benchmark` prints them.
// clang-format off
constexpr auto model_table = std::to_array<GpuModel>({
  {"h100", 85017493504, 52428800, 1980, 3352.32, 52.3,
   {3.95, 1.94, 0.543, 0.973, 11.1, 0.755, 1.74, 0.257, 0.806, 0.902, 0.899,
    0.739, 27.9, 47.4, 334, 734, 23.5, 2.27}},
  {"h200", 150109880320, 62914560, 1980, 4814.304, 55.2,
   {3.73, 1.79, 0.545, 0.985, 9.13, 0.75, 1.76, 0.259, 0.855, 0.913, 0.861,
    0.755, 32.8, 49.4, 354, 743, 25.7, 2.29}},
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
