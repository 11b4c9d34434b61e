// What stands around the tree: title, source line, caption, banks and warps.
#include "ui/views/step/picture.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "ui/source/syntax.hpp"
#include "ui/views/step/captions.hpp"
#include "ui/widgets/strings.hpp"

namespace wf::stepping {
namespace {

constexpr double banks_width = 540;
constexpr double banks_height = 36;

/// Not where shared memory only gathers the warps' results.
bool banks_matter(const Tree& tree) {
  return std::ranges::any_of(tree.levels, [&](const Level& level) {
    std::set<size_t> cells;
    for (const Arrow& arrow : level.arrows) {
      if (tree.band_of(arrow.at.strip).place == Place::shared) {
        cells.insert(arrow.at.cell);
      }
    }
    return 2 * cells.size() > tree.threads;
  });
}

QRectF cut_top(QRectF& box, double height) {
  const QRectF row(box.topLeft(), QSizeF(box.width(), height));
  box.setTop(row.bottom());
  return row;
}

QStringList subtitle_lines(const Picture& picture, double width) {
  const Timeline& timeline = *picture.timeline;
  std::string text = verdict(timeline.trace);
  if (picture.tree) {
    text = scene_name(timeline, picture.tree->scene) + ", " +
           counted(picture.tree->threads, "thread") + ". " + text;
  }
  if (!timeline.trace.faults.empty()) {
    const Fault& first = timeline.trace.faults.front();
    text +=
        " First: " + std::string(id_of(first.kind)) + ", line " + std::to_string(first.line) + ".";
  }
  if (picture.tree && picture.tree->cut_short) {
    text += " Only the top of the tree is drawn.";
  }
  return wrapped(figure_font(11), shown(text), width, 3);
}

void paint_heading(const Canvas& canvas, QRectF box, const Picture& picture) {
  const Trace& trace = picture.timeline->trace;
  QRectF row = cut_top(box, 22);
  const bool debug = trace.recording && trace.recording->debug_ptx;
  const QString origin = debug ? "SIMULATED, UNOPTIMISED" : "SIMULATED";
  const QFont small = figure_font(10, true);
  const QColor colour = canvas.theme(simulated_colour);
  const double width = text_width(small, origin) + 16;
  const QRectF badge(row.right() - width, row.top() + 1, width, 18);
  canvas.rounded(badge, 9, blend(canvas.theme.paper, colour, 0.13), Qt::NoPen);
  canvas.text(badge, origin, small, colour, Qt::AlignHCenter);
  row.setRight(badge.left() - 8);

  const QString title = shown(title_of(trace));
  int size = 16;
  while (size > 11 && text_width(figure_font(size, true), title) > row.width()) {
    --size;
  }
  canvas.text(row, title, figure_font(size, true), canvas.theme.ink);
  const bool fine = trace.correct && trace.faults.empty();
  for (const QString& line : subtitle_lines(picture, box.width())) {
    canvas.text(cut_top(box, 15), line, figure_font(11),
                fine ? canvas.theme.muted : canvas.theme.danger);
  }
}

void paint_code(const Canvas& canvas, const QRectF& box, const Picture& picture) {
  const Trace& trace = picture.timeline->trace;
  const int line = picture.timeline->frames[picture.frame].line;
  const bool faulty = std::ranges::any_of(trace.faults, [&](const Fault& fault) {
    return line > 0 && (fault.line == line || fault.other_line == line);
  });
  canvas.rounded(box, 4, faulty ? faulty_line_colour(canvas.theme) : lit_line_colour(canvas.theme),
                 Qt::NoPen);
  QRectF row = box.adjusted(8, 0, -6, 0);
  if (line == 0) {
    canvas.text(row, "Code that is not in this kernel's source", figure_font(12),
                canvas.theme.muted);
    return;
  }
  canvas.text(row, QString("line %1").arg(line), figure_font(11), canvas.theme.muted);
  row.setLeft(row.left() + 56);
  if (const auto level = picture.tree->level_at(picture.frame);
      level && picture.timeline->frames[picture.frame].moves_data) {
    const QString name = shown(picture.tree->levels[*level].name);
    const QFont font = figure_font(13, true);
    canvas.text(row, name, font, canvas.theme.ink, Qt::AlignRight);
    row.setRight(row.right() - text_width(font, name) - 8);
  }
  const QString code = shown(source_line(trace, line)).trimmed();
  int size = 15;
  while (size > 9 && text_width(code_font(size), code) > row.width()) {
    --size;
  }
  for (const CodeSpan& span : code_spans(code)) {
    const QString text = code.mid(span.start, span.length);
    // SVG drops the spaces at the start of a text, so each piece is placed by its first letter.
    const double indent =
        text_width(code_font(size), code.left(span.start + text.indexOf(text.trimmed())));
    if (indent < row.width()) {
      canvas.text(row.adjusted(indent, 0, 0, 0), text.trimmed(), code_font(size),
                  code_colour(span.kind, canvas.theme));
    }
  }
}

void paint_caption(const Canvas& canvas, QRectF box, const Picture& picture) {
  const Version* value = picture.picked_value();
  const std::string text = caption_of(picture);
  const Inks inks(canvas.theme);
  const QColor usual = picture.race() != nullptr ? inks.conflict : canvas.theme.ink;
  const int lines = static_cast<int>(box.height() / 16);
  int size = 13;
  while (size > 10 && text_width(figure_font(size), shown(text)) > box.width() * lines * 0.95) {
    --size;
  }
  box.setTop(box.top() + 3);
  for (const QString& line : wrapped(figure_font(size), shown(text), box.width(), lines)) {
    canvas.text(cut_top(box, 16), line, figure_font(size), value != nullptr ? inks.lineage : usual);
  }
}

/// The longest that fits. `lanes` is empty where no line is singled out.
void paint_warp_name(const Canvas& canvas, const QRectF& box, size_t warp,
                     std::optional<LaneMask> lanes, size_t size) {
  const QFont font = figure_font(11);
  const QString name = QString("warp %1").arg(warp);
  const int active = std::popcount(lanes.value_or(0));
  const QString state = active == 0 ? ": idle" : QString(": %1 of %2 lanes").arg(active).arg(size);
  for (const QString& text : {lanes ? name + state : name, name, QString::number(warp)}) {
    if (text_width(font, text) <= box.width() - 2) {
      canvas.text(box, text, font, active == 0 ? canvas.theme.muted : canvas.theme.ink,
                  Qt::AlignHCenter);
      return;
    }
  }
}

/// A bar over each warp's columns, lit where its lanes are on the current line.
void paint_warps(const Canvas& canvas, const QRectF& row, const Picture& picture,
                 const TreeLayout& layout, const QRectF& visible) {
  const std::vector<LaneMask> lanes = active_lanes(*picture.timeline, picture.frame);
  const Inks inks(canvas.theme);
  for (size_t warp = 0; warp < lanes.size(); ++warp) {
    const size_t first = warp * warp_lanes;
    const size_t end = std::min<size_t>(first + warp_lanes, picture.tree->threads);
    const QRectF box(layout.edges[first], row.top(), layout.edges[end] - layout.edges[first], 14);
    const auto lit = picture.whole ? std::nullopt : std::optional(lanes[warp]);
    paint_warp_name(canvas, box & visible, warp, lit, end - first);
    const QRectF bar(box.left() + 1.5, box.bottom() + 1, box.width() - 3, lit ? 5 : 2);
    canvas.rounded(bar, 1, blend(canvas.theme.paper, inks.idle, 0.6), Qt::NoPen);
    for (size_t thread = first; thread < end; ++thread) {
      const QRectF lane(QPointF(layout.edges[thread], bar.top()),
                        QPointF(layout.edges[thread + 1], bar.bottom()));
      if ((lit.value_or(0) >> (thread - first) & 1) != 0) {
        canvas.painter.fillRect(lane.adjusted(0, 0, lane.width() > 4 ? -1 : 0, 0) & bar, inks.read);
      }
    }
  }
}

void paint_message(const Canvas& canvas, QRectF box, const QString& message) {
  const QFont font = figure_font(14);
  box.adjust(box.width() * 0.08, box.height() * 0.2, -box.width() * 0.08, 0);
  const QStringList paragraphs = message.split('\n');
  for (const QString& paragraph : paragraphs) {
    for (const QString& line : wrapped(font, paragraph, box.width(), 6)) {
      canvas.text(cut_top(box, 21), line, font, canvas.theme.muted,
                  paragraphs.size() > 2 ? Qt::AlignLeft : Qt::AlignHCenter);
    }
  }
}

/// Clips only where something would spill, which is never so in an export.
template <class Paint>
void paint_within(QPainter& painter, const QRectF& area, bool spills, QPointF origin, Paint paint) {
  painter.save();
  if (spills) {
    painter.setClipRect(area);
  }
  painter.translate(origin);
  paint();
  painter.restore();
}

}  // namespace

// Conflicts have a heavy outline and waste is hatched, so neither rests on its colour alone.
Inks::Inks(const Theme& theme)
    : read(theme.accent),
      write(theme({0x00805a, 0x3ddba8})),
      conflict(theme.danger),
      waste(theme({0xc26a00, 0xf5b83d})),
      barrier(theme.ink),
      idle(theme({0xa9b0ba, 0x5a636f})),
      global(theme({0x3f5f8f, 0x9db8e0})),
      shared(theme({0x00805a, 0x3ddba8})),
      registers(theme({0x7a4cc2, 0xbf9bff})),
      lineage(theme({0xb5258c, 0xff8fd8})) {
  // These hues are about equally dark.
  if (theme.grey) {
    read = QColor(0x202020);
    write = global = QColor(0x909090);
    shared = QColor(0x484848);
  }
}

QColor Inks::of(Place place) const {
  return place == Place::global ? global : place == Place::shared ? shared : registers;
}

std::string caption_of(const Picture& picture) {
  if (const Version* value = picture.picked_value()) {
    return cell_caption(*picture.timeline, *picture.tree, *picture.picked, *value);
  }
  if (const Race* race = picture.race()) {
    return race_caption(*picture.timeline, *race);
  }
  return picture.whole ? tree_caption(*picture.tree)
                       : frame_caption(*picture.timeline, picture.frame);
}

PictureLayout lay_out_picture(const Picture& picture, QSizeF size, double zoom) {
  PictureLayout layout;
  QRectF box = QRectF({}, size).adjusted(12, 7, -12, -4);
  if (!picture.tree) {
    layout.tree_area = box;
    return layout;
  }
  const auto subtitle = static_cast<double>(subtitle_lines(picture, box.width()).size());
  layout.heading = cut_top(box, picture.headed ? 26 + 15 * subtitle : 0);
  layout.code = cut_top(box, picture.whole ? 0 : 24);
  const bool banks = !picture.whole && banks_matter(*picture.tree);
  const bool banks_beside = banks && box.width() > 2.1 * banks_width;
  const bool two_lines = box.width() < 760 || banks_beside || !picture.timeline->races.empty();
  layout.caption = cut_top(box, (two_lines ? 36 : 21) + (box.width() < 420 ? 16 : 0));
  if (banks_beside) {
    layout.banks = (layout.code | layout.caption).adjusted(box.width() - banks_width, 0, 0, -4);
    layout.code.setRight(layout.banks.left() - 12);
    layout.caption.setRight(layout.code.right());
  } else if (banks) {
    layout.banks = cut_top(box, banks_height + 2).adjusted(0, 0, 0, -2);
    layout.banks.setWidth(std::min(box.width(), 1.2 * banks_width));
  }
  const double legend = legend_height(picture, box.width());
  layout.legend = {box.left(), box.bottom() - legend, box.width(), legend};
  layout.gutter = gutter_width(*picture.tree);
  box.adjust(layout.gutter - 6, 0, 0, -legend - 2);
  layout.warps = cut_top(box, picture.whole ? 21 : 24);
  layout.tree_area = box;
  layout.tree = lay_out_tree(*picture.tree, {box.width() * zoom, box.height()}, picture.focus(),
                             !picture.all_lanes);
  return layout;
}

Picture unfolded(Picture picture) {
  picture.frame = picture.timeline->scenes[picture.tree->scene].frames.back();
  return picture;
}

double growth_to_fit(const Picture& picture, QSizeF size) {
  constexpr double widest_for_values = 1150;  // beyond this, they would be too small to read
  std::optional<double> in_view;
  for (double growth = 1;; growth *= 1.05) {
    const PictureLayout layout = lay_out_picture(picture, size * growth);
    if (layout.tree.size.height() <= layout.tree_area.height() + 1) {
      in_view = in_view.value_or(growth);
      if (layout.tree.legible) {
        return growth;
      }
    }
    if (in_view && size.width() * growth > widest_for_values) {
      return *in_view;
    }
  }
}

void paint_picture(const Canvas& canvas, const Picture& picture, const PictureLayout& layout,
                   QPointF scroll) {
  QPainter& painter = canvas.painter;
  painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
  const QRectF& area = layout.tree_area;
  if (!picture.tree) {
    paint_message(canvas, area, picture.message);
    return;
  }
  if (picture.headed) {
    paint_heading(canvas, layout.heading, picture);
  }
  if (!picture.whole) {
    paint_code(canvas, layout.code, picture);
  }
  paint_caption(canvas, layout.caption, picture);
  if (!layout.banks.isEmpty()) {
    paint_banks(canvas, layout.banks, picture);
  }
  paint_legend(canvas, layout.legend, picture);

  const QSizeF excess = layout.tree.size - area.size();
  const bool spills = excess.width() > 1 || excess.height() > 1;
  paint_within(painter, layout.warps, spills, {area.left() - scroll.x(), 0}, [&] {
    paint_warps(canvas, layout.warps, picture, layout.tree,
                layout.warps.translated(scroll.x() - area.left(), 0));
  });
  paint_within(painter, area.adjusted(-layout.gutter, -2, 0, 0), spills,
               area.topLeft() - QPointF(0, scroll.y()),
               [&] { paint_row_names(canvas, picture, layout.tree, layout.gutter); });
  paint_within(painter, area.adjusted(-2, -2, 2, 0), spills, area.topLeft() - scroll,
               [&] { paint_tree(canvas, picture, layout.tree, {scroll, area.size()}); });
}

}  // namespace wf::stepping
