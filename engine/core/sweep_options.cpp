#include <algorithm>

#include <fmt/core.h>

#include "engine/core/catalogue.hpp"
#include "engine/core/sweep.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

/// The items of a list that may not be empty: a blank one is refused like any unknown id.
std::vector<std::string_view> items_of(std::string_view text) {
  return trim(text).empty() ? std::vector{text} : split(text, ',');
}

template <class Enum>
std::vector<Enum> parse_ids(std::string_view text) {
  std::vector<Enum> values;
  for (const std::string_view id : items_of(text)) {
    values.push_back(parse_id<Enum>(id));
  }
  return values;
}

template <auto member>
constexpr SweepOption id_list(std::string_view name, std::string_view help) {
  using Enum = typename std::remove_reference_t<decltype(Sweep{}.*member)>::value_type;
  return {name, help,
          [](Sweep& sweep, std::string_view text) { sweep.*member = parse_ids<Enum>(text); },
          [](const Sweep& sweep) { return join(sweep.*member, ",", id_of<Enum>); }};
}

template <auto member, uint64_t least = 0, uint64_t most = max_count>
constexpr SweepOption count_list(std::string_view name, std::string_view help) {
  const auto parse = [](Sweep& sweep, std::string_view text) {
    std::vector<uint64_t> counts = parse_counts(text);
    for (const uint64_t count : counts) {
      if (count < least || count > most) {
        throw InputError(
            fmt::format("{} is out of range; choose from {} to {}", count, least, most));
      }
    }
    sweep.*member = std::move(counts);
  };
  return {name, help, parse, [](const Sweep& sweep) { return format_counts(sweep.*member); }};
}

template <Pattern pattern>
constexpr SweepOption user_numbers(std::string_view name, std::string_view help) {
  const auto parse = [](Sweep& sweep, std::string_view text) {
    sweep.patterns = {pattern};
    sweep.source = text;
  };
  return {name, help, parse, [](const Sweep& sweep) {
            return sweep.patterns == std::vector{pattern} ? sweep.source : std::string();
          }};
}

void parse_kernels(Sweep& sweep, std::string_view text) {
  std::vector<std::string> ids;
  for (const std::string_view item : items_of(text)) {
    if (item != "all" && item != "ladder") {
      ids.emplace_back(kernel_named(item).id);
      continue;
    }
    for (const KernelInfo& kernel : catalogue()) {
      if (item == "all" || kernel.family == Family::ladder) {
        ids.emplace_back(kernel.id);
      }
    }
  }
  sweep.kernels = std::move(ids);
}

std::string spell_kernels(const Sweep& sweep) {
  return join(sweep.kernels, ",", [](const std::string& id) { return id; });
}

// `values` and `file` come with their own options.
const std::vector<std::string_view> generated_patterns = ids_of<Pattern>(
    {Pattern::uniform, Pattern::ones, Pattern::iota, Pattern::wide_range, Pattern::cancelling});

void parse_patterns(Sweep& sweep, std::string_view text) {
  std::vector<Pattern> patterns;
  for (const std::string_view id : items_of(text)) {
    patterns.push_back(static_cast<Pattern>(index_of_id(id, generated_patterns, "pattern")));
  }
  sweep.patterns = std::move(patterns);
  sweep.source.clear();
}

std::string spell_patterns(const Sweep& sweep) {
  return join(sweep.patterns, ",",
              [](Pattern pattern) { return pattern < Pattern::values ? id_of(pattern) : ""; });
}

constexpr std::array options = {
    SweepOption{"kernel", "ids from 'warpfold list', or ladder, or all", parse_kernels,
                spell_kernels},
    id_list<&Sweep::ops>("op", "sum (default), product, min, max, argmin, argmax, histogram, sort"),
    id_list<&Sweep::types>("type", "u8, i32, i64, f16, bf16, f32 (default), f64"),
    count_list<&Sweep::sizes>("sizes",
                              "elements: 3001, 1e8, 2^24, 4Mi, 2^10..2^28 (default), "
                              "2^10..2^30:x4, 0..64:+8"),
    id_list<&Sweep::memories>("memory",
                              "host, device (default), mapped, pinned, pageable, managed, "
                              "managed-prefetch, managed-resident"),
    SweepOption{"pattern", "uniform (default), ones, iota, wide-range, cancelling", parse_patterns,
                spell_patterns},
    user_numbers<Pattern::values>("values",
                                  "your own numbers, as 1,5,nan; repeated to fill --sizes"),
    user_numbers<Pattern::file>("input", "a NumPy .npy file to reduce"),
    count_list<&Sweep::seeds>("seed", "seeds of the patterns and check inputs (default 1)"),
    count_list<&Sweep::blocks, 1, 1024>("block",
                                        "threads a block, for lesson kernels (default 256)"),
    count_list<&Sweep::offsets, 0, 1 << 20>("offset",
                                            "elements past an aligned address (default 0)"),
    id_list<&Sweep::accumulates>("accumulate", "native (default), or wide: sums in i64 or f64"),
    id_list<&Sweep::caches>("cache", "cold (default): emptied before each sample; or hot"),
    count_list<&Sweep::chunks, 16, 1 << 30>("chunk",
                                            "bytes that 'scattered' reads in one piece "
                                            "(default 4Ki)"),
};

}  // namespace

std::span<const SweepOption> sweep_options() {
  return options;
}

void set_option(Sweep& sweep, std::string_view name, std::string_view text) {
  const auto* option = std::ranges::find(options, name, &SweepOption::name);
  if (option == options.end()) {
    throw InputError(fmt::format("unknown setting {}", quote(name)));
  }
  try {
    option->parse(sweep, text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("--{}: {}", name, error.what()));
  }
}

}  // namespace wf
