#include "engine/user/host_loop.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "engine/text/text.hpp"

namespace wf::user {
namespace {

constexpr int most_levels = 64;
constexpr int deepest_statement = 40;

/// The host code does something that cannot be followed.
struct Lost {};

/// Takes a bracket from the front, and returns what is inside.
Tokens take_inside(Tokens& rest) {
  const size_t end = rest.empty() ? 0 : closing(rest, 0);
  if (end == 0 || end == rest.size()) {
    throw Lost{};
  }
  return std::exchange(rest, rest.subspan(end + 1)).subspan(1, end - 1);
}

bool take_word(Tokens& rest, Token word) {
  const bool found = !rest.empty() && rest[0] == word;
  rest = rest.subspan(found ? 1 : 0);
  return found;
}

/// Takes what stands before the next `end` outside all brackets, and drops that.
Tokens take_until(Tokens& rest, Token end) {
  const Tokens all = rest;
  while (!rest.empty() && rest[0] != end) {
    if (rest[0] == "(" || rest[0] == "{" || rest[0] == "[") {
      take_inside(rest);
    } else {
      rest = rest.subspan(1);
    }
  }
  const Tokens taken = all.first(all.size() - rest.size());
  take_word(rest, end);
  return taken;
}

struct Statement {
  Token keyword;  // "{", "if", "for", "while", "do" or "switch"; empty for any other
  Tokens header;  // in its parentheses
  Tokens body;
  Tokens otherwise;
  Tokens all;
};

Statement take_statement(Tokens& rest, int depth = 0) {
  if (depth > deepest_statement || rest.empty()) {
    throw Lost{};
  }
  const Tokens start = rest;
  Statement found{.keyword = rest[0]};
  if (rest[0] == "{") {
    found.body = take_inside(rest);
  } else if (take_word(rest, "do")) {
    found.body = take_statement(rest, depth + 1).all;
    take_word(rest, "while");
    found.header = take_inside(rest);
  } else if (has(std::array<Token, 4>{"if", "for", "while", "switch"}, rest[0])) {
    rest = rest.subspan(1);
    take_word(rest, "constexpr");
    found.header = take_inside(rest);
    found.body = take_statement(rest, depth + 1).all;
    if (found.keyword == "if" && take_word(rest, "else")) {
      found.otherwise = take_statement(rest, depth + 1).all;
    }
  } else {
    found.body = take_until(rest, rest[0] == "case" || rest[0] == "default" ? ":" : ";");
    found.keyword = {};
  }
  found.all = start.first(start.size() - rest.size());
  return found;
}

bool is_within(Tokens tokens, const HostLaunch& launch) {
  return !tokens.empty() && tokens.front().data() <= launch.kernel.data() &&
         launch.kernel.data() <= tokens.back().data();
}

bool is_loop(const Statement& statement) {
  return statement.keyword == "for" || statement.keyword == "while" || statement.keyword == "do";
}

class HostCode {
 public:
  HostCode(const SourceFile& file, const HostLaunch& launch, const Values& assumed, Token length,
           int64_t n)
      : file_(file), launch_(launch), assumed_(assumed), length_(length), values_(assumed) {
    values_[length] = n;
  }

  std::vector<HostCall> follow() && {
    const Declaration& function = *launch_.function;
    run(function.body());
    if (!is_done_) {
      throw Lost{};
    }
    return std::move(calls_);
  }

 private:
  std::optional<int64_t> value(Tokens expression) const {
    return file_.constants().value(expression, {.values = &values_});
  }

  int64_t known(Tokens expression) const {
    const auto found = value(expression);
    return found ? *found : throw Lost{};
  }

  void run(Tokens rest) {
    if (++depth_ > deepest_statement) {
      throw Lost{};
    }
    while (!rest.empty() && !is_done_ && !breaks_) {
      const Statement statement = take_statement(rest);
      if (statement.keyword.empty()) {
        run_simple(statement.body);
      } else if (statement.keyword == "if") {
        run_branch(statement);
      } else if (is_loop(statement) && is_within(statement.body, launch_)) {
        run_loop(statement);
      } else if (statement.keyword == "{" || is_within(statement.body, launch_)) {
        run(statement.body);
      } else {
        forget(statement.all);
      }
    }
    --depth_;
  }

