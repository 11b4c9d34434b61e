#include "engine/import/repaired_json.hpp"

#include <algorithm>
#include <vector>

#include "engine/text/limits.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// The length of the string that starts the text, quotes included; all of it if it has no end.
size_t string_length(std::string_view text) {
  size_t at = 1;
  while (at < text.size() && text[at] != '"') {
    at += text[at] == '\\' ? 2 : 1;
  }
  return std::min(at + 1, text.size());
}

std::string_view repaired_word(std::string_view word) {
  const std::string bare = lower_case(word.substr(word.starts_with('-') ? 1 : 0));
  if (bare == "nan" || bare == "nan(ind)") {
    return "\"nan\"";
  }
  if (bare == "inf" || bare == "infinity") {
    return word.starts_with('-') ? "\"-inf\"" : "\"inf\"";
  }
  return word;
}

class Repairer {
 public:
  RepairedJson repair(std::string_view text) {
    out_.reserve(text.size());
    while (!text.empty() && open_.size() <= max_json_depth) {
      text.remove_prefix(copy_token(text));
    }
    if (open_.empty() || whole_until_ == 0 || !text.empty() || mismatched_) {
      return {out_.append(text)};
    }
    out_.resize(whole_until_);
    const auto line = static_cast<size_t>(std::ranges::count(out_, '\n')) + 1;
    return {out_ + closers_, line};
  }

 private:
  struct Bracket {
    char closer;
    bool holds_rows;
  };

  /// Returns how much of the text it took.
  size_t copy_token(std::string_view text) {
    const char first = text.front();
    if (first == '"') {
      last_string_ = text.substr(0, string_length(text));
      // A line end in a string means that quotes are out of step, not that the file stops early.
      mismatched_ = mismatched_ || trim(last_string_).find('\n') != std::string_view::npos;
      out_ += last_string_;
      return last_string_.size();
    }
    if (const std::string_view word = text.substr(0, text.find_first_of("{}[],:\" \t\r\n"));
        !word.empty()) {
      out_ += repaired_word(word);
      return word.size();
    }
    out_ += first;
    if (first == '{' || first == '[') {
      const bool rows = (open_.size() == 1 && last_string_ == "\"benchmarks\"") ||
                        (open_.size() == 3 && last_string_ == "\"states\"");
      open_.push_back({first == '{' ? '}' : ']', rows});
    } else if (first == '}' || first == ']') {
      close(first);
    }
    return 1;
  }

  void close(char closer) {
    if (open_.empty() || open_.back().closer != closer) {
      mismatched_ = true;
      return;
    }
    open_.pop_back();
    if (!open_.empty() && open_.back().holds_rows) {
      whole_until_ = out_.size();
      closers_.clear();
      for (const Bracket& bracket : open_) {
        closers_.insert(0, 1, bracket.closer);
      }
    }
  }

  std::string out_;
  std::vector<Bracket> open_;
  std::string_view last_string_;
  size_t whole_until_ = 0;
  std::string closers_;  // for the brackets that are open there
  bool mismatched_ = false;
};

}  // namespace

RepairedJson repair_json(std::string_view text) {
  return Repairer().repair(text);
}

}  // namespace wf
