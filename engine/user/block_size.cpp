#include "engine/user/block_size.hpp"

#include <algorithm>

#include "engine/core/accumulator.hpp"
#include "engine/core/sweep.hpp"
#include "engine/user/launch.hpp"
#include "engine/user/template_arguments.hpp"

namespace wf::user {
namespace {

std::optional<uint64_t> as_block_size(std::optional<int64_t> size) {
  return size && *size >= 1 && *size <= 1024 ? std::optional<uint64_t>(*size) : std::nullopt;
}

std::optional<BlockHint> block_from_constants(const Entry& entry, bool must_be_used) {
  const Constants& constants = entry.file().constants();
  for (const auto& [name, value] : constants.all()) {
    const auto size = names_block(name) ? as_block_size(constants.value(value)) : std::nullopt;
    if (size >= 8U &&
        (!must_be_used || entry.file().outline().mentions(entry.declaration()->tokens, name))) {
      return BlockHint{*size, std::string(name)};
    }
  }
  return std::nullopt;
}

/// As in `__shared__ float s[SIZE]`.
std::optional<BlockHint> block_in_brackets(const Entry& entry, Token word, Token bracket) {
  const Tokens rest(std::ranges::find(entry.declaration()->tokens, word),
                    entry.declaration()->tokens.end());
  const size_t open = std::ranges::find(rest, bracket) - rest.begin();
  if (open >= std::min<size_t>(rest.size(), 5)) {
    return std::nullopt;
  }
  const auto inside = split_list(rest.subspan(open + 1, closing(rest, open) - open - 1));
  const auto size =
      inside.empty() ? std::nullopt : as_block_size(entry.file().constants().value(inside[0]));
  // An array of 32 is for the warps' results.
  if (!size || *size % 32 != 0 || (*size == 32 && bracket == "[")) {
    return std::nullopt;
  }
  return BlockHint{*size, is_name(inside[0][0]) ? spelled(inside[0]) : std::string(word)};
}

std::optional<BlockHint> block_from_surroundings(const Entry& entry) {
  const auto bounds = block_in_brackets(entry, "__launch_bounds__", "(");
  auto hint = block_from_constants(entry, true);
  const auto array = hint ? std::nullopt : block_in_brackets(entry, "__shared__", "[");
  for (const HostLaunch& other : entry.launches().empty() ? std::span(entry.file().launches())
                                                          : std::span<const HostLaunch>()) {
    const auto size =
        other.configuration.size() < 2
            ? std::nullopt
            : as_block_size(entry.file().constants().value(other.configuration[1], {other.before}));
    if (!hint && size >= 32) {
      hint = {*size, "another launch"};
    }
  }
  hint = hint ? hint : block_from_constants(entry, false);
  // A large array whose size is a literal is usually sized for the largest block.
  const bool is_named = array && array->origin != "__shared__";
  const uint64_t usual = Sweep().blocks.front();
  for (const auto& limit : {array, bounds}) {
    if (limit && (limit->threads < (hint ? hint->threads : usual) || (!hint && is_named))) {
      hint = limit;
    }
  }
  return hint;
}

/// The function with the launch may take the block size as a parameter.
std::optional<BlockHint> block_from_caller(const Entry& entry) {
  const HostLaunch& launch = *entry.launches().at(0);
  constexpr uint64_t any_block = 96;
  for (const auto& [name, value] : entry.block_variables(launch, any_block)) {
    const HostExpression origin = entry.file().origin_of(launch, {&name, 1});
    if (const auto size = as_block_size(entry.file().value_of(origin));
        size > 1U && origin.function != launch.function) {
      return BlockHint{*size, "its launch"};
    }
  }
  return std::nullopt;
}

/// From the text of a template argument, or if that is empty from the parameter's default.
std::optional<BlockHint> block_from_template(const Entry& entry, size_t place,
                                             std::string_view text) {
  const Tokens parameter = entry.declaration()->template_parameters[place];
  const std::vector<Token> value = lex(text).code;
  const auto size =
      as_block_size(entry.file().constants().value(value.empty() ? default_of(parameter) : value));
  return size ? std::optional(BlockHint{*size, std::string(declared_name(parameter))})
              : std::nullopt;
}

}  // namespace

std::optional<BlockHint> block_hint(const Entry& entry) {
  if (entry.declaration() == nullptr) {
    return std::nullopt;
  }
  const auto place = block_parameter(entry);
  if (place && !entry.is_open()) {
    const std::vector<Token> tokens = lex(entry.given()).code;
    const std::vector<Tokens> given = template_arguments_in(tokens);
    return block_from_template(entry, *place, *place < given.size() ? spelled(given[*place]) : "");
  }
  const auto x = as_block_size(entry.configured(1));
  const auto y = as_block_size(entry.configured(1, 1));
  const std::string launched = place ? agreed_argument(entry, *place) : "";
  const bool is_last_case = place && entry.launches().size() > 1 && launched.empty() && x < 32U;
  if (x && y && *x * *y <= 1024 && !is_last_case) {
    return BlockHint{*x * *y, "its launch", *y > 1 ? *x : 0};
  }
  // A default such as 256 / 16 that fills no warp is unlikely to be what a caller passes.
  const auto hint = place                 ? block_from_template(entry, *place, launched)
                    : entry.is_launched() ? block_from_caller(entry)
                                          : std::nullopt;
  return hint && (hint->threads >= 32 || entry.is_launched()) ? hint
                                                              : block_from_surroundings(entry);
}

std::optional<uint64_t> launched_shared_bytes(const Entry& entry, const Case& point) {
  if (entry.launches().empty() || entry.launches()[0]->configuration.size() < 3) {
    return entry.launches().empty() ? std::nullopt : std::optional<uint64_t>(0);
  }
  const HostLaunch& launch = *entry.launches()[0];
  const Values values = entry.block_variables(launch, point.block);
  const auto bytes = entry.file().constants().value(
      launch.configuration[2], {launch.before, 0, accumulator_bytes(point), &values});
  const auto hint = block_hint(entry);
  if (!bytes || *bytes < 0 || *bytes > int64_t{max_shared_bytes} || (!hint && values.empty())) {
    return std::nullopt;
  }
  const uint64_t threads = hint && values.empty() ? hint->threads : point.block;
  return std::max<uint64_t>(*bytes * point.block / threads, *bytes);
}

uint64_t shared_element_bytes(const Entry& entry) {
  if (entry.declaration() == nullptr) {
    return 0;
  }
  const Tokens body = entry.declaration()->body();
  const auto start = std::ranges::find(body, "extern");
  const Parameter array = parse_parameter(spelled({start, std::find(start, body.end(), ";")}));
  return array.bytes * array.lanes;
}

}  // namespace wf::user
