#pragma once

#include <string>
#include <vector>

#include "engine/plot/chart.hpp"

namespace wf {

/// Throws an InputError unless it ends in .html or .htm, so that no run is written over by a slip.
void require_report_name(const std::string& path);

/// A run as one HTML page that needs no script and no other file. It is made in three steps, as
/// only the drawing must be on the UI thread.
class Report {
 public:
  /// Works out the charts and writes the text, on any thread. An empty title gets the usual one.
  Report(const RunPtr& run, std::string title);

  /// Draws one chart, on the UI thread. False once none is left.
  bool draw_next();

  /// With the charts that have been drawn.
  std::string html() const;

 private:
  struct Drawing {
    std::shared_ptr<const Chart> chart;
    bool part = false;
    std::string svg;
  };

  struct Section {
    std::string id;
    std::string heading;
    std::string html;
  };

  std::string charts_html() const;

  std::string title_;
  std::string opening_;
  std::vector<Drawing> drawings_;
  size_t drawn_ = 0;
  size_t parts_left_out_ = 0;
  std::vector<Section> sections_;  // all but the charts
};

}  // namespace wf
