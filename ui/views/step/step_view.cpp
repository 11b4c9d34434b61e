#include "ui/views/step/step_view.hpp"

#include <QHelpEvent>
#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>
#include <algorithm>
#include <cmath>

#include "ui/views/step/captions.hpp"
#include "ui/widgets/glossary.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {

using namespace stepping;

namespace {

constexpr double most_zoom = 128;
/// The whole tree is drawn smaller to bring it into view, as long as it stays legible.
constexpr double most_shrinking = 1.6;

void bring_into_view(QScrollBar& bar, double from, double to) {
  const int latest = static_cast<int>(from) - 4;
  const int earliest = static_cast<int>(to) + 8 - bar.pageStep();
  bar.setValue(std::min(std::max(bar.value(), earliest), latest));
}

/// The first cell that was written last, or else the first of all.
CellRef newest_cell(const Tree& tree, size_t until) {
  CellRef newest;
  for (const Level& level : tree.levels) {
    const auto found = std::ranges::find_if(
        level.arrows, [&](const Arrow& arrow) { return arrow.write && arrow.frame <= until; });
    newest = found != level.arrows.end() ? found->at : newest;
  }
  return newest;
}

}  // namespace

StepView::StepView() {
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::StrongFocus);
  setAccessibleName("Step picture");
  setMinimumSize(200, 200);
}

QPointF StepView::scroll() const {
  return QPoint(horizontalScrollBar()->value(), verticalScrollBar()->value());
}

QRectF StepView::place_of(CellRef cell) const {
  const QRectF box = layout_.tree.cell_box(*picture_.tree, cell)
                         .translated(layout_.tree_area.topLeft() - scroll());
  return {box.topLeft() * scale_, box.size() * scale_};
}

std::optional<CellRef> StepView::cell_under(QPointF position) const {
  position /= scale_;
  if (!picture_.tree || !layout_.tree_area.contains(position)) {
    return std::nullopt;
  }
  const Tree& tree = *picture_.tree;
  const auto cell = layout_.tree.cell_at(tree, position - layout_.tree_area.topLeft() + scroll());
  const size_t until = picture_.drawn_until();
  return cell && tree.reached(cell->strip, until) && tree.value(*cell, until) != nullptr
             ? cell
             : std::nullopt;
}

void StepView::show_message(const QString& message) {
  picture_ = {.message = message};
  setAccessibleDescription(message);
  lay_out();
}

void StepView::show_frame(const TimelinePtr& timeline, size_t frame, bool whole) {
  const size_t scene = timeline->frames.at(frame).scene;
  const bool another_tree = timeline != picture_.timeline || scene != picture_.tree->scene;
  if (another_tree) {
    picture_ = {.timeline = timeline,
                .tree = std::make_shared<const Tree>(build_tree(*timeline, scene)),
                .all_lanes = all_lanes_};
  }
  const std::optional<size_t> focus = picture_.focus();
  picture_.frame = frame;
  picture_.whole = whole;
  if (another_tree || picture_.focus() != focus) {
    lay_out();
  }
  if (const auto level = picture_.tree->level_at(frame); level && !whole) {
    reveal(layout_.tree.level_box(*picture_.tree, *level), false);
  } else {
    verticalScrollBar()->setValue(0);
  }
  setAccessibleDescription(shown(frame_caption(*timeline, frame)));
  viewport()->update();
}

void StepView::set_scale(double scale) {
  wanted_scale_ = scale;
  lay_out();
}

void StepView::show_all_lanes(bool all) {
  picture_.all_lanes = all_lanes_ = all;
  lay_out();
}

void StepView::zoom_by(double factor) {
  // Trees lean to the left, so that is the edge that stays in place.
  const double left = scroll().x() / std::max(layout_.tree.size.width(), 1.0);
  const bool widest = layout_.tree.size.width() < layout_.tree_area.width() * zoom_ - 1;
  zoom_ = std::clamp(widest && factor > 1 ? zoom_ : zoom_ * factor, 1.0, most_zoom);
  lay_out();
  horizontalScrollBar()->setValue(static_cast<int>(left * layout_.tree.size.width()));
  pick(picture_.picked);
}

