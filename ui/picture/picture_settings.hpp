// What a user chooses about an exported picture. The dialog, its stored settings and
// `warpfold plot` all spell these as the same options.
#pragma once

#include <optional>
#include <string>

#include "ui/picture/export.hpp"

namespace wf {

struct Bounds {
  double least;
  double most;

  bool contains(double value) const { return value >= least && value <= most; }
};

enum class LengthUnit { px, mm, in };

struct LengthUnitInfo {
  LengthUnit value;
  std::string_view id;
  Bounds side;  // of a picture
  int decimals;
  std::optional<double> per_inch;  // empty where the resolution decides
};

template <>
struct EnumTable<LengthUnit> {
  static constexpr auto what = "unit";
  static constexpr auto rows =
      std::to_array<LengthUnitInfo>({{LengthUnit::px, "px", {240, 10'000}, 0, {}},
                                     {LengthUnit::mm, "mm", {25, 1000}, 1, 25.4},
                                     {LengthUnit::in, "in", {1, 40}, 2, 1}});
};

enum class PictureTheme { light, dark, grey };

template <>
struct EnumTable<PictureTheme> {
  static constexpr auto what = "theme";
  static constexpr auto rows = std::to_array<Named<PictureTheme>>(
      {{PictureTheme::light, "light"}, {PictureTheme::dark, "dark"}, {PictureTheme::grey, "grey"}});
};

/// A set of defaults for all the other settings.
enum class PictureStyle { screen, slide, paper, grey };

struct PictureStyleInfo {
  PictureStyle value;
  std::string_view id;
  const char* button;
  const char* tip;
  PictureFormat format;  // that the dialog proposes
};

template <>
struct EnumTable<PictureStyle> {
  static constexpr auto what = "style";
  static constexpr auto rows = std::to_array<PictureStyleInfo>(
      {{PictureStyle::screen, "screen", "&Screen", "As the window looks, at 1920 by 1080 pixels",
        PictureFormat::png},
       {PictureStyle::slide, "slide", "S&lide", "Large text on a 16:9 page", PictureFormat::png},
       {PictureStyle::paper, "paper", "&Paper column",
        "3.3 inches wide, with text of 7 to 8 points", PictureFormat::pdf},
       {PictureStyle::grey, "grey", "&Grey print",
        "A page's width, with dashes and markers in place of colour", PictureFormat::pdf}});
};

template <>
struct EnumTable<PictureFormat> {
  static constexpr auto what = "format";
  static constexpr auto rows = std::to_array<Named<PictureFormat>>(
      {{PictureFormat::png, "png"}, {PictureFormat::svg, "svg"}, {PictureFormat::pdf, "pdf"}});
};

inline constexpr Bounds dpi_bounds{48, 2400};
inline constexpr Bounds font_bounds{4, 96};

struct PictureSize {
  double width = default_picture_size.width();
  std::optional<double> height = default_picture_size.height();  // empty: as the figure needs
  LengthUnit unit = LengthUnit::px;

  bool operator==(const PictureSize&) const = default;
};

inline constexpr PictureSize default_gif_size{1280, 720};

struct PictureSettings {
  PictureStyle style = PictureStyle::screen;
  PictureSize size;
  std::optional<int> dpi;
  std::string font;                   // empty: the style's
  std::optional<double> font_points;  // of the axes' labels; empty: in proportion to the picture
  PictureTheme theme = PictureTheme::light;
  Trim trim;

  /// `dpi`, or what suits the unit.
  int resolution() const { return dpi.value_or(size.unit == LengthUnit::px ? 96 : 300); }
  double units_an_inch(LengthUnit unit) const {
    return info_of(unit).per_inch.value_or(resolution());
  }
  const Theme& colours() const;

  bool operator==(const PictureSettings&) const = default;
};

PictureSettings settings_for(PictureStyle style);

/// The style's settings with the other options applied. Throws an InputError that names the option.
PictureSettings settings_from(const PlotOptions& options);

/// The fewest options that settings_from turns into the same picture.
PlotOptions options_of(const PictureSettings& settings);

/// Where a figure goes on its picture.
struct Sheet {
  QSizeF inches;
  QSize pixels;  // of a PNG
  QSizeF units;  // what Figure::paint is given

  double font_points() const;
};

/// Throws an InputError if the type is too large for the size, or the font is not installed.
Sheet lay_out_sheet(const Figure& figure, const PictureSettings& settings);

/// Throws an InputError if the sheet has too many pixels for a PNG.
void require_rasterable(const Sheet& sheet);

/// Of the vector formats' own coordinates. It sets no limit to their precision.
inline constexpr int vector_dpi = 96;

/// For a file's metadata.
QString title_of(const Figure& figure, const PictureSettings& settings);
/// Paints the paper and the figure, enlarged to fill `place`.
void paint_sheet(QPainter& painter, const QRectF& place, const Figure& figure,
                 const PictureSettings& settings, const Sheet& sheet);
void write_png(const QImage& image, const std::string& path, bool grey);
/// The picture of `sheet`, in that many pixels.
QImage to_image(const Figure& figure, const PictureSettings& settings, const Sheet& sheet,
                QSize pixels);

/// A whole SVG document with no XML declaration, so that it can also stand in HTML.
QByteArray to_svg(const Figure& figure, const PictureSettings& settings);

}  // namespace wf
