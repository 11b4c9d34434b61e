// How CUDA source looks, wherever it is shown.
#pragma once

#include <QFont>
#include <QString>
#include <vector>

#include "ui/widgets/theme.hpp"

namespace wf {

enum class SpanKind { plain, keyword, cuda, number, comment, directive };

struct CodeSpan {
  int start = 0;
  int length = 0;
  SpanKind kind = SpanKind::plain;
};

/// Covers the whole line. Lines are taken one by one, so a comment that spans several is missed.
std::vector<CodeSpan> code_spans(const QString& line);

QFont code_font(int pixels);
QColor code_colour(SpanKind kind, const Theme& theme);
QColor lit_line_colour(const Theme& theme);
QColor faulty_line_colour(const Theme& theme);

/// Marks what the simulator counted, as against what a GPU measured.
inline constexpr Colour simulated_colour{0x6b3fb8, 0xc7a8ff};

}  // namespace wf
