// The tree: strips of cells, rows of threads, and the arrows between them.
#include <QPainterPath>
#include <algorithm>

#include "ui/views/step/captions.hpp"
#include "ui/views/step/picture.hpp"
#include "ui/widgets/strings.hpp"

namespace wf::stepping {
namespace {

/// Below this many pixels a column, curves and arrowheads would only blur.
constexpr double least_detailed_column = 5;
constexpr double least_outlined_cell = 7;

/// How much something stands out, in the order of painting.
enum class Emphasis { faint, past, now };

bool stands_out(std::optional<Emphasis> emphasis) {
  return emphasis == Emphasis::past || emphasis == Emphasis::now;
}

Emphasis stronger(std::optional<Emphasis> a, Emphasis b) {
  return a == Emphasis::now || (a && b == Emphasis::faint) ? *a : b;
}

struct CellMarks {
  bool read = false;
  bool written = false;
  bool now = false;
  bool conflict = false;
  bool undefined = false;
  bool wasted = false;
};

class TreePainter {
 public:
  TreePainter(const Canvas& canvas, const Picture& picture, const TreeLayout& layout,
              const QRectF& visible)
      : canvas_(canvas),
        picture_(picture),
        tree_(*picture.tree),
        layout_(layout),
        visible_(visible),
        inks_(canvas.theme),
        until_(picture.drawn_until()),
        column_(layout.size.width() / tree_.threads),
        race_(picture.race()) {
    if (const Version* value = picture.picked_value()) {
      lineage_ = parts_of(*picture.timeline->trace.recording, {&value->sources, 1});
    }
  }

  void paint() const {
    std::vector<size_t> levels;
    for (size_t level = 0; level < tree_.levels.size(); ++level) {
      if (layout_.level_box(tree_, level).intersects(visible_)) {
        levels.push_back(level);
        paint_barriers(level);
      }
    }
    for (const Emphasis emphasis : {Emphasis::faint, Emphasis::past, Emphasis::now}) {
      for (const size_t level : levels) {
        paint_arrows(level, emphasis);
      }
    }
    for (const size_t level : levels) {
      paint_threads(level);
    }
    for (size_t strip = 0; strip < tree_.strips.size(); ++strip) {
      if (layout_.strips[strip].intersects(visible_)) {
        paint_strip(strip);
      }
    }
    if (race_ != nullptr) {
      paint_race();
    }
  }

 private:
  const QColor& paper() const { return canvas_.theme.paper; }
  QColor tint(const QColor& colour, double share) const { return blend(paper(), colour, share); }
  bool in_view(const QRectF& box) const {
    return box.right() >= visible_.left() && box.left() <= visible_.right();
  }
  bool in_lineage(CellRef at, SourceId sources, bool unused) const {
    return lineage_[sources] && (!unused || picture_.picked_value()->unused) &&
           (at.strip < picture_.picked->strip || at == picture_.picked);
  }

  Emphasis emphasis_of(const Arrow& arrow) const {
    if (!lineage_.empty()) {
      const bool above = arrow.write || tree_.strips[arrow.at.strip].level <
                                            tree_.strips[picture_.picked->strip].level;
      return above && in_lineage(arrow.at, arrow.sources, arrow.unused) ? Emphasis::now
                                                                        : Emphasis::faint;
    }
    if (arrow.unused || race_ != nullptr) {
      return Emphasis::faint;
    }
    return picture_.whole || arrow.frame == picture_.frame ? Emphasis::now : Emphasis::past;
  }

  QColor colour_of(const Arrow& arrow, Emphasis emphasis) const {
    if (emphasis == Emphasis::faint) {
      return tint(inks_.idle, 0.55);
    }
    const QColor& usual = arrow.write ? inks_.write : inks_.read;
    const QColor& colour = !lineage_.empty()                   ? inks_.lineage
                           : arrow.conflict || arrow.undefined ? inks_.conflict
                                                               : usual;
    return emphasis == Emphasis::now ? colour : tint(colour, 0.62);
  }

