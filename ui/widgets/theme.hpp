#pragma once

#include <QColor>
#include <QIcon>

#include "engine/plot/style.hpp"
#include "engine/text/enum_table.hpp"

namespace wf {

struct Theme {
  bool dark = false;
  QColor paper;  // behind charts, lists and text
  QColor panel;  // behind the controls
  QColor ink;
  QColor muted;  // secondary text
  QColor rule;   // borders and axes
  QColor grid;
  QColor accent;
  QColor danger;
  bool grey = false;  // for print: every colour becomes a grey

  QColor operator()(Colour colour) const {
    const QRgb rgb = dark ? colour.on_dark : colour.on_light;
    return grey ? QColor(qGray(rgb), qGray(rgb), qGray(rgb)) : QColor::fromRgb(rgb);
  }
};

enum class ThemeChoice { system, light, dark };

template <>
struct EnumTable<ThemeChoice> {
  static constexpr auto what = "theme";
  static constexpr auto rows = std::to_array<Named<ThemeChoice>>({{ThemeChoice::system, "system"},
                                                                  {ThemeChoice::light, "light"},
                                                                  {ThemeChoice::dark, "dark"}});
};

const Theme& light_theme();
const Theme& dark_theme();
/// For exports only.
const Theme& grey_theme();

/// The theme on screen. Read it whenever you paint: a change repaints every widget, and sends each
/// a QEvent::StyleChange.
const Theme& current_theme();
void apply_theme(ThemeChoice choice);

/// `share` of the way from one colour to the other. Opaque, so that it prints as it looks.
QColor blend(const QColor& from, const QColor& to, double share);

/// resources/icons/NAME.svg, drawn in the current theme's ink unless a colour is given.
QIcon themed_icon(const QString& name, const QColor& colour = {});

}  // namespace wf
