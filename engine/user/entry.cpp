#include "engine/user/entry.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/core/sweep.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/trace/trace.hpp"
#include "engine/user/launch.hpp"
#include "engine/user/signature.hpp"

namespace wf::user {
namespace {

bool has_any(Token name, std::initializer_list<std::string_view> parts) {
  const std::string lower = lower_case(name);
  return std::ranges::any_of(parts, [&](auto part) { return lower.find(part) != lower.npos; });
}

std::optional<uint64_t> as_block_size(std::optional<int64_t> size) {
  return size && *size >= 1 && *size <= 1024 ? std::optional<uint64_t>(*size) : std::nullopt;
}

Tokens before_default(Tokens parameter) {
  return {parameter.begin(), std::ranges::find(parameter, "=")};
}

Tokens default_of(Tokens parameter) {
  return parameter.subspan(std::min(before_default(parameter).size() + 1, parameter.size()));
}

Token name_of(Tokens parameter) {
  return before_default(parameter).empty() ? "" : before_default(parameter).back();
}

bool is_type(Tokens parameter) {
  return has(parameter, "class") || has(parameter, "typename");
}

/// An alias, as in Pointer<T>, may hide the star.
bool may_be_pointer(Tokens parameter) {
  return has(parameter, "*") || has(parameter, "<");
}

size_t common_lines(std::string_view a, std::string_view b) {
  const auto lines = split(a, '\n');
  const std::set<std::string_view> known(lines.begin(), lines.end());
  return std::ranges::count_if(split(b, '\n'), [&](auto line) { return known.contains(line); });
}

}  // namespace

bool names_items(Token name) {
  return has_any(name, {"item", "elem", "unroll", "coarse", "per_thread", "perthread"});
}

bool names_block(Token name) {
  if (names_items(name) || has_any(name, {"grid", "max", "warp", "rows", "total"})) {
    return false;
  }
  return has_any(name, {"thread", "tpb", "blocksize"}) ||
         (has_any(name, {"block"}) && !has_any(name, {"blocks", "num", "count", "nblock"}));
}

std::optional<std::string> given_argument(const UserKernel& kernel, std::string_view name) {
  for (const std::string& each : kernel.arguments | std::views::reverse) {
    if (each.starts_with(std::string(name) + '=')) {
      return each.substr(name.size() + 1);
    }
  }
  return std::nullopt;
}

Entry::Entry(const SourceFile& file, std::string given)
    : file_(file),
      given_(std::move(given)),
      name_(trim(std::string_view(given_).substr(0, given_.find('<')))) {
  for (const Declaration* each : file.outline().kernels()) {
    if (declaration_ == nullptr && (name_ == full_name(*each) || name_ == each->names.back())) {
      declaration_ = each;
    }
  }
  if (declaration_ == nullptr) {
    return;
  }
  name_ = full_name(*declaration_);
  for (const HostLaunch& launch : file.launches()) {
    if (launch.kernel == declaration_->names.back()) {
      launches_.push_back(&launch);
    }
  }
}

bool Entry::is_open() const {
  return declaration_ != nullptr && declaration_->is_template &&
         given_.find('<') == std::string::npos;
}

bool Entry::takes_items() const {
  return is_open() && std::ranges::any_of(declaration_->template_parameters, [&](Tokens each) {
           return !is_type(each) && names_items(name_of(each)) &&
                  !given_argument(file_.kernel(), name_of(each));
         });
}

std::vector<std::string> Entry::parameters() const {
  std::vector<std::string> texts;
  if (declaration_ != nullptr) {
    std::ranges::transform(declaration_->parameters, std::back_inserter(texts), spelled);
  }
  return texts;
}

const Tokens* Entry::block_parameter() const {
  std::vector<const Tokens*> numbers;
  for (const Tokens& parameter : declaration_->template_parameters) {
    if (is_type(parameter) || has(parameter, "bool") || names_items(name_of(parameter)) ||
        lower_case(name_of(parameter)).starts_with("warp")) {
      continue;
    }
    if (names_block(name_of(parameter))) {
      return &parameter;
    }
    numbers.push_back(&parameter);
  }
  // A number with another name is taken as the block size only if the kernel never reads blockDim.
  return numbers.empty() || file_.outline().mentions(declaration_->tokens, "blockDim") ? nullptr
                                                                                       : numbers[0];
}

std::optional<int64_t> Entry::configured(size_t place, size_t axis) const {
  if (launches_.empty() || place >= launches_[0]->configuration.size()) {
    return std::nullopt;
  }
  return file_.constants().value(launches_[0]->configuration[place], {launches_[0]->before, axis});
}

uint64_t Entry::grid() const {
  const int64_t blocks = configured(0, 1) == 1 ? configured(0).value_or(0) : 0;
  return blocks > 0 && blocks <= int64_t{max_traced_elements} ? blocks : 0;
}

Values Entry::block_variables(const HostLaunch& launch, uint64_t block) const {
  const auto block_with = [&](const Values& values) {
    return file_.constants().value(launch.configuration[1],
                                   {.before = launch.before, .values = &values});
  };
  Values found;
  if (launch.configuration.size() < 2 || block_with({})) {
    return found;
  }
  const Tokens tokens = launch.function->tokens;
  for (const Token name : std::set(tokens.begin(), tokens.end())) {
    if (is_name(name) && block_with({{name, block}}) == block) {
      found[name] = block;
    }
  }
  return found;
}

std::optional<uint64_t> Entry::shared_bytes(const Case& point) const {
  if (launches_.empty() || launches_[0]->configuration.size() < 3) {
    return launches_.empty() ? std::nullopt : std::optional<uint64_t>(0);
  }
  const HostLaunch& launch = *launches_[0];
  const Values values = block_variables(launch, point.block);
  const auto bytes = file_.constants().value(launch.configuration[2],
                                             {launch.before, 0, accumulator_bytes(point), &values});
  const auto hint = block();
  if (!bytes || *bytes < 0 || *bytes > int64_t{max_shared_bytes} || (!hint && values.empty())) {
    return std::nullopt;
  }
  const uint64_t threads = hint && values.empty() ? hint->threads : point.block;
  return std::max<uint64_t>(*bytes * point.block / threads, *bytes);
}

bool Entry::only_sizes_shared(Token name) const {
  bool is_shared = false;
  bool is_used = false;
  for (const Token token : declaration_ != nullptr ? declaration_->tokens : Tokens()) {
    is_shared = token == "__shared__" || (is_shared && token != ";");
    if (token == name && !is_shared) {
      return false;
    }
    is_used = is_used || token == name;
  }
  return is_used;
}

uint64_t Entry::shared_element_bytes() const {
  if (declaration_ == nullptr) {
    return 0;
  }
  const Tokens body = declaration_->tokens.subspan(declaration_->head().size());
  const auto start = std::ranges::find(body, "extern");
  const Parameter array = parse_parameter(spelled({start, std::find(start, body.end(), ";")}));
  return array.bytes * array.lanes;
}

std::string Entry::argument(size_t place, uint64_t block) const {
  if (launches_.empty() || place >= launches_[0]->arguments.size()) {
    return {};
  }
  const Tokens written = launches_[0]->arguments[place];
  const Values values = block_variables(*launches_[0], block);
  const auto value =
      file_.constants().value(written, {.before = launches_[0]->before, .values = &values});
  return value ? std::to_string(*value) : spelled(written);
}

std::optional<int64_t> Entry::likely_argument(size_t place, uint64_t block) const {
  if (!launches_.empty()) {
    const HostLaunch& launch = *launches_[0];
    return place < launch.arguments.size() ? file_.passed_value(launch, launch.arguments[place])
                                           : std::nullopt;
  }
  for (const Declaration* kernel : file_.outline().kernels()) {
    const Entry other(file_, full_name(*kernel));
    if (declaration_ != nullptr && other.is_launched() && other.parameters() == parameters()) {
      return whole_text_as<int64_t>(other.argument(place, block));
    }
  }
  return std::nullopt;
}

Token Entry::loop_argument() const {
  if (launches_.empty()) {
    return {};
  }
  const Tokens before = launches_[0]->before;
  const auto loop = std::ranges::find_end(before, std::array<Token, 2>{"for", "("}).begin();
  const std::string header = spelled({loop, before.end()});
  for (const Tokens argument : launches_[0]->arguments) {
    for (const char* sign : {"*=", "/=", "<<=", ">>="}) {
      if (argument.size() == 1 && header.find(';' + spelled(argument) + sign) != header.npos) {
        return argument[0];
      }
    }
  }
  return {};
}

bool Entry::passes_grid(size_t place) const {
  if (launches_.empty() || place >= launches_[0]->arguments.size() ||
      launches_[0]->configuration.empty()) {
    return false;
  }
  const std::string written = spelled(launches_[0]->arguments[place]);
  const std::string grid = spelled(launches_[0]->configuration[0]);
  return (written == grid || written == grid + ".x") && has_any(grid, {"block", "grid"});
}

std::map<uint64_t, std::string, std::greater<>> Entry::possible_lengths() const {
  std::map<uint64_t, std::string, std::greater<>> lengths;
  const auto offer = [&](Token word, Token name) {
    if (const auto value = file_.constants().value({&word, 1}); value > 32 && value <= INT32_MAX) {
      lengths.try_emplace(*value, name);
    }
  };
  for (const Declaration& each : file_.outline().declarations()) {
    if (&each == declaration_ || (each.has_body && has(each.head(), "__device__"))) {
      for (const Token word : each.tokens) {
        offer(word, is_name(word) ? word : "");
      }
    }
  }
  return lengths;
}

std::optional<BlockHint> Entry::block_from_constants(bool must_be_used) const {
  const Constants& constants = file_.constants();
  for (const auto& [name, value] : constants.all()) {
    const auto size = names_block(name) ? as_block_size(constants.value(value)) : std::nullopt;
    if (size && (!must_be_used || file_.outline().mentions(declaration_->tokens, name))) {
      return BlockHint{*size, std::string(name)};
    }
  }
  return std::nullopt;
}

std::optional<BlockHint> Entry::block_in_brackets(Token word, Token bracket) const {
  const Tokens rest(std::ranges::find(declaration_->tokens, word), declaration_->tokens.end());
  const size_t open = std::ranges::find(rest, bracket) - rest.begin();
  if (open >= std::min<size_t>(rest.size(), 5)) {
    return std::nullopt;
  }
  const auto inside = split_list(rest.subspan(open + 1, closing(rest, open) - open - 1));
  const auto size =
      inside.empty() ? std::nullopt : as_block_size(file_.constants().value(inside[0]));
  // An array of 32 is for the warps' results.
  if (!size || *size % 32 != 0 || (*size == 32 && bracket == "[")) {
    return std::nullopt;
  }
  return BlockHint{*size, is_name(inside[0][0]) ? spelled(inside[0]) : std::string(word)};
}

std::optional<BlockHint> Entry::block_from_surroundings() const {
  const auto bounds = block_in_brackets("__launch_bounds__", "(");
  auto hint = block_from_constants(true);
  const auto array = hint ? std::nullopt : block_in_brackets("__shared__", "[");
  for (const HostLaunch& other :
       launches_.empty() ? std::span(file_.launches()) : std::span<const HostLaunch>()) {
    const auto size =
        other.configuration.size() < 2
            ? std::nullopt
            : as_block_size(file_.constants().value(other.configuration[1], {other.before}));
    if (!hint && size >= 32) {
      hint = {*size, "another launch"};
    }
  }
  hint = hint ? hint : block_from_constants(false);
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

std::optional<BlockHint> Entry::block() const {
  if (declaration_ == nullptr) {
    return std::nullopt;
  }
  const Tokens* parameter = block_parameter();
  const size_t place =
      parameter != nullptr ? parameter - declaration_->template_parameters.data() : 0;
  const auto from_parameter = [&](Tokens value) -> std::optional<BlockHint> {
    const auto size = as_block_size(file_.constants().value(value));
    return size ? std::optional(BlockHint{*size, std::string(name_of(*parameter))}) : std::nullopt;
  };
  if (parameter != nullptr && !is_open()) {
    const std::vector<Token> entry = lex(given_).code;
    const auto open = std::ranges::find(entry, "<");
    const auto given =
        split_list(entry.end() - open > 1 ? Tokens(open + 1, entry.end() - 1) : Tokens());
    return from_parameter(place < given.size() ? given[place] : default_of(*parameter));
  }
  const auto x = as_block_size(configured(1));
  const auto y = as_block_size(configured(1, 1));
  if (x && y && *x * *y <= 1024) {
    return BlockHint{*x * *y, "its launch", *y > 1 ? *x : 0};
  }
  if (parameter != nullptr) {
    const std::string launched = agreed_argument(place, launches_);
    const std::vector<Token> value = lex(launched).code;
    // A default such as 256 / 16 that fills no warp is unlikely to be what a caller passes.
    if (auto hint = from_parameter(value.empty() ? default_of(*parameter) : value);
        hint && (hint->threads >= 32 || is_launched())) {
      return hint;
    }
  }
  return block_from_surroundings();
}

const KernelInfo* Entry::lesson() const {
  const auto of_lessons = [](const std::string& name) { return name.starts_with("common/"); };
  if (!is_open() || std::ranges::none_of(file_.outline().includes(), of_lessons)) {
    return nullptr;
  }
  const auto pattern = [](const Declaration& kernel) {
    return std::tuple(name_of(kernel.template_parameters.at(0)), kernel.template_parameters.size(),
                      kernel.parameters.size());
  };
  const KernelInfo* nearest = nullptr;
  ptrdiff_t best = PTRDIFF_MIN;
  for (const KernelInfo& lesson : catalogue()) {
    if (lesson.provider != Provider::lesson ||
        pattern(*Outline(lesson.source()).kernels().at(0)) != pattern(*declaration_)) {
      continue;
    }
    // The score rises with the lines in common, and falls with the lesson's other lines.
    const ptrdiff_t score =
        2 * static_cast<ptrdiff_t>(common_lines(file_.kernel().source, lesson.source())) -
        std::ssize(split(lesson.source(), '\n'));
    if (score > best) {
      best = score;
      nearest = &lesson;
    }
  }
  return nearest;
}

std::string Entry::launched_with(size_t place, uint64_t block) const {
  const Tokens* parameter = block_parameter();
  const size_t block_place =
      parameter != nullptr ? parameter - declaration_->template_parameters.data() : place;
  std::vector<const HostLaunch*> launches = launches_;
  const auto has_other_block = [&](const HostLaunch* launch) {
    return agreed_argument(block_place, {launch}) != std::to_string(block);
  };
  if (block_place != place && !std::ranges::all_of(launches, has_other_block)) {
    std::erase_if(launches, has_other_block);
  }
  return agreed_argument(place, launches);
}

std::string Entry::agreed_argument(size_t place,
                                   const std::vector<const HostLaunch*>& launches) const {
  std::set<std::string> choices;
  for (const HostLaunch* launch : launches) {
    const Tokens written =
        place < launch->template_arguments.size() ? launch->template_arguments[place] : Tokens();
    const bool wants_type = is_type(declaration_->template_parameters[place]);
    const auto value = wants_type ? std::nullopt : file_.template_value(*launch, written);
    const bool names_type =
        wants_type && std::ranges::none_of(launch->function->template_parameters, [&](Tokens each) {
          return has(written, name_of(each));
        });
    choices.insert(value ? std::to_string(*value) : names_type ? spelled(written) : "");
  }
  return choices.size() == 1 ? *choices.begin() : "";
}

std::string Entry::argument_for(size_t place, const Case& point, bool type_is_given) const {
  const Tokens parameter = declaration_->template_parameters[place];
  const Token name = name_of(parameter);
  const uint64_t items = file_.kernel().items_per_thread;
  const std::string launched = launched_with(place, point.block);
  const auto& list = declaration_->parameters;
  const auto use = std::ranges::find_if(list, [&](Tokens each) { return has(each, name); });
  if (const auto given = given_argument(file_.kernel(), name)) {
    return *given;
  }
  if (is_type(parameter) && use != list.end() && may_be_pointer(*use) &&
      (launched.empty() || type_is_given)) {
    return use == list.begin() || has(*use, "const") ? std::string(info_of(point.type).cuda_name)
                                                     : accumulator_type_name(point);
  }
  // The launch may show that a number with such a name is not the block size after all.
  const auto hint = block();
  if (block_parameter() == &declaration_->template_parameters[place] &&
      (launched.empty() || !hint || launched == std::to_string(hint->threads))) {
    return std::to_string(point.block);
  }
  if (names_items(name) && !is_type(parameter) &&
      (items != 0 || (launched.empty() && !has(parameter, "=")))) {
    return std::to_string(std::max<uint64_t>(items, 1));
  }
  if (!launched.empty() || has(parameter, "=")) {
    return has(parameter, "bool") && !launched.empty() ? (launched == "0" ? "false" : "true")
                                                       : launched;
  }
  if (has(parameter, "bool")) {
    return "false";
  }
  if (is_type(parameter) && use != list.end() && is_name(name_of(*use)) &&
      names_length(name_of(*use))) {
    return "size_t";
  }
  throw InputError(
      fmt::format("the template argument {} of {} cannot be guessed; give it with --arg {}=VALUE",
                  quote(name), printable(name_), printable(name)));
}

std::string Entry::expression(const Case& point, bool type_is_given) const {
  if (!is_open()) {
    return name_ + given_.substr(std::min(given_.find('<'), given_.size()));
  }
  const auto& parameters = declaration_->template_parameters;
  std::vector<std::string> arguments(parameters.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = argument_for(i, point, type_is_given);
  }
  while (!arguments.empty() && arguments.back().empty()) {
    arguments.pop_back();
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = arguments[i].empty() ? spelled(default_of(parameters[i])) : arguments[i];
  }
  return fmt::format("{}<{}>", name_, join(arguments, ", ", std::identity()));
}

}  // namespace wf::user
