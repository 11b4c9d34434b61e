#pragma once

#include <QByteArray>
#include <QString>

namespace wf {

/// What the root of an SVG document says.
struct SvgHead {
  QString width;  // with its unit
  QString height;
  QString title;
};

/// Rewrites what QSvgGenerator made: it knows only sizes in whole pixels, escapes the title in some
/// versions only, names no font to fall back on, and opens a group for every change of state.
QByteArray tidy_svg(const QByteArray& generated, const SvgHead& head);

}  // namespace wf
