#include <gmock/gmock.h>

#include "tests/support/counters.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

// Only a right result gets counters.
TEST(Bottlenecks, AreRightInTheSimulator) {
  const Folder folder;
  folder.write("bottleneck.cu", bottleneck_source());
  for (const auto& [limit, options] : bottlenecks()) {
    if (options.starts_with("--source")) {
      EXPECT_THAT(folder.run("warpfold run " + options).err, testing::HasSubstr(" is right"))
          << id_of(limit);
    }
  }
}

}  // namespace
}  // namespace wf::test
