#include "engine/core/pooling.hpp"

#include <fmt/core.h>

#include "engine/text/text.hpp"

namespace wf {
namespace {

constexpr std::string_view throttled_clause = "the GPU was throttled in ";
constexpr std::string_view contended_clause = "contended: ";

std::vector<uint32_t> process_counts(const Timing& timing) {
  return timing.info().processes.empty()
             ? std::vector{static_cast<uint32_t>(timing.samples_ns().size())}
             : timing.info().processes;
}

Timing concatenated(const Timing& first, const Timing& second) {
  std::vector<int64_t> samples = first.samples_ns();
  std::vector<uint32_t> throttled = first.throttled();
  for (const uint32_t place : second.throttled()) {
    throttled.push_back(place + static_cast<uint32_t>(samples.size()));
  }
  std::ranges::copy(second.samples_ns(), std::back_inserter(samples));
  SampleInfo info{std::max(first.info().tick_ns, second.info().tick_ns),
                  first.info().contended + second.info().contended, process_counts(first)};
  std::ranges::copy(process_counts(second), std::back_inserter(info.processes));
  return Timing(std::move(samples), std::move(throttled), std::move(info));
}

}  // namespace

void note_disturbances(Measurement& m) {
  const auto& timing = m.timing(m.best_clock());
  if (!timing) {
    return;
  }
  m.note = join(split(m.note, ';'), "; ", [](std::string_view clause) {
    return clause.starts_with(throttled_clause) || clause.starts_with(contended_clause) ? ""
                                                                                        : clause;
  });
  const size_t samples = timing->samples_ns().size();
  if (const size_t throttled = timing->throttled().size(); throttled > 0) {
    append(m.note, "; ", fmt::format("{}{} of {} samples", throttled_clause, throttled, samples));
  }
  if (timing->contended()) {
    append(m.note, "; ",
           fmt::format("{}other work had the {} in {} of {} samples", contended_clause,
                       m.device_time                    ? "GPU"
                       : m.point.memory == Memory::host ? "CPU"
                                                        : "CPU or the GPU",
                       timing->info().contended, samples));
  }
}

void mark_contended(Measurement& m, uint64_t part, uint64_t whole) {
  for (std::optional<Timing>* timing : {&m.device_time, &m.call_time}) {
    if (part > 0 && *timing) {
      SampleInfo info = (*timing)->info();
      info.contended = std::max(info.contended, (*timing)->samples_ns().size() * part / whole);
      *timing = Timing((*timing)->samples_ns(), (*timing)->throttled(), info);
    }
  }
  note_disturbances(m);
}

Measurement pooled(Measurement earlier, const Measurement& later) {
  if (is_fault(earlier.status) || later.status == Status::skipped) {
    return earlier;
  }
  if (is_fault(later.status) || earlier.status == Status::skipped) {
    return later;
  }
  for (const auto clock : {&Measurement::device_time, &Measurement::call_time}) {
    std::optional<Timing>& timing = earlier.*clock;
    if (later.*clock) {
      timing = timing ? concatenated(*timing, *(later.*clock)) : later.*clock;
    }
  }
  note_disturbances(earlier);
  return earlier;
}

}  // namespace wf