  QRectF thread_mark(size_t level, uint32_t thread, double widest) const {
    const QRectF box = layout_.thread_box(level, thread);
    if (column_ < least_detailed_column) {
      return box.adjusted(0, 1, 0, -1);
    }
    const QSizeF size(std::min(widest, box.height() * 1.6) - 1.6,
                      std::min(box.height() - 1.6, column_ * 1.1));
    return {box.center() - QPointF(size.width(), size.height()) / 2, size};
  }

  void paint_arrows(size_t level, Emphasis emphasis) const {
    const double weight = std::clamp(column_ / 14, 0.5, 1.5) * (emphasis != Emphasis::now ? 0.8
                                                                : picture_.whole          ? 1
                                                                                          : 1.3);
    const bool direct = layout_.is_direct(tree_.levels[level]);
    for (const Arrow& arrow : tree_.levels[level].arrows) {
      if (arrow.frame > until_ || emphasis_of(arrow) != emphasis || (direct && arrow.write) ||
          (layout_.simple && arrow.unused)) {
        continue;
      }
      const QLineF path = path_of(level, arrow);
      if (in_view(QRectF(path.p1(), path.p2()).normalized())) {
        paint_arrow(path.p1(), path.p2(), colour_of(arrow, emphasis), weight,
                    emphasis != Emphasis::faint);
      }
    }
  }

  QLineF path_of(size_t number, const Arrow& arrow) const {
    const Level& level = tree_.levels[number];
    const QRectF cell = layout_.cell_box(tree_, arrow.at);
    const QRectF thread = layout_.is_direct(level)
                              ? layout_.cell_box(tree_, {level.targets.front(), arrow.thread})
                              : thread_mark(number, arrow.thread, column_);
    const QRectF& upper = arrow.write ? thread : cell;
    const QRectF& lower = arrow.write ? cell : thread;
    return {upper.center().x(), upper.bottom(), lower.center().x(), lower.top()};
  }

  /// Its level and its arrow; null if it is another block's.
  std::pair<size_t, const Arrow*> arrow_of(const Race::Access& access) const {
    for (size_t level = 0; level < tree_.levels.size(); ++level) {
      for (const Arrow& arrow : tree_.levels[level].arrows) {
        const Band& band = tree_.band_of(arrow.at.strip);
        if (arrow.frame == access.frame && arrow.thread == access.by.thread &&
            arrow.write == access.write && band.place != Place::registers &&
            band.buffer == race_->buffer && band.first_cell + arrow.at.cell == race_->cell) {
          return {level, &arrow};
        }
      }
    }
    return {0, nullptr};
  }

  /// The two accesses, heavy and named, over a tree that has faded.
  void paint_race() const {
    const QFont font = figure_font(11, true);
    QRectF taken;
    for (const Race::Access& access : {race_->earlier, race_->later}) {
      const auto [level, arrow] = arrow_of(access);
      if (arrow == nullptr) {
        continue;
      }
      const QLineF path = path_of(level, *arrow);
      paint_curve(path.p1(), path.p2(), inks_.conflict, 2.6, true);
      canvas_.rounded(layout_.cell_box(tree_, arrow->at).adjusted(-1, -1, 1, 1), 3, Qt::NoBrush,
                      QPen(inks_.conflict, 2.2));
      const QRectF mark = thread_mark(level, arrow->thread, column_);
      canvas_.rounded(QRectF(mark.center(), QSizeF(0, 0)).adjusted(-5, -5, 5, 5), 5, inks_.conflict,
                      Qt::NoPen);
      const QString text = shown(access_caption(*picture_.timeline, *race_, access));
      QRectF label(0, mark.center().y() - 7.5, text_width(font, text) + 12, 15);
      label.moveLeft(mark.center().x() + 10);
      if (label.intersects(taken)) {
        label.moveLeft(taken.right() + 6);
      }
      if (label.right() > layout_.size.width()) {
        label.moveRight(
            std::min(mark.center().x() - 10, taken.isNull() ? label.right() : taken.left() - 24));
      }
      canvas_.rounded(label, 7, paper(), QPen(inks_.conflict, 1));
      canvas_.text(label, text, font, inks_.conflict, Qt::AlignHCenter);
      taken = label;
    }
  }

