#include "ui/views/step/step_figure.hpp"

#include <QFileInfo>
#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/system/resources.hpp"
#include "engine/text/text.hpp"
#include "ui/charts/painters.hpp"
#include "ui/source/syntax.hpp"
#include "ui/views/step/captions.hpp"
#include "ui/widgets/strings.hpp"

namespace wf::stepping {
namespace {

constexpr double margin = 12;

/// The pictures between a title of the user's and the footer, laid out for one width.
class Arrangement {
 public:
  Arrangement(const std::vector<Panel>& panels, double width, const Trim& trim)
      : width_(width),
        title_font_(figure_font(is_narrow(width) ? 12 : 16, true)),
        across_(is_narrow(width) ? 1 : static_cast<double>(panels.size())),
        down_(static_cast<double>(panels.size()) / across_) {
    for (const Panel& panel : panels) {
      pictures_.emplace_back(panel.picture).headed = trim.heading;
    }
    const double room = width - 2 * margin;
    title_ = wrapped(title_font_, trim.heading ? shown(trim.title) : "", room, 3);
    const std::string footer = fmt::format(
        "Simulated by Warpfold {}, which runs the kernel's PTX warp by warp. Nothing is timed.",
        program_version());
    footer_ = wrapped(figure_font(10), trim.footer ? shown(footer) : "", room, 3);
    // Two side by side want more room than half.
    least_growth_ = across_ > 1 ? std::max(1.0, 1440 / std::max(width, 700.0)) : 1;
    for (const Picture& picture : pictures_) {
      least_growth_ =
          std::max(least_growth_, std::min(least_width(picture) * across_ / width, 2.4));
    }
  }

  double height() const {
    double tallest = 0;
    for (const Picture& picture : pictures_) {
      // With no height to fill, a tree is as flat as it can be.
      const PictureLayout flat =
          lay_out_picture(unfolded(picture), {width_ / across_ * least_growth_, 1});
      tallest = std::max(tallest, 1.25 * flat.tree.size.height() - flat.tree_area.height());
    }
    return top() + tallest / least_growth_ * down_ + bottom();
  }

  /// Everything is drawn smaller until the tallest tree fits, and its values fit their cells.
  double growth_at(double height) const {
    double growth = least_growth_;
    for (const Picture& picture : pictures_) {
      growth *= growth_to_fit(unfolded(picture), share_at(height) * growth);
    }
    return growth;
  }

  void paint(const Canvas& canvas, double height) const {
    paint_lines(canvas, title_, title_font_, canvas.theme.ink, 6);
    paint_lines(canvas, footer_, figure_font(10), canvas.theme.muted, height - bottom());
    const double growth = growth_at(height);
    const QSizeF room = share_at(height) * growth;
    QPainter& painter = canvas.painter;
    painter.save();
    painter.translate(0, top());
    painter.scale(1 / growth, 1 / growth);
    for (const Picture& picture : pictures_) {
      paint_picture(canvas, picture, lay_out_picture(picture, room));
      painter.translate(across_ > 1 ? QPointF(room.width(), 0) : QPointF(0, room.height()));
    }
    painter.restore();
  }

 private:
  /// At which its title and its lines of code are whole, so that all frames have one scale.
  static double least_width(const Picture& picture) {
    const Timeline& timeline = *picture.timeline;
    std::set<int> lines = {timeline.frames[picture.frame].line};
    for (const Frame& frame : timeline.frames) {
      lines.insert(frame.moves_data ? frame.line : 0);
    }
    double width = picture.headed
                       ? text_width(figure_font(11, true), shown(title_of(timeline.trace))) + 95
                       : 0;
    for (const int line : picture.whole ? std::set<int>() : lines) {
      const QString code = shown(source_line(timeline.trace, line)).trimmed();
      width = std::max(width, text_width(code_font(9), code) + 145);
    }
    return 2 * margin + width;
  }

  static double height_of(const QStringList& lines, const QFont& font) {
    return lines.empty() ? 0 : static_cast<double>(lines.size()) * line_height(font) + 6;
  }
  QSizeF share_at(double height) const {
    return {width_ / across_, std::max(height - top() - bottom(), 40.0) / down_};
  }
  double top() const { return height_of(title_, title_font_); }
  double bottom() const { return height_of(footer_, figure_font(10)); }

