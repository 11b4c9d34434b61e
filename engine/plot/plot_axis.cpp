#include "engine/plot/plot_axis.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

namespace wf {
namespace {

bool is_binary(Unit unit) {
  return unit == Unit::count || unit == Unit::threads;
}

/// As few digits as a round number needs: "2500", "0.25", "1e-7".
std::string short_number(double value) {
  if (value == 0 || (std::abs(value) >= 0.999e-3 && std::abs(value) < 1e6)) {
    return fmt::format("{:.10g}", value + 0.0);
  }
  const double exponent = std::floor(std::log10(std::abs(value)) + 1e-9);
  return fmt::format("{:.10g}e{:.0f}", value / std::pow(10, exponent), exponent);
}

std::string count_label(double value) {
  constexpr std::array suffixes = {"", "Ki", "Mi", "Gi", "Ti"};
  size_t suffix = 0;
  // Quarters are exact in two decimals; anything finer stays in the smaller unit.
  while (value >= 1024 && std::fmod(value, 256) == 0 && suffix + 1 < suffixes.size()) {
    value /= 1024;
    ++suffix;
  }
  return fmt::format("{:.15g}{}", value, suffixes[suffix]);
}

std::string seconds_label(double seconds) {
  constexpr std::array units = {" s", " ms", " µs", " ns"};
  size_t unit = 0;
  while (seconds > 0 && seconds < 0.999999 && unit + 1 < units.size()) {
    seconds *= 1000;
    ++unit;
  }
  return seconds == 0 ? "0" : short_number(seconds) + units[unit];
}

std::string label_of(Unit unit, double value) {
  switch (unit) {
    case Unit::count:
      return count_label(value);
    case Unit::seconds:
      return seconds_label(value);
    case Unit::percent:
      return short_number(value) + "%";
    case Unit::ratio:
      return short_number(value) + "×";
    default:
      return short_number(value);
  }
}

/// The least of 1, 2 and 5 times a power of ten that is at least `rough`.
double round_step(double rough) {
  const double power = std::pow(10, std::floor(std::log10(rough)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (factor * power >= rough) {
      return factor * power;
    }
  }
  return 10 * power;
}

std::vector<double> multiples(double step, Range range) {
  constexpr size_t limit = 200;  // the loop must end even where adding a step changes nothing
  std::vector<double> values;
  const double first = std::ceil(range.low / step - 1e-9);
  for (size_t i = 0; i < limit; ++i) {
    const double value = (first + static_cast<double>(i)) * step;
    if (!(value <= range.high + step * 1e-9)) {
      break;
    }
    values.push_back(value + 0.0);  // -0 becomes 0
  }
  return values;
}

std::vector<double> linear_values(Unit unit, Range range, int most) {
  double rough = range.span() / most;
  if (is_binary(unit) || unit == Unit::decimal_count) {
    rough = std::max(rough, 1.0);
  }
  return multiples(is_binary(unit) ? std::exp2(std::ceil(std::log2(rough))) : round_step(rough),
                   range);
}

std::vector<double> powers(double base, Range range, int most) {
  const Range exponents{range.low / std::log10(base), range.high / std::log10(base)};
  std::vector<double> values =
      multiples(round_step(std::max(exponents.span() / most, 1.0)), exponents);
  for (double& value : values) {
    value = std::pow(base, value);
  }
  return values;
}

/// Ticks on both sides of 1, where even steps would crowd above it and leave none below.
std::vector<double> round_ratios(Range range, int most) {
  for (std::vector<double> values : {std::vector{0.3, 0.4, 0.5, 0.6, 0.8, 1., 1.25, 1.5, 2., 3.},
                                     std::vector{0.3, 0.5, 0.7, 1., 1.5, 2., 3.}}) {
    const bool spans = range.low > std::log10(0.25) && range.high < std::log10(4);
    std::erase_if(values, [&](double value) { return !range.contains(std::log10(value)); });
    if (spans && values.size() >= 4 && std::ssize(values) <= most + 2) {
      return values;
    }
  }
  return {};
}

std::vector<double> log_values(Unit unit, Range range, int most) {
  if (auto ratios = round_ratios(range, most); unit == Unit::ratio && !ratios.empty()) {
    return ratios;
  }
  std::vector<double> values = powers(is_binary(unit) ? 2 : 10, range, most);
  if (!is_binary(unit) && 3 * range.span() <= most) {
    values.clear();
    for (const double decade : multiples(1, {range.low - 1, range.high})) {
      for (const double factor : {1.0, 2.0, 5.0}) {
        if (range.contains(decade + std::log10(factor))) {
          values.push_back(factor * std::pow(10, decade));
        }
      }
    }
  }
  if (values.size() < 3 && range.span() < 1) {
    return linear_values(unit, {std::pow(10, range.low), std::pow(10, range.high)},
                         std::clamp(most, 3, 5));
  }
  return values;
}

}  // namespace

bool PlotAxis::can_show(double value) const {
  constexpr double huge = 1e300;  // leaves room for a margin
  return std::abs(value) < huge && (scale != Scale::log || value > 1 / huge);
}

double PlotAxis::position(double value) const {
  return scale == Scale::log ? std::log10(value) : value;
}

void Range::include(double position) {
  low = std::min(low, position);
  high = std::max(high, position);
}

Range padded(const PlotAxis& axis, Range data, bool from_zero) {
  if (axis.scale == Scale::category) {
    return {-0.5, static_cast<double>(std::max<size_t>(axis.categories.size(), 1)) - 0.5};
  }
  if (data.empty()) {
    return {0, 1};
  }
  if (axis.scale == Scale::linear && from_zero) {
    return {0, data.high > 0 ? data.high * 1.08 : 1};
  }
  if (data.span() <= 1e-12 * std::max(1.0, std::abs(data.high))) {
    const double half = axis.scale == Scale::log ? 0.35 : std::max(1.0, std::abs(data.high) / 2);
    return {data.low - half, data.high + half};
  }
  return {data.low - data.span() * 0.03, data.high + data.span() * (from_zero ? 0.08 : 0.03)};
}

std::vector<Tick> ticks(const PlotAxis& axis, Range range, int most) {
  most = std::max(most, 2);
  std::vector<Tick> found;
  if (axis.scale == Scale::category) {
    for (size_t i = 0; i < axis.categories.size(); ++i) {
      if (range.contains(static_cast<double>(i))) {
        found.push_back({static_cast<double>(i), axis.categories[i]});
      }
    }
    return found;
  }
  const bool log = axis.scale == Scale::log;
  for (const double value :
       log ? log_values(axis.unit, range, most) : linear_values(axis.unit, range, most)) {
    if (axis.can_show(value) && value >= 0) {
      found.push_back({axis.position(value), label_of(axis.unit, value)});
    }
  }
  return found;
}

}  // namespace wf
