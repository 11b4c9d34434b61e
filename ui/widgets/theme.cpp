#include "ui/widgets/theme.hpp"

#include <QApplication>
#include <QFile>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>
#include <QStyleHints>
#include <QStyleOption>
#include <QSvgRenderer>
#include <QToolTip>

#include "ui/widgets/painted_icon.hpp"

namespace wf {
namespace {

bool dark_on_screen = false;

constexpr auto style_sheet = R"(
QToolBar { background: @panel; border: none; border-bottom: 1px solid @rule; padding: 2px 6px;
           spacing: 3px; }
QToolBar QToolButton { border: 1px solid transparent; border-radius: 4px; padding: 3px 6px; }
QToolBar#transport QToolButton { padding: 3px 2px; }
QToolBar QToolButton:hover { background: @hover; }
QToolBar QToolButton:checked { background: @chosen; }
QToolBar QToolButton:focus { border-color: @ink; }
QToolBar QToolButton#qt_toolbar_ext_button { padding: 0; }
QToolBar QToolButton::menu-indicator { image: none; }
QToolBar QToolButton#run:enabled { background: #1667c4; color: white; }
QToolBar QToolButton#run { font-weight: bold; padding: 3px 10px; }
QToolBar[role="footing"] { border-bottom: none; border-top: 1px solid @rule; padding: 1px 6px; }
QToolBar[role="footing"] QToolButton { border-color: @rule; padding: 1px 8px; }
QToolBar[role="footing"] QToolButton:focus { border-color: @ink; }
QMenuBar { background: @panel; }
QMenuBar::item:selected { background: @hover; }
QStatusBar { background: @panel; border-top: 1px solid @rule; }
QStatusBar::item { border: none; }
QSplitter::handle { background: @rule; }
QTabWidget::pane { border: none; border-top: 1px solid @rule; }
QTabBar::tab { background: transparent; color: @muted; padding: 4px 14px;
               border-bottom: 2px solid transparent; }
QTabBar::tab:hover { color: @ink; }
QTabBar::tab:selected { color: @ink; border-bottom-color: @accent; }
QTabBar::tab:focus { background: @hover; }
QHeaderView::section { background: @panel; color: @muted; border: none; padding: 2px 6px;
                       border-bottom: 1px solid @rule; }
QProgressBar { background: @rule; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: @accent; border-radius: 3px; }
QLabel[role="heading"] { color: @muted; font-weight: bold; }
QLabel[role="hint"] { color: @muted; }
QLabel[role="problem"] { color: @danger; }
QLabel[role="callout"] { background: @tint; border-radius: 4px; padding: 5px; }
QLabel[role="banner"] { background: @tint; border-bottom: 1px solid @rule; padding: 3px 10px; }
QFrame[role="rule"] { background: @rule; min-height: 1px; max-height: 1px; }
QFrame[role="notice"] { background: @tint; border-bottom: 1px solid @rule; }
QFrame[role="alarm"] { background: @alarm; border-bottom: 1px solid @danger; }
QLineEdit[invalid="true"] { border: 1px solid @danger; border-radius: 2px; padding: 2px; }
)";

QString style_sheet_for(const Theme& theme) {
  QString sheet = style_sheet;
  for (const auto& [name, colour] : {std::pair{"@panel", theme.panel},
                                     {"@rule", theme.rule},
                                     {"@ink", theme.ink},
                                     {"@muted", theme.muted},
                                     {"@accent", theme.accent},
                                     {"@danger", theme.danger},
                                     {"@hover", blend(theme.panel, theme.ink, 0.1)},
                                     {"@chosen", blend(theme.panel, theme.accent, 0.24)},
                                     {"@tint", blend(theme.paper, theme.accent, 0.1)},
                                     {"@alarm", blend(theme.paper, theme.danger, 0.14)}}) {
    sheet.replace(name, colour.name());
  }
  return sheet;
}

QPalette palette_for(const Theme& theme) {
  QPalette palette(theme.dark ? blend(theme.panel, theme.ink, 0.07) : theme.paper, theme.panel);
  palette.setColor(QPalette::Base, theme.paper);
  palette.setColor(QPalette::AlternateBase, blend(theme.paper, theme.panel, 0.6));
  palette.setColor(QPalette::ToolTipBase, theme.paper);
  palette.setColor(QPalette::ToolTipText, theme.ink);
  palette.setColor(QPalette::Highlight, QColor(0x1667c4));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::Link, theme.accent);
  palette.setColor(QPalette::PlaceholderText, blend(theme.muted, theme.paper, 0.2));
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, theme.ink);
    palette.setColor(QPalette::Disabled, role, blend(theme.muted, theme.panel, 0.3));
  }
  return palette;
}

