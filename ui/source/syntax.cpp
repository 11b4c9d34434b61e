#include "ui/source/syntax.hpp"

#include <QFontDatabase>
#include <QFontInfo>
#include <QRegularExpression>
#include <algorithm>
#include <array>

namespace wf {

std::vector<CodeSpan> code_spans(const QString& line) {
  // One group for each kind after `plain`, in the enumeration's order.
  static const QRegularExpression token(
      R"(\b(alignas|asm|auto|bool|break|case|char|class|const|constexpr|continue|do|double|else|)"
      R"(extern|false|float|for|if|inline|int|long|namespace|requires|return|short|size_t|sizeof|)"
      R"(static|static_cast|reinterpret_cast|struct|switch|template|true|typename|u?int\d+_t|)"
      R"(unsigned|using|void|volatile|while)\b)"
      R"(|\b(__\w+|atomic[A-Z]\w*|threadIdx|blockIdx|blockDim|gridDim|warpSize)\b)"
      R"(|(\b\d[\w.']*|"[^"]*"))"
      R"(|(//.*|/\*.*?\*/))"
      R"(|(^\s*#\s*\w+))");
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
    add(match.capturedStart(), done, static_cast<SpanKind>(match.lastCapturedIndex()));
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
  return std::array{theme.ink,
                    theme({0x1450a3, 0x79b8ff}),
                    theme({0x8a2ba8, 0xd9a5ff}),
                    theme({0x9a4a00, 0xffb870}),
                    theme.muted,
                    theme({0x00704f, 0x5fd9b0})}
      .at(static_cast<size_t>(kind));
}

QColor lit_line_colour(const Theme& theme) {
  return theme({0xfff1b0, 0x4a4118});
}

QColor faulty_line_colour(const Theme& theme) {
  return blend(theme.paper, theme.danger, 0.2);
}

}  // namespace wf