void StepView::move_pick(int cells, int strips) {
  if (!picture_.tree || picture_.tree->strips.empty()) {
    return;
  }
  const Tree& tree = *picture_.tree;
  const size_t until = picture_.drawn_until();
  if (picture_.picked_value() == nullptr) {
    pick(newest_cell(tree, until));
    return;
  }
  CellRef next{picture_.picked->strip + strips, picture_.picked->cell};
  if (next.strip >= tree.strips.size() || !tree.reached(next.strip, until)) {
    return;
  }
  const size_t count = tree.band_of(next.strip).cells();
  // Passes over cells that have no value: onwards, or else back towards the first.
  for (next.cell = std::min(next.cell, count - 1) + cells; next.cell < count;
       next.cell += cells != 0 ? cells : -1) {
    if (tree.value(next, until) != nullptr) {
      pick(next);
      return;
    }
  }
}

void StepView::pick(std::optional<CellRef> cell) {
  picture_.picked = cell;
  if (cell) {
    reveal(layout_.tree.cell_box(*picture_.tree, *cell), true);
  }
  viewport()->update();
}

void StepView::lay_out() {
  scale_ = wanted_scale_;
  // Large type gives way before levels leave the view or values their cells. Only the whole tree
  // may become smaller than usual.
  if (picture_.tree && zoom_ == 1 && (picture_.whole || scale_ > 1)) {
    const double least = picture_.whole ? 1 / most_shrinking : 1;
    scale_ = std::max(least, scale_ / growth_to_fit(unfolded(picture_), QSizeF(size()) / scale_));
  }
  // Room for the scroll bars is set aside first, or their coming would change the layout again.
  const int bar = verticalScrollBar()->sizeHint().width();
  QSizeF room = QSizeF(size()) - QSizeF(0, zoom_ > 1 ? bar : 0);
  layout_ = lay_out_picture(picture_, room / scale_, zoom_);
  if (layout_.tree.size.height() > layout_.tree_area.height() + 1) {
    room.rwidth() -= bar;
    layout_ = lay_out_picture(picture_, room / scale_, zoom_);
  }
  const auto fit = [](QScrollBar& scroller, double whole, double visible) {
    scroller.setPageStep(static_cast<int>(visible));
    scroller.setSingleStep(20);
    scroller.setMaximum(whole > visible + 1 ? static_cast<int>(std::ceil(whole - visible)) : 0);
  };
  fit(*horizontalScrollBar(), layout_.tree.size.width(), layout_.tree_area.width());
  fit(*verticalScrollBar(), layout_.tree.size.height(), layout_.tree_area.height());
  viewport()->update();
}

void StepView::reveal(const QRectF& box, bool sideways_too) {
  bring_into_view(*verticalScrollBar(), box.top(), box.bottom());
  if (sideways_too) {
    bring_into_view(*horizontalScrollBar(), box.left(), box.right());
  }
}

void StepView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  const Theme& theme = current_theme();
  painter.fillRect(viewport()->rect(), theme.paper);
  if (hasFocus()) {
    painter.fillRect(0, 0, 2, height(), blend(theme.paper, theme.accent, 0.6));
  }
  painter.scale(scale_, scale_);
  paint_picture({painter, theme}, picture_, layout_, scroll());
  if (picture_.tree && !layout_.tree.legible) {
    Canvas(painter, theme)
        .text({4, layout_.warps.top(), layout_.gutter - 4, 14}, "Zoom in: +", figure_font(10),
              theme.accent);
  }
}

void StepView::resizeEvent(QResizeEvent* /*event*/) {
  lay_out();
  if (picture_.tree) {
    show_frame(picture_.timeline, picture_.frame, picture_.whole);
  }
}

void StepView::mousePressEvent(QMouseEvent* event) {
  const std::optional<CellRef> cell = cell_under(event->position());
  pick(cell == picture_.picked ? std::nullopt : cell);
}

void StepView::wheelEvent(QWheelEvent* event) {
  if (event->modifiers().testFlag(Qt::ControlModifier)) {
    zoom_by(std::pow(1.25, event->angleDelta().y() / 120.0));
  } else {
    QAbstractScrollArea::wheelEvent(event);
  }
}

bool StepView::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip) {
    return QAbstractScrollArea::viewportEvent(event);
  }
  const auto& help = *static_cast<QHelpEvent*>(event);
  if (const std::optional<CellRef> cell = cell_under(help.pos())) {
    const Version& value = *picture_.tree->value(*cell, picture_.drawn_until());
    QToolTip::showText(
        help.globalPos(),
        plain_tip(shown(cell_caption(*picture_.timeline, *picture_.tree, *cell, value))),
        viewport(), place_of(*cell).toAlignedRect());
  } else if (picture_.tree && !layout_.tree_area.contains(help.pos() / scale_)) {
    QToolTip::showText(help.globalPos(), terms_tip(words_of(picture_)), viewport());
  }
  return true;
}

}  // namespace wf
