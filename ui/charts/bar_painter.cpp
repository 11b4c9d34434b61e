// Bars: a row for each, with its label on the left and its figures in columns on the right.
#include <algorithm>
#include <numeric>

#include "ui/charts/painters.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

constexpr double heading_height = 26;
constexpr double axis_height = 17;
constexpr double column_gap = 11;
constexpr double marker_room = 14;

double row_count(const BarGroup& group) {
  return static_cast<double>(std::ranges::count_if(group.bars, &Bar::starts_row));
}

double length_of(const Bar& bar) {
  return std::accumulate(bar.segments.begin(), bar.segments.end(), 0.0,
                         [](double sum, const Segment& s) { return sum + s.length; });
}

double height_around(const BarGroup& group) {
  return heading_height + axis_height + (group.axis.title.empty() ? 0 : 14);
}

/// The type and the widths that all groups share, so that their columns line up.
struct Grid {
  Grid(const std::vector<BarGroup>& groups, const QRectF& box) {
    double rows = 0;
    double room = box.height();
    for (const BarGroup& group : groups) {
      rows += row_count(group);
      room -= height_around(group);
    }
    row_height = std::clamp(room / rows, 1.0, 42.0);
    const int largest = std::clamp(static_cast<int>(row_height) - 2, 7, 12);
    if (is_narrow(box.width())) {
      fit_narrow(groups, box.width(), std::min(largest, 10));
      return;
    }
    for (int pixels = largest; pixels >= 7; --pixels) {
      measure(groups, pixels);
      if (label_width + cells_width() <= box.width() * (pixels > 10 ? 0.66 : 0.78)) {
        break;
      }
    }
    label_width = std::min(label_width, box.width() * 0.45);
  }

  /// The type stays legible, and the last columns give way to the bars.
  void fit_narrow(const std::vector<BarGroup>& groups, double width, int pixels) {
    measure(groups, pixels);
    while (label_width > 0.6 * width && pixels > 8) {
      measure(groups, --pixels);
    }
    label_width = std::min(label_width, 0.6 * width);
    for (size_t i = columns.size(); i > 1 && label_width + cells_width() > 0.76 * width; --i) {
      columns[i - 1] = 0;
    }
  }

  void measure(const std::vector<BarGroup>& groups, int pixels) {
    font = figure_font(pixels);
    small = figure_font(std::min(pixels, 10));
    label_width = 0;
    columns.assign(groups.front().columns.size(), 0);
    for (const BarGroup& group : groups) {
      for (const Bar& bar : group.bars) {
        label_width = std::max(label_width, text_width(font, shown(bar.label).left(200)) + 8 +
                                                (bar.marker ? marker_room : 0));
        for (size_t i = 0; i < bar.cells.size(); ++i) {
          columns[i] = std::max(columns[i], text_width(font, shown(bar.cells[i])) + column_gap);
        }
      }
    }
    for (size_t i = 0; i < columns.size(); ++i) {
      for (const QString& line : QString::fromStdString(groups.front().columns[i]).split('\n')) {
        // A column with nothing in it takes no room.
        if (columns[i] > column_gap) {
          columns[i] = std::max(columns[i], text_width(small, line.left(40)) + column_gap);
        }
      }
      columns[i] = columns[i] > column_gap ? columns[i] : 0;
    }
  }

  double cells_width() const { return std::accumulate(columns.begin(), columns.end(), 0.0); }

  QFont font;
  QFont small;
  double row_height = 0;
  double label_width = 0;
  std::vector<double> columns;
};

class GroupPainter {
 public:
  GroupPainter(const Canvas& canvas, const Grid& grid, const BarGroup& group, const QRectF& box)
      : canvas_(canvas),
        grid_(grid),
        group_(group),
        rows_(box.left(), box.top() + heading_height, box.width(),
              grid.row_height * row_count(group)),
        area_(rows_.adjusted(grid.label_width, 0, -grid.cells_width(), 0)) {
    area_.setWidth(std::max(area_.width(), 10.0));
    for (const Bar& bar : group.bars) {
      range_.include(length_of(bar));
    }
    const double reach = 4 * range_.high;
    for (const Guide& guide : group.guides) {
      range_.include(guide.value <= reach ? guide.value : 0);
    }
    range_ = {0, group.axis.can_show(range_.high) && range_.high > 0 ? range_.high * 1.02 : 1};
  }