  void paint_lines(const Canvas& canvas, const QStringList& lines, const QFont& font,
                   const QColor& colour, double y) const {
    QRectF row(margin, y, width_ - 2 * margin, line_height(font));
    for (const QString& line : lines) {
      canvas.text(row, line, font, colour);
      row.translate(0, row.height());
    }
  }

  double width_;
  QFont title_font_;
  double across_;
  double down_;
  double least_growth_ = 1;
  std::vector<Picture> pictures_;
  QStringList title_;
  QStringList footer_;
};

PlotOptions options_for(const std::vector<Panel>& panels) {
  PlotOptions options;
  const auto add = [&](const char* name, std::string_view value) {
    if (!value.empty()) {
      options.push_back({name, std::string(value)});
    }
  };
  const auto each = [&](auto text_of) { return join(panels, ",", text_of); };
  const KernelFile& file = panels.front().request.file;
  // Of the last, as a kernel from a file comes first and has no type.
  const TraceRequest& input = panels.back().request;
  add("view", "trace");
  if (!file.path.empty()) {
    add("source", QFileInfo(QString::fromStdString(file.path)).absoluteFilePath().toStdString());
  }
  for (const std::string& word : file.options) {
    add("launch", std::string_view(word).substr(word.starts_with("--") ? 2 : 0));
  }
  add("kernel",
      each([](const Panel& p) { return p.request.file.path.empty() ? p.request.kernel : ""; }));
  add("op", id_of(input.op));
  add("type", input.type ? id_of(*input.type) : "");
  add("block", std::to_string(input.block));
  add("at", format_length(input));
  add("values", input.n > 0 && input.values == sample_numbers(input) ? "" : input.values);
  add("ptx", input.debug_ptx ? "debug" : "");
  add("frame", each([](const Panel& p) { return std::to_string(p.picture.frame + 1); }));
  add("tree", panels.front().picture.whole ? "whole" : "");
  add("lanes", panels.front().picture.all_lanes ? "all" : "");
  if (std::ranges::any_of(panels,
                          [](const Panel& p) { return p.picture.picked_value() != nullptr; })) {
    add("pick", each([](const Panel& p) {
          const auto& cell = p.picture.picked;
          return p.picture.picked_value() != nullptr ? fmt::format("{}:{}", cell->strip, cell->cell)
                                                     : "none";
        }));
  }
  return options;
}

}  // namespace

Figure step_figure(std::vector<Panel> panels) {
  const std::string titles =
      join(panels, " and ", [](const Panel& p) { return title_of(p.picture.timeline->trace); });
  Figure figure{.title = shown(titles + ", simulated"), .options = options_for(panels)};
  figure.height_for = [panels](double width, const Trim& trim) {
    return Arrangement(panels, width, trim).height();
  };
  figure.paint = [all = std::move(panels)](QPainter& painter, const QSizeF& size,
                                           const Theme& theme, const Trim& trim) {
    // On a slide whose type is too large for the tree, the title and the footer shrink with it.
    constexpr double slide_width = 800;
    const double growth =
        size.width() < 1.5 * size.height()
            ? 1
            : std::clamp(slide_width / size.width(), 1.0,
                         Arrangement(all, size.width(), trim).growth_at(size.height()));
    painter.scale(1 / growth, 1 / growth);
    Arrangement(all, size.width() * growth, trim).paint({painter, theme}, size.height() * growth);
  };
  return figure;
}

Animation step_animation(std::vector<Panel> panels) {
  const Playback playback(
      {panels[0].picture.timeline, panels.size() > 1 ? panels[1].picture.timeline : nullptr});
  std::vector<size_t> moments = playback.slides();
  if (moments.empty()) {
    moments = {playback.size() - 1};
  }
  const size_t count = moments.size();
  // Mutable, so that a block's tree is built once for all of its frames.
  return {count, [playback, moments, all = std::move(panels)](size_t number) mutable {
            for (size_t side = 0; side < all.size(); ++side) {
              Picture& picture = all[side].picture;
              picture.frame = playback.frame(moments.at(number), side);
              picture.whole = false;
              picture.picked.reset();
              const size_t scene = picture.timeline->frames[picture.frame].scene;
              if (!picture.tree || picture.tree->scene != scene) {
                picture.tree = std::make_shared<const Tree>(build_tree(*picture.timeline, scene));
              }
            }
            return step_figure(all);
          }};
}

}  // namespace wf::stepping
