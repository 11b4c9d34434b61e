// A subcommand as plain data, so that only parser.cpp has to compile CLI11.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace wf {

enum class Exit { fine = 0, fault = 1, bad_input = 2, needs_gpu = 3, interrupted = 130 };

struct Option {
  std::string name;        // "sizes" for --sizes; "o" for -o
  std::string value_name;  // as help shows it; empty for a flag
  std::string help;
};

/// What was typed. Values stay text until the command reads them.
struct Arguments {
  std::map<std::string, std::string, std::less<>> options;
  std::vector<std::string> files;

  bool has(std::string_view name) const { return options.contains(name); }
  std::optional<std::string> text(std::string_view name) const;

  /// Calls `use` if the option was given. An InputError gains the option's name.
  void with(std::string_view name, const std::function<void(const std::string&)>& use) const;
  /// The same, to set `field` to parse(text).
  template <class T, class Parse>
  void read(std::string_view name, T& field, Parse parse) const {
    with(name, [&](const std::string& text) { field = parse(text); });
  }
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::string files_help;  // empty if it takes no files
  std::string examples;
  std::function<Exit(const Arguments&)> run;
};

/// Runs the command that the words name, or prints help. Throws an InputError.
Exit dispatch(const std::vector<Command>& commands, int argc, char** argv);

Command run_command();
Command show_command();
Command compare_command();
Command list_command();
Command devices_command();
Command trace_command();
Command check_command();
Command serve_command();

}  // namespace wf
