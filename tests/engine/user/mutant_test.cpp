// A seeded sample of the mutants. benchmarks/mutants runs them all.
#include <map>
#include <random>

#include <gmock/gmock.h>

#include "tests/support/mutants.hpp"

namespace wf::test {
namespace {

TEST(Mutants, ThreeOfEachKindAreCaught) {
  std::vector<Mutant> all = mutants();
  std::ranges::shuffle(all, std::mt19937_64(1));
  std::map<std::string_view, int> tried;
  for (const Mutant& mutant : all) {
    if (mutant.why_harmless().empty() && tried[mutant.kind]++ < 3) {
      EXPECT_TRUE(std::ranges::any_of(mutant_settings,
                                      [&](Setting setting) { return is_caught(mutant, setting); }))
          << mutant.lesson << ": " << mutant.line;
    }
  }
  EXPECT_EQ(tried.size(), 10);
}

TEST(Mutants, TrialsWithManyRowsLeaveTimeForALongRow) {
  const std::vector<Mutant> all = mutants();
  const auto narrow = std::ranges::find_if(all, [](const Mutant& each) {
    return each.lesson == "row-warp" && each.line.find("uint16_t c") != std::string::npos;
  });
  ASSERT_NE(narrow, all.end());
  EXPECT_TRUE(is_caught(*narrow, mutant_settings[0]));
}

}  // namespace
}  // namespace wf::test
