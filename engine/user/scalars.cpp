#include "engine/user/scalars.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/core.h>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/trace/trace.hpp"
#include "engine/user/matrix_roles.hpp"
#include "engine/user/ptx_text.hpp"

namespace wf::user {
namespace {

/// The width of a matrix if its file gives none. It is not a multiple of a usual block size.
constexpr uint64_t usual_columns = 1000;

/// Parses the text as a value of the parameter's type, and returns its bits.
std::optional<uint64_t> bits_for(const Parameter& parameter, std::string_view text) {
  if (!parameter.is_float) {
    const auto value = text == "true" ? 1 : text == "false" ? 0 : whole_text_as<int64_t>(text);
    const bool fits =
        value && (parameter.bytes == 8 ||
                  static_cast<uint64_t>(*value < 0 ? ~*value : *value) <= parameter.largest());
    return fits ? std::optional<uint64_t>(*value) : std::nullopt;
  }
  const auto value = whole_text_as<double>(
      text.substr(0, text.size() - (text.ends_with('f') && !text.ends_with("inf") ? 1 : 0)));
  if (!value || parameter.bytes < 4) {
    return std::nullopt;
  }
  return parameter.bytes == 8 ? std::bit_cast<uint64_t>(*value)
                              : std::bit_cast<uint32_t>(static_cast<float>(*value));
}

/// For the words "max" and "lowest", as in numeric_limits, but infinite for a float.
std::optional<uint64_t> extreme_for(const Parameter& parameter, std::string_view word) {
  if (word != "max" && word != "lowest") {
    return std::nullopt;
  }
  if (parameter.is_float) {
    return bits_for(parameter, word == "max" ? "inf" : "-inf");
  }
  return word == "max" ? parameter.largest() : parameter.is_signed ? ~parameter.largest() : 0;
}

bool names_start(const Parameter& parameter) {
  return has_any(parameter.name, {"start", "begin", "first"});
}

bool names_identity(const Parameter& parameter) {
  return has_any(parameter.name, {"init", "ident", "neutral", "default"});
}

struct Scalars {
  UserLaunch& config;
  const UserKernel& kernel;
  const Entry& entry;
  const CompiledCode& ptx;
  std::vector<std::string>& guesses;

  size_t place_of(const Parameter& parameter) const {
    return &parameter - config.signature.parameters.data();
  }

  void note_guess(const Parameter& parameter, const std::string& value) const {
    guesses.push_back(
        fmt::format("{0}={1} (see --arg {0}=VALUE)", printable(parameter.name), value));
  }

  /// A kernel with a block for each row need not read their number, but a third is of no use.
  void drop_unread_third(std::vector<Parameter*>& integers) const {
    if (integers.size() == 3 && !reads_parameter(ptx, place_of(*integers[2])) &&
        !names_matrix(entry.parameters())) {
      integers.pop_back();
    }
  }

  void choose() const {
    std::vector<Parameter*> integers;
    Parameter* columns = nullptr;
    for (Parameter& each : config.signature.parameters) {
      if (each.is_pointer || each.is_float || each.bytes < 2 || each.is_enum) {
        continue;
      }
      if (is_named(each, {"width", "cols", "columns", "w", "nx"}) &&
          config.shape == ShapeKind::whole && has_instruction(ptx, {"%ctaid.y"})) {
        columns = &each;
      } else if (!given_argument(kernel, each.name)) {
        integers.push_back(&each);
      }
    }
    if (config.shape != ShapeKind::whole) {
      drop_unread_third(integers);
      choose_matrix_roles(config, integers);
    } else {
      std::erase_if(integers, [&](const Parameter* each) { return is_no_length(*each); });
      choose_length(integers);
    }
    config.is_matrix = columns != nullptr && !integers.empty();
    // Such a launch would say nothing about the kernel, and be slow to simulate.
    if (const Parameter* length = config.signature.find(Role::length);
        config.shape == ShapeKind::whole && !config.is_matrix && length != nullptr &&
        names_rows(*length) && names_matrix(entry.parameters())) {
      throw InputError(printable(config.entry) + " takes a matrix, not one array");
    }
    for (Parameter& each : config.signature.parameters) {
      if (each.role == Role::value && !each.is_float && given_argument(kernel, each.name) == "n") {
        each.role = Role::length;
      } else if (each.role == Role::value && each.bytes != 0) {
        each.value = value_of(each, config.is_matrix && &each == columns);
      }
    }
    if (config.is_matrix) {
      config.unit = columns->value;
      if (config.unit == 0 || config.unit > max_traced_elements) {
        throw InputError(fmt::format("a row has 1 to {} elements", max_traced_elements));
      }
    }
  }

  void choose_values(Integers integers) const {
    uint64_t small = 12;  // multiples of 4, for vector loads
    for (Parameter& each : config.signature.parameters) {
      const bool is_count = each.is_integer() && !each.is_enum && !names_start(each) &&
                            !names_identity(each) && !given_argument(kernel, each.name) &&
                            reads_parameter(ptx, place_of(each));
      std::string guess;
      try {
        each.value = !each.is_pointer && each.bytes != 0 ? value_of(each, false) : 0;
      } catch (const MissingArgument& missing) {
        each.value = integers == Integers::one_block ? config.block
                                                     : 3 * std::max<uint64_t>(config.block, 8) - 5;
        guess = is_count ? std::to_string(each.value) : missing.likely_values.at(0);
      }
      if (is_count && integers == Integers::small && each.value > small) {
        guess = std::to_string(std::exchange(small, small + 8));
      }
      if (!guess.empty()) {
        each.value = extreme_for(each, guess).value_or(bits_for(each, guess).value_or(0));
        note_guess(each, guess);
      }
    }
  }

