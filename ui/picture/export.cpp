#include "ui/picture/export.hpp"

#include <QBuffer>
#include <QPageSize>
#include <QPainter>
#include <QScopeGuard>
#include <QSvgGenerator>
#include <cmath>

#include <fmt/core.h>

#include "engine/system/files.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "ui/picture/fonts.hpp"
#include "ui/picture/pdf.hpp"
#include "ui/picture/picture_settings.hpp"
#include "ui/picture/svg.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

void paint_onto(QPaintDevice& device, const QRectF& place, const Figure& figure,
                const PictureSettings& settings, const Sheet& sheet) {
  QPainter painter(&device);
  paint_sheet(painter, place, figure, settings, sheet);
}

QByteArray to_pdf(const Figure& figure, const PictureSettings& settings) {
  PdfPages pdf(figure, settings, lay_out_sheet(figure, settings));
  pdf.add(figure);
  return pdf.finish();
}

void write_bytes(const std::string& path, const QByteArray& bytes) {
  write_file(path, {bytes.constData(), static_cast<size_t>(bytes.size())});
}

std::function<void()> prepare_png(const Figure& figure, const std::string& path,
                                  const PictureSettings& settings) {
  const Sheet sheet = lay_out_sheet(figure, settings);
  require_rasterable(sheet);
  return [path, image = to_image(figure, settings, sheet, sheet.pixels),
          grey = settings.colours().grey] { write_png(image, path, grey); };
}

PictureSettings plain_settings(QSize size, const Theme& theme) {
  const PictureTheme on_light = theme.grey ? PictureTheme::grey : PictureTheme::light;
  return {.size = {static_cast<double>(size.width()), size.height()},
          .theme = theme.dark ? PictureTheme::dark : on_light};
}

}  // namespace

QString title_of(const Figure& figure, const PictureSettings& settings) {
  return settings.trim.title.empty() || !settings.trim.heading ? figure.title
                                                               : shown(settings.trim.title);
}

void paint_sheet(QPainter& painter, const QRectF& place, const Figure& figure,
                 const PictureSettings& settings, const Sheet& sheet) {
  const ExportFont font(settings);
  painter.save();
  const QScopeGuard restore([&] { painter.restore(); });
  painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
  painter.fillRect(place, settings.colours().paper);
  painter.translate(place.topLeft());
  const double scale = place.width() / sheet.units.width();
  painter.scale(scale, scale);
  figure.paint(painter, sheet.units, settings.colours(), settings.trim);
}

void write_png(const QImage& image, const std::string& path, bool grey) {
  QBuffer buffer;
  if (!(grey ? image.convertToFormat(QImage::Format_Grayscale8) : image).save(&buffer, "PNG")) {
    throw InputError(fmt::format("cannot encode {} as PNG", quote(path)));
  }
  write_bytes(path, buffer.data());
}

PictureFormat picture_format(const std::string& path) {
  for (const PictureFormat format : every<PictureFormat>()) {
    if (extension_of(path) == fmt::format(".{}", id_of(format))) {
      return format;
    }
  }
  throw InputError(fmt::format("cannot tell the format of {}; end the name in .png, .svg or .pdf{}",
                               quote(path),
                               extension_of(path) == ".html" ? ", or use 'warpfold report'" : ""));
}

QImage to_image(const Figure& figure, const PictureSettings& settings, const Sheet& sheet,
                QSize pixels) {
  // With an alpha channel, text is smoothed in grey rather than for one screen's subpixels.
  QImage image(pixels, QImage::Format_ARGB32_Premultiplied);
  if (image.isNull()) {
    throw InputError(fmt::format("there is not enough memory for a picture of {}x{}",
                                 pixels.width(), pixels.height()));
  }
  image.fill(settings.colours().paper);
  paint_onto(image, image.rect(), figure, settings, sheet);
  image.reinterpretAsFormat(QImage::Format_RGB32);
  const int dots_a_metre = qRound(settings.resolution() / 0.0254);
  image.setDotsPerMeterX(dots_a_metre);
  image.setDotsPerMeterY(dots_a_metre);
  return image;
}

QImage to_image(const Figure& figure, QSize size, const Theme& theme) {
  const PictureSettings settings = plain_settings(size, theme);
  return to_image(figure, settings, lay_out_sheet(figure, settings), size);
}

QByteArray to_svg(const Figure& figure, const PictureSettings& settings) {
  const Sheet sheet = lay_out_sheet(figure, settings);
  const QRectF place({}, sheet.units);
  QBuffer buffer;
  QSvgGenerator svg;
  svg.setOutputDevice(&buffer);
  svg.setResolution(vector_dpi);
  svg.setSize(place.toAlignedRect().size());
  svg.setViewBox(place);
  paint_onto(svg, place, figure, settings, sheet);
  const auto length = [&, unit = settings.size.unit](double inches) {
    return shown(fmt::format("{:.6g}{}", inches * settings.units_an_inch(unit), id_of(unit)));
  };
  return tidy_svg(buffer.data(), {length(sheet.inches.width()), length(sheet.inches.height()),
                                  title_of(figure, settings)});
}

std::function<void()> prepare_export(const Figure& figure, const std::string& path,
                                     const PictureSettings& settings) {
  const PictureFormat format = picture_format(path);
  if (format == PictureFormat::png) {
    return prepare_png(figure, path, settings);
  }
  const QByteArray bytes =
      format == PictureFormat::pdf
          ? to_pdf(figure, settings)
          : "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + to_svg(figure, settings) + '\n';
  return [path, bytes] { write_bytes(path, bytes); };
}

std::function<void()> prepare_export(const Figure& figure, const std::string& path, QSize size,
                                     const Theme& theme) {
  return prepare_export(figure, path, plain_settings(size, theme));
}

}  // namespace wf
