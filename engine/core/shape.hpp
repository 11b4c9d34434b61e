// Shapes and segments as text.
#pragma once

#include "engine/core/case.hpp"

namespace wf {

template <>
struct EnumTable<ShapeKind> {
  static constexpr auto what = "kind of shape";
  static constexpr auto rows = std::to_array<Named<ShapeKind>>({{ShapeKind::whole, "whole"},
                                                                {ShapeKind::rows, "rows"},
                                                                {ShapeKind::columns, "columns"},
                                                                {ShapeKind::segments, "segments"}});
};

/// "8192x768", or "8Kix768". Throws an InputError.
std::vector<uint64_t> parse_shape(std::string_view text);
std::string format_shape(const std::vector<uint64_t>& shape);

/// Gives the input that shape, its size, and its last axis.
void set_shape(InputSpec& input, std::vector<uint64_t> shape);

/// NumPy's meaning: -1 is the last. Throws an InputError if the input has no such axis.
void set_axis(InputSpec& input, std::string_view number);

/// Segments whose lengths are drawn from the seed.
struct RandomSegments {
  bool pareto = false;  // else uniform
  uint64_t mean = 1;

  uint64_t count(uint64_t n) const { return std::max<uint64_t>((n + mean / 2) / mean, 1); }
};

/// Empty for the path of a .npy file. Throws an InputError for anything else.
std::optional<RandomSegments> parse_segments(std::string_view text);

/// "16Mi f32", "8192x768 f32 along axis 1", "16Mi f32 in segments uniform:32".
std::string describe_elements(const InputSpec& input);

}  // namespace wf
