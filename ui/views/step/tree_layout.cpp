#include "ui/views/step/tree_layout.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "engine/text/text.hpp"

namespace wf::stepping {
namespace {

constexpr double widest_column = 64;
constexpr double largest_font = 20;

constexpr double cell_padding = 2.6;
// The height of a line of cells, which all other heights are multiples of.
constexpr double least_unit = 12;
constexpr double least_bare_unit = 8;  // with no values in it
constexpr double most_unit = 34;
constexpr double folded_share = 0.3;

bool in_columns(const Tree& tree, const Band& band) {
  return band.cells_a_line <= tree.threads;
}

std::vector<size_t> digits_by_column(const Tree& tree) {
  std::vector<size_t> digits(tree.threads, 1);
  for (const Band& band : tree.bands) {
    for (size_t cell = 0; cell < band.cells() && in_columns(tree, band); ++cell) {
      size_t& most = digits[cell % band.cells_a_line];
      for (const Version& version : band.history[cell]) {
        for (const std::string& line : cell_lines(band, version)) {
          most = std::max(most, version.unused ? 0 : line.size());
        }
      }
    }
  }
  return digits;
}

void place_columns(const Tree& tree, double width, TreeLayout& layout) {
  const double even = width / tree.threads;
  std::vector<double> widths(tree.threads, even);
  if (even >= smallest_font * digit_width + cell_padding) {
    const std::vector<size_t> digits = digits_by_column(tree);
    const auto all = static_cast<double>(std::accumulate(digits.begin(), digits.end(), size_t{0}));
    layout.font = std::min(largest_font,
                           std::floor((width - tree.threads * cell_padding) / all / digit_width));
    const auto widen_to = [&](double least) {
      std::ranges::transform(digits, widths.begin(), [&](size_t count) {
        return std::max(least,
                        static_cast<double>(count) * digit_width * layout.font + cell_padding);
      });
      return std::accumulate(widths.begin(), widths.end(), 0.0);
    };
    // What is left over goes to the narrowest columns, so with room enough all are alike.
    double least = 0;
    for (double step = even; step > 1e-4 && layout.font >= smallest_font; step /= 2) {
      least += widen_to(least + step) <= width + 1e-6 ? step : 0;
      widen_to(least);
    }
  }
  layout.legible = layout.font >= smallest_font;
  layout.font = std::max(layout.font, smallest_font);
  layout.edges.assign(1, 0);
  for (const double column : widths) {
    layout.edges.push_back(layout.edges.back() + column);
  }
}

/// Arrows that cross the picture need more height than those that fall straight.
double gap_for(const Tree& tree, const Level& level, bool write) {
  double gap = 0.25;
  for (const Arrow& arrow : level.arrows) {
    if (arrow.write == write) {
      const bool straight = in_columns(tree, tree.band_of(arrow.at.strip)) &&
                            arrow.at.cell % tree.threads == arrow.thread;
      gap = std::max(gap, straight ? 0.55 : 1.35);
    }
  }
  return gap;
}

struct Heights {
  double unit = 1;            // a line of cells
  double stretch = 1;         // of the gaps that arrows cross
  size_t focus = ~size_t{0};  // the last level that is not folded up
  double focus_stretch = 1;
};

/// Returns the height of the whole.
double stack_rows(const Tree& tree, const Heights& heights, TreeLayout& layout) {
  const double width = layout.edges.back();
  double unit = heights.unit;
  double y = 0;
  const auto stack = [&](const std::vector<size_t>& strips, double above) {
    for (const size_t strip : strips) {
      const Band& band = tree.band_of(strip);
      const double height =
          unit * static_cast<double>(band.lines()) * (band.format.index_offset != 0 ? 1.7 : 1);
      y += y > 0 ? above * unit : 0;
      layout.strips[strip] = {0, y, width, height};
      y += height;
      above = 0.3;
    }
  };
  layout.strips.resize(tree.strips.size());
  layout.threads.clear();
  for (const Level& level : tree.levels) {
    const size_t number = layout.threads.size();
    unit = heights.unit * (number > heights.focus ? folded_share : 1);
    const double stretch = number > heights.focus    ? 0.5
                           : number == heights.focus ? heights.focus_stretch
                                                     : heights.stretch;
    stack(level.sources, 0.5);
    if (layout.is_direct(level)) {
      const double gap = (number == heights.focus ? 2.4 : 1.5) * unit * stretch;
      layout.threads.emplace_back(0, y, width, gap);
      stack(level.targets, gap / unit);
      continue;
    }
    y += gap_for(tree, level, false) * unit * stretch;
    layout.threads.emplace_back(0, y, width, 0.8 * unit);
    y += 0.8 * unit;
    stack(level.targets, gap_for(tree, level, true) * stretch);
  }
  layout.size = {width, y + 0.35 * heights.unit};
  return layout.size.height();
}

}  // namespace

std::vector<std::string> cell_lines(const Band& band, const Version& version) {
  const std::string text = value_text(band, version);
  std::vector<std::string> lines;
  for (const std::string_view part : split(text, ' ')) {
    const auto number = whole_text_as<double>(part);
    const std::string rounded = number ? fmt::format("{:.3g}", *number) : "";
    const bool shorten = number && part.size() > 5 && rounded.size() < part.size();
    lines.emplace_back(shorten ? rounded : part == "none" ? "-" : part);
  }
  return lines;
}

QRectF TreeLayout::cell_box(const Tree& tree, CellRef at) const {
  const Band& band = tree.band_of(at.strip);
  const QRectF& strip = strips[at.strip];
  const size_t line = at.cell / band.cells_a_line;
  const size_t column = at.cell % band.cells_a_line;
  const double height = strip.height() / static_cast<double>(band.lines());
  const double top = strip.top() + height * static_cast<double>(line);
  if (in_columns(tree, band)) {
    return {edges[column], top, edges[column + 1] - edges[column], height};
  }
  if (band.cells_a_line % tree.threads == 0) {  // a thread's vector stands above it
    const size_t share = band.cells_a_line / tree.threads;
    const size_t thread = column / share;
    const double width = (edges[thread + 1] - edges[thread]) / static_cast<double>(share);
    return {edges[thread] + width * static_cast<double>(column % share), top, width, height};
  }
  const double width = strip.width() / static_cast<double>(band.cells_a_line);
  return {width * static_cast<double>(column), top, width, height};
}

QRectF TreeLayout::thread_box(size_t level, uint32_t thread) const {
  const size_t column = std::min<size_t>(thread, edges.size() - 2);
  return {edges[column], threads[level].top(), edges[column + 1] - edges[column],
          threads[level].height()};
}

QRectF TreeLayout::level_box(const Tree& tree, size_t level) const {
  QRectF box = threads[level];
  for (const Arrow& arrow : tree.levels[level].arrows) {
    box |= strips[arrow.at.strip];
  }
  return box;
}

std::optional<CellRef> TreeLayout::cell_at(const Tree& tree, QPointF point) const {
  for (size_t strip = 0; strip < strips.size(); ++strip) {
    for (size_t cell = 0; strips[strip].contains(point) && cell < tree.band_of(strip).cells();
         ++cell) {
      if (cell_box(tree, {strip, cell}).contains(point)) {
        return CellRef{strip, cell};
      }
    }
  }
  return std::nullopt;
}

TreeLayout lay_out_tree(const Tree& tree, QSizeF room, std::optional<size_t> focus, bool simple) {
  TreeLayout layout{.simple = simple};
  place_columns(tree, std::clamp(room.width(), 1.0, widest_column * tree.threads), layout);
  Heights heights;
  // Cells grow no higher than their text needs. Any further room goes to the arrows.
  heights.unit = std::clamp(room.height() / stack_rows(tree, heights, layout),
                            layout.legible ? least_unit : least_bare_unit,
                            std::clamp(layout.font * 1.9, 18.0, most_unit));
  const auto fill_room_by = [&](double& stretch, double least, double most) {
    stretch = 0;
    const double bare = stack_rows(tree, heights, layout);
    stretch = 1;
    const double gaps = std::max(stack_rows(tree, heights, layout) - bare, 1.0);
    stretch = std::clamp((room.height() - bare) / gaps, least, most);
    stack_rows(tree, heights, layout);
  };
  fill_room_by(heights.stretch, 0.7, 2.5);
  if (focus) {
    heights.focus = *focus;
    fill_room_by(heights.focus_stretch, heights.stretch, 6);
  }
  layout.font = std::min(layout.font, std::floor(heights.unit * 0.86));
  return layout;
}

}  // namespace wf::stepping
