// A large run file is read on several threads. It must give what a small one would.
#include <algorithm>

#include <gmock/gmock.h>

#include "engine/formats/run_file.hpp"
#include "engine/text/errors.hpp"

namespace wf {
namespace {

Run large_run() {
  Run run{.date = "2031-05-17T09:30:00Z", .preset = "overview"};
  for (int64_t n = 1; n <= 6001; ++n) {
    run.points.push_back({.point = {{.n = static_cast<uint64_t>(n)}, "cub"},
                          .note = "a line end\n],\nin a note",
                          .call_time = Timing({n, n + 1, n + 2})});
  }
  return run;
}

TEST(LargeRun, IsReadWholeAndInOrderHoweverItIsLaidOut) {
  const auto run = large_run();
  std::string text = run_to_json(run);
  ASSERT_GT(text.size(), 1U << 20);
  EXPECT_TRUE(run_from_json(text) == run);
  text.insert(text.find("\"n\":5000,"), R"("extra":{"a":1,"device_ns":[7],"call_ns":[7]},)");
  EXPECT_TRUE(run_from_json(text) == run);
  std::ranges::replace(text, '\n', ' ');
  EXPECT_TRUE(run_from_json(text) == run);
}

TEST(LargeRun, AFaultIsNamedByItsPlaceInTheFile) {
  const std::string text = run_to_json(large_run());
  const auto damaged = [&](std::string_view from, std::string_view to) {
    return [lost = std::string(text).replace(text.find(from), from.size(), to)] {
      run_from_json(lost);
    };
  };
  const auto refused_with = [](const char* cause) {
    return testing::ThrowsMessage<InputError>(testing::HasSubstr(cause));
  };
  EXPECT_THAT(damaged("\"n\":5000,", "\"n\":-1,"), refused_with("point 5000: 'n'"));
  EXPECT_THAT(damaged("5002]},", "5002]}"), refused_with("not valid JSON"));
  for (const char* end : {"5002,]},", "05002]},"}) {
    EXPECT_THAT(damaged(",5002]},", "," + std::string(end)), refused_with("not valid JSON")) << end;
  }
  EXPECT_THAT(damaged(",5002]},", ",-5002]},"), refused_with("must be a whole number"));
  EXPECT_THAT(damaged("\"version\":1", "\"version\":99"), refused_with("version 99"));
}

}  // namespace
}  // namespace wf