  /// Returns where the group ends.
  double paint(std::vector<PlacedBar>& placed) const {
    for (size_t i = 0; i < static_cast<size_t>(row_count(group_)); i += 2) {
      canvas_.painter.fillRect(row(i), blend(canvas_.theme.paper, canvas_.theme.grid, 0.45));
    }
    paint_heading();
    const double bottom = paint_axis();
    size_t rows = 0;
    for (const Bar& bar : group_.bars) {
      rows += bar.starts_row ? 1 : 0;
      paint_row(bar, row(rows - 1));
      placed.push_back({lane(bar, row(rows - 1)), &bar});
    }
    paint_guides();
    return bottom;
  }

 private:
  QRectF row(size_t index) const {
    return {rows_.left(), rows_.top() + static_cast<double>(index) * grid_.row_height,
            rows_.width(), grid_.row_height};
  }

  QRectF lane(const Bar& bar, const QRectF& line) const {
    const double height = line.height() / static_cast<double>(group_.lanes);
    return {line.left(), line.top() + height * static_cast<double>(bar.lane), line.width(), height};
  }

  double x_at(double value) const {
    return area_.left() + std::clamp(range_.fraction(value), 0.0, 1.0) * area_.width();
  }

  QRectF cell(size_t column, const QRectF& line) const {
    const auto& widths = grid_.columns;
    const double left = std::accumulate(widths.data(), widths.data() + column, area_.right());
    return {left, line.top(), widths[column] - 2, line.height()};
  }

  void paint_heading() const {
    canvas_.text({rows_.left(), rows_.top() - 19, grid_.label_width, 18}, shown(group_.heading),
                 figure_font(12, true), canvas_.theme.ink);
    for (size_t i = 0; i < grid_.columns.size(); ++i) {
      const QStringList lines = QString::fromStdString(group_.columns[i]).split('\n');
      QRectF strip(0, rows_.top() - 2 - 12 * static_cast<double>(lines.size()), 0, 12);
      for (const QString& line : grid_.columns[i] > 0 ? lines : QStringList()) {
        canvas_.text(cell(i, strip), shown(line.toStdString()), grid_.small, canvas_.theme.muted,
                     Qt::AlignRight);
        strip.translate(0, 12);
      }
    }
  }

  double paint_axis() const {
    const Theme& theme = canvas_.theme;
    for (const Tick& tick :
         ticks(group_.axis, range_,
               static_cast<int>(
                   area_.width() /
                   (is_narrow(rows_.width()) && group_.axis.unit != Unit::seconds ? 26 : 48)))) {
      const double x = x_at(tick.position);
      paint_upright(x, area_.top(), area_.bottom() + 3,
                    QPen(tick.position == 0 ? theme.muted : blend(theme.grid, theme.rule, 0.5), 1));
      canvas_.text({x - 50, area_.bottom() + 3, 100, axis_height - 3}, shown(tick.label),
                   grid_.small, theme.muted, Qt::AlignHCenter);
    }
    const double bottom = area_.bottom() + axis_height;
    canvas_.text({area_.left() - 60, bottom, area_.width() + 120, 14}, shown(group_.axis.title),
                 figure_font(11), theme.ink, Qt::AlignHCenter);
    return bottom + (group_.axis.title.empty() ? 0 : 14);
  }

  /// A vertical line, with a gap wherever it would cross the words that stand in place of a bar.
  void paint_upright(double x, double top, double bottom, const QPen& pen) const {
    size_t rows = 0;
    for (const Bar& bar : group_.bars) {
      rows += bar.starts_row ? 1 : 0;
      if (!bar.absent.empty() && x > area_.left() &&
          x < area_.left() + 8 + text_width(grid_.small, shown(bar.absent))) {
        canvas_.line({x, top}, {x, row(rows - 1).top()}, pen);
        top = row(rows - 1).bottom();
      }
    }
    canvas_.line({x, top}, {x, bottom}, pen);
  }

