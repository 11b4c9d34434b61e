#include "engine/session/launch_options.hpp"

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <ranges>
#include <sstream>

#include <fmt/core.h>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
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

void add_lines(std::vector<std::string>& list, std::string_view text) {
  for (const std::string_view line : split(text, '\n')) {
    list.emplace_back(line);
  }
}

std::string as_lines(std::span<const std::string> list) {
  return join(list, "\n", std::identity());
}

void add_folders(UserKernel& kernel, std::string_view text) {
  // The toolkit's headers are found anyway, and do not belong in a run file.
  if (std::error_code ignored;
      std::filesystem::exists(std::filesystem::path(text) / "cuda_runtime_api.h", ignored)) {
    return;
  }
  kernel.search_path.resize(std::max<size_t>(kernel.search_path.size(), 1));
  add_lines(kernel.search_path, text);
}

/// "86", "8.6" or "sm_86".
uint64_t parse_architecture(std::string_view text) {
  std::string digits(text.substr(text.starts_with("sm_") ? 3 : 0));
  std::erase(digits, '.');
  const auto number = whole_text_as<uint64_t>(digits);
  if (!number || *number < 50) {
    throw InputError(quote(text) + " is not a compute capability, such as 8.6 or sm_86");
  }
  return *number;
}

constexpr auto launch_table = std::to_array<LaunchOption>({
    {"entry", "NAME",
     "which kernel of that file, such as 'reduce<float, 256>', or two as 'first+second'",
     [](auto& k, auto text) { k.entry = text; }, [](auto& k) { return k.entry; }},
    {"items-per-thread", "COUNT", "how many elements each of its threads takes (guessed)",
     [](auto& k, auto text) { k.items_per_thread = parse_positive(text); },
     [](auto& k) { return std::to_string(k.items_per_thread); }},
    {"grid", "BLOCKS", "its number of blocks, if it has a grid-stride loop (guessed)",
     [](auto& k, auto text) { k.grid = parse_count(text); },
     [](auto& k) { return std::to_string(k.grid); }},
    {"output", "KIND",
     "partials: it writes out[blockIdx.x]; atomic: it adds into out[0]; last-block: that "
     "totals the partials; atomic-partials: it adds into out[blockIdx.x] (guessed)",
     [](auto& k, auto text) { k.output = parse_id<Output>(text); },
     [](auto& k) { return std::string(k.output ? id_of(*k.output) : ""); }},
    {"shared-bytes", "COUNT",
     "its dynamic shared memory for a block (default as its file launches it, or one accumulator a "
     "thread)",
     [](auto& k, auto text) { k.shared_bytes = parse_count(text); },
     [](auto& k) { return k.shared_bytes ? std::to_string(*k.shared_bytes) : ""; }},
    {"pad", "", "pad its input with the identity, for a kernel that needs whole blocks",
     [](auto& k, auto) { k.padded = true; },
     [](auto& k) { return std::string(k.padded ? "on" : ""); }},
    {"block-x", "COUNT", "its blockDim.x, if its blocks have two dimensions (guessed)",
     [](auto& k, auto text) { k.block_x = parse_positive(text); },
     [](auto& k) { return std::to_string(k.block_x); }},
    {"arg", "NAME=VALUE",
     "the value of an extra parameter or a template parameter, such as scale=2, last=n-1 or "
     "weights[i]=1",
     [](auto& k, auto text) { add_lines(k.arguments, text); },
     [](auto& k) { return as_lines(k.arguments); }, true},
    {"D", "NAME[=VALUE]", "defines a macro for it",
     [](auto& k, auto text) { add_lines(k.defines, text); },
     [](auto& k) { return as_lines(k.defines); }, true},
    {"I", "FOLDER", "another folder to search for its headers", add_folders,
     [](auto& k) {
       return as_lines(std::span(k.search_path).subspan(k.search_path.empty() ? 0 : 1));
     },
     true},
    {"arch", "VERSION", "the compute capability to check it for (default the GPU's, or 9.0)",
     [](auto& k, auto text) { k.architecture = parse_architecture(text); },
     [](auto& k) { return std::to_string(k.architecture); }},
});

/// What stands before its value.
std::string word_start(const LaunchOption& option) {
  return (option.name.size() == 1 ? "-" : "--") + std::string(option.name);
}

}  // namespace

std::span<const LaunchOption> launch_options() {
  return launch_table;
}

std::vector<std::string> launch_words(const UserKernel& kernel) {
  std::vector<std::string> words;
  for (const LaunchOption& option : launch_table) {
    const std::string text = option.spell(kernel);
    for (const std::string_view value :
         split(text != option.spell({}) ? std::string_view(text) : "", '\n')) {
      words.push_back(word_start(option));
      if (!option.value_name.empty()) {
        words.back().append(option.name.size() == 1 ? "" : "=").append(value);
      }
    }
  }
  return words;
}

void read_launch_words(UserKernel& kernel, std::string_view text) {
  std::vector<std::string> words;
  std::istringstream stream{std::string(text)};
  for (std::string word; stream >> std::quoted(word, '\'');) {
    words.push_back(word);
  }
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    const std::string_view start = word.substr(0, word.starts_with("--") ? word.find('=') : 2);
    const auto* option = std::ranges::find(launch_table, start, word_start);
    if (option == launch_table.end()) {
      throw InputError(
          fmt::format("{} is none of {}", quote(word), join(launch_table, ", ", word_start)));
    }
    std::string_view value =
        word.substr(std::min(start.size() + (start.size() > 2 ? 1 : 0), word.size()));
    if (value.empty() && !option->value_name.empty()) {
      if (++i == words.size()) {
        throw InputError(fmt::format("{} needs a value", start));
      }
      value = words[i];
    }
    option->parse(kernel, value);
  }
  for (std::string& folder : kernel.search_path | std::views::drop(1)) {
    folder = std::filesystem::path(kernel.search_path[0]) / folder;
  }
}

}  // namespace wf
