#include "ui/charts/chart_view.hpp"

#include <QKeyEvent>
#include <QMouseEvent>
#include <QToolTip>
#include <QWheelEvent>
#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/plot/overlay.hpp"
#include "engine/plot/wording.hpp"
#include "ui/widgets/glossary.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

constexpr double least_drag = 8;

/// Deep enough to tell neighbouring sizes apart, and short of where rounding or overflow begins.
bool usable(const Range& range, const Range& whole) {
  const double margin = 2 * whole.span();
  return range.span() > 1e-6 * whole.span() && range.low > whole.low - margin &&
         range.high < whole.high + margin;
}

}  // namespace

ChartView::ChartView(Selection& selection) : selection_(selection) {
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumSize(320, 220);
  setAccessibleName("Chart");
  connect(&selection, &Selection::selected, this, [this] { update(); });
}

void ChartView::set_chart(std::shared_ptr<const Chart> chart) {
  // A zoom means nothing on other axes.
  const auto same_axes = [](const Plot& a, const Plot& b) {
    return a.x.title == b.x.title && a.x.scale == b.x.scale && a.y.title == b.y.title &&
           a.y.scale == b.y.scale;
  };
  if (!std::ranges::equal(chart->plots, chart_->plots, same_axes)) {
    reset_zoom();
    drag_.reset();
  }
  chart_ = std::move(chart);
  setAccessibleDescription(shown(chart_->title));
  redraw();
}

void ChartView::set_scale(double scale) {
  wanted_scale_ = scale;
  redraw();
}

void ChartView::redraw() {
  picture_theme_ = nullptr;
  geometry_ = {};
  update();
}

const ChartGeometry& ChartView::layout_of_chart() {
  const Theme& theme = current_theme();
  const QSize pixels = size() * devicePixelRatio();
  if (picture_theme_ != &theme || picture_.size() != pixels) {
    if (picture_.size() != pixels) {
      picture_ = QPixmap(pixels);  // megabytes of fresh pages, so it is kept where it can be
    }
    picture_.setDevicePixelRatio(devicePixelRatio());
    picture_.fill(theme.paper);
    QPainter painter(&picture_);
    scale_ = std::max(1.0, wanted_scale_ / growth_to_fit(*chart_, QSizeF(size()) / wanted_scale_,
                                                         Medium::screen));
    painter.scale(scale_, scale_);
    geometry_ = paint_chart({painter, theme}, QSizeF(size()) / scale_, *chart_, zoom_);
    picture_theme_ = &theme;
  }
  return geometry_;
}

void ChartView::reset_zoom() {
  if (zoomed()) {
    zoom_.clear();
    redraw();
    emit zoom_changed();
  }
}

void ChartView::set_zoom(Zoom zoom) {
  zoom_ = std::move(zoom);
  redraw();
  emit zoom_changed();
}

bool ChartView::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) {
    return QWidget::event(event);
  }
  // Around the plots stand the words, and on them the pointer has its readout.
  const auto& help = *static_cast<QHelpEvent*>(event);
  std::string words = chart_->subtitle;
  for (const Plot& plot : chart_->plots) {
    append(words, " ", plot.y.title);
    append(words, " ", join(plot.y_guides, " ", [](const Guide& guide) { return guide.label; }));
    append(words, " ", join(plot.x_guides, " ", [](const Guide& guide) { return guide.label; }));
  }
  const bool on_data = plot_at(help.pos() / scale_) || lifted();
  QToolTip::showText(help.globalPos(), on_data ? QString() : terms_tip(shown(words)), this);
  return true;
}

std::optional<Target> ChartView::selected() const {
  const auto& point = selection_.point();
  return point ? target_of(geometry_, *point, selection_.picked_in()) : std::nullopt;
}

std::optional<Target> ChartView::lifted() const {
  if (stepping_ && selection_.point()) {
    return selected();
  }
  return pointer_ && !drag_ ? target_at(geometry_, *pointer_) : std::nullopt;
}

QStringList ChartView::readout() const {
  const auto target = lifted();
  if (!target || !target->item) {
    return {};
  }
  QStringList lines = {shown(target->kernel.empty()
                                 ? kernel_name(target->source.measurement->point.kernel)
                                 : target->name)};
  if (target->curve) {
    const PlotAxis& axis = chart_->plots[target->plot].y;
    const Dot& dot = *geometry_.plots[target->plot].curves[*target->curve].dots[*target->item].dot;
    if (dot.drawn()) {
      lines[0] += shown(": " + exact_value(axis, dot.y));
    }
  }
  if (target->source.measurement == nullptr) {  // an estimate
    return lines;
  }
  for (const std::string& line : overlay_details(*chart_, target->source)) {
    lines << shown(line);
  }
  for (const std::string& line :
       point_details(*target->source.run, *target->source.measurement, !chart_->key.empty())) {
    lines << shown(line);
  }
  return lines;
}

void ChartView::paintEvent(QPaintEvent* /*event*/) {
  layout_of_chart();
  QPainter painter(this);
  painter.drawPixmap(0, 0, picture_);
  painter.scale(scale_, scale_);
  painter.setRenderHint(QPainter::Antialiasing);
  const Canvas canvas(painter, current_theme());
  paint_selection(canvas, geometry_, selection_.kernel(), selected());
  if (const auto target = lifted()) {
    paint_lifted(canvas, geometry_, *target);
    if (const QStringList lines = readout(); !lines.empty()) {
      paint_readout(canvas, QRectF({}, QSizeF(size()) / scale_).adjusted(4, 4, -4, -4), target->at,
                    lines);
    }
  }
  if (drag_ && !drag_->pans) {
    QColor fill = canvas.theme.accent;
    fill.setAlphaF(0.12F);
    canvas.rounded(QRectF(drag_->from, drag_->to).normalized(), 0, fill, QPen(canvas.theme.accent));
  }
  if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
    canvas.rounded(QRectF({}, QSizeF(size()) / scale_).adjusted(1, 1, -1, -1), 2, Qt::NoBrush,
                   QPen(canvas.theme.accent));
  }
  if (!geometry_.plots.empty() || !geometry_.bars.empty()) {
    emit painted();
  }
}

