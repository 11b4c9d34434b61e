// libFuzzer's target for the outline of a user's source; scripts/fuzz builds and runs it.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "engine/user/host_code.hpp"
#include "engine/user/outline.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string source(data, data + size);
  const wf::user::Outline outline(source);
  outline.includes();
  outline.kernels();

  std::string blanked = source;
  wf::user::blank_unneeded_code({&blanked}, {"reduce"});
  const auto stays = [](char old, char now) { return now == old || (now == ' ' && old != '\n'); };
  if (!std::ranges::equal(source, blanked, stays)) {
    std::abort();
  }
  return 0;
}
