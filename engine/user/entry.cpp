#include "engine/user/entry.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>
#include <set>

#include "engine/text/text.hpp"
#include "engine/trace/trace.hpp"
#include "engine/user/signature.hpp"

namespace wf::user {
namespace {

size_t common_lines(std::string_view a, std::string_view b) {
  const auto lines = split(a, '\n');
  const std::set<std::string_view> known(lines.begin(), lines.end());
  return std::ranges::count_if(split(b, '\n'), [&](auto line) { return known.contains(line); });
}

/// Whether that many template arguments suit it. Only a type can be deduced.
bool takes(const Declaration& kernel, size_t count) {
  const std::vector<Tokens>& all = kernel.template_parameters;
  return count <= all.size() && std::ranges::all_of(all | std::views::drop(count), [](Tokens each) {
           return has(each, "=") || has(each, "typename") || has(each, "class");
         });
}

}  // namespace

std::vector<std::string> likely_counts(std::string_view name, uint64_t block) {
  if (has_any(name, {"warp"})) {
    return {std::to_string(block / 32), "32"};
  }
  if (name == "N") {  // a length, or else the elements per thread
    return {"65536", "2", std::to_string(block)};
  }
  if (has_any(name, {"pow"})) {  // at which a tree begins
    return {std::to_string(std::bit_floor(block)), std::to_string(std::bit_ceil(block)),
            std::to_string(std::bit_ceil(block) / 2)};
  }
  if (names_block(name)) {
    return {std::to_string(block),
            std::has_single_bit(block) ? "1" : std::to_string(std::bit_floor(block))};
  }
  return {"2", "1", "0", std::to_string(block)};
}

std::optional<std::string> given_argument(const UserKernel& kernel, std::string_view name) {
  for (const std::string& each : kernel.arguments | std::views::reverse) {
    if (each.starts_with(std::string(name) + '=')) {
      return each.substr(name.size() + 1);
    }
  }
  return std::nullopt;
}

Entry::Entry(const SourceFile& file, std::string given) : file_(file), given_(std::move(given)) {
  const size_t open = given_.ends_with(')') ? given_.find('(') : given_.npos;
  const std::string_view text = given_;
  const std::string types = spelled(lex(text.substr(std::min(open, text.size()))).code);
  name_ = trim(text.substr(0, std::min(open, text.find('<'))));
  const size_t count = template_arguments_in(lex(text.substr(0, open)).code).size();
  std::set<std::string> overloads;
  for (const Declaration* each : file.outline().kernels()) {
    if (name_ == full_name(*each) || name_ == each->names.back()) {
      const bool fits = types.empty() || types == parameter_types(*each);
      const bool is_better = declaration_ == nullptr ||
                             (count > 0 && takes(*each, count) && !takes(*declaration_, count));
      declaration_ = fits && is_better ? each : declaration_;
      overloads.insert(parameter_types(*each));
    }
  }
  if (declaration_ == nullptr) {
    return;
  }
  given_.resize(std::min(open, given_.size()));
  name_ = full_name(*declaration_);
  is_overloaded_ = overloads.size() > 1;
  const bool has_namesake = file.has_namesake(*declaration_);
  for (const HostLaunch& launch : file.launches()) {
    if (launch.kernel == declaration_->names.back() &&
        (!has_namesake || takes(*declaration_, launch.template_arguments.size())) &&
        (!is_overloaded_ || launch.arguments.size() == declaration_->parameters.size())) {
      launches_.push_back(&launch);
    }
  }
  // A launch of one thread may only warm up the GPU.
  std::ranges::stable_partition(launches_, [&](const HostLaunch* each) {
    return each->configuration.size() < 2 ||
           file.constants().value(each->configuration[1], {each->before}) != 1;
  });
}

Entry Entry::or_launched_as_twin() const {
  Entry launched = *this;
  if (declaration_ == nullptr || is_launched()) {
    return launched;
  }
  for (const Declaration* kernel : file_.outline().kernels()) {
    if (!launched.is_launched() &&
        std::ranges::equal(kernel->parameters, declaration_->parameters, std::ranges::equal)) {
      const Entry other(file_, full_name(*kernel));
      launched.launches_ = other.parameters() == parameters() ? other.launches_ : launches_;
    }
  }
  return launched;
}

std::string Entry::overload() const {
  return is_overloaded_ ? std::string(declaration_->names.back()) + parameter_types(*declaration_)
                        : "";
}

bool Entry::is_open() const {
  return declaration_ != nullptr && declaration_->is_template &&
         given_.find('<') == std::string::npos;
}

std::vector<std::string> Entry::parameters() const {
  std::vector<std::string> texts;
  if (declaration_ != nullptr) {
    std::ranges::transform(declaration_->parameters, std::back_inserter(texts), spelled);
  }
  return texts;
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

std::optional<int64_t> Entry::grid_with(const std::map<size_t, int64_t>& arguments,
                                        size_t axis) const {
  if (launches_.empty() || launches_[0]->configuration.empty()) {
    return std::nullopt;
  }
  const HostLaunch& launch = *launches_[0];
  Values values;
  for (const auto& [place, value] : arguments) {
    if (place < launch.arguments.size() && launch.arguments[place].size() == 1) {
      values[launch.arguments[place][0]] = value;
    }
  }
  return file_.constants().value(launch.configuration[0],
                                 {.before = launch.before, .axis = axis, .values = &values});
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

std::string Entry::argument(size_t place, uint64_t block) const {
  if (launches_.empty() || place >= launches_[0]->arguments.size()) {
    const Tokens given = declaration_ != nullptr && place < declaration_->parameters.size()
                             ? default_of(declaration_->parameters[place])
                             : Tokens();
    const auto value = file_.constants().value(given);
    return value && !has(given, ".") ? std::to_string(*value) : spelled(given);
  }
  const Tokens written = launches_[0]->arguments[place];
  const Values values = block_variables(*launches_[0], block);
  const bool is_integer = place >= declaration_->parameters.size() ||
                          !parse_parameter(spelled(declaration_->parameters[place])).is_float;
  const auto value = file_.constants().value(
      written, {.before = launches_[0]->before, .values = &values, .is_float = !is_integer});
  return value ? std::to_string(*value) : spelled(written);
}

std::optional<int64_t> Entry::likely_argument(size_t place, uint64_t block) const {
  if (!launches_.empty()) {
    const HostLaunch& launch = *launches_[0];
    const Tokens written = place < launch.arguments.size() ? launch.arguments[place] : Tokens();
    // It must stand once as a parameter of the launching function, and once in the launch.
    return written.size() == 1 && std::ranges::count(launch.function->tokens, written[0]) == 2
               ? file_.value_of(file_.origin_of(launch, written))
               : std::nullopt;
  }
  const Entry twin = or_launched_as_twin();
  return twin.is_launched() ? whole_text_as<int64_t>(twin.argument(place, block)) : std::nullopt;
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

bool Entry::counts_vectors(size_t place) const {
  const bool is_passed = !launches_.empty() && place < launches_[0]->arguments.size();
  const std::string name(declaration_ != nullptr && place < declaration_->parameters.size()
                             ? declared_name(declaration_->parameters[place])
                             : "");
  return has_any(name + ' ' + (is_passed ? spelled(launches_[0]->arguments[place]) : ""),
                 {"/", ">>", "vec", "pack", "n4", "_4", "t4", "e4"});
}

std::string Entry::allocation(size_t place) const {
  if (launches_.empty() || place >= launches_[0]->arguments.size()) {
    return {};
  }
  const HostExpression array = file_.origin_of(*launches_[0], launches_[0]->arguments[place]);
  const std::vector<Call> calls = calls_in(array.before, "cudaMalloc");
  for (const auto& [before, list] : calls | std::views::reverse) {
    if (array.tokens.size() == 1 && list.size() > 1 && has(list[0], array.tokens[0])) {
      const auto bytes = file_.constants().value(list[1], {before});
      return (bytes ? std::to_string(*bytes) : spelled(list[1])) + " bytes";
    }
  }
  return {};
}

bool Entry::passes_null(size_t place) const {
  return is_launched() && std::ranges::all_of(launches_, [&](const HostLaunch* launch) {
           return place < launch->arguments.size() && is_null(spelled(launch->arguments[place]));
         });
}

bool Entry::passes_block(size_t place) const {
  if (launches_.empty() || place >= launches_[0]->arguments.size() ||
      launches_[0]->configuration.size() < 2 || grid() == 1) {
    return false;
  }
  const Tokens written = launches_[0]->arguments[place];
  const bool is_part = written.size() == 3 || (written.size() == 5 && written[3] == "/");
  return is_part && written[1] == "." && written[2] == "x" &&
         has(launches_[0]->configuration[1], written[0]);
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

Entry::Lengths Entry::possible_lengths(std::string_view compiled) const {
  Lengths lengths;
  const auto offer = [&](Token word, Token name) {
    if (const auto value = file_.constants().value({&word, 1}); value > 32 && value <= INT32_MAX) {
      lengths.try_emplace(*value, name);
    }
  };
  const std::vector<Token> tokens = lex(compiled).code;
  const std::vector<Tokens> arguments = template_arguments_in(tokens);
  for (size_t i = 0; is_open() && i < arguments.size(); ++i) {
    if (const Token name = declared_name(declaration_->template_parameters.at(i));
        arguments[i].size() == 1 && names_length(name) && !names_items(name)) {
      offer(arguments[i][0], name);
    }
  }
  for (const Declaration& each : file_.outline().declarations()) {
    if (&each == declaration_ || (each.has_body && has(each.head(), "__device__"))) {
      for (const Token word : each.tokens) {
        offer(word, is_name(word) ? word : "");
      }
    }
  }
  return lengths;
}

const KernelInfo* Entry::lesson() const {
  const auto of_lessons = [](const std::string& name) { return name.starts_with("common/"); };
  if (!is_open() || std::ranges::none_of(file_.outline().includes(), of_lessons)) {
    return nullptr;
  }
  const auto pattern = [](const Declaration& kernel) {
    return std::tuple(declared_name(kernel.template_parameters.at(0)),
                      kernel.template_parameters.size(), kernel.parameters.size());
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

}  // namespace wf::user
