// What explains a tree: the legend below it, and the names of its rows.
#include <algorithm>
#include <set>

#include "ui/views/step/picture.hpp"
#include "ui/widgets/strings.hpp"

namespace wf::stepping {
namespace {

constexpr double legend_line = 17;
constexpr double swatch_width = 20;

enum class Sample { cell, hatched_cell, thread, idle_thread, line, dashes };

struct LegendItem {
  QString name;
  Sample sample;
  QColor colour;
  QPointF at;
};

/// Only what this tree has, each at its place in lines of that width.
std::vector<LegendItem> legend_of(const Tree& tree, const Inks& inks, double width) {
  std::vector<LegendItem> items;
  QPointF at;
  const auto add = [&](bool present, const QString& name, Sample sample, const QColor& colour) {
    const double needed = swatch_width + text_width(figure_font(11), name);
    if (present) {
      at = at.x() + needed > width ? QPointF(0, at.y() + legend_line) : at;
      items.push_back({name, sample, colour, at});
      at.rx() += needed + 12;
    }
  };
  const auto has_place = [&](Place place) {
    return std::ranges::count(tree.bands, place, &Band::place) > 0;
  };
  const auto has = [&](auto test) { return std::ranges::any_of(tree.levels, test); };
  const auto has_arrow = [&](auto test) {
    return has([&](const Level& level) { return std::ranges::any_of(level.arrows, test); });
  };
  add(has_place(Place::global), "global", Sample::cell, inks.global);
  add(has_place(Place::shared), "shared", Sample::cell, inks.shared);
  add(has_place(Place::registers), "register", Sample::cell, inks.registers);
  add(true, "working", Sample::thread, inks.read);
  add(true, "idle", Sample::idle_thread, inks.idle);
  add(true, "read", Sample::line, inks.read);
  add(true, "write", Sample::line, inks.write);
  add(has_arrow(&Arrow::unused), "never used", Sample::line, inks.idle);
  add(has([](const Level& level) { return !level.barriers.empty(); }), "barrier", Sample::dashes,
      inks.barrier);
  add(has_arrow(&Arrow::conflict), "bank conflict", Sample::cell, inks.conflict);
  add(has_arrow([](const Arrow& arrow) { return arrow.undefined && !arrow.write; }), "? undefined",
      Sample::cell, inks.conflict);
  add(has([](const Level& level) { return !level.wasted.empty(); }), "wasted in a sector",
      Sample::hatched_cell, inks.waste);
  return items;
}

/// What a level wastes, or else how many threads work in it.
std::pair<QString, QColor> level_note(const Level& level, size_t until, const Theme& theme) {
  Cost total;
  for (const auto& [frame, cost] : level.costs) {
    total += frame <= until ? cost : Cost{};
  }
  if (total.conflicts > 0) {
    return {shown(counted(total.conflicts, "conflict")), Inks(theme).conflict};
  }
  std::set<uint32_t> threads;
  for (const Arrow& arrow : level.arrows) {
    if (arrow.frame <= until) {
      threads.insert(arrow.thread);
    }
  }
  // A block's lone result always leaves most of its sector unused, and teaches nothing by it.
  if (total.wasteful() && total.sectors > 1) {
    return {QString("%1% used").arg(total.percent_used()), Inks(theme).waste};
  }
  return {shown(counted(threads.size(), "thread")), theme.muted};
}

}  // namespace

double legend_height(const Tree& tree, double width) {
  return legend_of(tree, Inks(light_theme()), width).back().at.y() + legend_line;
}

void paint_legend(const Canvas& canvas, const QRectF& box, const Tree& tree) {
  for (const LegendItem& item : legend_of(tree, Inks(canvas.theme), box.width())) {
    const QRectF row(box.topLeft() + item.at, QSizeF(box.width(), legend_line));
    const QRectF mark(row.left() + 3, row.center().y() - 6, 12, 12);
    if (item.sample <= Sample::hatched_cell) {
      canvas.rounded(mark, 2, blend(canvas.theme.paper, item.colour, 0.24), QPen(item.colour, 1));
    } else if (item.sample <= Sample::idle_thread) {
      const double inset = item.sample == Sample::thread ? 1 : 3;
      canvas.rounded(mark.adjusted(inset, inset, -inset, -inset), 6, item.colour, Qt::NoPen);
    } else {
      const bool dashed = item.sample == Sample::dashes;
      canvas.line(
          {row.left(), row.center().y()}, {mark.right() + 1, row.center().y()},
          QPen(item.colour, dashed ? 1.5 : 2, dashed ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap));
    }
    if (item.sample == Sample::hatched_cell) {
      paint_hatch(canvas, mark, item.colour);
    }
    canvas.text(row.adjusted(swatch_width, 0, 0, 0), item.name, figure_font(11), canvas.theme.ink);
  }
}

void paint_row_names(const Canvas& canvas, const Picture& picture, const TreeLayout& layout) {
  const Tree& tree = *picture.tree;
  const size_t until = picture.drawn_until();
  const auto name = [&](const QRectF& row, const QString& text, const QColor& colour, bool bold) {
    const QRectF box(-gutter_width, row.top(), gutter_width - 7, row.height());
    int size = std::clamp(static_cast<int>(row.height()), 10, 12);
    while (size > 8 && text_width(figure_font(size, bold), text) > box.width()) {
      --size;
    }
    canvas.text(box, text, figure_font(size, bold), colour, Qt::AlignRight);
  };
  for (size_t strip = 0; strip < tree.strips.size(); ++strip) {
    const Band& band = tree.band_of(strip);
    const QString start = band.first_cell > 0 ? QString("+%1").arg(band.first_cell) : "";
    if (tree.reached(strip, until)) {
      name(layout.strips[strip], shown(band.name) + start, Inks(canvas.theme).of(band.place), true);
    }
  }
  for (size_t level = 0; level < tree.levels.size(); ++level) {
    if (tree.levels[level].first_frame <= until) {
      const auto [text, colour] = level_note(tree.levels[level], until, canvas.theme);
      name(layout.threads[level], text, colour, colour != canvas.theme.muted);
    }
  }
}

}  // namespace wf::stepping
