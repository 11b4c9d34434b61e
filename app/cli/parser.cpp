#include <algorithm>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/cli/console.hpp"
#include "app/completion/completion.hpp"
#include "app/verbatim_help.hpp"
#include "engine/system/resources.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

constexpr const char* overview = R"(Examples:
  warpfold gui
  warpfold run --kernel cub,tuned --sizes 2^10..2^28 -o run.json
  warpfold plot run.json -o chart.png
  warpfold show recorded:h100/ladder

'warpfold COMMAND --help' has more. Exit status: 0 fine; 1 a wrong result or a fault;
2 bad usage or input; 3 the job needs a GPU and none is usable.)";

std::string dashed(std::string_view name) {
  return (name == "o" ? "-" : "--") + std::string(name);
}

void declare(CLI::App& app, const Command& command, Arguments& arguments) {
  CLI::App& sub = *app.add_subcommand(command.name, command.summary);
  sub.footer("Examples:\n" + command.examples);
  for (const Option& option : command.options) {
    if (option.value_name.empty()) {
      sub.add_flag_callback(
          dashed(option.name), [&] { arguments.options[option.name]; }, option.help);
    } else {
      sub.add_option_function<std::string>(
             dashed(option.name),
             [&](const std::string& text) { arguments.options[option.name] = text; }, option.help)
          ->type_name(option.value_name);
    }
  }
  if (!command.files_help.empty()) {
    sub.add_option("FILE", arguments.files, command.files_help)->required()->type_name("");
  }
}

/// CLI11's own message would not say what is accepted.
void refuse_leftovers(const CLI::App& app, const Command& command) {
  const std::vector<std::string> leftovers = app.remaining(true);
  if (!leftovers.empty()) {
    const std::string accepted =
        join(command.options, ", ", [](const Option& option) { return dashed(option.name); });
    throw InputError(fmt::format("{} does not take {}; it takes {}", command.name,
                                 quote(leftovers[0]), accepted.empty() ? "no options" : accepted));
  }
}

}  // namespace

std::optional<std::string> Arguments::text(std::string_view name) const {
  const auto found = options.find(name);
  return found == options.end() ? std::nullopt : std::optional(found->second);
}

void Arguments::with(std::string_view name,
                     const std::function<void(const std::string&)>& use) const {
  try {
    if (const auto given = text(name)) {
      use(*given);
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", dashed(name), error.what()));
  }
}

Exit dispatch(const std::vector<Command>& commands, int argc, char** argv) {
  CLI::App app("Warpfold measures and shows the speed of GPU reductions.", "warpfold");
  keep_footers_verbatim(app);
  app.footer(overview)->allow_extras()->require_subcommand(0, 1);
  app.set_version_flag("--version", fmt::format("warpfold {}", program_version()));
  Arguments arguments;
  for (const Command& command : commands) {
    declare(app, command, arguments);
  }
  if (asks_to_complete(argc, argv)) {
    print(complete(app, argc, argv));
    return Exit::fine;
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::fine;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see --help", printable(error.what())));
  }

  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) {
      refuse_leftovers(app, command);
      return command.run(arguments);
    }
  }
  if (argc > 1) {
    throw InputError(fmt::format("unknown command {}; choose from {}", quote(argv[1]),
                                 join(commands, ", ", [](const Command& c) { return c.name; })));
  }
  print(app.help());
  return Exit::fine;
}

}  // namespace wf
