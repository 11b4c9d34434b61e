// Checks every mutant of the lesson kernels, with no GPU. Arguments narrow that to one lesson, one
// kind of mistake, or both. Exits with 1 if one that changes behaviour is not caught.
#include <algorithm>
#include <map>
#include <span>

#include <fmt/core.h>

#include "engine/system/stopwatch.hpp"
#include "tests/support/mutants.hpp"

int main(int argc, char** argv) {
  using namespace wf;
  struct Tally {
    int caught = 0;
    int with_options = 0;  // of those
    int harmless = 0;
    int missed = 0;
  };
  std::map<std::string_view, Tally> tallies;
  std::vector<double> seconds;
  for (const test::Mutant& mutant : test::mutants()) {
    if (!std::all_of(argv + 1, argv + argc, [&](const char* word) {
          return word == mutant.lesson || word == mutant.kind;
        })) {
      continue;
    }
    const Stopwatch watch;
    const bool at_first = test::is_caught(mutant, test::mutant_settings[0]);
    seconds.push_back(watch.seconds());
    Tally& tally = tallies[mutant.kind];
    if (at_first || std::ranges::any_of(
                        std::span(test::mutant_settings).subspan(1),
                        [&](test::Setting setting) { return test::is_caught(mutant, setting); })) {
      ++tally.caught;
      tally.with_options += at_first ? 0 : 1;
      continue;
    }
    const std::string_view why = mutant.why_harmless();
    ++(why.empty() ? tally.missed : tally.harmless);
    fmt::print("{} {}: {}    {}\n", why.empty() ? "MISSED" : "harmless", mutant.lesson, mutant.line,
               why);
    std::fflush(stdout);
  }
  if (seconds.empty()) {
    fmt::print(stderr, "there is no mutant of that lesson and kind\n");
    return 2;
  }

  Tally all;
  fmt::print("\n{:<20} caught with-options harmless missed\n", "kind");
  const auto print = [](std::string_view kind, const Tally& tally) {
    fmt::print("{:<20} {:6} {:12} {:8} {:6}\n", kind, tally.caught, tally.with_options,
               tally.harmless, tally.missed);
  };
  for (const auto& [kind, tally] : tallies) {
    print(kind, tally);
    all = {all.caught + tally.caught, all.with_options + tally.with_options,
           all.harmless + tally.harmless, all.missed + tally.missed};
  }
  print("all", all);
  std::ranges::sort(seconds);
  fmt::print("A check took {:.2f} s at the median, and {:.1f} s at most.\n",
             seconds[seconds.size() / 2], seconds.back());
  return all.missed == 0 ? 0 : 1;
}
