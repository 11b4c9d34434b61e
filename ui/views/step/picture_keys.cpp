// What explains a tree: the legend below it, the names of its rows, and the banks.
#include <algorithm>
#include <set>

#include "ui/views/step/captions.hpp"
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
std::vector<LegendItem> legend_of(const Picture& picture, const Inks& inks, double width) {
  const Tree& tree = *picture.tree;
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
  add(picture.all_lanes && has_arrow(&Arrow::unused), "never used", Sample::line, inks.idle);
  add(has([](const Level& level) { return !level.barriers.empty(); }), "barrier", Sample::dashes,
      inks.barrier);
  add(!picture.timeline->races.empty(), "race", Sample::line, inks.conflict);
  add(has_arrow(&Arrow::conflict), "bank conflict", Sample::cell, inks.conflict);
  add(has_arrow([](const Arrow& arrow) { return arrow.undefined && !arrow.write; }), "? undefined",
      Sample::cell, inks.conflict);
  add(has([](const Level& level) { return !level.wasted.empty(); }), "fetched but unused",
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

double gutter_width(const Tree& tree) {
  double name = 0;
  for (const Level& level : tree.levels) {
    name = std::max(name, text_width(figure_font(11, true), shown(level.name).left(12)));
  }
  return 84 + (name > 0 ? name + 6 : 0);
}

QString words_of(const Picture& picture) {
  QString words = shown(caption_of(picture));
  for (const LegendItem& item : legend_of(picture, Inks(light_theme()), 0)) {
    words += ", " + item.name;
  }
  return words;
}

void paint_banks(const Canvas& canvas, const QRectF& box, const Picture& picture) {
  constexpr double label_width = 104;
  const auto loads = bank_loads(*picture.timeline, picture.frame);
  const int most = loads ? std::ranges::max(*loads) : 0;
  const Inks inks(canvas.theme);
  const QRectF numbers(box.left(), box.bottom() - 12, label_width - 6, 12);
  canvas.text(numbers, "bank", figure_font(10), canvas.theme.muted, Qt::AlignRight);
  const QString usual = loads ? "no conflict" : "";
  canvas.text(numbers.translated(0, -14), most > 1 ? QString("%1-way conflict").arg(most) : usual,
              figure_font(10, most > 1), most > 1 ? inks.conflict : canvas.theme.muted,
              Qt::AlignRight);
  const double width = (box.width() - label_width) / shared_banks;
  const double height = (box.height() - 16) / std::max(most, 3);
  const int size = width >= 15 ? 10 : 9;
  const int numbered = width >= 13 ? 1 : (width >= 6.5 ? 2 : 4);  // every so many
  for (int bank = 0; bank < shared_banks; ++bank) {
    const int words = loads ? loads->at(bank) : 0;
    const QColor& colour = words > 1 ? inks.conflict : inks.shared;
    const QRectF foot(box.left() + label_width + bank * width, numbers.top() - 2, width - 1.5, 1.5);
    canvas.painter.fillRect(foot, inks.idle);
    for (int word = 1; word <= words; ++word) {
      canvas.painter.fillRect(
          QRectF(foot.left(), foot.top() - word * height, foot.width(), height * 0.85), colour);
    }
    if (bank % numbered == 0) {
      canvas.text({foot.center().x() - 10, numbers.top(), 20, 12}, QString::number(bank),
                  figure_font(size), words > 0 ? colour : canvas.theme.muted, Qt::AlignHCenter);
    }
  }
}

double legend_height(const Picture& picture, double width) {
  return legend_of(picture, Inks(light_theme()), width).back().at.y() + legend_line;
}

void paint_legend(const Canvas& canvas, const QRectF& box, const Picture& picture) {
  for (const LegendItem& item : legend_of(picture, Inks(canvas.theme), box.width())) {
    const QRectF row(box.topLeft() + item.at, QSizeF(box.width(), legend_line));
    const QRectF mark(row.left() + 3, row.center().y() - 6, 12, 12);
    if (item.sample == Sample::cell || item.sample == Sample::hatched_cell) {
      canvas.rounded(mark, 2, blend(canvas.theme.paper, item.colour, 0.24), QPen(item.colour, 1));
    } else if (item.sample == Sample::thread || item.sample == Sample::idle_thread) {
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

void paint_row_names(const Canvas& canvas, const Picture& picture, const TreeLayout& layout,
                     double gutter) {
  const Tree& tree = *picture.tree;
  const size_t until = picture.drawn_until();
  const auto name = [&](const QRectF& row, const QString& text, const QColor& colour, bool bold) {
    const QRectF box(-84, row.top(), 77, row.height());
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
  for (size_t number = 0; number < tree.levels.size(); ++number) {
    const Level& level = tree.levels[number];
    if (level.first_frame > until) {
      continue;
    }
    const QRectF& row = layout.threads[number];
    canvas.text({6 - gutter, row.top(), gutter - 88, row.height()}, shown(level.name),
                figure_font(11, true),
                picture.focus().value_or(number) == number ? canvas.theme.ink : canvas.theme.muted);
    if (!layout.is_direct(level)) {
      const auto [text, colour] = level_note(level, until, canvas.theme);
      name(row, text, colour, colour != canvas.theme.muted);
    }
  }
}

}  // namespace wf::stepping
