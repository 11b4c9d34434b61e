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
  QString message;         // in place of the tree
  bool headed = true;      // an export may do without title and subtitle
  bool all_lanes = false;  // of a shuffle; otherwise only those whose values are used

  /// The last frame whose reads and writes are drawn.
  size_t drawn_until() const { return whole ? timeline->frames.size() : frame; }
  /// The level that is at work.
  std::optional<size_t> focus() const {
    return whole ? std::nullopt : std::optional(tree->level_at(frame).value_or(0));
  }
  /// The race that the picture singles out, if any.
  const Race* race() const {
    const auto found = std::ranges::find_if(timeline->races, [&](const Race& race) {
      return whole ? timeline->frames[race.later.frame].scene == tree->scene
                   : race.later.frame == frame;
    });
    return found == timeline->races.end() || picked_value() != nullptr ? nullptr : &*found;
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
  QRectF banks;       // beside the code and the caption, or below them
  double gutter = 0;  // the room to the left of the tree, for the names of its rows
  QRectF warps;
  QRectF tree_area;
  QRectF legend;
  TreeLayout tree;
};

/// `zoom` makes the tree that many times as wide as its area.
PictureLayout lay_out_picture(const Picture& picture, QSizeF size, double zoom = 1);

/// At the end of its block, where no level is folded up. Its size holds for all of the block's
/// frames.
Picture unfolded(Picture picture);
/// How many times that size a picture needs for all of its levels to be in view and, if that does
/// not take too much, for its values to fit their cells.
double growth_to_fit(const Picture& picture, QSizeF size);

/// `scroll` is the point of the tree's layout that is at the corner of its area.
void paint_picture(const Canvas& canvas, const Picture& picture, const PictureLayout& layout,
                   QPointF scroll = {});

// ---- Shared by the painters ---------------------------------------------------------------------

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
void paint_row_names(const Canvas& canvas, const Picture& picture, const TreeLayout& layout,
                     double gutter);
double gutter_width(const Tree& tree);
double legend_height(const Picture& picture, double width);
void paint_legend(const Canvas& canvas, const QRectF& box, const Picture& picture);
/// The words of the caption and the legend, for the glossary to explain.
QString words_of(const Picture& picture);
std::string caption_of(const Picture& picture);
/// A pile for each bank, of the words that one warp wants from it.
void paint_banks(const Canvas& canvas, const QRectF& box, const Picture& picture);
/// Slanted lines over a cell that was fetched for nothing.
void paint_hatch(const Canvas& canvas, const QRectF& box, const QColor& colour);

}  // namespace wf::stepping
