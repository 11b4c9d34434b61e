#pragma once

#include "engine/core/axes.hpp"
#include "engine/text/text.hpp"

namespace wf {

/// Holds exactly one call of each GPU point, on its timed input, and nothing else.
inline constexpr const char* profiled_range = "profiled-call";

/// Holds all the work for a point: "kernel=shuffle op=sum type=f32 memory=device n=1Mi block=512".
/// Settings at their defaults are left out.
inline std::string point_range(const Case& point) {
  return join(built_in_axes(), " ", [&](const Axis& axis) {
    const std::string text = axis.text(point);
    const bool told = axis.required || (!text.empty() && text != default_text(axis));
    return told ? axis.id + '=' + printable(text) : "";
  });
}

}  // namespace wf
