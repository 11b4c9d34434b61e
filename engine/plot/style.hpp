// How each kernel looks. Colour, marker and dash each tell kernels apart, so that a chart still
// reads in grey print and to colour-blind readers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "engine/core/measurement.hpp"

namespace wf {

/// 0xRRGGBB for each kind of background.
struct Colour {
  uint32_t on_light = 0;
  uint32_t on_dark = 0;

  auto operator<=>(const Colour&) const = default;
};

enum class Marker { circle, square, triangle, diamond, wedge, star, plus };
enum class Dash { solid, dashed, dotted, dash_dot, long_dash, dash_dot_dot };

// In the order in which curves take them.
inline constexpr std::array all_markers = {Marker::circle,  Marker::square, Marker::triangle,
                                           Marker::diamond, Marker::wedge,  Marker::star,
                                           Marker::plus};
inline constexpr std::array all_dashes = {Dash::solid,    Dash::dashed,    Dash::dotted,
                                          Dash::dash_dot, Dash::long_dash, Dash::dash_dot_dot};

struct CurveStyle {
  Colour colour;
  Marker marker = Marker::circle;
  Dash dash = Dash::solid;

  auto operator<=>(const CurveStyle&) const = default;
};

/// Depends on the id alone, so it is the same in every chart.
CurveStyle kernel_style(std::string_view kernel);

/// For a kernel's further curves in one chart: its marker, in another shade and dash.
CurveStyle variant_style(CurveStyle style, size_t variant);

/// For curves that belong to no one kernel.
CurveStyle neutral_style(size_t place);

/// For curves that differ in their run alone.
CurveStyle distinct_style(size_t place);

/// For bars that stand for a run, as of one GPU beside another.
Colour run_colour(size_t place);
Colour phase_colour(Phase phase);

/// "7. Sequential, shared"; the id itself for a kernel that this version does not know.
std::string kernel_name(std::string_view kernel);

}  // namespace wf
