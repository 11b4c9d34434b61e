#include "ui/source/syntax.hpp"

#include <QFontDatabase>
#include <QFontInfo>
#include <QRegularExpression>
#include <algorithm>
#include <functional>

#include "engine/text/text.hpp"

namespace wf {

bool is_python_line(std::string_view line) {
  return line.starts_with("import ") || line.starts_with("def ");
}

std::vector<CodeSpan> code_spans(const QString& line, Language language) {
  // Group n is row n's; row 0 is whatever lies between the matches.
  constexpr auto& rows = EnumTable<SpanKind>::rows;
  using Row = EnumTable<SpanKind>::Row;
  const auto any_of = [](const char* Row::* pattern) {
    return QRegularExpression(QString::fromStdString(
        '(' + join(std::span(rows).subspan(1), ")|(", std::mem_fn(pattern)) + ')'));
  };
  static const QRegularExpression cuda = any_of(&Row::pattern);
  static const QRegularExpression python = any_of(&Row::python_pattern);
  const QRegularExpression& token = language == Language::python ? python : cuda;
  std::vector<CodeSpan> spans;
  const auto add = [&](qsizetype start, qsizetype end, SpanKind kind) {
    if (end > start) {
      spans.push_back({static_cast<int>(start), static_cast<int>(end - start), kind});
    }
  };
  qsizetype done = 0;
  for (const QRegularExpressionMatch& match : token.globalMatch(line)) {
    add(done, match.capturedStart(), SpanKind::plain);
    done = match.capturedEnd();
    add(match.capturedStart(), done, rows.at(match.lastCapturedIndex()).value);
  }
  add(done, line.size(), SpanKind::plain);
  return spans;
}

QFont code_font(int pixels) {
  // An SVG file needs the family's real name.
  static const QString family = [] {
    const QFontInfo usual(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    QFont any("monospace");
    any.setStyleHint(QFont::Monospace);
    if (usual.fixedPitch() || QFontInfo(any).fixedPitch()) {
      return usual.fixedPitch() ? usual.family() : QFontInfo(any).family();
    }
    const QStringList families = QFontDatabase::families();
    const auto fixed = std::ranges::find_if(
        families, [](const QString& name) { return QFontDatabase::isFixedPitch(name); });
    return fixed != families.end() ? *fixed : usual.family();
  }();
  QFont font(family);
  font.setPixelSize(pixels);
  font.setHintingPreference(QFont::PreferNoHinting);
  return font;
}

QColor code_colour(SpanKind kind, const Theme& theme) {
  if (const auto& colour = info_of(kind).colour) {
    return theme(*colour);
  }
  return kind == SpanKind::comment ? theme.muted : theme.ink;
}

QColor lit_line_colour(const Theme& theme) {
  return theme({0xfff1b0, 0x4a4118});
}

QColor faulty_line_colour(const Theme& theme) {
  return blend(theme.paper, theme.danger, 0.2);
}

}  // namespace wf
