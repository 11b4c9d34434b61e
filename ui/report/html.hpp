// Pieces of HTML. Whatever is passed as text stays text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wf::html {

/// On one line, with control characters replaced.
std::string escaped(std::string_view text);

/// `opening` is the tag's name with any attributes. Nothing, for no text.
std::string element(std::string_view opening, std::string_view text);

/// Keeps its lines and tabs.
std::string preformatted(std::string_view text);

/// CUDA source, coloured as in the window.
std::string source_code(std::string_view text);

/// Headings, paragraphs and code spans, as the lessons have them.
std::string from_markdown(std::string_view markdown);

struct Column {
  std::string title;
  bool numeric = false;
};

struct Row {
  std::vector<std::string> cells;
  bool alarming = false;
};

/// Leaves out a column in which no row has anything.
std::string table(const std::vector<Column>& columns, const std::vector<Row>& rows);

/// Names beside their values, without those that have none.
std::string facts(const std::vector<std::pair<std::string, std::string>>& pairs);

/// A whole page that needs no other file.
std::string page(std::string_view title, std::string_view body);

}  // namespace wf::html
