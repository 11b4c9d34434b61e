#include "ui/picture/picture_settings.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "ui/picture/fonts.hpp"

namespace wf {
namespace {

/// The size of the axes' labels in a figure's units, which `font_points` sets.
constexpr double label_units = 11;
constexpr double points_an_inch = 72;
constexpr std::array switch_ids = {"off", "on"};
constexpr auto automatic = "auto";

double number_within(std::string_view text, Bounds bounds) {
  const auto number = whole_text_as<double>(text);
  if (!number || !bounds.contains(*number)) {
    throw InputError(
        fmt::format("{} is not a number from {} to {}", quote(text), bounds.least, bounds.most));
  }
  return *number;
}

PictureSize parse_size(std::string_view text) {
  const std::string lower = lower_case(trim(text));
  std::string_view rest = lower;
  PictureSize size;
  for (const LengthUnit unit : every<LengthUnit>()) {
    if (lower.ends_with(id_of(unit))) {
      size.unit = unit;
      rest.remove_suffix(id_of(unit).size());
    }
  }
  const Bounds bounds = info_of(size.unit).side;
  const auto sides = split(rest, 'x');
  const auto side = [&](size_t i) { return whole_text_as<double>(sides[i]).value_or(0); };
  bool valid = sides.size() == 1 || sides.size() == 2;
  for (size_t i = 0; i < sides.size(); ++i) {
    valid = valid && bounds.contains(side(i)) &&
            (size.unit != LengthUnit::px || side(i) == std::floor(side(i)));
  }
  if (!valid) {
    throw InputError(fmt::format(
        "{} is not a size; write width and height as in 1920x1080, 84x60mm or 6.5x4in, or the "
        "width alone, each from {} to {} {}",
        quote(text), bounds.least, bounds.most, id_of(size.unit)));
  }
  size.width = side(0);
  size.height = sides.size() == 2 ? std::optional(side(1)) : std::nullopt;
  return size;
}

std::string size_text(const PictureSize& size) {
  std::string text = fmt::format("{}", size.width);
  append(text, "x", size.height ? fmt::format("{}", *size.height) : "");
  return text.append(size.unit == LengthUnit::px ? "" : id_of(size.unit));
}

bool parse_switch(std::string_view text) {
  return index_of_id(text, {switch_ids.begin(), switch_ids.end()}, "choice") == 1;
}

struct Option {
  std::string_view name;
  void (*parse)(PictureSettings&, const std::string&);
  std::string (*spell)(const PictureSettings&);
};

// Each comes after those that change its default.
constexpr std::array<Option, 9> all_options = {{
    {"style", [](auto& s, auto& text) { s = settings_for(parse_id<PictureStyle>(text)); },
     [](auto& s) { return std::string(id_of(s.style)); }},
    {"size", [](auto& s, auto& text) { s.size = parse_size(text); },
     [](auto& s) { return size_text(s.size); }},
    {"dpi",
     [](auto& s, auto& text) {
       s.dpi = static_cast<int>(std::lround(number_within(text, dpi_bounds)));
     },
     [](auto& s) { return std::to_string(s.resolution()); }},
    {"font", [](auto& s, auto& text) { s.font = text; }, [](auto& s) { return s.font; }},
    {"font-size",
     [](auto& s, auto& text) {
       s.font_points =
           text == automatic ? std::nullopt : std::optional(number_within(text, font_bounds));
     },
     [](auto& s) { return s.font_points ? fmt::format("{}", *s.font_points) : automatic; }},
    {"theme",
     [](auto& s, auto& text) { s.theme = parse_id<PictureTheme>(text == "gray" ? "grey" : text); },
     [](auto& s) { return std::string(id_of(s.theme)); }},
    {"title", [](auto& s, auto& text) { s.trim.title = text; },
     [](auto& s) { return s.trim.heading ? s.trim.title : ""; }},
    {"heading", [](auto& s, auto& text) { s.trim.heading = parse_switch(text); },
     [](auto& s) { return std::string(switch_ids[s.trim.heading ? 1 : 0]); }},
    {"footer", [](auto& s, auto& text) { s.trim.footer = parse_switch(text); },
     [](auto& s) { return std::string(switch_ids[s.trim.footer ? 1 : 0]); }},
}};

/// A larger picture is the same figure enlarged. A small one is laid out anew, to stay legible.
/// Returns the length of one of the figure's units, in inches.
double unit_in_proportion(const PictureSettings& settings) {
  const auto& [width, height, unit] = settings.size;
  const bool in_pixels = unit == LengthUnit::px;
  const double dots_an_inch = in_pixels ? settings.resolution() : 96;
  const double dots = dots_an_inch / settings.units_an_inch(unit);
  const double w = width * dots;
  const double h = height.value_or(width * 540 / 960) * dots;
  const double scale = std::min({std::sqrt(w / 960 * h / 540), w / 700, h / 460});
  return std::max(scale, in_pixels ? 0.6 : 0.9) / dots_an_inch;
}

}  // namespace

const Theme& PictureSettings::colours() const {
  if (theme == PictureTheme::grey) {
    return grey_theme();
  }
  return theme == PictureTheme::dark ? dark_theme() : light_theme();
}

PictureSettings settings_for(PictureStyle style) {
  switch (style) {
    case PictureStyle::slide:
      // 13.33 by 7.5 inches, the usual page of a 16:9 talk.
      return {.style = style, .dpi = 144, .font_points = 13};
    case PictureStyle::paper:
      return {.style = style, .size = {3.3, {}, LengthUnit::in}, .dpi = 600, .font_points = 8};
    case PictureStyle::grey:
      return {.style = style,
              .size = {6.5, {}, LengthUnit::in},
              .dpi = 600,
              .font_points = 8,
              .theme = PictureTheme::grey};
    default:
      return {};
  }
}

PictureSettings settings_from(const PlotOptions& options) {
  PictureSettings settings;
  for (const Option& option : all_options) {
    const auto given = std::ranges::find(options, option.name, &PlotOption::name);
    try {
      if (given != options.end() && !given->value.empty()) {
        option.parse(settings, given->value);
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("--{}: {}", option.name, error.what()));
    }
  }
  return settings;
}

PlotOptions options_of(const PictureSettings& settings) {
  PlotOptions options;
  PictureSettings so_far;
  for (const Option& option : all_options) {
    if (std::string text = option.spell(settings); text != option.spell(so_far)) {
      option.parse(so_far, text);
      options.push_back({std::string(option.name), std::move(text)});
    }
  }
  return options;
}

double Sheet::font_points() const {
  return label_units * points_an_inch * inches.width() / units.width();
}

Sheet lay_out_sheet(const Figure& figure, const PictureSettings& settings) {
  constexpr QSizeF least_units(230, 150);
  const ExportFont font(settings);
  const auto& [width, height, unit] = settings.size;
  const double an_inch = settings.units_an_inch(unit);
  const double unit_length = settings.font_points
                                 ? *settings.font_points / points_an_inch / label_units
                                 : unit_in_proportion(settings);
  Sheet sheet{.inches = QSizeF(width, height.value_or(0)) / an_inch};
  sheet.units = sheet.inches / unit_length;
  if (sheet.units.width() < least_units.width() ||
      (height && sheet.units.height() < least_units.height())) {
    throw InputError(
        fmt::format("a font of {:.3g} pt is too large for a picture of {}; choose a larger size or "
                    "a smaller font",
                    sheet.font_points(), size_text(settings.size)));
  }
  if (!height) {
    // Whole pixels, so that every format has the same shape.
    const double wanted = figure.height_for(sheet.units.width(), settings.trim) * unit_length;
    sheet.inches.setHeight(std::ceil(wanted * settings.resolution()) / settings.resolution());
    sheet.units = sheet.inches / unit_length;
  }
  sheet.pixels = (sheet.inches * settings.resolution()).toSize();
  return sheet;
}

void require_rasterable(const Sheet& sheet) {
  const double most = info_of(LengthUnit::px).side.most;
  if (std::max(sheet.pixels.width(), sheet.pixels.height()) > most) {
    throw InputError(fmt::format(
        "a PNG of {}x{} pixels is beyond the limit of {} a side; lower the size or the resolution",
        sheet.pixels.width(), sheet.pixels.height(), most));
  }
}

}  // namespace wf