std::optional<size_t> ChartView::plot_at(QPointF at) const {
  for (size_t i = 0; i < geometry_.plots.size(); ++i) {
    if (geometry_.plots[i].area.contains(at)) {
      return i;
    }
  }
  return std::nullopt;
}

void ChartView::zoom_to(size_t plot, const QRectF& box) {
  if (plot >= layout_of_chart().plots.size()) {
    return;
  }
  const auto& [area, view, curves] = geometry_.plots[plot];
  const auto x_at = [&](double x) {
    return view.x.low + (x - area.left()) / area.width() * view.x.span();
  };
  const auto y_at = [&](double y) {
    return view.y.low + (area.bottom() - y) / area.height() * view.y.span();
  };
  const Viewport wanted{{x_at(box.left()), x_at(box.right())},
                        {y_at(box.bottom()), y_at(box.top())}};
  const Viewport whole = whole_view(chart_->plots, plot);
  if (wanted.x.span() > 1.001 * whole.x.span() && wanted.y.span() > 1.001 * whole.y.span()) {
    reset_zoom();
  } else if (usable(wanted.x, whole.x) && usable(wanted.y, whole.y)) {
    zoom_.resize(chart_->plots.size());
    zoom_[plot] = wanted;
    redraw();
    emit zoom_changed();
  }
}

void ChartView::zoom_about(size_t plot, QPointF at, double factor) {
  const QRectF area = geometry_.plots[plot].area;
  zoom_to(plot, {at + (area.topLeft() - at) / factor, area.size() / factor});
}

void ChartView::pick(const Target& target) {
  if (target.source.measurement != nullptr) {
    selection_.select_point(target.source.measurement->point, target.source.run);
  } else {
    selection_.select_kernel(target.kernel);
  }
}

void ChartView::mousePressEvent(QMouseEvent* event) {
  layout_of_chart();
  if (const auto plot = plot_at(event->position() / scale_)) {
    const bool pans =
        event->button() != Qt::LeftButton || event->modifiers().testFlag(Qt::ShiftModifier);
    drag_ = {*plot, event->position() / scale_, event->position() / scale_, pans};
  }
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
  pointer_ = event->position() / scale_;
  stepping_ = false;
  if (drag_) {
    const QPointF moved = *pointer_ - std::exchange(drag_->to, *pointer_);
    if (drag_->pans && drag_->plot < layout_of_chart().plots.size()) {
      zoom_to(drag_->plot, geometry_.plots[drag_->plot].area.translated(-moved));
    }
  }
  update();
}

void ChartView::mouseReleaseEvent(QMouseEvent* event) {
  const auto drag = std::exchange(drag_, std::nullopt);
  const QRectF box = drag ? QRectF(drag->from, event->position() / scale_).normalized() : QRectF();
  if (drag && !drag->pans && drag->plot < layout_of_chart().plots.size() &&
      box.width() > least_drag && box.height() > least_drag) {
    // The drag may have run on past the edge.
    zoom_to(drag->plot, box & layout_of_chart().plots.at(drag->plot).area);
  } else if (event->button() == Qt::LeftButton && box.width() + box.height() < least_drag) {
    if (const auto target = target_at(layout_of_chart(), event->position() / scale_)) {
      pick(*target);
    }
  }
  update();
}

void ChartView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  reset_zoom();
}

void ChartView::wheelEvent(QWheelEvent* event) {
  layout_of_chart();
  if (const auto plot = plot_at(event->position() / scale_)) {
    zoom_about(*plot, event->position() / scale_, std::pow(1.25, event->angleDelta().y() / 120.0));
  }
}

void ChartView::step(int along, int across) {
  if (const auto next = neighbour(geometry_, selected(), along, across)) {
    stepping_ = true;
    pick(*next);
    update();
  }
}

void ChartView::keyPressEvent(QKeyEvent* event) {
  const bool has_plot = !layout_of_chart().plots.empty();
  const int key = event->key();
  const int along = static_cast<int>(key == Qt::Key_Right) - static_cast<int>(key == Qt::Key_Left);
  const int down = static_cast<int>(key == Qt::Key_Down) - static_cast<int>(key == Qt::Key_Up);
  const bool arrow = along != 0 || down != 0;
  if (arrow && has_plot && event->modifiers().testFlag(Qt::ShiftModifier)) {
    const QRectF area = geometry_.plots[0].area;
    zoom_to(0, area.translated(along * area.width() / 8, down * area.height() / 8));
  } else if (arrow) {
    step(along, down);
  } else if (has_plot && (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)) {
    const auto target = selected();
    zoom_about(0, target ? target->at : geometry_.plots[0].area.center(),
               key == Qt::Key_Minus ? 1 / 1.5 : 1.5);
  } else if (key == Qt::Key_0 || key == Qt::Key_Home) {
    reset_zoom();
  } else {
    QWidget::keyPressEvent(event);
  }
}

void ChartView::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  update();
}

void ChartView::focusOutEvent(QFocusEvent* /*event*/) {
  stepping_ = false;
  update();
}

}  // namespace wf
