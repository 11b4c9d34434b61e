#include "engine/user/entry.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/device_code.hpp"
#include "engine/user/signature.hpp"

namespace wf::user {
namespace {

std::string full_name(const Declaration& kernel) {
  return kernel.scope + std::string(kernel.names.back());
}

bool has_any(Token name, std::initializer_list<std::string_view> parts) {
  const std::string lower = lower_case(name);
  return std::ranges::any_of(parts, [&](auto part) { return lower.find(part) != lower.npos; });
}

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

/// Of "256", "(256)" or "256u", if a block may have that many threads.
std::optional<uint64_t> block_size(Tokens value) {
  const std::string text = spelled(value);
  const size_t first = text.find_first_not_of('(');
  const size_t last = text.find_last_not_of(")uUlL");
  const auto size = first <= last && last != text.npos
                        ? whole_text_as<uint64_t>(text.substr(first, last - first + 1))
                        : std::nullopt;
  return size && *size >= 1 && *size <= 1024 ? size : std::nullopt;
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

size_t common_lines(std::string_view a, std::string_view b) {
  const auto lines = split(a, '\n');
  const std::set<std::string_view> known(lines.begin(), lines.end());
  return std::ranges::count_if(split(b, '\n'), [&](auto line) { return known.contains(line); });
}

}  // namespace

Entry::Entry(const UserKernel& kernel)
    : kernel_(kernel),
      text_(with_headers(kernel)),
      outline_(text_),
      name_(trim(std::string_view(kernel.entry).substr(0, kernel.entry.find('<')))) {
  std::vector<std::string> names;
  // The file's own kernels come before those of its headers, such as a lesson's helpers.
  std::vector<const Declaration*> kernels = outline_.kernels();
  const auto in_header = [&](const Declaration* each) {
    return each->tokens[0].data() >= text_.data() + kernel.source.size();
  };
  if (name_.empty() && !std::ranges::all_of(kernels, in_header)) {
    std::erase_if(kernels, in_header);
  }
  for (const Declaration* each : kernels) {
    if (std::ranges::count(names, full_name(*each)) == 0) {
      names.push_back(full_name(*each));
    }
    if (declaration_ == nullptr &&
        (name_.empty() || name_ == full_name(*each) || name_ == each->names.back())) {
      declaration_ = each;
    }
  }
  if (name_.empty() && names.size() > 1) {
    throw InputError(fmt::format("{} has several kernels; choose one with --entry: {}",
                                 quote(kernel.file_name), join(names, ", ", printable)));
  }
  name_ = declaration_ != nullptr ? full_name(*declaration_) : name_;
}

bool Entry::is_open() const {
  return declaration_ != nullptr && declaration_->is_template &&
         kernel_.entry.find('<') == std::string::npos;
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
    if (is_type(parameter) || has(parameter, "bool") || names_items(name_of(parameter))) {
      continue;
    }
    if (names_block(name_of(parameter))) {
      return &parameter;
    }
    numbers.push_back(&parameter);
  }
  // A number by any other name is the block size only in a kernel that does not ask for that.
  return numbers.empty() || outline_.mentions(declaration_->tokens, "blockDim") ? nullptr
                                                                                : numbers[0];
}

std::map<Token, uint64_t> Entry::constants() const {
  std::map<Token, uint64_t> sizes;
  const auto offer = [&](Token name, Tokens value) {
    if (const auto size = block_size(value)) {
      sizes.try_emplace(name, *size);
    }
  };
  for (const auto& [name, value] : outline_.macros()) {
    offer(name, value);
  }
  for (const Declaration& each : outline_.declarations()) {
    for (const Tokens part : split_list(each.tokens.first(each.tokens.size() - 1))) {
      offer(name_of(part), each.is_function ? Tokens() : default_of(part));
    }
  }
  return sizes;
}

std::vector<Token> Entry::block_words() const {
  // Each finds the word that follows a run of tokens, in which "" stands for any.
  const auto after = [](Tokens tokens, std::initializer_list<Token> run,
                        std::vector<Token>& words) {
    const auto matches = [](Token token, Token wanted) {
      return wanted.empty() || token == wanted;
    };
    const auto found = std::ranges::search(tokens, run, matches);
    if (tokens.end() - found.end() > 1 &&
        has(std::array<Token, 3>{",", ">", "]"}, found.end()[1])) {
      words.push_back(*found.end());
    }
  };
  std::vector<Token> words;
  const auto known = constants();
  for (const bool must_be_used : {true, false}) {
    for (const auto& [name, size] : known) {
      if (names_block(name) && (!must_be_used || outline_.mentions(declaration_->tokens, name))) {
        words.push_back(name);
      }
    }
  }
  for (const Declaration& each : outline_.declarations()) {
    after(each.tokens, {declaration_->names.back(), "<", "<", "<", "", ","}, words);
  }
  std::vector<Token> lengths;
  after(declaration_->tokens, {"__shared__", "", "", "["}, lengths);
  // A shared array of 32 is for the warps' results.
  if (!lengths.empty() && known.contains(lengths[0]) && known.at(lengths[0]) > 32) {
    words.push_back(lengths[0]);
  }
  return words;
}

std::optional<BlockHint> Entry::block() const {
  if (declaration_ == nullptr) {
    return std::nullopt;
  }
  if (const Tokens* parameter = block_parameter()) {
    const std::vector<Token> entry = lex(kernel_.entry).code;
    const auto open = std::ranges::find(entry, "<");
    const auto given =
        split_list(entry.end() - open > 1 ? Tokens(open + 1, entry.end() - 1) : Tokens());
    const size_t place = parameter - declaration_->template_parameters.data();
    if (const auto size =
            block_size(place < given.size() ? given[place] : default_of(*parameter))) {
      return BlockHint{*size, std::string(name_of(*parameter))};
    }
  }
  const auto known = constants();
  for (const Token word : block_words()) {
    if (known.contains(word)) {
      return BlockHint{known.at(word), std::string(word)};
    }
    if (const auto size = block_size({&word, 1}); size && *size > 1) {
      return BlockHint{*size, "its launch"};
    }
  }
  return std::nullopt;
}

const KernelInfo* Entry::lesson() const {
  const auto of_lessons = [](const std::string& name) { return name.starts_with("common/"); };
  if (!is_open() || std::ranges::none_of(outline_.includes(), of_lessons)) {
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
    // Lines in common count for it, and its other lines against it.
    const ptrdiff_t score =
        2 * static_cast<ptrdiff_t>(common_lines(kernel_.source, lesson.source())) -
        std::ssize(split(lesson.source(), '\n'));
    if (score > best) {
      best = score;
      nearest = &lesson;
    }
  }
  return nearest;
}

std::string Entry::argument_for(Tokens parameter, const Case& point) const {
  const Token name = name_of(parameter);
  if (is_type(parameter)) {
    const auto& list = declaration_->parameters;
    const auto use = std::ranges::find_if(list, [&](Tokens each) { return has(each, name); });
    if (use != list.end() && has(*use, "*")) {
      return use == list.begin() || has(*use, "const") ? std::string(info_of(point.type).cuda_name)
                                                       : accumulator_type_name(point);
    }
    if (use != list.end()) {
      return "size_t";
    }
  } else if (const Tokens* block = block_parameter(); block != nullptr && name_of(*block) == name) {
    return std::to_string(point.block);
  } else if (names_items(name) && (kernel_.items_per_thread != 0 || !has(parameter, "="))) {
    return std::to_string(std::max<uint64_t>(kernel_.items_per_thread, 1));
  }
  if (has(parameter, "=")) {
    return {};
  }
  if (has(parameter, "bool")) {
    return "false";
  }
  throw InputError(
      fmt::format("the template argument {} of {} cannot be guessed; give them all with --entry, "
                  "such as --entry '{}<float, 256>'",
                  quote(name), printable(name_), printable(name_)));
}

std::string Entry::expression(const Case& point) const {
  if (!is_open()) {
    return name_ + kernel_.entry.substr(std::min(kernel_.entry.find('<'), kernel_.entry.size()));
  }
  std::vector<std::string> arguments;
  const auto& parameters = declaration_->template_parameters;
  std::ranges::transform(parameters, std::back_inserter(arguments),
                         [&](Tokens parameter) { return argument_for(parameter, point); });
  while (!arguments.empty() && arguments.back().empty()) {
    arguments.pop_back();
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = arguments[i].empty() ? spelled(default_of(parameters[i])) : arguments[i];
  }
  return fmt::format("{}<{}>", name_, join(arguments, ", ", std::identity()));
}

}  // namespace wf::user
