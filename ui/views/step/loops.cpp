#include "ui/views/step/loops.hpp"

#include <QRegularExpression>
#include <algorithm>
#include <map>

#include <fmt/core.h>

namespace wf::stepping {

namespace {

using Integer = std::optional<int64_t>;

constexpr size_t most_iterations = 100;
constexpr int most_terms = 500;  // of one expression with its constants, which may name themselves

Integer apply_operator(const QString& sign, int64_t a, int64_t b) {
  constexpr int64_t largest = int64_t{1} << 31;
  if (std::abs(a) > largest || std::abs(b) > largest) {
    return std::nullopt;
  }
  if (sign == "<<" || sign == ">>") {
    return b < 0 || b > 31 ? Integer() : sign == "<<" ? a << b : a >> b;
  }
  const std::map<QString, Integer> results = {
      {"+", a + b},  {"-", a - b},   {"*", a * b}, {"/", b == 0 ? Integer() : a / b},
      {"<", a < b},  {"<=", a <= b}, {">", a > b}, {">=", a >= b},
      {"!=", a != b}};
  return results.at(sign);
}

/// Evaluates integer expressions of a kernel's source.
class Evaluator {
 public:
  Evaluator(QString source, uint32_t threads) : source_(std::move(source)), threads_(threads) {}

  /// With `variable` standing for `current`.
  Integer value_of(const QString& expression, const QString& variable = {}, int64_t current = 0) {
    variable_ = variable;
    current_ = current;
    terms_ = 0;
    return whole(expression);
  }

 private:
  Integer whole(const QString& expression) {
    static const QRegularExpression token(R"([\w.]+|<<|>>|[<>!]=|\S)");
    QStringList tokens;
    for (const QRegularExpressionMatch& match : token.globalMatch(expression)) {
      tokens << match.captured();
    }
    const Integer value = binary(tokens, 0);
    return tokens.empty() ? value : std::nullopt;
  }

  Integer binary(QStringList& tokens, size_t rank) {
    static const std::array<QStringList, 4> signs = {
        {{"<", "<=", ">", ">=", "!="}, {"<<", ">>"}, {"+", "-"}, {"*", "/"}}};
    if (rank == signs.size()) {
      return term(tokens);
    }
    Integer value = binary(tokens, rank + 1);
    while (value && !tokens.empty() && signs[rank].contains(tokens.front())) {
      const QString sign = tokens.takeFirst();
      const Integer other = binary(tokens, rank + 1);
      value = other ? apply_operator(sign, *value, *other) : std::nullopt;
    }
    return value;
  }

  Integer term(QStringList& tokens) {
    if (tokens.empty() || ++terms_ > most_terms) {
      return std::nullopt;
    }
    const QString word = tokens.takeFirst();
    if (word == "(") {
      const Integer value = binary(tokens, 0);
      return !tokens.empty() && tokens.takeFirst() == ")" ? value : std::nullopt;
    }
    static const QRegularExpression number(R"(^(\d{1,9})[uUlL]*$)");
    if (const auto match = number.match(word); match.hasMatch()) {
      return match.captured(1).toLongLong();
    }
    return named(word);
  }

  Integer named(const QString& name) {
    const std::map<QString, int64_t> known = {
        {variable_, current_}, {"blockDim.x", threads_}, {"warpSize", warp_lanes}};
    if (const auto found = known.find(name); found != known.end()) {
      return found->second;
    }
    const QString escaped = QRegularExpression::escape(name);
    const QRegularExpression definition(
        QString(R"(#\s*define\s+%1[ \t]+(.+)|\b(?:int|unsigned|\w+_t)\s+%1\s*=([^;]+);)")
            .arg(escaped));
    if (const auto match = definition.match(source_); match.hasMatch()) {
      return whole(match.captured(1) + match.captured(2));
    }
    const QRegularExpression parameter(QString(R"(template\s*<[^>]*\b%1\b)").arg(escaped));
    const bool is_block =
        name.contains("block", Qt::CaseInsensitive) && source_.contains(parameter);
    return is_block ? Integer(threads_) : std::nullopt;
  }

