// A sweep as text: an option for each axis.
#include <algorithm>

#include <fmt/core.h>

#include "engine/core/axes.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// The items of a list that may not be empty: a blank one is refused like any unknown id.
std::vector<std::string_view> items_of(std::string_view text) {
  return trim(text).empty() ? std::vector{text} : split(text, ',');
}

SweepOption count_option(const Axis& axis) {
  const auto parse = [&axis](Sweep& sweep, std::string_view text) {
    std::vector<Value> values;
    for (const uint64_t count : parse_counts(text)) {
      if (count < axis.least || count > axis.most) {
        throw InputError(
            fmt::format("{} is out of range; choose from {} to {}", count, axis.least, axis.most));
      }
      values.emplace_back(count);
    }
    axis.field.set_list(sweep, values);
  };
  const auto spell = [&axis](const Sweep& sweep) {
    std::vector<uint64_t> counts;
    for (const Value& value : axis.field.get_list(sweep)) {
      counts.push_back(std::get<uint64_t>(value));
    }
    return format_counts(counts);
  };
  std::string help(axis.help);
  append(help, " ", spell({}).empty() ? "" : "(default " + spell({}) + ")");
  return {std::string(axis.option.empty() ? axis.id : axis.option),
          axis.label,
          help,
          axis.optional       ? std::string(axis.example)
          : spell({}).empty() ? "automatic"
                              : spell({}),
          {},
          parse,
          spell};
}

SweepOption text_option(const Axis& axis) {
  const auto parse = [&axis](Sweep& sweep, std::string_view text) {
    const std::vector<std::string> items = axis.items(text);
    axis.field.set_list(sweep, {items.begin(), items.end()});
  };
  const auto spell = [&axis](const Sweep& sweep) {
    return join(axis.field.get_list(sweep), ",", to_text);
  };
  return {axis.id, axis.label, std::string(axis.help), std::string(axis.example), {}, parse, spell};
}

SweepOption choice_option(const Axis& axis, const std::vector<std::string_view>& choices) {
  std::string help = join(choices, ", ", [&](std::string_view id) {
    return std::string(id) + (id == default_text(axis) ? " (default)" : "");
  });
  append(help, "; ", axis.help);
  const auto parse = [&axis, choices](Sweep& sweep, std::string_view text) {
    std::vector<Value> values;
    for (const std::string_view id : items_of(text)) {
      values.emplace_back(std::string(choices[index_of_id(id, choices, lower_case(axis.label))]));
    }
    axis.field.set_list(sweep, values);
    if (axis == pattern_axis()) {
      sweep.source.clear();
    }
  };
  const auto spell = [&axis, choices](const Sweep& sweep) {
    return join(axis.field.get_list(sweep), ",", [&](const Value& value) {
      return std::ranges::count(choices, to_text(value)) > 0 ? to_text(value) : "";
    });
  };
  return {axis.id, axis.label, help, "", choices, parse, spell};
}

/// It also takes the names of groups.
SweepOption kernel_option() {
  const auto parse = [](Sweep& sweep, std::string_view text) {
    std::vector<std::string> ids;
    for (const std::string_view item : items_of(text)) {
      if (item != "all" && item != "ladder" && item != "python") {
        ids.emplace_back(kernel_named(item).id);
        continue;
      }
      for (const KernelInfo& kernel : catalogue()) {
        // Python is started only by those who name it.
        if (item == "all" ? kernel.family != Family::python : item == id_of(kernel.family)) {
          ids.emplace_back(kernel.id);
        }
      }
    }
    sweep.kernels = std::move(ids);
  };
  return {"kernel",
          "Kernel",
          "ids from 'warpfold list', or ladder, or python, or all (which leaves Python out)",
          "",
          kernel_ids(),
          parse,
          [](const Sweep& sweep) { return join(sweep.kernels, ",", std::identity()); }};
}

/// For a pattern that needs a source.
SweepOption source_option(Pattern pattern, const char* name, const char* label, const char* help,
                          const char* example) {
  const auto parse = [pattern](Sweep& sweep, std::string_view text) {
    sweep.patterns = {pattern};
    sweep.source = text;
  };
  return {name, label, help, example, {}, parse, [pattern](const Sweep& sweep) {
            return sweep.patterns == std::vector{pattern} ? sweep.source : std::string();
          }};
}

std::vector<SweepOption> make_options() {
  std::vector<SweepOption> options;
  for (const Axis& axis : built_in_axes()) {
    if (axis == kernel_axis()) {
      options.push_back(kernel_option());
    } else if (axis == pattern_axis()) {
      std::vector<Pattern> generated = every<Pattern>();
      std::erase_if(generated, needs_source);
      options.push_back(choice_option(axis, ids_of(generated)));
      options.push_back(source_option(Pattern::values, "values", "Values",
                                      "your own numbers, as 1,5,nan; repeated to fill --sizes",
                                      "1, 5, nan"));
      options.push_back(source_option(Pattern::file, "input", "File", "a NumPy .npy file to reduce",
                                      "NumPy .npy"));
    } else if (axis == op_axis()) {
      options.push_back(choice_option(axis, ids_of(built_in_ops())));
    } else if (axis.items != nullptr) {
      options.push_back(text_option(axis));
    } else if (!axis.derived) {
      options.push_back(axis.is_count() ? count_option(axis)
                                        : choice_option(axis, axis.field.choices()));
    }
  }
  // A run file's sweeps have these two the other way round than its points.
  std::iter_swap(std::ranges::find(options, "memory", &SweepOption::name),
                 std::ranges::find(options, "sizes", &SweepOption::name));
  return options;
}

}  // namespace

std::span<const SweepOption> sweep_options() {
  static const std::vector<SweepOption> options = make_options();
  return options;
}

const SweepOption* find_sweep_option(std::string_view name) {
  const auto found = std::ranges::find(sweep_options(), name, &SweepOption::name);
  return found == sweep_options().end() ? nullptr : &*found;
}

void set_option(Sweep& sweep, std::string_view name, std::string_view text) {
  const SweepOption* option = find_sweep_option(name);
  if (option == nullptr) {
    throw InputError(fmt::format("unknown setting {}", quote(name)));
  }
  try {
    option->parse(sweep, text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("--{}: {}", name, error.what()));
  }
}

}  // namespace wf
