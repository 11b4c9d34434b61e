#include "app/command/completion.hpp"

#include <algorithm>
#include <functional>

#include "engine/core/axes.hpp"
#include "engine/formats/built_in.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

using Words = std::vector<std::string>;

struct Offer {
  Words words;
  std::string_view from_shell = "nothing";
};

template <class Range, class Name>
Words names_of(const Range& items, Name name) {
  Words names;
  names.reserve(std::size(items));
  for (const auto& item : items) {
    names.emplace_back(std::invoke(name, item));
  }
  return names;
}

/// Where the help does not list them all, or not on every command.
Words values_from_tables(const Option& option) {
  if (option.name == "preset") {
    return names_of(presets(), &Preset::id);
  }
  if (option.name == "x") {
    return names_of(built_in_axes(), &Axis::id);
  }
  const SweepOption* swept =
      find_sweep_option(option.value_name == "KERNEL" ? "kernel" : option.name);
  return swept != nullptr ? names_of(swept->choices, std::identity()) : Words();
}

/// From a value named "on|off", or from help such as "The theme: light (default), dark or grey".
Words values_from_help(const Option& option) {
  if (option.value_name.find('|') != std::string::npos) {
    return names_of(split(option.value_name, '|'), std::identity());
  }
  std::string text;
  for (int depth = 0; const char c : option.help) {
    depth += c == '(' ? 1 : 0;
    text.append(depth == 0 ? 1 : 0, c);
    depth -= c == ')' ? 1 : 0;
  }
  text = text.substr(0, text.find(';'));
  text = text.substr(text.rfind(':') + 1);
  const size_t last = text.rfind(" or ");
  if (last == std::string::npos) {
    return {};
  }
  Words words = names_of(split(text.replace(last, 4, ","), ','), std::identity());
  std::erase(words, "");
  const auto is_id = [](const std::string& word) {
    return word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
  };
  return std::ranges::all_of(words, is_id) ? words : Words();
}

/// `typed` is the word so far, whose start up to a comma or an equals sign is kept.
Offer values_of(const Option& option, std::string_view typed) {
  if (option.value_name.starts_with("FILE") || option.value_name == "HOST") {
    return {.from_shell = option.value_name == "HOST" ? "hosts" : "files"};
  }
  Words words = values_from_tables(option);
  words = words.empty() ? values_from_help(option) : words;
  for (std::string& word : words) {
    word.insert(0, typed.substr(0, typed.find_last_of(",=") + 1));
  }
  return {words};
}

Offer offer_within(const Command& command, std::string_view before, std::string_view typed) {
  Words names = {"--help", "-h"};
  for (const Option& option : command.options) {
    const Words spellings =
        option.alias.empty() ? Words{option.dashed()} : Words{"--" + option.alias, option.dashed()};
    for (const std::string& name : spellings) {
      if (!option.value_name.empty() && (before == name || typed.starts_with(name + '='))) {
        return values_of(option, typed);
      }
      names.push_back(name);
    }
  }
  if (typed.starts_with('-') || command.files_help.empty()) {
    return {names};
  }
  // The recorded runs would crowd out the files, so they wait for a first letter.
  return {typed.empty() ? Words() : names_of(recordings(), &RecordedRun::name), "files"};
}

}  // namespace

std::string complete(std::span<const Command> commands, std::span<char*> words) {
  const std::string_view typed = words.back();
  Offer offer;
  if (words.size() == 1) {
    offer.words =
        typed.starts_with('-') ? Words{"--help", "--version"} : names_of(commands, &Command::name);
  } else if (const auto found = std::ranges::find(commands, words[0], &Command::name);
             found != commands.end()) {
    offer = offer_within(*found, words[words.size() - 2], typed);
  }
  std::string lines = std::string(offer.from_shell) + '\n';
  for (const std::string& word : offer.words) {
    lines += word.starts_with(typed) ? word + '\n' : "";
  }
  return lines;
}

}  // namespace wf
