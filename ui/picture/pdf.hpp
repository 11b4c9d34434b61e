#pragma once

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>

#include "ui/picture/picture_settings.hpp"

namespace wf {

/// A PDF in memory, with a figure on each page.
class PdfPages {
 public:
  /// Takes its title from `first`, which is still to be added.
  PdfPages(const Figure& first, PictureSettings settings, const Sheet& sheet);

  void add(const Figure& figure);
  QByteArray finish();

 private:
  PictureSettings settings_;
  Sheet sheet_;
  QBuffer buffer_;
  QPdfWriter pdf_{&buffer_};
  QPainter painter_;
};

}  // namespace wf
