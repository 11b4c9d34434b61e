#include "ui/base/export.hpp"

#include <QBuffer>
#include <QPageSize>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "engine/formats/files.hpp"
#include "engine/model/errors.hpp"
#include "engine/model/text.hpp"

namespace wf {
namespace {

constexpr int dots_per_inch = 96;

/// A larger picture is the same figure enlarged. A small one is laid out anew, to stay legible.
void paint_onto(QPaintDevice& device, const Figure& figure, QSize size, const Theme& theme) {
  const double by_area = std::sqrt(size.width() / 960.0 * size.height() / 540.0);
  const double scale =
      std::max(std::min({by_area, size.width() / 700.0, size.height() / 460.0}), 0.6);
  QPainter painter(&device);
  painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
  painter.fillRect(QRect({}, size), theme.paper);
  painter.scale(scale, scale);
  figure.paint(painter, QSizeF(size) / scale, theme, {});
}

QByteArray to_svg(const Figure& figure, QSize size, const Theme& theme) {
  QBuffer buffer;
  QSvgGenerator svg;
  svg.setOutputDevice(&buffer);
  svg.setResolution(dots_per_inch);
  svg.setSize(size);
  svg.setViewBox(QRect({}, size));
  // Only some versions of Qt escape the title, so it gets nothing that would need it.
  svg.setTitle(QString(figure.title).remove('<').remove('>').remove('&'));
  svg.setDescription("Made by Warpfold");
  paint_onto(svg, figure, size, theme);
  return buffer.data();
}

QByteArray to_pdf(const Figure& figure, QSize size, const Theme& theme) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter pdf(&buffer);
  pdf.setTitle(figure.title);
  pdf.setCreator("Warpfold");
  pdf.setResolution(dots_per_inch);
  pdf.setPageSize(
      QPageSize(QSizeF(size) * 72 / dots_per_inch, QPageSize::Point, {}, QPageSize::ExactMatch));
  pdf.setPageMargins({});
  paint_onto(pdf, figure, size, theme);
  return buffer.data();
}

void write_bytes(const std::string& path, const QByteArray& bytes) {
  write_file(path, {bytes.constData(), static_cast<size_t>(bytes.size())});
}

}  // namespace

PictureFormat picture_format(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".png") {
    return PictureFormat::png;
  }
  if (extension != ".svg" && extension != ".pdf") {
    throw InputError(fmt::format("cannot tell the format of {}; end the name in .png, .svg or .pdf",
                                 quote(path)));
  }
  return extension == ".svg" ? PictureFormat::svg : PictureFormat::pdf;
}

QImage to_image(const Figure& figure, QSize size, const Theme& theme) {
  // With an alpha channel, text is smoothed in grey rather than for one screen's subpixels.
  QImage image(size, QImage::Format_ARGB32_Premultiplied);
  if (image.isNull()) {
    throw InputError(fmt::format("there is not enough memory for a picture of {}x{}", size.width(),
                                 size.height()));
  }
  image.fill(theme.paper);
  paint_onto(image, figure, size, theme);
  image.reinterpretAsFormat(QImage::Format_RGB32);
  return image;
}

std::function<void()> prepare_export(const Figure& figure, const std::string& path, QSize size,
                                     const Theme& theme) {
  const PictureFormat format = picture_format(path);
  if (format == PictureFormat::png) {
    return [path, image = to_image(figure, size, theme)] {
      QBuffer buffer;
      if (!image.save(&buffer, "PNG")) {
        throw InputError(fmt::format("cannot encode {} as PNG", quote(path)));
      }
      write_bytes(path, buffer.data());
    };
  }
  const auto encode = format == PictureFormat::svg ? to_svg : to_pdf;
  return [path, bytes = encode(figure, size, theme)] { write_bytes(path, bytes); };
}

}  // namespace wf
