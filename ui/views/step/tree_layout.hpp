// Where the parts of a tree go. Plain arithmetic, so that it is the same on every device.
#pragma once

#include <QRectF>

#include "ui/views/step/tree.hpp"

namespace wf::stepping {

inline constexpr double smallest_font = 7;
/// The width of a digit in most sans-serif fonts, as a share of the font's size.
inline constexpr double digit_width = 0.64;

/// A value as a cell shows it: a long number is rounded, and an index has a line of its own.
std::vector<std::string> cell_lines(const Band& band, const Version& version);

/// Each thread has a column, which the cells above and below it share. When room is short, columns
/// whose values have few digits give way to those with more.
struct TreeLayout {
  std::vector<double> edges;    // of the columns; one more than there are threads
  std::vector<QRectF> strips;   // as in the tree
  std::vector<QRectF> threads;  // a row for each level
  double font = 0;              // the size in pixels at which all values that matter fit
  bool legible = false;         // whether they fit at all
  bool simple = false;          // shuffles go from register to register, with no row of threads
  QSizeF size;

  bool is_direct(const Level& level) const { return simple && level.shuffle_only; }
  QRectF cell_box(const Tree& tree, CellRef at) const;
  QRectF thread_box(size_t level, uint32_t thread) const;
  /// From the level's first strip to its last.
  QRectF level_box(const Tree& tree, size_t level) const;
  std::optional<CellRef> cell_at(const Tree& tree, QPointF point) const;
};

/// As wide as the room, and as high unless the levels would then be too flat to read. The levels
/// below `focus` fold up and give their room to its arrows; those above it stay where they are.
TreeLayout lay_out_tree(const Tree& tree, QSizeF room, std::optional<size_t> focus = {},
                        bool simple = false);

}  // namespace wf::stepping
