// What is found of one submission.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/formats/model_json.hpp"

namespace wf::grading {

enum class Verdict {
  pass,
  fail,   // it was checked, and misses a requirement
  error,  // it could not be checked
};

/// An input on which a submission fails.
struct Example {
  uint64_t n = 0;      // 0 if there is none
  std::string values;  // repeated to that length; empty for the usual random ones
  std::string remark;
  std::string outcome;  // as `trace` tells it
  std::string command;  // that shows it again
  std::string picture;  // a PNG file in base 64
  std::string why_no_picture;

  bool operator==(const Example&) const = default;
};

struct Grade {
  Verdict verdict = Verdict::error;
  std::string reason;

  std::string source;
  std::vector<std::string> headers;  // their names
  std::vector<std::string> messages;
  std::vector<uint64_t> marked_lines;  // that the messages are about
  std::optional<Counts> counts;        // the greatest of each, if there is a ceiling
  Example example;

  // What to time, if it passed and a speed is required: a case for each kernel.
  std::vector<UserKernel> kernels;
  std::vector<Case> cases;
  std::optional<double> speed;  // relative to the baseline's
};

}  // namespace wf::grading

namespace wf {

template <>
struct EnumTable<grading::Verdict> {
  using enum grading::Verdict;
  static constexpr auto what = "verdict";
  static constexpr auto rows =
      std::to_array<Named<grading::Verdict>>({{pass, "pass"}, {fail, "fail"}, {error, "error"}});
};

}  // namespace wf
