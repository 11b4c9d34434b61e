#include "ui/source/diff.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace wf {

std::vector<SourceLine> plain_lines(std::string_view text) {
  std::vector<SourceLine> lines;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    lines.push_back({LineChange::kept, static_cast<int>(lines.size()) + 1, std::string(line)});
  }
  return lines;
}

std::vector<SourceLine> diff_lines(std::string_view before, std::string_view after) {
  const std::vector<SourceLine> older = plain_lines(before);
  const std::vector<SourceLine> newer = plain_lines(after);
  // common[i][j] is the length of the longest common subsequence from those two lines on. A kernel
  // fits on a screen, so the whole table costs nothing.
  std::vector common(older.size() + 1, std::vector<int>(newer.size() + 1));
  for (size_t i = older.size(); i-- > 0;) {
    for (size_t j = newer.size(); j-- > 0;) {
      common[i][j] = older[i].text == newer[j].text ? common[i + 1][j + 1] + 1
                                                    : std::max(common[i + 1][j], common[i][j + 1]);
    }
  }
  std::vector<SourceLine> lines;
  for (size_t i = 0, j = 0; i < older.size() || j < newer.size();) {
    const bool both = i < older.size() && j < newer.size();
    if (both && older[i].text == newer[j].text) {
      lines.push_back(newer[j++]);
      ++i;
    } else if (both ? common[i + 1][j] >= common[i][j + 1] : i < older.size()) {
      lines.push_back({LineChange::removed, 0, older[i++].text});
    } else {
      lines.push_back({LineChange::added, newer[j].number, newer[j].text});
      ++j;
    }
  }
  return lines;
}

std::vector<SourceLine> fold_unchanged(const std::vector<SourceLine>& lines, size_t context) {
  std::vector<SourceLine> folded;
  const auto changed = [](const SourceLine& line) { return line.change != LineChange::kept; };
  for (auto first = lines.begin(); first != lines.end();) {
    const auto end = std::find_if(first, lines.end(), changed);
    const size_t head = first == lines.begin() ? 0 : context;
    const size_t tail = end == lines.end() ? 0 : context;
    if (const auto count = static_cast<size_t>(end - first); count > head + tail + 1) {
      folded.insert(folded.end(), first, first + static_cast<ptrdiff_t>(head));
      folded.push_back(
          {LineChange::gap, 0, fmt::format("{} lines unchanged", count - head - tail)});
      first = end - static_cast<ptrdiff_t>(tail);
    }
    const auto next = std::find_if_not(end, lines.end(), changed);
    folded.insert(folded.end(), first, next);
    first = next;
  }
  return folded;
}

}  // namespace wf
