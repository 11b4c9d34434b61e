// Source text as numbered lines, and the difference between two texts.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wf {

enum class LineChange { kept, added, removed, gap };

struct SourceLine {
  LineChange change = LineChange::kept;
  int number = 0;  // in the newer text, from 1; 0 for a removed line or a gap
  std::string text;

  bool operator==(const SourceLine&) const = default;
};

std::vector<SourceLine> plain_lines(std::string_view text);

/// As few changes as there can be. Removed lines stand before the lines that replace them.
std::vector<SourceLine> diff_lines(std::string_view before, std::string_view after);

/// Keeps `context` lines around each change, and puts a gap for each longer stretch without one.
std::vector<SourceLine> fold_unchanged(const std::vector<SourceLine>& lines, size_t context);

}  // namespace wf
