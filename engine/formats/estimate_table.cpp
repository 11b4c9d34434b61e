#include "engine/formats/estimate_table.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/axes.hpp"
#include "engine/core/measurement.hpp"
#include "engine/formats/model_json.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

std::string readable_estimates(std::span<const EstimateRow> rows, std::string_view gpu) {
  std::vector<Axis> axes;
  std::ranges::copy_if(built_in_axes(), std::back_inserter(axes), [&](const Axis& axis) {
    return axis.required || std::ranges::any_of(rows, [&](const EstimateRow& row) {
             const Case& point = row.estimate.point;
             return !axis.derived && axis.applies(point) && axis.text(point) != default_text(axis);
           });
  });
  Table table;
  std::ranges::transform(axes, std::back_inserter(table.columns), &Axis::id);
  table.columns.insert(table.columns.end(),
                       {"estimated time", "estimated GB/s", "limited by", "note"});
  for (const auto& [estimate, why_none] : rows) {
    Row& row = table.rows.emplace_back();
    for (const Axis& axis : axes) {
      row.emplace_back(axis.shortened(axis.text(estimate.point)));
    }
    if (why_none.empty()) {
      row.insert(row.end(), {format_seconds(estimate.seconds),
                             format_figure(bandwidth_gb_s(estimate.point, estimate.seconds)),
                             std::string(id_of(estimate.limited_by))});
    }
    row.resize(table.columns.size());
    row.back() = why_none;
  }
  return fmt::format("Estimated for an {}. Nothing was measured, and no result was checked.\n\n{}",
                     capitalised(gpu), render(table, Format::table));
}

}  // namespace

std::string render_estimates(std::span<const EstimateRow> rows, std::string_view gpu,
                             Format format) {
  if (format == Format::table) {
    return readable_estimates(rows, gpu);
  }
  Table table;
  std::ranges::transform(built_in_axes(), std::back_inserter(table.columns), &Axis::id);
  table.columns.insert(table.columns.end(),
                       {"origin", "gpu", "estimated_time_s", "limited_by", "note"});
  for (const auto& [estimate, why_none] : rows) {
    Row& row = table.rows.emplace_back();
    for (const Axis& axis : built_in_axes()) {
      row.push_back(axis.value(estimate.point));
    }
    row.insert(row.end(), {std::string("estimated"), std::string(gpu)});
    if (why_none.empty()) {
      row.insert(row.end(), {*whole_text_as<double>(format_rounded(estimate.seconds)),
                             std::string(id_of(estimate.limited_by))});
    }
    row.resize(table.columns.size());
    row.back() = why_none;
  }
  return render(table, format);
}

std::vector<EstimateRow> estimates_from_json(std::string_view text) {
  const JsonDocument document(text);
  std::vector<EstimateRow> rows;
  for (const Json item : document.root().items()) {
    auto& [estimate, why_none] = rows.emplace_back();
    read_json(item, estimate.point);
    item.read("estimated_time_s", estimate.seconds);
    item.read("limited_by", estimate.limited_by);
    item.read("note", why_none);
  }
  return rows;
}

}  // namespace wf