  void paint_arrow(QPointF from, QPointF to, const QColor& colour, double weight,
                   bool with_head) const {
    QPainter& painter = canvas_.painter;
    if (column_ < least_detailed_column) {
      painter.setPen(QPen(colour, 0));
      painter.drawLine(from, to);
    } else {
      paint_curve(from, to, colour, weight, with_head);
    }
  }

  void paint_curve(QPointF from, QPointF to, const QColor& colour, double weight,
                   bool with_head) const {
    QPainter& painter = canvas_.painter;
    const double head = with_head ? std::min(2 + 2.2 * weight, (to.y() - from.y()) * 0.55) : 0;
    const QPointF neck = to - QPointF(0, head);
    const QPointF bend(0, std::min((neck.y() - from.y()) * 0.4, 16.0));
    QPainterPath path(from);
    path.cubicTo(from + bend, neck - bend, neck);
    painter.strokePath(path, QPen(colour, weight, Qt::SolidLine, Qt::FlatCap));
    if (with_head) {
      const QPointF wing(head * 0.62, 0);
      painter.setPen(Qt::NoPen);
      painter.setBrush(colour);
      painter.drawPolygon(QPolygonF{to, neck - wing, neck + wing});
    }
  }

  void paint_barriers(size_t number) const {
    const Level& level = tree_.levels[number];
    for (const size_t frame : level.barriers) {
      if (frame > until_) {
        continue;
      }
      const bool now = !picture_.whole && frame == picture_.frame;
      double y = layout_.threads[number].bottom() + 2;
      for (const size_t strip : level.targets) {
        y = tree_.reached(strip, frame) ? layout_.strips[strip].bottom() + 2 : y;
      }
      canvas_.line({std::max(visible_.left(), 0.0), y},
                   {std::min(visible_.right(), layout_.size.width()), y},
                   QPen(now ? inks_.barrier : tint(inks_.barrier, 0.6), now ? 3 : 1,
                        now ? Qt::SolidLine : Qt::DashLine, Qt::FlatCap));
    }
  }

  std::vector<std::optional<Emphasis>> working_threads(const Level& level) const {
    std::vector<std::optional<Emphasis>> working(tree_.threads);
    for (const Arrow& arrow : level.arrows) {
      if (arrow.frame <= until_ && arrow.thread < tree_.threads &&
          !(layout_.simple && arrow.unused)) {
        working[arrow.thread] = stronger(working[arrow.thread], emphasis_of(arrow));
      }
    }
    return working;
  }

  void paint_threads(size_t number) const {
    const Level& level = tree_.levels[number];
    if (layout_.is_direct(level)) {
      return;
    }
    const bool begun = level.first_frame <= until_;
    const std::vector<std::optional<Emphasis>> working = working_threads(level);
    for (uint32_t first = 0; first < tree_.threads; first += warp_lanes) {
      const QRectF warp =
          layout_.thread_box(number, first) | layout_.thread_box(number, first + warp_lanes - 1);
      canvas_.rounded(warp.adjusted(0.6, 0, -0.6, 0), warp.height() / 2,
                      tint(inks_.idle, begun ? 0.26 : 0.12), Qt::NoPen);
    }
    const int size = static_cast<int>(std::min(
        {thread_mark(number, 0, column_).height() * 0.8, (column_ - 3) / (2 * digit_width), 13.0}));
    const QFont font = figure_font(std::max(size, 8), size > 9);
    // Marks of several sizes in one row, or numbers in only some, would look like a meaning.
    double width = 2 * column_;
    uint32_t last = 0;
    for (uint32_t thread = 0; thread < tree_.threads; ++thread) {
      if (stands_out(working[thread])) {
        width = std::min(width, layout_.thread_box(number, thread).width());
        last = thread;
      }
    }
    const QRectF usual = thread_mark(number, last, width);
    const bool numbered = column_ >= least_detailed_column && usual.height() >= 8 &&
                          text_width(font, QString::number(last)) + 2 < usual.width();
    for (uint32_t thread = 0; begun && thread < tree_.threads; ++thread) {
      const double drawn_width = stands_out(working[thread]) ? width : column_ * 0.8;
      if (const QRectF mark = thread_mark(number, thread, drawn_width); in_view(mark)) {
        paint_thread(mark, working[thread]);
        if (numbered && stands_out(working[thread])) {
          canvas_.text(mark, QString::number(thread), font,
                       working[thread] == Emphasis::now ? paper() : canvas_.theme.ink,
                       Qt::AlignHCenter);
        }
      }
    }
  }

