// Bounds on what is accepted, all far above real use. docs/files.md lists them.
#pragma once

#include <cstddef>

namespace wf {

inline constexpr size_t max_points_per_sweep = 100'000;
inline constexpr size_t max_points_per_file = 1'000'000;
inline constexpr size_t max_file_bytes = size_t{512} << 20;
/// Of a user's kernel, with the headers that it brings.
inline constexpr size_t max_source_bytes = size_t{4} << 20;
/// Of a user's operator, which every point carries.
inline constexpr size_t max_operator_bytes = size_t{32} << 10;
inline constexpr size_t max_json_depth = 32;
/// JSON values held at once: those of one point, or of all that stands around the points.
inline constexpr size_t max_json_values = 4'000'000;

}  // namespace wf