/// Fusion, but for its check boxes, which have no visible border on a dark background, and its
/// drop-down lists, which open over their own button.
class WindowStyle : public QProxyStyle {
 public:
  WindowStyle() : QProxyStyle("Fusion") {}

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* data) const override {
    return hint == SH_ComboBox_Popup ? 0 : QProxyStyle::styleHint(hint, option, widget, data);
  }

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    if (element != PE_IndicatorCheckBox && element != PE_IndicatorItemViewItemCheck) {
      QProxyStyle::drawPrimitive(element, option, painter, widget);
      return;
    }
    const Theme& theme = current_theme();
    const bool ticked = option->state.testFlag(State_On);
    const bool filled = ticked || option->state.testFlag(State_NoChange);
    QColor colour = filled ? theme.accent : blend(theme.muted, theme.paper, 0.25);
    if (!option->state.testFlag(State_Enabled)) {
      colour = blend(theme.muted, theme.paper, filled ? 0.5 : 0.7);
    }
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->translate(QRectF(option->rect).center());
    painter->setPen(colour);
    painter->setBrush(filled ? colour : theme.paper);
    painter->drawRoundedRect(QRectF(-5.5, -5.5, 11, 11), 2, 2);
    painter->setPen(QPen(theme.paper, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    if (filled) {
      using Points = QList<QPointF>;
      painter->drawPolyline(ticked ? Points{{-3, 0.2}, {-0.9, 2.4}, {3, -2.4}}
                                   : Points{{-3, 0}, {3, 0}});
    }
    painter->restore();
  }
};

bool desktop_is_dark() {
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
  if (const auto scheme = QGuiApplication::styleHints()->colorScheme();
      scheme != Qt::ColorScheme::Unknown) {
    return scheme == Qt::ColorScheme::Dark;
  }
#endif
  return QApplication::palette().color(QPalette::Window).lightness() < 128;
}

/// Draws anew for every request, so that an icon follows the theme and is sharp at any scale.
class ThemedIcon : public PaintedIcon {
 public:
  ThemedIcon(QByteArray svg, const QColor& colour) : svg_(std::move(svg)), colour_(colour) {}

  QIconEngine* clone() const override { return new ThemedIcon(svg_, colour_); }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode,
             QIcon::State /*state*/) override {
    const Theme& theme = current_theme();
    QColor colour = colour_.isValid() ? colour_ : theme.ink;
    colour = mode == QIcon::Disabled ? blend(theme.muted, theme.panel, 0.3) : colour;
    QSvgRenderer(QByteArray(svg_).replace("currentColor", colour.name().toLatin1()))
        .render(painter, rect);
  }

 private:
  QByteArray svg_;
  QColor colour_;
};

}  // namespace

const Theme& light_theme() {
  static const Theme theme{false,    0xffffff, 0xf3f4f6, 0x1c2128, 0x59626e,
                           0xd0d5dc, 0xe9ebef, 0x1667c4, 0xc4232b};
  return theme;
}

const Theme& dark_theme() {
  static const Theme theme{true,     0x191c21, 0x24282f, 0xe6e9ee, 0x9da6b3,
                           0x3d444e, 0x2a2f37, 0x58a6ff, 0xff7b72};
  return theme;
}

const Theme& grey_theme() {
  static const Theme theme{false,    0xffffff, 0xf4f4f4, Qt::black, 0x404040,
                           0xc8c8c8, 0xe6e6e6, 0x585858, Qt::black, true};
  return theme;
}

const Theme& current_theme() {
  return dark_on_screen ? dark_theme() : light_theme();
}

void apply_theme(ThemeChoice choice) {
  // Asked once, before our own palette hides the desktop's.
  static const bool dark_desktop = [] {
    const bool dark = desktop_is_dark();
    QApplication::setStyle(new WindowStyle);
    return dark;
  }();
  dark_on_screen = choice == ThemeChoice::system ? dark_desktop : choice == ThemeChoice::dark;
  const QPalette palette = palette_for(current_theme());
  QApplication::setPalette(palette);
  QToolTip::setPalette(palette);
  qApp->setStyleSheet(style_sheet_for(current_theme()));
}

QColor blend(const QColor& from, const QColor& to, double share) {
  const auto mix = [&](int a, int b) { return qRound(a + (b - a) * share); };
  return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QIcon themed_icon(const QString& name, const QColor& colour) {
  QFile file(":/icons/" + name + ".svg");
  return file.open(QIODevice::ReadOnly) ? QIcon(new ThemedIcon(file.readAll(), colour)) : QIcon();
}

}  // namespace wf
