#include "engine/plot/style.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "engine/core/catalogue.hpp"

namespace wf {
namespace {

// Hues from the colour-blind-safe schemes of Okabe and Ito and of Tol, lightened for dark paper.
constexpr Colour vermilion{0xd5450b, 0xff7a45};
constexpr Colour blue{0x0068b0, 0x4f9df5};
constexpr Colour pink{0xc2639a, 0xe79ac6};
constexpr Colour grey{0x6b7280, 0xa3aab5};
constexpr Colour green{0x00946b, 0x2fcb9b};
constexpr Colour orange{0xdf9500, 0xf5b83d};
constexpr Colour sky{0x45aae3, 0x93dcf7};
constexpr Colour wine{0x882255, 0xe0607e};
constexpr Colour olive{0x8c8c26, 0xc9cf6a};
constexpr Colour indigo{0x4a35a8, 0xa795ff};
constexpr std::array lesson_colours = {green, orange, sky, wine, olive, indigo};
constexpr std::array python_colours = {Colour{0x8e2fb5, 0xd08cf0}, Colour{0x117733, 0x63c76f},
                                       Colour{0x8a5a2b, 0xcfa070}, Colour{0x12909c, 0x55d6dd}};

CurveStyle nth_style(Colour colour, size_t first_marker, size_t place) {
  return {colour, all_markers[(first_marker + place) % all_markers.size()],
          all_dashes[place % all_dashes.size()]};
}

CurveStyle lesson_style(size_t place) {
  const size_t hue = place % lesson_colours.size();
  return nth_style(lesson_colours[hue], 2 * hue + 2, place / lesson_colours.size());
}

/// Moves towards white for a positive amount, and towards black for a negative one.
uint32_t shaded(uint32_t rgb, double amount) {
  uint32_t result = 0;
  for (const unsigned shift : {16U, 8U, 0U}) {
    const double channel = rgb >> shift & 0xffU;
    const double target = amount > 0 ? 255 : 0;
    result |= static_cast<uint32_t>(channel + (target - channel) * std::abs(amount)) << shift;
  }
  return result;
}

}  // namespace

CurveStyle kernel_style(std::string_view kernel) {
  const KernelInfo* info = find_kernel(kernel);
  if (info == nullptr) {
    uint32_t hash = 0;  // not std::hash, which may differ from one build to the next
    for (const char c : kernel) {
      hash = hash * 31 + static_cast<unsigned char>(c);
    }
    return lesson_style(hash);
  }
  const auto place = static_cast<size_t>(std::count_if(
      catalogue().data(), info, [&](const KernelInfo& k) { return k.provider == info->provider; }));
  switch (info->provider) {
    case Provider::tuned:
      return nth_style(vermilion, 0, place);
    case Provider::streamed:
      return nth_style(vermilion, 0, 4 + place);
    case Provider::cub:
      return nth_style(blue, 1, place);
    case Provider::thrust:
      return nth_style(pink, 2, place);
    case Provider::cpu:
      return nth_style(grey, 3, place);
    case Provider::python:
      return nth_style(python_colours.at(place), 3 + place, 0);
    default:
      return lesson_style(place);
  }
}

CurveStyle variant_style(CurveStyle style, size_t variant) {
  constexpr std::array shades = {0.0, 0.3, -0.4, 0.5, -0.2};
  const double shade = shades[variant % shades.size()];
  style.colour = {shaded(style.colour.on_light, shade), shaded(style.colour.on_dark, shade * 0.8)};
  const size_t dash = std::ranges::find(all_dashes, style.dash) - all_dashes.begin();
  style.dash = all_dashes[(dash + variant) % all_dashes.size()];
  return style;
}

CurveStyle neutral_style(size_t place) {
  constexpr Colour ink{0x2b313a, 0xdde1e7};
  return nth_style(variant_style({ink}, place / all_markers.size()).colour, 0, place);
}

CurveStyle distinct_style(size_t place) {
  return lesson_style(place);
}

Colour run_colour(size_t place) {
  constexpr std::array colours = {blue, orange, green, wine};
  return colours[place % colours.size()];
}

Colour phase_colour(Phase phase) {
  constexpr std::array colours = {indigo, Colour{0xc3c9d2, 0x59616d}, orange, blue, green, wine};
  return colours[rank_of(phase) % colours.size()];
}

std::string kernel_name(std::string_view kernel) {
  const KernelInfo* info = find_kernel(kernel);
  if (info == nullptr) {
    return std::string(kernel);
  }
  return info->step > 0 ? fmt::format("{}. {}", info->step, info->title) : std::string(info->title);
}

}  // namespace wf
