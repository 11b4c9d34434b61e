// `warpfold --complete WORD... CURRENT`, which the shells' scripts in packaging/ call at each Tab.
// The answer comes from the same tables as the parsing and the help, so it cannot fall behind them.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace wf {

struct OptionOutline {
  std::string name;        // with its dashes
  std::string value_name;  // empty for a flag
  std::string help;
};

struct CommandOutline {
  std::string name;
  std::vector<OptionOutline> options;
  bool takes_files = false;
};

inline bool asks_to_complete(int argc, char** argv) {
  return argc > 2 && std::string_view(argv[1]) == "--complete";
}

/// A line that says what the shell should add itself (files, hosts or nothing), and then a line for
/// each word that could replace the last of `words`.
std::string complete(std::span<const CommandOutline> commands, std::span<char*> words);

/// The same for a CLI::App. A template, so that this file need not include CLI11.
template <class App>
std::string complete(const App& app, int argc, char** argv) {
  std::vector<CommandOutline> commands;
  for (const App* parser : app.get_subcommands([](const App*) { return true; })) {
    CommandOutline& command = commands.emplace_back();
    command.name = parser->get_name();
    for (const auto* option : parser->get_options()) {
      const bool flag = option->get_items_expected_max() == 0;
      const std::string value = flag ? "" : option->get_type_name();
      command.takes_files = command.takes_files || option->get_positional();
      for (const std::string& name : option->get_lnames()) {
        command.options.push_back({"--" + name, value, option->get_description()});
      }
      for (const std::string& name : option->get_snames()) {
        command.options.push_back({"-" + name, value, option->get_description()});
      }
    }
  }
  return complete(commands, std::span(argv, argc).subspan(2));
}

}  // namespace wf
