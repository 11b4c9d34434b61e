#pragma once

#include <array>
#include <string_view>

namespace wf {

/// The lessons whose recorded times the model's constants are fitted to. All others are held out.
/// Each mechanism that has a constant occurs in at least one of these.
inline constexpr auto fitted_kernels = std::to_array<std::string_view>(
    {"divergent-shared", "strided-global", "sequential-shared", "unroll-warp", "grid-stride",
     "vector-tree", "shuffle", "atomic-each", "last-block", "scattered", "histogram-global",
     "histogram-shared", "row-thread", "row-block", "column-thread", "segment-warp"});

}  // namespace wf