  /// Outside the loop, the way to it is taken. A test that cannot be worked out is usually for an
  /// error or an option, and is passed over.
  void run_branch(const Statement& branch) {
    if (!in_loop_ && is_within(branch.all, launch_)) {
      run(is_within(branch.body, launch_) ? branch.body : branch.otherwise);
    } else if (const auto holds = value(branch.header)) {
      run(*holds != 0 ? branch.body : branch.otherwise);
    } else if (in_loop_) {
      forget(branch.all);
    }
  }

  bool has_inner_loop(Tokens rest, int depth = 0) const {
    while (!rest.empty()) {
      const Statement inner = take_statement(rest, depth);
      if (!inner.keyword.empty() && is_within(inner.all, launch_)) {
        return is_loop(inner) ||
               has_inner_loop(is_within(inner.body, launch_) ? inner.body : inner.otherwise,
                              depth + 1);
      }
    }
    return false;
  }

  /// An outer loop repeats the whole reduction, and is run once.
  void run_loop(const Statement& loop) {
    Tokens step = loop.header;
    const bool is_for = loop.keyword == "for";
    run_simple(is_for ? take_until(step, ";") : Tokens());
    const Tokens condition = take_until(step, ";");
    if (has_inner_loop(loop.body)) {
      run(loop.body);
      return;
    }
    in_loop_ = true;
    const size_t before = calls_.size();
    const auto goes_on = [&] { return condition.empty() || known(condition) != 0; };
    for (int level = 0; !breaks_ && ((level == 0 && loop.keyword == "do") || goes_on()); ++level) {
      if (level == most_levels) {
        throw Lost{};
      }
      run(loop.body);
      run_simple(step);
    }
    // A launch that only warms up is the same as the loop's first.
    if (before == 1 && calls_.size() > 1 && calls_[0].arguments == calls_[1].arguments) {
      calls_.erase(calls_.begin());
    }
    is_done_ = true;
  }

  void run_simple(Tokens statement) {
    if (statement.empty()) {
      return;
    }
    for (const HostLaunch& launch : file_.launches()) {
      if (is_within(statement, launch)) {
        add_call(launch);
        return;
      }
    }
    breaks_ = breaks_ || (in_loop_ && statement[0] == "break");
    if (in_loop_ && copies_into_array(statement)) {
      throw Lost{};
    }
    if (in_loop_ && exchanges_arrays(statement)) {
      return;
    }
    const bool is_real = statement.size() > 2 && statement[1] != "*" && statement[2] != "*" &&
                         (has(statement.first(2), "float") || has(statement.first(2), "double"));
    for (const Tokens part : split_list(statement)) {
      if (is_real) {
        forget(part);
      } else {
        assign(part, has(statement.first(std::min<size_t>(statement.size(), 2)), "dim3"));
      }
    }
  }

  void add_call(const HostLaunch& launch) {
    if (launch.kernel != launch_.kernel && !in_loop_) {
      return;
    }
    if (launch.kernel != launch_.kernel || launch.configuration.size() < 2 ||
        launch.arguments.size() != launch_.arguments.size()) {
      throw Lost{};
    }
    const std::vector<Tokens>& sizes = launch.configuration;
    HostCall call{known(sizes[0]), known(sizes[1]), sizes.size() > 2 ? value(sizes[2]) : 0, {}};
    for (const Tokens argument : launch.arguments) {
      call.arguments.push_back(known(argument));
    }
    calls_.push_back(std::move(call));
  }

  /// The host may move an odd element along, as in cudaMemcpy(&data[half], ...).
  bool copies_into_array(Tokens statement) const {
    const Tokens call(std::ranges::find(statement, "cudaMemcpy"), statement.end());
    return call.size() > 4 && ((call[2] == "&" && assumed_.contains(call[3]) && call[4] == "[") ||
                               (assumed_.contains(call[2]) && call[3] == "+"));
  }

