#include "engine/plot/views.hpp"

namespace wf {
namespace {

constexpr auto view_table = std::to_array<ViewInfo>({
    {View::curves, "curves", "Curves", describe_curves, true, true, true, ""},
    {View::ladder, "ladder", "Ladder", describe_ladder, true, false, false, ""},
    {View::memory, "memory", "Memory", describe_memory, false, false, false, "phases"},
    {View::accuracy, "accuracy", "Accuracy", describe_accuracy, false, false, true, "errors"},
});

}  // namespace

constinit const std::span<const ViewInfo> EnumTable<View>::rows = view_table;

}  // namespace wf