  void paint_guides() const {
    QPen pen(canvas_.theme.muted, 1);
    pen.setDashPattern({4, 4});
    double top = area_.top() - 14;
    // Labels run to the left, so the further line's goes above, clear of the nearer line.
    std::vector<Guide> guides = group_.guides;
    std::ranges::sort(guides, {}, &Guide::value);
    for (const Guide& guide : guides) {
      if (range_.contains(guide.value)) {
        const double x = x_at(guide.value);
        paint_upright(x, top + 2, area_.bottom(), pen);
        canvas_.text({rows_.left(), top, x - 4 - rows_.left(), 12}, shown(guide.label), grid_.small,
                     canvas_.theme.muted, Qt::AlignRight);
        top = top == area_.top() - 14 ? top - 12 : area_.top() - 14;
      }
    }
  }

  void paint_row(const Bar& bar, const QRectF& line) const {
    const Theme& theme = canvas_.theme;
    QRectF label(line.left() + 3, line.top(), grid_.label_width - 7, line.height());
    if (bar.marker) {
      canvas_.marker({label.left() + 5, line.center().y()}, *bar.marker, 3.2);
      label.setLeft(label.left() + marker_room);
    }
    if (bar.starts_row) {
      canvas_.text(label, shown(bar.label), grid_.font,
                   bar.absent.empty() ? theme.ink : theme.muted);
    }
    const Status status = bar.source.measurement->status;
    const bool alarming = status == Status::wrong || status == Status::failed;
    canvas_.text({area_.left() + 5, line.top(), line.right() - area_.left(), line.height()},
                 shown(bar.absent), grid_.small, alarming ? theme.danger : theme.muted);
    double end = 0;
    const double inset = line.height() * (group_.lanes > 1 ? 0.1 : 0.16);
    const QRectF band = lane(bar, line.adjusted(0, inset, 0, -inset));
    for (size_t i = 0; i < bar.segments.size(); ++i) {
      const double left = x_at(end);
      end += bar.segments[i].length;
      const QRectF box(left, band.top(), x_at(end) - left, band.height());
      if (bar.segments.size() > 1 || group_.lanes > 1) {
        canvas_.patch(box, bar.segments[i].colour, i + bar.lane);
      } else {
        canvas_.painter.fillRect(box, theme(bar.segments[i].colour));
      }
    }
    for (size_t i = 0; i < bar.cells.size(); ++i) {
      if (grid_.columns[i] > 0) {
        canvas_.text(cell(i, line), shown(bar.cells[i]), grid_.font,
                     alarming ? theme.danger : theme.ink, Qt::AlignRight);
      }
    }
  }

  const Canvas& canvas_;
  const Grid& grid_;
  const BarGroup& group_;
  QRectF rows_;
  QRectF area_;
  Range range_;
};

}  // namespace

double bars_height(const std::vector<BarGroup>& groups, double width) {
  double height = 0;
  for (const BarGroup& group : groups) {
    height += height_around(group) + row_count(group) * (is_narrow(width) ? 13.5 : 18);
  }
  return height;
}

bool bars_fit(const std::vector<BarGroup>& groups, const QSizeF& box) {
  constexpr double least_row = 11;
  // A column of a paper does without the last figures; a slide has the width for them.
  return groups.empty() || (Grid(groups, {{}, box}).row_height >= least_row &&
                            (!is_narrow(box.width()) || box.width() < 1.8 * box.height() ||
                             box.height() >= bars_height(groups, box.width()) - 1));
}

std::vector<PlacedBar> paint_bars(const Canvas& canvas, const QRectF& box,
                                  const std::vector<BarGroup>& groups) {
  std::vector<PlacedBar> placed;
  if (groups.empty()) {
    return placed;
  }
  const Grid grid(groups, box);
  QRectF rest = box;
  for (const BarGroup& group : groups) {
    rest.setTop(GroupPainter(canvas, grid, group, rest).paint(placed));
  }
  return placed;
}

}  // namespace wf