  QString source_;
  uint32_t threads_;
  QString variable_;
  int64_t current_ = 0;
  int terms_ = 0;
};

/// Empty unless every value is known.
std::vector<int64_t> values_of(Evaluator& evaluator, const QString& variable, const QString& start,
                               const QString& condition, const QString& next) {
  std::vector<int64_t> values;
  for (Integer value = evaluator.value_of(start); value && values.size() < most_iterations;
       value = evaluator.value_of(next, variable, *value)) {
    const Integer goes_on = evaluator.value_of(condition, variable, *value);
    if (goes_on.value_or(0) == 0) {
      return goes_on ? values : std::vector<int64_t>();
    }
    values.push_back(*value);
  }
  return {};
}

/// Where the statement or the block that starts there ends.
qsizetype end_of_body(const QString& source, qsizetype at) {
  for (int depth = 0; at < source.size(); ++at) {
    depth += (source[at] == '{' ? 1 : 0) - (source[at] == '}' ? 1 : 0);
    if (depth <= 0 && (source[at] == '}' || source[at] == ';')) {
      break;
    }
  }
  return at;
}

bool runs_in(const Tree& tree, const Level& level, const Timeline& timeline, const Loop& loop) {
  return std::ranges::any_of(level.arrows, [&](const Arrow& arrow) {
    // A register is drawn as written by the level before the shuffle that it goes into.
    const bool offered = arrow.write && tree.band_of(arrow.at.strip).place == Place::registers;
    const int line = timeline.frames[arrow.frame].line;
    return !offered && line >= loop.first_line && line <= loop.last_line;
  });
}

/// How far apart the two cells are that each thread reads; 0 unless that is the same for all.
size_t stride_of(const Level& level) {
  std::map<uint32_t, std::vector<CellRef>> reads;
  for (const Arrow& arrow : level.arrows) {
    if (!arrow.write && !arrow.unused) {
      reads[arrow.thread].push_back(arrow.at);
    }
  }
  size_t stride = 0;
  for (const auto& [thread, cells] : reads) {
    if (cells.size() != 2 || cells[0].strip != cells[1].strip) {
      return 0;
    }
    const auto [low, high] = std::minmax(cells[0].cell, cells[1].cell);
    if (stride != 0 && stride != high - low) {
      return 0;
    }
    stride = high - low;
  }
  return stride;
}

}  // namespace

std::vector<Loop> uniform_loops(std::string_view source, uint32_t threads) {
  constexpr size_t most_loops = 200;
  static const QRegularExpression comment("//.*");
  static const QRegularExpression header(
      R"(\bfor\s*\((?:[^;=]*=(?<start>[^;]*)|\s*);(?<condition>[^;]*);\s*(?:)"
      R"((?<name>\w+)\s*(?<sign><<|>>|[-+*/])?=(?<operand>(?:[^();]|\([^()]*\))+)|)"
      R"((?<ahead>\+\+|--)?(?<counter>\w+)(?<behind>\+\+|--)?\s*)\))");
  const QString text = QString::fromStdString(std::string(source)).remove(comment);
  const auto line_at = [&](qsizetype at) {
    return 1 + static_cast<int>(text.left(at).count('\n'));
  };
  Evaluator evaluator(text, threads);
  std::vector<Loop> loops;
  auto matches = header.globalMatch(text);
  for (size_t seen = 0; matches.hasNext() && seen < most_loops; ++seen) {
    const QRegularExpressionMatch match = matches.next();
    const QString variable = match.captured("name") + match.captured("counter");
    const QString sign =
        match.captured("sign") + (match.captured("ahead") + match.captured("behind")).left(1);
    const QString operand = !match.captured("operand").isNull() ? match.captured("operand") : "1";
    // A variable that is declared before the loop starts with the value of its declaration.
    auto values = values_of(evaluator, variable,
                            !match.captured("start").isNull() ? match.captured("start") : variable,
                            match.captured("condition"),
                            sign.isEmpty() ? operand : variable + sign + '(' + operand + ')');
    if (!values.empty()) {
      loops.push_back({variable.toStdString(), line_at(match.capturedStart()),
                       line_at(end_of_body(text, match.capturedEnd())), std::move(values)});
    }
  }
  return loops;
}

void name_levels(Tree& tree, const Timeline& timeline) {
  std::vector<Level>& levels = tree.levels;
  for (const Loop& loop : uniform_loops(timeline.trace.source, tree.threads)) {
    const auto inside = [&](const Level& level) { return runs_in(tree, level, timeline, loop); };
    for (auto first = levels.begin(); first != levels.end();) {
      first = std::find_if(first, levels.end(), inside);
      const auto end = std::find_if_not(first, levels.end(), inside);
      for (size_t i = 0; end - first == std::ssize(loop.values) && i < loop.values.size(); ++i) {
        first[static_cast<ptrdiff_t>(i)].name =
            fmt::format("{} = {}", loop.variable, loop.values[i]);
      }
      first = end;
    }
  }
  for (Level& level : std::span(levels).subspan(std::min<size_t>(levels.size(), 1))) {
    if (const size_t stride = level.name.empty() ? stride_of(level) : 0) {
      level.name = fmt::format("stride {}", stride);
    }
  }
}

}  // namespace wf::stepping
