#include "engine/user/source_file.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "engine/text/text.hpp"
#include "engine/user/device_code.hpp"

namespace wf::user {
namespace {

std::string as_directives(const std::vector<std::string>& defines) {
  std::string text;
  for (const std::string& define : defines) {
    const size_t sign = define.find('=');
    text += "#define " + define.substr(0, sign) + ' ' +
            (sign == define.npos ? "1" : define.substr(sign + 1)) + '\n';
  }
  return text;
}

void add_launches(const Declaration& function, std::vector<HostLaunch>& launches) {
  const Tokens tokens = function.tokens;
  const auto find = [&](size_t from, std::initializer_list<Token> run) {
    return static_cast<size_t>(std::ranges::search(tokens.subspan(from), run).begin() -
                               tokens.begin());
  };
  for (size_t open = find(1, {"<", "<", "<"}); open < tokens.size();) {
    const size_t close = find(open, {">", ">", ">", "("});
    if (close == tokens.size()) {
      return;
    }
    const size_t name = name_before(tokens, open);
    const size_t end = closing(tokens, close + 3);
    launches.push_back(
        {&function, tokens.first(name), tokens[name],
         split_list(name + 3 <= open ? tokens.subspan(name + 2, open - name - 3) : Tokens()),
         split_list(tokens.subspan(open + 3, close - open - 3)),
         split_list(tokens.subspan(close + 4, end - close - 4))});
    open = find(close, {"<", "<", "<"});
  }
}

/// cudaLaunchCooperativeKernel(kernel, grid, block, arguments, shared_bytes, stream)
void add_runtime_launches(const Declaration& function, std::vector<HostLaunch>& launches) {
  for (const auto& [before, list] : calls_in(function.tokens, "cudaLaunch")) {
    if (list.size() >= 4 && !list[0].empty() && is_name(list[0].back()) &&
        function.tokens[before.size()].ends_with("Kernel")) {
      launches.push_back({&function, before, list[0].back(), {}, {list[1], list[2]}});
      if (list.size() > 4) {
        launches.back().configuration.push_back(list[4]);
      }
    }
  }
}

/// From the first call of that function, among its template arguments or the others. Where a switch
/// has a call for each block size, the one for the usual size counts.
std::optional<HostExpression> argument_of_call(const Declaration& caller, Token function,
                                               bool of_template, size_t place) {
  const Tokens tokens = caller.tokens;
  std::optional<HostExpression> found;
  for (size_t at = caller.head().size(); at + 1 < tokens.size(); ++at) {
    if (tokens[at] != function) {
      continue;
    }
    const size_t open =
        !of_template && tokens[at + 1] == "<" ? closing(tokens, at + 1) + 1 : at + 1;
    if (open < tokens.size() && tokens[open] == (of_template ? "<" : "(")) {
      const auto given = split_list(tokens.subspan(open + 1, closing(tokens, open) - open - 1));
      const Tokens argument = place < given.size() ? given[place] : Tokens();
      if (!found || (of_template && has(tokens.first(at), "case") && spelled(argument) == "256")) {
        found = {&caller, tokens.first(at), argument};
      }
    }
  }
  return found;
}

std::string arguments_of(const HostLaunch& launch) {
  return join(launch.arguments, ",", spelled);
}

}  // namespace

std::string full_name(const Declaration& kernel) {
  return kernel.scope + std::string(kernel.names.back());
}

SourceFile::SourceFile(const UserKernel& kernel)
    : kernel_(kernel),
      defines_(as_directives(kernel.defines)),
      text_(defines_ + with_headers(kernel)),
      outline_(text_),
      constants_(outline_) {
  for (const Declaration& each : outline_.declarations()) {
    add_launches(each, launches_);
    add_runtime_launches(each, launches_);
  }
  // A kernel that launches itself does not say there how it is started.
  std::erase_if(launches_, [](const HostLaunch& each) {
    return has(each.function->names, each.kernel) && has(each.function->head(), "__global__");
  });
}

bool SourceFile::has_main() const {
  return std::ranges::any_of(outline_.declarations(), [](const Declaration& each) {
    return each.has_body && has(each.names, "main");
  });
}

std::string SourceFile::qualified(std::string_view variable) const {
  const auto& all = outline_.declarations();
  const auto found = std::ranges::find_if(
      all, [&](const Declaration& each) { return !each.is_function && has(each.names, variable); });
  return found != all.end() ? found->scope + std::string(variable) : "";
}

bool SourceFile::precedes_launch(Token name) const {
  return std::ranges::any_of(launches_, [&](const HostLaunch& launch) {
    return has(launch.before, name) ||
           std::ranges::any_of(launch.configuration, [&](Tokens each) { return has(each, name); });
  });
}

bool SourceFile::sizes_shared(Token name) const {
  for (const Declaration& each : outline_.declarations()) {
    bool is_shared = false;
    for (const Token token : each.tokens) {
      is_shared = token == "__shared__" || (is_shared && token != ";");
      if (is_shared && token == name) {
        return true;
      }
    }
  }
  return false;
}

bool SourceFile::fills(std::string_view array) const {
  for (const Declaration& each : outline_.declarations()) {
    for (const auto& [before, list] : calls_in(each.tokens, "cudaMem")) {
      if (!list.empty() && spelled(list[0]).ends_with(array) &&
          has(list[0], lex(array).code.at(0))) {
        return true;
      }
    }
  }
  return false;
}

std::optional<HostExpression> SourceFile::from_caller(const HostExpression& argument) const {
  const Declaration& function = *argument.function;
  const auto place_in = [&](const std::vector<Tokens>& parameters) {
    return std::ranges::find(parameters, spelled(argument.tokens), declared_name) -
           parameters.begin();
  };
  const bool of_template =
      place_in(function.template_parameters) < std::ssize(function.template_parameters);
  const size_t place = place_in(of_template ? function.template_parameters : function.parameters);
  if (function.names.empty() || (!of_template && place == function.parameters.size())) {
    return std::nullopt;
  }
  for (const Declaration& caller : outline_.declarations()) {
    const auto given = caller.has_body && &caller != &function
                           ? argument_of_call(caller, function.names.back(), of_template, place)
                           : std::nullopt;
    if (given) {
      return given;
    }
  }
  return std::nullopt;
}

HostExpression SourceFile::origin_of(const HostLaunch& launch, Tokens argument) const {
  constexpr int most_callers = 4;
  HostExpression origin{launch.function, launch.before, argument};
  for (int callers = 0; callers < most_callers && !origin.tokens.empty(); ++callers) {
    origin = from_caller(origin).value_or(origin);
  }
  return origin;
}

std::optional<int64_t> SourceFile::value_of(const HostExpression& expression) const {
  return constants_.value(expression.tokens, {expression.before});
}

bool SourceFile::has_namesake(const Declaration& kernel) const {
  return kernel.is_template &&
         std::ranges::any_of(outline_.kernels(), [&](const Declaration* each) {
           return each->is_template && full_name(*each) == full_name(kernel) &&
                  parameter_types(*each) == parameter_types(kernel) &&
                  each->template_parameters.size() != kernel.template_parameters.size();
         });
}

std::vector<std::string> SourceFile::kernel_names() const {
  std::vector<const Declaration*> kernels = outline_.kernels();
  const auto in_header = [&](const Declaration* each) {
    return each->tokens[0].data() >= text_.data() + defines_.size() + kernel_.source.size();
  };
  if (!std::ranges::all_of(kernels, in_header)) {
    std::erase_if(kernels, in_header);
  }
  std::vector<std::string> names;
  std::set<std::string> overloads;
  for (const Declaration* each : kernels) {
    const std::string name = full_name(*each);
    if (const std::string typed = name + parameter_types(*each); overloads.insert(typed).second) {
      names.push_back(std::ranges::count(names, name) == 0 ? name : typed);
    } else if (has_namesake(*each)) {
      const auto launch = std::ranges::find_if(launches_, [&](const HostLaunch& other) {
        return other.kernel == each->names.back() &&
               other.template_arguments.size() == each->template_parameters.size();
      });
      if (launch != launches_.end()) {
        names.push_back(name + '<' + join(launch->template_arguments, ",", spelled) + '>');
      } else if (each->template_parameters.size() == 1) {  // a launch deduces its element type
        names.push_back(name + "<float>");
      }
    }
  }
  return names;
}

std::vector<std::pair<std::string, std::string>> SourceFile::launched_in_a_row() const {
  std::vector<std::pair<std::string, std::string>> pairs;
  for (size_t i = 0; i + 1 < launches_.size(); ++i) {
    const HostLaunch& first = launches_[i];
    const HostLaunch& second = launches_[i + 1];
    // A kernel that is launched again on other arrays reduces its own partial results.
    const bool repeats = std::ranges::any_of(launches_, [&](const HostLaunch& other) {
      return other.function == first.function && other.kernel == first.kernel &&
             arguments_of(other) != arguments_of(first);
    });
    const std::pair<std::string, std::string> pair(first.kernel, second.kernel);
    if (first.function == second.function && first.kernel != second.kernel && !repeats &&
        arguments_of(first) != arguments_of(second) && std::ranges::count(pairs, pair) == 0) {
      pairs.push_back(pair);
    }
  }
  return pairs;
}

UserKernel SourceFile::with_edits(std::vector<Edit> edits) const {
  UserKernel changed = kernel_;
  // The last comes first, so that the places of the others hold.
  std::ranges::sort(edits, std::greater(), [](const Edit& each) { return each.old[0].data(); });
  for (auto& [old, text] : edits) {
    size_t start = old.front().data() - text_.data();
    const size_t length = old.back().end() - old.front().begin();
    if (start < defines_.size()) {
      continue;
    }
    start -= defines_.size();
    std::string* file = &changed.source;
    for (size_t next = 0, size = kernel_.source.size(); start > size; ++next) {
      start -= size + 1;
      size = kernel_.headers.at(next).text.size();
      file = &changed.headers[next].text;
    }
    for (const char c : file->substr(start, length)) {
      text += c == '\n' ? " \\\n" : "";
    }
    file->replace(start, length, text);
  }
  return changed;
}

UserKernel SourceFile::with_constant(std::string_view name, const std::string& value) const {
  const Tokens old = constants_.all().at(name);
  UserKernel changed = with_edits({{old, value}});
  if (old.front().data() < text_.data() + defines_.size()) {
    const std::string head = std::string(name) + '=';
    std::ranges::replace_if(
        changed.defines, [&](const std::string& each) { return each.starts_with(head); },
        head + value);
  }
  return changed;
}

}  // namespace wf::user
