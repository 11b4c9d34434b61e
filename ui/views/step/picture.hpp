// One kernel at one moment. The screen and every export paint from this.
#pragma once

#include <QString>

#include "ui/charts/canvas.hpp"
#include "ui/picture/export.hpp"
#include "ui/views/step/tree_layout.hpp"

namespace wf::stepping {

struct Picture {
  TimelinePtr timeline;              // null while there is only the message
  std::shared_ptr<const Tree> tree;  // of the frame's block; null if there are no frames
  size_t frame = 0;
  bool whole = false;  // all of the block's levels, with none singled out
  std::optional<CellRef> picked;
  QString message;     // in place of the tree
  bool headed = true;  // an export may do without title and subtitle

  /// The last frame whose reads and writes are drawn.
  size_t drawn_until() const { return whole ? timeline->frames.size() : frame; }
  /// The level that is at work.
  std::optional<size_t> focus() const {
    return whole ? std::nullopt : std::optional(tree->level_at(frame).value_or(0));
  }
  const Version* picked_value() const {
    return picked && tree->reached(picked->strip, drawn_until())
               ? tree->value(*picked, drawn_until())
               : nullptr;
  }
};

/// The rows of a picture from the top down. The tree's layout starts at the corner of `tree_area`.
struct PictureLayout {
  QRectF heading;
  QRectF code;
  QRectF caption;
  QRectF banks;  // beside the code and the caption; empty where there is no room
  QRectF warps;
  QRectF tree_area;
  QRectF legend;
  TreeLayout tree;
};

/// `zoom` makes the tree that many times as wide as its area.
PictureLayout lay_out_picture(const Picture& picture, QSizeF size, double zoom = 1);

/// How many times that size a picture needs for all of its levels to be in view.
double growth_to_fit(const Picture& picture, QSizeF size);

/// `scroll` is the point of the tree's layout that is at the corner of its area.
void paint_picture(const Canvas& canvas, const Picture& picture, const PictureLayout& layout,
                   QPointF scroll = {});

// ---- Shared by the painters ---------------------------------------------------------------------

/// The room to the left of a tree, for the names of its rows.
inline constexpr double gutter_width = 84;

struct Inks {
  explicit Inks(const Theme& theme);
  QColor of(Place place) const;

  QColor read;
  QColor write;
  QColor conflict;
  QColor waste;
  QColor barrier;
  QColor idle;
  QColor global;
  QColor shared;
  QColor registers;
  QColor lineage;
};

/// Paints what lies in `visible`, in the layout's own coordinates.
void paint_tree(const Canvas& canvas, const Picture& picture, const TreeLayout& layout,
                const QRectF& visible);
/// The names of the rows, to the left of x = 0.
void paint_row_names(const Canvas& canvas, const Picture& picture, const TreeLayout& layout);
double legend_height(const Tree& tree, double width);
void paint_legend(const Canvas& canvas, const QRectF& box, const Tree& tree);
/// Slanted lines over a cell that was fetched for nothing.
void paint_hatch(const Canvas& canvas, const QRectF& box, const QColor& colour);

}  // namespace wf::stepping
