#include "app/cli/tune_ranking.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "app/cli/case_options.hpp"
#include "app/cli/measuring.hpp"
#include "app/command/console.hpp"
#include "engine/analysis/tuning.hpp"
#include "engine/core/metrics.hpp"
#include "engine/core/shape.hpp"
#include "engine/estimate/estimate.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// A row for each variant, the best first.
class Ranking {
 public:
  Ranking(const std::vector<UserKernel>& kernels, Format format)
      : kernels_(kernels), readable_(format == Format::table) {}

  std::string name_of(const Case& point) const {
    const UserKernel* kernel = find_user_kernel(kernels_, point.kernel);
    return kernel != nullptr ? describe_variant(*kernel, point) : point.kernel;
  }

  Table measured(const std::vector<Measurement>& points) const {
    Table table{{"variant", "n", "status", readable_ ? "time" : "time_s", "bandwidth_gb_s", "grid",
                 "registers", "occupancy", "round", "note"},
                {}};
    for (const Measurement& m : points) {
      const bool ok = m.status == Status::ok;
      const auto& usage = m.usage;
      table.rows.push_back(
          {name_of(m.point), m.point.n, std::string(id_of(m.status)),
           figure(ok ? metric_of(m, Metric::time) : std::nullopt, Unit::seconds),
           figure(ok ? metric_of(m, Metric::bandwidth) : std::nullopt, Unit::plain),
           usage ? usage->grid : Value(), usage ? usage->registers : Value(),
           usage ? figure(usage->occupancy, Unit::plain) : Value(),
           m.round != 0 ? m.round : Value(), m.note});
    }
    return table;
  }

  Row estimated(const Measurement& m, const std::optional<Estimate>& estimate) const {
    return {name_of(m.point),
            m.point.n,
            std::string(id_of(m.status)),
            estimate ? figure(estimate->seconds, Unit::seconds) : Value(),
            std::string(estimate ? id_of(estimate->limited_by) : ""),
            m.note};
  }

  Table no_estimates() const {
    return {{"variant", "n", "status", readable_ ? "estimated time" : "estimated_time_s",
             "limited_by", "note"},
            {}};
  }

 private:
  Value figure(std::optional<double> value, Unit unit) const {
    if (!value) {
      return {};
    }
    return readable_ ? Value(format_value(value, unit))
                     : *whole_text_as<double>(format_rounded(*value));
  }

  const std::vector<UserKernel>& kernels_;
  bool readable_;
};

std::optional<Estimate> try_to_estimate(const UserKernel& kernel, Measurement& m) {
  try {
    return m.status == Status::ok ? std::optional(estimate_user_kernel(kernel, m.point))
                                  : std::nullopt;
  } catch (const std::runtime_error& error) {
    append(m.note, "; ", error.what());
    return std::nullopt;
  }
}

/// The group's points, the best first.
std::vector<Measurement> race(const VariantGroup& group, const MeasureCases& measure_cases) {
  std::vector<Case> cases;
  std::vector<Measurement> turned_down;
  for (const Measurement& m : group.variants) {
    m.status == Status::ok ? cases.push_back(m.point) : turned_down.push_back(m);
  }
  std::vector<Measurement> points = race_variants(cases, group.baselines, measure_cases);
  points.insert(points.end(), turned_down.begin(), turned_down.end());
  std::ranges::stable_sort(points, ranks_before);
  return points;
}

/// Empty if no variant is right.
std::string name_winner(const std::vector<Measurement>& points, const Ranking& ranking) {
  const auto is_baseline = [](const Measurement& m) {
    return find_kernel(m.point.kernel) != nullptr;
  };
  const auto best = std::ranges::find_if_not(points, is_baseline);
  if (best == points.end() || best->status != Status::ok) {
    return {};
  }
  std::string text = fmt::format("best for {}: {}, in {}", describe_elements(best->point),
                                 ranking.name_of(best->point), format_metric(*best, Metric::time));
  for (const Measurement& m : points) {
    if (const auto gain = is_baseline(m) ? speedup(*best, m) : std::nullopt) {
      text += fmt::format(", {:.2f} times the speed of {}", gain->ratio, m.point.kernel);
    }
  }
  return text;
}

}  // namespace

Exit rank_by_estimate(std::map<InputSpec, VariantGroup>& groups,
                      const std::vector<UserKernel>& kernels, Format format, const StopFlag& stop) {
  const Ranking ranking(kernels, format);
  Table table = ranking.no_estimates();
  std::vector<std::string> conclusions;
  Exit exit = Exit::fine;
  for (auto& [input, group] : groups) {
    std::multimap<double, Row> rows;
    for (Measurement& m : group.variants) {
      const auto estimate = try_to_estimate(*find_user_kernel(kernels, m.point.kernel), m);
      if (stop) {
        return Exit::interrupted;
      }
      rows.emplace(estimate ? estimate->seconds : INFINITY, ranking.estimated(m, estimate));
    }
    for (const auto& [seconds, row] : rows) {
      table.rows.push_back(row);
    }
    const auto& [seconds, best] = *rows.begin();
    const bool any_right = std::ranges::count(group.variants, Status::ok, &Measurement::status) > 0;
    exit = !any_right                                  ? Exit::fault
           : exit == Exit::fine && std::isinf(seconds) ? Exit::needs_gpu
                                                       : exit;
    conclusions.push_back(std::isinf(seconds)
                              ? fmt::format("no variant {} for {}",
                                            any_right ? "can be estimated" : "is right",
                                            describe_elements(input))
                              : fmt::format("best for {} by the estimate, not measured: {}",
                                            describe_elements(input), to_text(best[0])));
  }
  print(render(table, format));
  std::ranges::for_each(conclusions, say);
  return exit;
}

Exit rank_by_measuring(const std::map<InputSpec, VariantGroup>& groups, Run run,
                       EngineClient& client, Job job, const Arguments& arguments,
                       const StopFlag& stop) {
  StatusLine status;
  const auto tell = [&](const std::string& message) {
    status.clear();
    say(message);
  };
  run.complete = true;
  const auto measure_cases = [&](const std::vector<Case>& cases, SamplingLimits sampling) {
    std::vector<Measurement> points;
    job.cases = cases;
    job.sampling = sampling;
    try {
      run.complete =
          run.complete &&
          client.run(
              job,
              {.point = [&](Measurement point) { points.push_back(std::move(point)); },
               .progress = [&](const Progress& progress) { status.show(describe(progress)); },
               .notice = tell},
              stop);
    } catch (const EngineError& error) {
      tell(error.what());
      run.complete = false;
    }
    return points;
  };
  const Format format = read_format(arguments);
  const Ranking ranking(run.user_kernels, format);
  std::vector<std::string> conclusions;
  bool all_won = true;
  for (const auto& [input, group] : groups) {
    const std::vector<Measurement> points = race(group, measure_cases);
    const std::string winner = name_winner(points, ranking);
    all_won = all_won && !winner.empty();
    conclusions.push_back(winner.empty() ? "no variant is right for " + describe_elements(input)
                                         : winner);
    run.points.insert(run.points.end(), points.begin(), points.end());
  }
  status.clear();
  const bool saved = !arguments.has("o") || run.points.empty() || try_to_save(run, arguments["o"]);
  print(render(ranking.measured(run.points), format));
  if (!run.complete) {
    say("stopped before a winner was found");
    return stop ? Exit::interrupted : Exit::fault;
  }
  std::ranges::for_each(conclusions, say);
  return !saved ? Exit::bad_input : all_won ? Exit::fine : Exit::fault;
}

}  // namespace wf
