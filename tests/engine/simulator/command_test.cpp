// `warpfold trace` as a script or the window calls it.
#include <gmock/gmock.h>

#include "engine/formats/trace_json.hpp"
#include "engine/json/json_reader.hpp"
#include "tests/support/scratch.hpp"

namespace wf {
namespace {

using testing::HasSubstr;

struct Reply {
  int status = 0;
  std::string text;
};

/// `words` may end with a redirection.
Reply trace(const std::string& words) {
  const auto printed =
      test::Folder().run("cd '" WARPFOLD_SOURCE_DIR "' && warpfold trace " + words);
  return {printed.status, printed.out};
}

TEST(TraceCommand, JsonHasTheMembersThatScriptsRelyOn) {
  const Reply reply =
      trace("--kernel strided-shared --type i32 --pattern ones --sizes 256 --format json");
  EXPECT_EQ(reply.status, 0);
  const JsonDocument document(reply.text);
  EXPECT_EQ(document.root()["result"].count(), 256);
  EXPECT_EQ(document.root()["expected"].count(), 256);
  EXPECT_TRUE(document.root()["faults"].items().empty());
  const Json launch = document.root()["launches"].items().at(0);
  EXPECT_EQ(launch["shared_load_wavefronts"].count(), 95);
  EXPECT_EQ(launch["shared_store_wavefronts"].count(), 55);
  EXPECT_EQ(launch["bank_conflicts"].count(), 105);
  EXPECT_EQ(launch["global_load_requests"].count(), 8);
  EXPECT_EQ(launch["global_load_sectors"].count(), 32);
}

TEST(TraceCommand, StepsReadBack) {
  const Trace read =
      trace_from_json(trace("--values 4,2,9 --op argmin --steps --format json").text);
  EXPECT_EQ(read.result, "1");
  EXPECT_EQ(read.recording->inputs, 3);
  EXPECT_FALSE(read.recording->steps.empty());
}

TEST(TraceCommand, SeveralCasesShareOneCsvHeaderOrJsonList) {
  const std::string cases = "--kernel first-add,shuffle --sizes 64 --format ";
  const std::string csv = trace(cases + "csv").text;
  EXPECT_EQ(csv.rfind("kernel,op"), 0);
  EXPECT_THAT(csv, HasSubstr("\nshuffle,sum,f32,64,0,"));
  EXPECT_EQ(JsonDocument(trace(cases + "json").text).root().items().size(), 2);
}

TEST(TraceCommand, AFaultOrAWrongResultGivesStatusOne) {
  const Reply race = trace("--source docs/lab/exercise_1.cu --sizes 256");
  EXPECT_EQ(race.status, 1);
  EXPECT_THAT(race.text, HasSubstr("  race, launch 1"));
  EXPECT_EQ(trace("--source docs/lab/exercise_2.cu --sizes 256").status, 0);
  const Reply wrong = trace("--source docs/lab/exercise_2.cu --sizes 256 --op max");
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.text, HasSubstr("WRONG"));
}

TEST(TraceCommand, BadInputGivesStatusTwoAndTheCause) {
  for (const auto& [words, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"--sizes 8,2^40", "the limit is 4194304"},
           {"--sizes 2^15 --steps --format json", "the limit is 16384"},
           {"--block 96", "block size 96"},
           {"--kernel cub", "library call"},
           {"--steps", "needs --format json"},
           {"--grid 4", "needs --source"},
           {"--source missing.cu", "missing.cu"},
           {"--source CMakeLists.txt", "CMakeLists.txt(1): error"},
           {"--source docs/lab/exercise_1.cu --output both", "partials"}}) {
    const Reply reply = trace(words + " 2>&1");
    EXPECT_EQ(reply.status, 2) << words;
    EXPECT_THAT(reply.text, HasSubstr(cause)) << words;
  }
}

}  // namespace
}  // namespace wf
