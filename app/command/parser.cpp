#include <algorithm>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "app/command/command.hpp"
#include "app/command/completion.hpp"
#include "app/command/console.hpp"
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
2 bad usage or input; 3 the job needs a GPU and none is usable; 4 compare cannot tell.)";

/// Newer versions of CLI11 reflow a footer like prose, which would break the examples' lines.
void keep_footers_verbatim(auto& app) {
  if constexpr (requires { app.get_formatter()->enable_footer_formatting(false); }) {
    app.get_formatter()->enable_footer_formatting(false);
  }
}

CLI::Option* declare(CLI::App& sub, const Option& option, Arguments& arguments) {
  const std::string names = option.dashed() + (option.alias.empty() ? "" : ",--" + option.alias);
  const auto take = [&](const std::string& text) { arguments.options.emplace(option.name, text); };
  if (option.value_name.empty()) {
    return sub.add_flag_callback(names, [take] { take(""); }, option.help);
  }
  if (!option.repeats) {
    return sub.add_option_function<std::string>(names, take, option.help)
        ->type_name(option.value_name);
  }
  const auto take_all = [take](const auto& texts) { std::ranges::for_each(texts, take); };
  return sub.add_option_function<std::vector<std::string>>(names, take_all, option.help)
      ->type_name(option.value_name)
      ->allow_extra_args(false);
}

void declare(CLI::App& app, const Command& command, Arguments& arguments) {
  CLI::App& sub = *app.add_subcommand(command.name, command.summary);
  sub.footer(command.remark + (command.remark.empty() ? "" : "\n\n") + "Examples:\n" +
             command.examples);
  for (const Option& option : command.options) {
    CLI::Option* declared = declare(sub, option, arguments);
    if (!option.heading.empty()) {
      declared->group(option.heading);
    }
    if (!option.needs.empty()) {
      declared->needs("--" + option.needs);
    }
  }
  if (command.files == FileCount::at_most_one) {
    const auto take = [&](const std::string& file) { arguments.files = {file}; };
    sub.add_option_function<std::string>("FILE", take, command.files_help)->type_name("");
  } else if (!command.files_help.empty()) {
    sub.add_option("FILE", arguments.files, command.files_help)
        ->required(command.files == FileCount::at_least_one)
        ->type_name("");
  }
}

/// CLI11's own message would not say what is accepted.
void refuse_leftovers(const CLI::App& app, const Command& command) {
  const std::vector<std::string> leftovers = app.remaining(true);
  if (!leftovers.empty()) {
    const std::string accepted =
        join(command.options, ", ", [](const Option& option) { return option.dashed(); });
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
    for (auto [given, end] = options.equal_range(name); given != end; ++given) {
      use(given->second);
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", Option{std::string(name)}.dashed(), error.what()));
  }
}

Exit dispatch(const std::vector<Command>& commands, int argc, char** argv) {
  if (asks_to_complete(argc, argv)) {
    print(complete(commands, std::span(argv, argc).subspan(2)));
    return Exit::fine;
  }
  CLI::App app("Warpfold measures and shows the speed of GPU reductions.", "warpfold");
  keep_footers_verbatim(app);
  app.footer(overview)->allow_extras()->require_subcommand(0, 1);
  app.set_version_flag("--version", fmt::format("warpfold {}", program_version()));
  Arguments arguments;
  for (const Command& command : commands) {
    declare(app, command, arguments);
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
