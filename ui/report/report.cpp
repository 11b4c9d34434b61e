#include "ui/report/report.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "engine/analysis/findings.hpp"
#include "engine/formats/built_in.hpp"
#include "engine/system/files.hpp"
#include "engine/system/resources.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "ui/charts/painters.hpp"
#include "ui/picture/picture_settings.hpp"
#include "ui/report/html.hpp"
#include "ui/report/sections.hpp"

namespace wf {
namespace {

bool shows_a_value(const Chart& chart) {
  const auto drawn = [](const Curve& curve) {
    return std::ranges::any_of(curve.dots, &Dot::drawn);
  };
  return chart.heat_map ||
         std::ranges::any_of(chart.plots,
                             [&](auto& p) { return std::ranges::any_of(p.curves, drawn); }) ||
         std::ranges::any_of(chart.groups, [](const BarGroup& group) {
           return !std::ranges::all_of(group.bars,
                                       [](const Bar& bar) { return bar.segments.empty(); });
         });
}

void add_part(const RunPtr& run, const ChartRequest& request, reporting::ChartChoice& choice) {
  // Each part takes a pass over all of the points.
  if (choice.parts_tried == (run->points.size() > 20'000 ? 12U : 48U)) {
    ++choice.parts_left_out;
    return;
  }
  ++choice.parts_tried;
  if (Chart chart = describe_chart({run}, request).chart; shows_a_value(chart)) {
    choice.parts.push_back(std::move(chart));
  }
}

void add_jobs(const RunPtr& run, ChartRequest request, reporting::ChartChoice& choice) {
  std::set<std::pair<Op, Type>> jobs;
  for (const Measurement& m : run->points) {
    jobs.emplace(m.point.op, m.point.type);
  }
  for (const auto& [op, type] : jobs) {
    request.only = {{op_axis(), {std::string(id_of(op))}},
                    {type_axis(), {std::string(id_of(type))}}};
    add_part(run, request, choice);
  }
}

/// Another tool's benchmarks need not share an axis, so one chart may leave some out.
void add_other_benchmarks(const RunPtr& run, const Chart& first, reporting::ChartChoice& choice) {
  std::map<std::string, PointList> left_out;
  for (const Measurement* m : imported_points(*run)) {
    left_out[m->point.kernel].push_back(m);
  }
  for (const Plot& plot : first.plots) {
    for (const Curve& curve : plot.curves) {
      for (const Dot& dot : curve.dots) {
        left_out.erase(dot.source.measurement->point.kernel);
      }
    }
  }
  for (const BarGroup& group : first.groups) {
    for (const Bar& bar : group.bars) {
      left_out.erase(bar.source.measurement->point.kernel);
    }
  }
  for (const auto& [name, points] : left_out) {
    const std::optional<Axis> x = likely_x_axis(points);
    const bool bars = !x || x == device_axis();
    add_part(run,
             {.view = bars ? View::ladder : View::curves,
              .x = bars ? std::nullopt : x,
              .only = {{kernel_axis(), {name}}}},
             choice);
  }
}

/// Other views that have something to add to the experiment's own.
std::vector<ChartRequest> further_requests(const Run& run, const Described& first) {
  const AxisValues& axes = first.axes;
  if (axes.has_imported()) {
    // A metric that the file lacks falls back on the time, and that chart is kept only once.
    std::vector<ChartRequest> requests(3, default_request(run));
    requests[1].metric = Metric::throughput;
    requests[2].metric = Metric::time;
    return requests;
  }
  const std::optional<Axis> x = first.request.view == View::curves ? first.request.x : size_axis();
  std::vector<ChartRequest> requests;
  if (axes.varies(*x)) {
    requests.push_back({.x = x});
  }
  if (axes.varies(width_axis()) && axes.varies(kernel_axis())) {
    requests.push_back({.view = View::heat_map});
  } else if (axes.varies(size_axis())) {
    requests.push_back({.metric = Metric::time, .x = size_axis()});
  }
  if (axes.varies(memory_axis())) {
    requests.push_back({.view = View::memory});
  } else if (axes.varies(kernel_axis()) && x == size_axis() &&
             first.request.view != View::accuracy) {
    requests.push_back({.view = View::ladder});
  }
  return requests;
}

std::string opening_of(const Run& run, const Preset* preset) {
  std::string origin = describe_origin(run);
  append(origin, " · ", describe_versions(run));
  std::string text = html::element(R"(p class="muted")", origin);
  text += html::element("p", preset != nullptr ? preset->text : "");
  text += reporting::tally(run);
  for (const std::string& remark : run.remarks) {
    text += html::element("p", remark);
  }
  return text;
}

}  // namespace

void require_report_name(const std::string& path) {
  if (extension_of(path) != ".html" && extension_of(path) != ".htm") {
    throw InputError("a report is an HTML page, so end " + quote(path) + " in .html");
  }
}

reporting::ChartChoice reporting::choose_charts(const RunPtr& run) {
  ChartChoice choice;
  Described first = describe_chart({run}, default_request(*run));
  if (first.request.only.contains(op_axis()) || first.request.only.contains(type_axis())) {
    add_jobs(run, default_request(*run), choice);
  }
  if (!choice.parts.empty()) {
    return choice;
  }
  choice.whole.push_back(first.chart);
  add_other_benchmarks(run, first.chart, choice);
  for (const ChartRequest& request : further_requests(*run, first)) {
    Chart chart = describe_chart({run}, request).chart;
    if (shows_a_value(chart) &&
        std::ranges::count(choice.whole, chart.options, &Chart::options) == 0) {
      choice.whole.push_back(std::move(chart));
    }
  }
  return choice;
}

Report::Report(const RunPtr& run, std::string title) : title_(std::move(title)) {
  using namespace reporting;
  ChartChoice choice = choose_charts(run);
  const Preset* preset = find_preset(run->preset);
  if (title_.empty() && preset != nullptr) {
    title_ = preset->title;
    append(title_, ", ", hardware_name(*run));
  } else if (title_.empty() && choice.parts.empty()) {
    title_ = choice.whole.front().title;
  } else if (title_.empty()) {
    title_ = choice.whole.empty() ? "Reductions" : run->imported_from + " results";
    append(title_, ", ", hardware_name(*run));
  }
  opening_ = opening_of(*run, preset);
  for (auto* charts : {&choice.whole, &choice.parts}) {
    for (Chart& chart : *charts) {
      drawings_.push_back(
          {std::make_shared<const Chart>(std::move(chart)), charts == &choice.parts});
    }
  }
  parts_left_out_ = choice.parts_left_out;
  const std::string findings = findings_of(*run);
  sections_ = {{"findings", "Findings", findings.empty() ? "" : html::preformatted(findings)},
               {"problems", "Wrong, failed and skipped points", problems_section(*run)},
               {"kernels", "Kernels", kernels_section(run)},
               {"method", "Method", method_section(*run)},
               {"machine", "GPU and versions", machine_section(*run)},
               {"points", "Table", points_section(run)}};
  std::erase_if(sections_, [](const Section& section) { return section.html.empty(); });
}

bool Report::draw_next() {
  if (drawn_ == drawings_.size()) {
    return false;
  }
  Drawing& drawing = drawings_[drawn_++];
  // The paper style's font has a like on every reader's machine. The page itself is the footer.
  const PictureSettings settings{.style = PictureStyle::paper,
                                 .size = {drawing.part ? 448.0 : 920.0, {}},
                                 .font_points = drawing.part ? 8.5 : 9.5,
                                 .trim = {.footer = false}};
  drawing.svg = to_svg(chart_figure(drawing.chart), settings).toStdString();
  return true;
}

std::string Report::charts_html() const {
  std::string whole;
  std::string parts;
  for (const Drawing& drawing : drawings_) {
    (drawing.part ? parts : whole) += "<figure>" + drawing.svg + "</figure>\n";
  }
  whole += parts.empty() ? "" : "<div class=\"parts\">\n" + parts + "</div>\n";
  if (parts_left_out_ > 0) {
    whole += html::element("p", fmt::format("{} more parts of the run have no chart here; "
                                            "'warpfold plot --only' draws any of them.",
                                            parts_left_out_));
  }
  return whole;
}

std::string Report::html() const {
  std::vector<Section> sections = sections_;
  // Findings are short, and there may be pages of charts.
  sections.insert(sections.begin() + (sections.front().id == "findings" ? 1 : 0),
                  {"charts", "Charts", charts_html()});
  std::string body = html::element("h1", title_) + opening_ + "<nav>";
  for (const Section& section : sections) {
    body += html::element(fmt::format(R"(a href="#{}")", section.id), section.heading);
  }
  body += "</nav>\n";
  for (const Section& section : sections) {
    body += html::element(fmt::format(R"(h2 id="{}")", section.id), section.heading) + section.html;
  }
  body += html::element(R"(p class="muted")",
                        fmt::format("Written by Warpfold {}.", program_version()));
  return html::page(title_, body);
}

}  // namespace wf
