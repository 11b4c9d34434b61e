// How CUDA and Python source looks, wherever it is shown.
#pragma once

#include <QFont>
#include <QString>
#include <optional>
#include <vector>

#include "engine/text/enum_table.hpp"
#include "ui/widgets/theme.hpp"

namespace wf {

enum class Language { cuda, python };

enum class SpanKind { plain, keyword, cuda, number, comment, directive };

template <>
struct EnumTable<SpanKind> {
  struct Row {
    SpanKind value;
    const char* pattern;           // with no group that captures
    std::optional<Colour> colour;  // empty for the theme's
    const char* python_pattern;
  };
  static constexpr auto rows = std::to_array<Row>({
      {SpanKind::plain, "", {}, ""},
      {SpanKind::keyword,
       R"(\b(?:alignas|asm|auto|bool|break|case|char|class|const|constexpr|continue|do|double|)"
       R"(else|extern|false|float|for|if|inline|int|long|namespace|requires|return|short|size_t|)"
       R"(sizeof|static|static_cast|reinterpret_cast|struct|switch|template|true|typename|)"
       R"(u?int\d+_t|unsigned|using|void|volatile|while)\b)",
       Colour{0x1450a3, 0x79b8ff},
       R"(\b(?:and|as|assert|break|class|continue|def|elif|else|except|False|for|from|if|import|)"
       R"(in|is|lambda|None|not|or|pass|raise|return|True|try|while|with|yield)\b)"},
      {SpanKind::cuda,
       R"(\b(?:__\w+|atomic[A-Z]\w*|threadIdx|blockIdx|blockDim|gridDim|warpSize)\b)",
       Colour{0x8a2ba8, 0xd9a5ff}, R"(\b(?:tl|cuda)\.\w+)"},
      {SpanKind::number, R"(\b\d[\w.']*|"[^"]*")", Colour{0x9a4a00, 0xffb870},
       R"(\b\d[\w.]*|"(?!"")[^"]*"|'[^']*')"},
      {SpanKind::comment, R"(//.*|/\*.*?\*/)", {}, R"(#.*|""".*?(?:"""|$))"},
      {SpanKind::directive, R"(^\s*#\s*\w+)", Colour{0x00704f, 0x5fd9b0}, R"(^\s*@[\w.]+)"},
  });
};

struct CodeSpan {
  int start = 0;
  int length = 0;
  SpanKind kind = SpanKind::plain;
};

/// Covers the whole line. Lines are taken one by one, so a comment that spans several is missed.
std::vector<CodeSpan> code_spans(const QString& line, Language language = Language::cuda);
/// True of an `import` or a `def`, which tell a text with no file name to be Python.
bool is_python_line(std::string_view line);

QFont code_font(int pixels);
QColor code_colour(SpanKind kind, const Theme& theme);
QColor lit_line_colour(const Theme& theme);
QColor faulty_line_colour(const Theme& theme);

/// Marks what the simulator counted, as against what a GPU measured.
inline constexpr Colour simulated_colour{0x6b3fb8, 0xc7a8ff};

}  // namespace wf
