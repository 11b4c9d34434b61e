#include "ui/report/html.hpp"

#include <QTextBlock>
#include <QTextDocument>
#include <algorithm>

#include <fmt/core.h>

#include "engine/text/text.hpp"
#include "ui/source/syntax.hpp"
#include "ui/widgets/strings.hpp"

namespace wf::html {
namespace {

// The policy has the browser refuse any script or fetch, should one ever get in.
constexpr auto head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"/>
<style>
body { font: 15px/1.5 system-ui, Helvetica, Arial, sans-serif; color: #1c2128; background: #fff;
       max-width: 920px; margin: 32px auto; padding: 0 16px; overflow-wrap: anywhere; }
h1 { font-size: 28px; line-height: 1.2; margin: 0 0 4px; }
h2 { font-size: 20px; margin: 36px 0 12px; padding-bottom: 4px; border-bottom: 1px solid #d0d5dc; }
h3 { font-size: 16px; margin: 24px 0 4px; }
h4 { font-size: 13px; margin: 8px 0 0; color: #59626e; }
h4 + p { margin: 0; }
h2, h3, h4 { break-after: avoid; }
p { margin: 8px 0; }
a { color: #1667c4; text-decoration: none; }
nav a { margin-right: 18px; }
.muted, summary, dt, th { color: #59626e; }
.alarm { color: #c4232b; }
figure { margin: 0 0 20px; break-inside: avoid; }
svg { display: block; width: 100%; height: auto; }
.parts { display: grid; grid-template-columns: repeat(auto-fill, minmax(300px, 1fr)); gap: 0 24px; }
@media (min-width: 700px) { .parts { grid-template-columns: 1fr 1fr; } }
.wide { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: 13px; overflow-wrap: normal;
        font-variant-numeric: tabular-nums; }
th, td { padding: 2px 8px; text-align: left; vertical-align: top; }
th { border-bottom: 1px solid #d0d5dc; vertical-align: bottom; }
tbody tr:nth-child(even) { background: #f6f7f9; }
tr { break-inside: avoid; }
.n { text-align: right; white-space: nowrap; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 20px; margin: 8px 0; }
dd { margin: 0; }
summary { cursor: pointer; margin-top: 6px; }
pre, code { font: 12.5px/1.4 ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace; }
pre { background: #f6f7f9; padding: 10px 12px; border-radius: 4px; white-space: pre-wrap; tab-size: 4; }
.s1 { color: #1450a3; } .s2 { color: #8a2ba8; } .s3 { color: #9a4a00; }
.s4 { color: #59626e; } .s5 { color: #00704f; }
@media print {
  body { font-size: 10pt; margin: 0; max-width: none; }
  table, pre, code { font-size: 7.5pt; }
  th, td { padding: 1px 4px; }
  nav, details:not([open]) { display: none; }
  .wide { overflow: visible; }
}
</style>
)";

std::string escaped_line(const QString& text) {
  return text.toHtmlEscaped().toStdString();
}

/// Each with its tabs, and no other control character.
QStringList lines_of(std::string_view text) {
  QStringList lines = QString::fromStdString(std::string(text)).remove('\r').split('\n');
  for (QString& line : lines) {
    QStringList pieces = line.split('\t');
    for (QString& piece : pieces) {
      piece = shown(piece.toStdString());
    }
    line = pieces.join('\t');
  }
  while (!lines.empty() && lines.back().isEmpty()) {
    lines.removeLast();
  }
  return lines;
}

}  // namespace

std::string escaped(std::string_view text) {
  return escaped_line(shown(text));
}

std::string element(std::string_view opening, std::string_view text) {
  return text.empty() ? ""
                      : fmt::format("<{}>{}</{}>\n", opening, escaped(text),
                                    opening.substr(0, opening.find(' ')));
}

std::string preformatted(std::string_view text) {
  return "<pre>" + escaped_line(lines_of(text).join('\n')) + "</pre>\n";
}

std::string source_code(std::string_view text) {
  std::string html = "<pre>";
  const Language language =
      std::ranges::any_of(split(text, '\n'), is_python_line) ? Language::python : Language::cuda;
  for (const QString& line : lines_of(text)) {
    for (const CodeSpan& span : code_spans(line, language)) {
      const std::string piece = escaped_line(line.mid(span.start, span.length));
      html += span.kind == SpanKind::plain
                  ? piece
                  : fmt::format(R"(<span class="s{}">{}</span>)", rank_of(span.kind), piece);
    }
    html += '\n';
  }
  return html + "</pre>\n";
}

std::string from_markdown(std::string_view markdown) {
  QTextDocument document;
  document.setMarkdown(QString::fromStdString(std::string(markdown)));
  std::string html;
  for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
    std::string inner;
    for (auto part = block.begin(); !part.atEnd(); ++part) {
      const QTextCharFormat format = part.fragment().charFormat();
      const std::string text = escaped_line(part.fragment().text());
      if (format.fontFixedPitch() || !format.fontFamilies().isNull()) {
        inner += "<code>" + text + "</code>";
      } else {
        inner += format.fontItalic() ? "<em>" + text + "</em>" : text;
      }
    }
    html +=
        fmt::format("<{0}>{1}</{0}>\n", block.blockFormat().headingLevel() > 0 ? "h4" : "p", inner);
  }
  return html;
}

std::string table(const std::vector<Column>& columns, const std::vector<Row>& rows) {
  std::vector<size_t> used;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (std::ranges::any_of(rows, [i](const Row& row) { return !row.cells[i].empty(); })) {
      used.push_back(i);
    }
  }
  const auto cell = [&](const char* tag, size_t column, std::string_view text) {
    return fmt::format("<{0}{1}>{2}</{0}>", tag, columns[column].numeric ? R"( class="n")" : "",
                       escaped(text));
  };
  std::string html = R"(<div class="wide"><table><thead><tr>)";
  for (const size_t i : used) {
    html += cell("th", i, columns[i].title);
  }
  html += "</tr></thead><tbody>\n";
  for (const Row& row : rows) {
    html += row.alarming ? R"(<tr class="alarm">)" : "<tr>";
    for (const size_t i : used) {
      html += cell("td", i, row.cells[i]);
    }
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

std::string facts(const std::vector<std::pair<std::string, std::string>>& pairs) {
  std::string html = "<dl>\n";
  for (const auto& [name, value] : pairs) {
    html += value.empty() ? "" : element("dt", name) + element("dd", value);
  }
  return html + "</dl>\n";
}

std::string page(std::string_view title, std::string_view body) {
  return fmt::format("{}{}</head>\n<body>\n{}</body>\n</html>\n", head, element("title", title),
                     body);
}

}  // namespace wf::html
