#include "engine/plot/views.hpp"

namespace wf {
namespace {

constexpr auto view_table = std::to_array<ViewInfo>({
    {View::curves, "curves", "Curves", describe_curves, true, true, true, ""},
    {View::ladder, "ladder", "Ladder", describe_ladder, true, false, false, ""},
    {View::memory, "memory", "Memory", describe_memory, false, false, false, "phases"},
    {View::accuracy, "accuracy", "Accuracy", describe_accuracy, false, false, true, "errors"},
    {View::heat_map, "heat-map", "Heat map", describe_heat_map, true, false, false, "shapes", true},
    {View::tuning, "tuning", "Tuning", describe_tuning, true, false, false, "variants", false,
     true},
});

}  // namespace

constinit const std::span<const ViewInfo> EnumTable<View>::rows = view_table;

}  // namespace wf