  void paint_thread(const QRectF& mark, std::optional<Emphasis> working) const {
    const QColor& colour = lineage_.empty()           ? inks_.read
                           : working == Emphasis::now ? inks_.lineage
                                                      : canvas_.theme.muted;
    if (column_ < least_detailed_column) {
      if (working) {
        canvas_.painter.fillRect(mark, tint(colour, working == Emphasis::faint ? 0.3 : 1));
      }
    } else if (!working) {
      const double radius = std::min(mark.width(), mark.height()) * 0.27;
      canvas_.rounded(QRectF(mark.center(), QSizeF()).adjusted(-radius, -radius, radius, radius),
                      radius, inks_.idle, Qt::NoPen);
    } else {
      const double share = working == Emphasis::now ? 1 : working == Emphasis::past ? 0.36 : 0.18;
      canvas_.rounded(mark, std::min(mark.width(), mark.height()) / 2, tint(colour, share),
                      Qt::NoPen);
    }
  }

  /// The level above writes a strip, and the level below reads it.
  std::vector<CellMarks> marks_of(size_t strip) const {
    std::vector<CellMarks> marks(tree_.band_of(strip).cells());
    const int above = tree_.strips[strip].level;
    for (int level = std::max(above, 0); level <= above + 1 && level < std::ssize(tree_.levels);
         ++level) {
      for (const Arrow& arrow : tree_.levels[level].arrows) {
        if (arrow.at.strip == strip && arrow.frame <= until_ && !arrow.unused) {
          CellMarks& mark = marks[arrow.at.cell];
          const bool now = !picture_.whole && race_ == nullptr && arrow.frame == picture_.frame;
          (arrow.write ? mark.written : mark.read) = true;
          mark.now |= now;
          mark.conflict |= arrow.conflict;
          mark.undefined |= arrow.undefined && !arrow.write;
        }
      }
      for (const Level::Waste& waste : tree_.levels[level].wasted) {
        if (waste.at.strip == strip && waste.frame <= until_) {
          marks[waste.at.cell].wasted = true;
        }
      }
    }
    return marks;
  }

  void paint_strip(size_t strip) const {
    const Band& band = tree_.band_of(strip);
    const bool reached = tree_.reached(strip, until_);
    const std::vector<CellMarks> marks = marks_of(strip);
    for (size_t cell = 0; cell < band.cells(); ++cell) {
      const QRectF box = layout_.cell_box(tree_, {strip, cell});
      if (!in_view(box)) {
        continue;
      }
      if (reached) {
        paint_cell({strip, cell}, box, marks[cell]);
      } else {
        paint_box(box, tint(inks_.idle, 0.12), Qt::NoPen);
      }
    }
    if (!lineage_.empty() && picture_.picked->strip == strip) {
      canvas_.rounded(layout_.cell_box(tree_, *picture_.picked).adjusted(-1, -1, 1, 1), 3,
                      Qt::NoBrush, QPen(canvas_.theme.ink, 2));
    }
  }

  void paint_box(const QRectF& box, const QColor& fill, const QPen& edge) const {
    if (box.width() < least_detailed_column) {
      const double gap = box.width() < 2.5 ? -0.2 : 0.35;
      canvas_.painter.fillRect(box.adjusted(gap, 0.5, -gap, -0.5), fill);
    } else {
      canvas_.rounded(box.adjusted(0.6, 0.6, -0.6, -0.6), 2, fill,
                      box.width() < least_outlined_cell ? QPen(Qt::NoPen) : edge);
    }
  }

