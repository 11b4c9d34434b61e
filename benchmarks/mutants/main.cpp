// Checks every mutant of the lesson kernels, or of those that are named, with no GPU. Exits with 1
// if one that changes behaviour is not caught.
#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "engine/system/stopwatch.hpp"
#include "engine/user/inspect.hpp"
#include "tests/support/mutants.hpp"

int main(int argc, char** argv) {
  using namespace wf;
  struct Tally {
    int caught = 0;
    int harmless = 0;
    int missed = 0;
  };
  std::map<std::string_view, Tally> tallies;
  std::vector<double> seconds;
  for (const test::Mutant& mutant : test::mutants()) {
    if (argc > 1 && std::count(argv + 1, argv + argc, mutant.lesson) == 0) {
      continue;
    }
    const Stopwatch watch;
    const Inspection inspection = user::inspect(mutant.kernel, mutant.requested)->inspection;
    seconds.push_back(watch.seconds());
    Tally& tally = tallies[mutant.kind];
    const std::string_view why = mutant.why_harmless();
    if (test::is_caught(inspection)) {
      ++tally.caught;
      continue;
    }
    const bool is_harmless = !why.empty() && inspection.soundness == Soundness::sound;
    ++(is_harmless ? tally.harmless : tally.missed);
    fmt::print("{} {}: {}\n    {}\n", is_harmless ? "harmless" : "MISSED", mutant.lesson,
               mutant.line, is_harmless ? why : inspection.summary);
    std::fflush(stdout);
  }
  if (seconds.empty()) {
    fmt::print(stderr, "no lesson has such a name; see 'warpfold list'\n");
    return 2;
  }

  Tally all;
  fmt::print("\n{:<20} caught harmless missed\n", "kind");
  const auto print = [](std::string_view kind, const Tally& tally) {
    fmt::print("{:<20} {:6} {:8} {:6}\n", kind, tally.caught, tally.harmless, tally.missed);
  };
  for (const auto& [kind, tally] : tallies) {
    print(kind, tally);
    all = {all.caught + tally.caught, all.harmless + tally.harmless, all.missed + tally.missed};
  }
  print("all", all);
  std::ranges::sort(seconds);
  fmt::print("A check took {:.2f} s at the median, and {:.1f} s at most.\n",
             seconds[seconds.size() / 2], seconds.back());
  return all.missed == 0 ? 0 : 1;
}
