#include "engine/session/launch_options.hpp"

#include "engine/text/errors.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

uint64_t parse_positive(std::string_view text) {
  const uint64_t count = parse_count(text);
  if (count == 0) {
    throw InputError("it must be 1 or more");
  }
  return count;
}

constexpr auto launch_table = std::to_array<LaunchOption>({
    {"entry", "NAME", "which kernel of that file, such as 'reduce<float, 256>'",
     [](auto& k, auto text) { k.entry = text; }, [](auto& k) { return k.entry; }},
    {"items-per-thread", "COUNT", "how many elements each of its threads takes (guessed)",
     [](auto& k, auto text) { k.items_per_thread = parse_positive(text); },
     [](auto& k) { return std::to_string(k.items_per_thread); }},
    {"grid", "BLOCKS", "its number of blocks, if it has a grid-stride loop (guessed)",
     [](auto& k, auto text) { k.grid = parse_count(text); },
     [](auto& k) { return std::to_string(k.grid); }},
    {"output", "KIND",
     "partials: it writes out[blockIdx.x]; atomic: it adds into out[0]; last-block: that "
     "totals the partials (guessed)",
     [](auto& k, auto text) { k.output = parse_id<Output>(text); },
     [](auto& k) { return std::string(k.output ? id_of(*k.output) : ""); }},
    {"shared-bytes", "COUNT",
     "its dynamic shared memory for a block (default one accumulator a thread)",
     [](auto& k, auto text) { k.shared_bytes = parse_count(text); },
     [](auto& k) { return k.shared_bytes ? std::to_string(*k.shared_bytes) : ""; }},
    {"pad", "", "fill its input up with the identity, for a kernel that needs whole blocks",
     [](auto& k, auto) { k.padded = true; },
     [](auto& k) { return std::string(k.padded ? "on" : ""); }},
});

}  // namespace

std::span<const LaunchOption> launch_options() {
  return launch_table;
}

std::vector<std::string> launch_words(const UserKernel& kernel) {
  std::vector<std::string> words;
  for (const LaunchOption& option : launch_table) {
    if (const std::string text = option.spell(kernel); text != option.spell({})) {
      words.push_back("--" + std::string(option.name) +
                      (option.value_name.empty() ? "" : "=" + text));
    }
  }
  return words;
}

}  // namespace wf
