#include "ui/picture/pdf.hpp"

#include <cmath>

#include <fmt/core.h>

namespace wf {

namespace {

QSizeF whole_points(const Sheet& sheet) {
  const QSizeF points = sheet.inches * 72;
  return {std::ceil(points.width() - 1e-6), std::ceil(points.height() - 1e-6)};
}

/// Qt's pages are whole points. The new text is as long as the old, so that no offset moves.
void trim_pages(QByteArray& pdf, QSizeF points) {
  const std::string size = fmt::format("{:.3f} {:.3f}", points.width(), points.height());
  for (const QByteArray box : {"/MediaBox [0 0 ", "/TrimBox [0 0 "}) {
    for (qsizetype at = pdf.indexOf(box); at >= 0; at = pdf.indexOf(box, at + 1)) {
      const qsizetype start = at + box.size();
      const qsizetype room = pdf.indexOf(']', start) - start;
      if (room >= std::ssize(size)) {
        pdf.replace(start, room, QByteArray::fromStdString(size).leftJustified(room));
      }
    }
  }
}

}  // namespace

PdfPages::PdfPages(const Figure& first, PictureSettings settings, const Sheet& sheet)
    : settings_(std::move(settings)), sheet_(sheet) {
  buffer_.open(QIODevice::WriteOnly);
  pdf_.setTitle(title_of(first, settings_));
  pdf_.setCreator("Warpfold");
  pdf_.setResolution(vector_dpi);
  pdf_.setPageSize(QPageSize(whole_points(sheet), QPageSize::Point, {}, QPageSize::ExactMatch));
  pdf_.setPageMargins({});
}

void PdfPages::add(const Figure& figure) {
  painter_.isActive() ? pdf_.newPage() : painter_.begin(&pdf_);
  // A page's origin is at its foot, so it is trimmed at the top.
  const double excess = whole_points(sheet_).height() / 72 - sheet_.inches.height();
  paint_sheet(painter_, {QPointF(0, excess * vector_dpi), sheet_.inches * vector_dpi}, figure,
              settings_, sheet_);
}

QByteArray PdfPages::finish() {
  painter_.end();
  QByteArray bytes = buffer_.data();
  trim_pages(bytes, sheet_.inches * 72);
  return bytes;
}

}  // namespace wf
