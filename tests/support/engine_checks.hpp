#pragma once

#include <gmock/gmock.h>

#include "engine/measure/engine.hpp"
#include "engine/text/text.hpp"
#include "tests/support/cases.hpp"

namespace wf::test {

/// Keeps the points of a job in the order of its cases.
struct Points {
  Send sink() {
    return [this](const Message& message) {
      if (const auto* point = std::get_if<message::Point>(&message)) {
        list.resize(std::max<size_t>(list.size(), point->index + 1));
        list[point->index] = point->measurement;
      }
    };
  }
  std::vector<Measurement> list;
};

inline std::vector<Measurement> points_of(Engine& engine, std::string_view options,
                                          Task task = Task::check) {
  Points points;
  EXPECT_TRUE(engine.run({.task = task, .cases = cases_of(options)}, points.sink()));
  return points.list;
}

/// Only a library may be skipped, and only for a reason that names it.
inline void expect_known_answer(Engine& engine, const std::string& kernels,
                                const KnownAnswer& known) {
  const auto points = points_of(engine, "kernel=" + kernels + ' ' + known.options);
  EXPECT_FALSE(points.empty());
  for (const Measurement& point : points) {
    SCOPED_TRACE(describe(point.point) + ": " + known.options.substr(0, 80));
    if (point.status == Status::skipped) {
      EXPECT_THAT(point.note, testing::ContainsRegex("CUB|Thrust|further GPU memory"));
      continue;
    }
    EXPECT_EQ(point.status, Status::ok) << point.note;
    EXPECT_EQ(to_text(point.result), known.result);
    EXPECT_EQ(to_text(point.expected), known.result);
    EXPECT_THAT(point.note, testing::HasSubstr(known.note));
  }
}

/// The engine compares every output with its reference, and the point shows the first few.
inline void expect_known_outputs(Engine& engine, const std::string& kernels,
                                 const KnownOutputs& known) {
  const auto points = points_of(engine, "kernel=" + kernels + ' ' + known.options);
  EXPECT_FALSE(points.empty());
  for (const Measurement& point : points) {
    SCOPED_TRACE(point.point.kernel + ": " + known.options);
    if (point.status == Status::skipped) {
      EXPECT_THAT(point.note, testing::ContainsRegex("CUB|Thrust"));
      continue;
    }
    EXPECT_EQ(point.status, Status::ok) << point.note;
    std::string shown = to_text(point.result);
    std::erase_if(shown, [](char c) { return c == '[' || c == ']'; });
    std::vector<std::string_view> texts = split(shown, ' ');
    std::erase(texts, "...");
    expect_outputs({texts.begin(), texts.end()}, known);
  }
}

}  // namespace wf::test
