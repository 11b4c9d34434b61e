// A grid of cells, each in the colour of its kernel.
#include <algorithm>
#include <cmath>

#include "ui/charts/painters.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

constexpr double axis_title_room = 18;
constexpr double least_cell_height = 12;

double widest_category(const QFont& font, const PlotAxis& axis) {
  double width = 0;
  for (const std::string& name : axis.categories) {
    width = std::max(width, text_width(font, shown(name)));
  }
  return width;
}

/// The largest type in which every figure fits its cell, if any does.
std::optional<QFont> cell_font(const HeatMap& map, const QSizeF& cell) {
  for (int pixels = 12; pixels >= 8; --pixels) {
    QFont font = figure_font(pixels);
    if (line_height(font) <= cell.height() + 1 &&
        std::ranges::all_of(map.cells, [&](const HeatMap::Cell& each) {
          return text_width(font, shown(each.bar.cells.front())) + 4 <= cell.width();
        })) {
      return font;
    }
  }
  return std::nullopt;
}

void paint_heat_map_axes(const Canvas& canvas, const QRectF& box, const QRectF& area,
                         const QSizeF& cell, const HeatMap& map) {
  const QFont font = figure_font(10);
  // Where the labels would touch, only every so many are written.
  const auto every_x =
      static_cast<size_t>(std::ceil((widest_category(font, map.x) + 4) / cell.width()));
  const auto every_y = static_cast<size_t>(std::ceil(line_height(font) / cell.height()));
  for (size_t i = 0; i < map.x.categories.size(); i += every_x) {
    const QString name = shown(map.x.categories[i]);
    const double half = text_width(font, name) / 2 + 1;
    const double centre = area.left() + (static_cast<double>(i) + 0.5) * cell.width();
    canvas.text({centre - half, area.bottom() + 2, 2 * half, 14}, name, font, canvas.theme.muted,
                Qt::AlignHCenter);
  }
  for (size_t i = 0; i < map.y.categories.size(); i += every_y) {
    const double centre = area.bottom() - (static_cast<double>(i) + 0.5) * cell.height();
    canvas.text({box.left(), centre - 7, area.left() - box.left() - 5, 14},
                shown(map.y.categories[i]), font, canvas.theme.muted, Qt::AlignRight);
  }
  canvas.text({area.left(), box.bottom() - axis_title_room, area.width(), axis_title_room},
              shown(map.x.title), figure_font(11), canvas.theme.ink, Qt::AlignHCenter);
  canvas.painter.save();
  canvas.painter.translate(box.left() + 6, box.center().y());
  canvas.painter.rotate(-90);
  canvas.text({-box.height() / 2, -7, box.height(), 14}, shown(map.y.title), figure_font(11),
              canvas.theme.ink, Qt::AlignHCenter);
  canvas.painter.restore();
}

}  // namespace

double heat_map_height(const std::optional<HeatMap>& map) {
  const double rows = map ? static_cast<double>(map->y.categories.size()) : 0;
  return map ? std::max(2 * axis_title_room + rows * (least_cell_height + 3), 190.0) : 0;
}

std::vector<PlacedBar> paint_heat_map(const Canvas& canvas, const QRectF& box, const HeatMap& map) {
  const QRectF area = box.adjusted(axis_title_room + widest_category(figure_font(10), map.y) + 6, 2,
                                   -6, -2 * axis_title_room);
  const QSizeF cell(area.width() / static_cast<double>(map.x.categories.size()),
                    area.height() / static_cast<double>(map.y.categories.size()));
  canvas.painter.fillRect(area, blend(canvas.theme.paper, canvas.theme.rule, 0.25));
  paint_heat_map_axes(canvas, box, area, cell, map);

  const std::optional<QFont> font = cell_font(map, cell);
  std::vector<PlacedBar> placed;
  for (const auto& [column, row, place_in_key, bar] : map.cells) {
    const QRectF at({area.left() + static_cast<double>(column) * cell.width(),
                     area.bottom() - static_cast<double>(row + 1) * cell.height()},
                    cell);
    const Colour colour = bar.segments.front().colour;
    canvas.patch(at.adjusted(0.5, 0.5, -0.5, -0.5), colour, place_in_key);
    placed.push_back({at, &bar});
    if (!font) {
      continue;
    }
    const QString figure = shown(bar.cells.front());
    if (canvas.theme.grey) {
      const double side = (at.width() - text_width(*font, figure)) / 2 - 1;
      canvas.painter.fillRect(at.adjusted(side, 1.5, -side, -1.5), canvas.theme.paper);
    }
    const bool light = canvas.theme.grey || qGray(canvas.theme(colour).rgb()) > 135;
    canvas.text(at, figure, *font, light ? Qt::black : Qt::white, Qt::AlignHCenter);
  }
  return placed;
}

}  // namespace wf