  /// A copy of one array to the other has the same effect on the next launch as a swap.
  bool exchanges_arrays(Tokens statement) {
    const auto call = std::ranges::find_if(statement, [&](Token each) {
      return lower_case(each).starts_with("swap") || each == "cudaMemcpyDeviceToDevice";
    });
    std::vector<Token> arrays;
    std::ranges::copy_if(statement, std::back_inserter(arrays),
                         [&](Token each) { return assumed_.contains(each); });
    if (call == statement.end() || arrays.size() < 2 || has(statement, "=")) {
      return false;
    }
    std::swap(values_[arrays[0]], values_[arrays[1]]);
    return true;
  }

  /// For `n = e`, `n /= e`, `++n`, `grid.x = e` and `dim3 grid(e)`, after a type or not.
  void assign(Tokens part, bool is_dim3) {
    Tokens right = part;
    Tokens left = take_until(right, "=");
    const std::string text = spelled(part);
    std::vector<Token> expression;
    if (left.size() < part.size()) {
      const auto signs = std::ranges::find_if(left | std::views::reverse, is_name).base();
      const Tokens operation(signs, left.end());
      left = {left.begin(), signs};
      left = left.first(left.size() - (spelled(left).ends_with(".x") ? 2 : 0));
      if (left.empty() || has(left, "[") || has(left, ".") || has(left, "->")) {
        return;
      }
      if (!operation.empty()) {
        expression = {left.back()};
        expression.insert(expression.end(), operation.begin(), operation.end());
      }
    } else if (is_dim3 && has(part, "(") && part[0] != "(") {
      left = {part.begin(), std::ranges::find(part, "(")};
      right = part.subspan(left.size() + 1, std::max(part.size() - left.size(), size_t{2}) - 2);
      expression = {"dim3"};
    } else if (part.size() == 3 && (text.find("++") != text.npos || text.find("--") != text.npos)) {
      left = part.subspan(is_name(part[0]) ? 0 : 2, 1);
      set(left[0], value(std::array<Token, 3>{left[0], part[1], "1"}), false);
      return;
    } else {
      return;
    }
    const bool is_plain = expression.empty();
    expression.emplace_back("(");
    expression.insert(expression.end(), right.begin(), right.end());
    expression.emplace_back(")");
    set(left.back(), is_plain ? value(right) : value(expression), is_plain);
  }

  void set(Token name, std::optional<int64_t> to, bool is_plain) {
    const bool keeps = (name == length_ && is_plain) || (assumed_.contains(name) && !(to > 0));
    if (in_loop_ || !keeps) {
      values_[name] = to;
    }
  }

  /// Makes every variable that these statements may change unknown.
  void forget(Tokens tokens) {
    for (size_t at = 0; at + 2 < tokens.size(); ++at) {
      const std::string next =
          spelled(tokens.subspan(at + 1, std::min<size_t>(tokens.size() - at - 1, 3)));
      const auto signs = {"+=", "-=", "*=", "/=", "<<=", ">>=", "++", "--"};
      if (is_name(tokens[at]) &&
          ((next[0] == '=' && !next.starts_with("==")) ||
           std::ranges::any_of(signs, [&](const char* sign) { return next.starts_with(sign); }))) {
        set(tokens[at], std::nullopt, true);
      }
    }
  }

  const SourceFile& file_;
  const HostLaunch& launch_;
  const Values& assumed_;
  Token length_;
  Values values_;
  std::vector<HostCall> calls_;
  int depth_ = 0;
  bool in_loop_ = false;
  bool breaks_ = false;
  bool is_done_ = false;
};

}  // namespace

std::optional<std::vector<HostCall>> follow_host_loop(const SourceFile& file,
                                                      const HostLaunch& launch,
                                                      const Values& assumed, Token length,
                                                      int64_t n) {
  try {
    return HostCode(file, launch, assumed, length, n).follow();
  } catch (const Lost&) {
    return std::nullopt;
  }
}

}  // namespace wf::user
