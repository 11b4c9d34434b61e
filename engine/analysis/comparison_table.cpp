#include "engine/analysis/comparison_table.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/axis_values.hpp"
#include "engine/core/metrics.hpp"
#include "engine/formats/table.hpp"
#include "engine/json/json_writer.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

Value figure(std::optional<double> number) {
  return number ? Value(whole_text_as<double>(format_rounded(*number)).value_or(*number)) : Value();
}

Value word(std::string_view text) {
  return text.empty() ? Value() : Value(std::string(text));
}

std::string_view clock_of(const PointPair& pair) {
  return pair.ratio ? clock_word(*pair.after, pair.ratio->clock) : "";
}

/// Adds the old and the new value of each metric that was asked for.
template <class Spell>
void add_metrics(const Comparison& comparison, const PointPair& pair, Row& row, Spell spell) {
  for (const Metric metric : comparison.metrics) {
    for (const Measurement* side : {pair.before, pair.after}) {
      const bool right = side != nullptr && side->status == Status::ok;
      row.push_back(spell(right ? metric_of(*side, metric) : std::nullopt, info_of(metric).unit));
    }
  }
}

// Scripts depend on these names and their order. The axes after `chunk` get columns at the end.
Table full_table(const Comparison& comparison) {
  const ptrdiff_t leading = &axis_named("chunk") + 1 - built_in_axes().data();
  Table table;
  for (const Axis& axis : built_in_axes()) {
    table.columns.push_back(axis.id);
  }
  table.columns.insert(table.columns.begin() + leading,
                       {"axes", "verdict", "ratio", "ratio_low", "ratio_high", "clock",
                        "old_time_s", "new_time_s", "old_status", "new_status", "note"});
  for (const Metric metric : comparison.metrics) {
    const std::string name(info_of(metric).csv_column);
    table.columns.insert(table.columns.end(), {"old_" + name, "new_" + name});
  }
  for (const PointPair& pair : comparison.pairs) {
    Row& row = table.rows.emplace_back();
    for (const Axis& axis : built_in_axes()) {
      row.push_back(axis.value(pair.either().point));
    }
    const Interval* interval = pair.interval();
    const auto status = [](const Measurement* m) { return word(m ? id_of(m->status) : ""); };
    row.insert(
        row.begin() + leading,
        {word(axes_of(pair)), word(id_of(pair.verdict)),
         pair.ratio ? figure(pair.ratio->value) : Value(),
         interval ? figure(interval->low) : Value(), interval ? figure(interval->high) : Value(),
         word(clock_of(pair)), figure(compared_time_s(pair, pair.before)),
         figure(compared_time_s(pair, pair.after)), status(pair.before), status(pair.after),
         word(remark_on(pair))});
    add_metrics(comparison, pair, row, [](auto value, Unit) { return figure(value); });
  }
  return table;
}

Table readable_table(const Comparison& comparison, bool matched) {
  const std::vector<Axis> axes = telling_axes(comparison);
  Table table;
  for (const Axis& axis : axes) {
    table.columns.push_back(axis.id);
  }
  table.columns.insert(table.columns.end(),
                       {"axes", "clock", "old", "new", "new/old", "interval", "verdict"});
  for (const Metric metric : comparison.metrics) {
    const std::string name(id_of(metric));
    table.columns.insert(table.columns.end(), {"old " + name, "new " + name});
  }
  table.columns.emplace_back("note");
  for (const PointPair& pair : comparison.pairs) {
    if (pair.matched() != matched) {
      continue;
    }
    Row& row = table.rows.emplace_back();
    for (const Axis& axis : axes) {
      row.push_back(word(axis.text(pair.either().point)));
    }
    const auto time = [&](const Measurement* side) {
      const auto seconds = compared_time_s(pair, side);
      return word(seconds ? format_seconds(*seconds) : "");
    };
    row.insert(row.end(),
               {word(axes_of(pair)), word(clock_of(pair)), time(pair.before), time(pair.after),
                word(pair.ratio ? fmt::format("{:.3f}", pair.ratio->value) : ""),
                word(describe_interval(pair)), word(id_of(pair.verdict))});
    add_metrics(comparison, pair, row,
                [](auto value, Unit unit) { return word(format_value(value, unit)); });
    row.push_back(word(remark_on(pair)));
  }
  return table;
}

std::string heading_of(const Run& run) {
  const std::string versions = describe_versions(run);
  return describe_origin(run) + (versions.empty() ? "" : " (" + versions + ")");
}

JsonText texts_to_json(const std::vector<std::string>& texts) {
  return json_list(texts, [](std::string_view text) { return to_json(text); }, Layout::line_each);
}

}  // namespace

std::vector<Axis> telling_axes(const Comparison& comparison) {
  PointList points(comparison.pairs.size());
  std::ranges::transform(comparison.pairs, points.begin(),
                         [](const PointPair& pair) { return &pair.either(); });
  const AxisValues values(points);
  std::vector<Axis> axes;
  std::ranges::copy_if(built_in_axes(), std::back_inserter(axes), [&](const Axis& axis) {
    return axis == kernel_axis() || axis == size_axis() || values.varies(axis);
  });
  return axes;
}

std::string axes_of(const PointPair& pair) {
  return describe(coordinates_of(pair.either().point));
}

std::optional<double> compared_time_s(const PointPair& pair, const Measurement* side) {
  // Side by side, two times on different clocks would read as a change.
  if (side == nullptr || side->status != Status::ok || pair.verdict == Verdict::no_common_time) {
    return std::nullopt;
  }
  const auto& timing = side->timing(pair.ratio ? pair.ratio->clock : side->best_clock());
  return timing ? std::optional(timing->median_s()) : std::nullopt;
}

std::string comparison_to_csv(const Comparison& comparison) {
  return render(full_table(comparison), Format::csv);
}

std::string comparison_to_json(const Run& before, const Run& after, const Comparison& comparison,
                               const std::optional<GateResult>& gate) {
  JsonObject json(Layout::line_each);
  json.add("old", std::string_view(heading_of(before)));
  json.add("new", std::string_view(heading_of(after)));
  json.add("warnings", texts_to_json(comparison.warnings));
  if (gate) {
    json.add("gate", JsonObject()
                         .add("passed", gate->outcome() == GateOutcome::pass)
                         .add("unproven", gate->unproven)
                         .add("failures", texts_to_json(gate->failures))
                         .add("outcome", gate->outcome())
                         .add("measure_again", texts_to_json(gate->measure_again))
                         .finish());
  }
  std::string points = render(full_table(comparison), Format::json);
  points.pop_back();  // its line end
  return json.add("points", JsonText{std::move(points)}).finish().text + '\n';
}

std::string comparison_to_text(const Run& before, const Run& after, const Comparison& comparison) {
  std::string text = fmt::format("Old: {}\nNew: {}\n", printable(heading_of(before)),
                                 printable(heading_of(after)));
  for (const bool matched : {true, false}) {
    if (const Table table = readable_table(comparison, matched); !table.rows.empty()) {
      text += (matched ? "\n" : "\nUnmatched points:\n") + render(table, Format::table);
    }
  }
  text += '\n';
  for (const std::string& warning : comparison.warnings) {
    text += "Warning: " + printable(warning) + ".\n";
  }
  return comparison.pairs.empty() ? text : text + count_verdicts(comparison) + ".\n";
}

}  // namespace wf
