// A subcommand as plain data, so that only parser.cpp has to compile CLI11.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace wf {

enum class Exit {
  fine = 0,
  fault = 1,
  bad_input = 2,
  needs_gpu = 3,
  inconclusive = 4,
  interrupted = 130
};

struct Option {
  std::string name;        // "sizes" for --sizes; "o", "I" and "D" get one dash
  std::string value_name;  // as help shows it; empty for a flag
  std::string help;
  bool repeats = false;
  std::string alias;    // a long name for a short one
  std::string needs;    // the name of an earlier option
  std::string heading;  // in the help, in place of the usual one

  std::string dashed() const { return (name.size() == 1 && name != "x" ? "-" : "--") + name; }
};

/// What was typed. Values stay text until the command reads them.
struct Arguments {
  std::multimap<std::string, std::string, std::less<>> options;
  std::vector<std::string> files;

  bool has(std::string_view name) const { return options.contains(name); }
  std::optional<std::string> text(std::string_view name) const;
  /// Empty if it was not given.
  std::string operator[](std::string_view name) const { return text(name).value_or(""); }

  /// Calls `use` for each time that the option was given. An InputError gains the option's name.
  void with(std::string_view name, const std::function<void(const std::string&)>& use) const;
  /// The same, to set `field` to parse(text).
  template <class T, class Parse>
  void read(std::string_view name, T& field, Parse parse) const {
    with(name, [&](const std::string& text) { field = parse(text); });
  }
};

enum class FileCount { at_least_one, at_most_one, any };

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::string files_help;  // empty if it takes no files
  FileCount files = FileCount::at_least_one;
  std::string remark;  // above the examples
  std::string examples;
  std::function<Exit(const Arguments&)> run;
};

/// Runs the command that the words name, or prints help. Throws an InputError.
Exit dispatch(const std::vector<Command>& commands, int argc, char** argv);

}  // namespace wf