  /// By its name, and the constant that its launch passes.
  bool is_no_length(const Parameter& parameter) const {
    const auto value = whole_text_as<uint64_t>(entry.argument(place_of(parameter), config.block));
    if ((names_start(parameter) && !says_size(parameter)) ||
        (value && entry.passes_block(place_of(parameter)))) {
      return true;
    }
    if ((has_any(parameter.name, {"pow", "per_block", "perblock"}) && entry.grid() != 1) ||
        has_any(parameter.name, {"steps"})) {
      return true;
    }
    if (names_block(parameter.name) && has_any(parameter.name, {"block"})) {
      return value == config.block;
    }
    const bool counts_warps = value == config.block / 32 && !is_named(parameter, {"n"});
    if (entry.grid() > 1 &&
        (counts_warps || (names_block(parameter.name) && !(value > config.block)))) {
      return true;
    }
    return value && !says_size(parameter) &&
           (*value == 0 || has_any(parameter.name, {"operat", "mode", "phase", "iter", "level"}));
  }

  void choose_length(std::vector<Parameter*> integers) const {
    if (integers.empty()) {
      return;
    }
    const auto grid = std::ranges::find_if(
        integers, [&](const Parameter* each) { return entry.passes_grid(place_of(*each)); });
    if (grid != integers.end() && integers.size() > 1) {
      (*grid)->role = Role::blocks;
      integers.erase(grid);
    }
    // Beside a size, a name such as num_steps counts something else.
    const auto likelihood = [&](const Parameter* each) {
      const bool is_read = reads_parameter(ptx, place_of(*each));
      return std::tuple(names_length(each->name), is_read, says_size(*each));
    };
    std::ranges::max(integers, {}, likelihood)->role = Role::length;
  }

  std::vector<std::string> likely_values(const Parameter& parameter) const {
    if (names_identity(parameter)) {
      return has_any(entry.name(), {"max"}) ? std::vector<std::string>{"lowest", "max", "0"}
                                            : std::vector<std::string>{"max", "lowest", "0"};
    }
    if (parameter.is_enum || names_start(parameter)) {
      return {"0", "1", "2"};
    }
    if (parameter.is_float) {
      return {"1", "0"};
    }
    if (config.signature.find(Role::scratch) != nullptr) {  // it may say how that is laid out
      return {};
    }
    // Of a tree over one or two elements for each thread. With a single step it would hide any bug.
    if (has_any(parameter.name, {"steps"}) && config.signature.find(Role::length) == nullptr) {
      const auto steps = std::bit_width(config.block);
      return {std::to_string(steps - 1), std::to_string(steps), "n"};
    }
    std::vector<std::string> values = likely_counts(parameter.name, config.block);
    // As the count of a loop, the length would be slow to simulate.
    if (says_size(parameter) || has_any(parameter.name, {"bound", "limit", "last", "total"})) {
      values.emplace_back("n");
    }
    return values;
  }

  uint64_t value_of(const Parameter& parameter, bool counts_columns) const {
    const auto given = given_argument(kernel, parameter.name);
    const std::string text = given.value_or(entry.argument(place_of(parameter), config.block));
    const auto extreme = given ? extreme_for(parameter, text) : std::nullopt;
    const auto bits = extreme ? extreme : bits_for(parameter, text);
    if (counts_columns && !given && (!bits || *bits > 4 * usual_columns)) {
      return usual_columns;
    }
    if (!given && lower_case(parameter.name).starts_with("block") &&
        is_named(parameter, {"size", "dim"})) {
      return config.block;
    }
    if (bits || (!given && !reads_parameter(ptx, place_of(parameter)))) {
      return bits.value_or(0);
    }
    if (const auto likely = given || parameter.is_float
                                ? std::nullopt
                                : entry.likely_argument(place_of(parameter), config.block)) {
      note_guess(parameter, std::to_string(*likely));
      return *likely;
    }
    if (!given && parameter.type_name == "bool") {
      guesses.push_back(fmt::format("{0}=false (see --arg {0}=true)", printable(parameter.name)));
      return 0;
    }
    if (!given) {
      throw MissingArgument(fmt::format("{} has an extra parameter; give its value with --arg "
                                        "{}=VALUE, which may be an expression such as n-1",
                                        printable(config.entry), printable(parameter.name)),
                            parameter.name, likely_values(parameter));
    }
    throw InputError(fmt::format("--arg: {} is not a valid value for {}", quote(*given),
                                 printable(parameter.name)));
  }
};

}  // namespace

void choose_scalars(UserLaunch& config, const UserKernel& kernel, const Entry& entry,
                    const CompiledCode& ptx, std::vector<std::string>& guesses) {
  Scalars{config, kernel, entry, ptx, guesses}.choose();
}

void choose_values(UserLaunch& config, const Entry& entry, const CompiledCode& ptx,
                   Integers integers, std::vector<std::string>& guesses) {
  Scalars{config, entry.file().kernel(), entry, ptx, guesses}.choose_values(integers);
}

}  // namespace wf::user
