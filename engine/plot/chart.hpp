// What a chart shows, as plain values. The screen and every export draw from this one description.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/run.hpp"
#include "engine/plot/plot_axis.hpp"
#include "engine/plot/plot_option.hpp"
#include "engine/plot/style.hpp"

namespace wf {

struct Comparison;
struct PointPair;

/// A run never changes once it is shared, so any thread may read it.
using RunPtr = std::shared_ptr<const Run>;

/// The point behind a dot or a bar.
struct Source {
  const Run* run = nullptr;
  const Measurement* measurement = nullptr;
  const PointPair* pair = nullptr;  // in a chart of ratios
};

/// Only `plain` and `cached` dots have a height. The others break the line and are marked below it.
enum class DotKind { plain, cached, off_scale, wrong, missing };

struct Dot {
  double x = 0;
  double y = 0;
  double low = 0;  // the band: y at the two quartiles of the time
  double high = 0;
  DotKind kind = DotKind::plain;
  Source source;
  bool unsure = false;  // a ratio that may well be 1

  bool drawn() const { return kind == DotKind::plain || kind == DotKind::cached; }
};

/// A `level` stands for a kernel that lacks the x setting: it spans the plot and has no markers.
enum class CurveKind { line, dots, level };

struct Curve {
  std::string kernel;
  std::string name;
  CurveStyle style;
  CurveKind kind = CurveKind::line;
  std::vector<Dot> dots;        // by rising x
  bool kernel_markers = false;  // its dots are kernels, each in its own style, and it has no legend
};

/// A labelled line at a fixed value, such as the GPU's peak.
struct Guide {
  double value = 0;
  std::string label;
};

struct Plot {
  PlotAxis x;
  PlotAxis y;
  std::vector<Curve> curves;
  std::vector<Guide> x_guides;
  std::vector<Guide> y_guides;
  bool whiskers = false;  // in place of bands, which would hide each other; curves stand apart
  std::string heading;    // says what it is for, where a chart has several
};

struct Segment {
  double length = 0;
  Colour colour;
};

struct Bar {
  std::string label;
  std::optional<CurveStyle> marker;
  std::vector<Segment> segments;
  std::string absent;              // stands in place of the segments
  std::vector<std::string> cells;  // one for each column
  Source source;
  size_t lane = 0;         // its place in a row that has a bar for each run
  bool starts_row = true;  // otherwise it shares the row and the label of the bar before
};

struct BarGroup {
  std::string heading;
  PlotAxis axis;
  std::vector<std::string> columns;
  std::vector<Bar> bars;
  std::vector<Guide> guides;
  size_t lanes = 1;
};

/// A cell is a bar with one segment, in its kernel's colour, and one figure.
struct HeatMap {
  struct Cell {
    size_t column;
    size_t row;
    size_t place_in_key;
    Bar bar;
  };
  PlotAxis x;  // both of categories
  PlotAxis y;
  std::vector<Cell> cells;
};

struct Swatch {
  std::string name;
  Colour colour;
};

struct Note {
  std::string text;
  bool alarming = false;
};

/// Has plots, side by side under the first one's legend; or bar groups, one above the other; or a
/// heat map; or none, and then `blank` says why.
struct Chart {
  std::string title;
  std::string subtitle;
  std::string origin;  // "Recorded"
  std::string footer;
  std::string blank;
  std::vector<Plot> plots;
  std::vector<BarGroup> groups;
  std::optional<HeatMap> heat_map;
  std::vector<Swatch> key;
  std::vector<Note> notes;
  std::vector<std::string> run_labels;  // empty for a single run
  /// In a chart of ratios, each run's with the reference, whose own is null.
  std::vector<std::shared_ptr<const Comparison>> comparisons;
  std::vector<RunPtr> runs;  // keeps every Source alive
  std::string method;        // follows the footer in exports
  PlotOptions options;       // with which `warpfold plot` draws this from those runs
};

}  // namespace wf