  /// Returns the colour for its value.
  QColor paint_ground(CellRef at, const QRectF& box, const CellMarks& mark,
                      const Version* value) const {
    const bool tracing = !lineage_.empty();
    const bool accessed = mark.read || mark.written;
    const double strength = box.width() < least_outlined_cell ? 0.6 : 0.24;
    const auto light = [&](const QColor& colour, double edge) {
      paint_box(box, tint(colour, strength + (mark.now ? 0.16 : 0)),
                QPen(tint(colour, mark.now || tracing ? 1 : 0.6), edge));
      return canvas_.theme.ink;
    };
    if (!tracing && (mark.conflict || mark.undefined)) {
      return light(inks_.conflict, 1.5);
    }
    if (!tracing && mark.wasted && !accessed) {
      paint_box(box, tint(inks_.waste, strength + 0.12), Qt::NoPen);
      paint_hatch(canvas_, box, inks_.waste);
      return canvas_.theme.muted;
    }
    if (value != nullptr && (accessed || tree_.strips[at.strip].level < 0)) {
      if (!tracing) {
        return light(inks_.of(tree_.band_of(at.strip).place), 0.9);
      }
      if (in_lineage(at, value->sources, value->unused)) {
        return light(inks_.lineage, 0.9);
      }
    }
    paint_box(box, tint(inks_.idle, 0.22), Qt::NoPen);
    return tint(canvas_.theme.muted, 0.7);
  }

  void paint_cell(CellRef at, const QRectF& box, const CellMarks& mark) const {
    const Version* value = tree_.value(at, until_);
    const QColor ink = paint_ground(at, box, mark, value);
    // The columns make room only for values that count. A few of the others would be clutter.
    const bool roomy = !layout_.simple && column_ > 4 * smallest_font * digit_width;
    if (value != nullptr && layout_.legible && (roomy || !value->unused) &&
        box.width() > smallest_font * digit_width) {
      paint_value(box, cell_lines(tree_.band_of(at.strip), *value), ink);
    }
  }

  /// A number is drawn whole or not at all.
  void paint_value(QRectF box, const std::vector<std::string>& lines, const QColor& colour) const {
    box.setHeight(box.height() / static_cast<double>(lines.size()));
    for (const std::string& line : lines) {
      const double fitting = (box.width() - 2) / (digit_width * static_cast<double>(line.size()));
      const int size = static_cast<int>(std::min(fitting, layout_.font));
      if (size >= smallest_font) {
        canvas_.text(box.adjusted(-size, 0, size, 0), QString::fromStdString(line),
                     figure_font(size), colour, Qt::AlignHCenter);
      }
      box.translate(0, box.height());
    }
  }

  const Canvas& canvas_;
  const Picture& picture_;
  const Tree& tree_;
  const TreeLayout& layout_;
  QRectF visible_;
  Inks inks_;
  size_t until_;
  double column_;  // the mean width
  const Race* race_;
  std::vector<bool> lineage_;  // of the picked value, for each SourceId; empty if there is none
};

}  // namespace

void paint_hatch(const Canvas& canvas, const QRectF& box, const QColor& colour) {
  if (box.width() >= least_detailed_column) {
    const QRectF inner = box.adjusted(1.2, 1.2, -1.2, -1.2);
    // In the corners, which leaves the value legible.
    const double reach = std::min(inner.width(), inner.height()) * 0.42;
    const QPointF across(reach, 0);
    const QPointF down(0, reach);
    canvas.line(inner.topLeft() + down, inner.topLeft() + across, QPen(colour, 1.2));
    canvas.line(inner.bottomRight() - down, inner.bottomRight() - across, QPen(colour, 1.2));
  }
}

void paint_tree(const Canvas& canvas, const Picture& picture, const TreeLayout& layout,
                const QRectF& visible) {
  TreePainter(canvas, picture, layout, visible).paint();
}

}  // namespace wf::stepping
