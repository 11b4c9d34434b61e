#include "engine/user/compiler_log.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "engine/text/text.hpp"
#include "engine/user/outline.hpp"

namespace wf::user {
namespace {

constexpr std::string_view host_function = "host functions are not allowed";

/// Chosen by matching the text of the compiler's message.
constexpr auto advice = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{host_function, "Mark this function __device__ if a kernel calls it, and remove it if not."},
     {"host variables are not allowed",
      "Make this variable constexpr or __device__ if a kernel uses it, and remove it if not."},
     {"namespace \"std\" has no member",
      "Kernels have next to no standard library here; cuda::std has most of it."},
     {"unrecognized token",
      "Text from slides or the web often has curly quotes or long dashes; type them again."},
     {"static assertion failed", "To choose a template argument, see --arg NAME=VALUE."},
     {"device-side kernel launch", "A submission may not launch kernels."},
     {"identifier \"cudaDeviceSynchronize\"", "Since CUDA 12, a kernel cannot call it."},
     {"identifier \"__shfl",
      "Today's shuffles end in _sync and take a mask first: __shfl_down_sync(0xffffffff, x, d)."}});

std::string_view advice_for(std::string_view message) {
  const auto* found = std::ranges::find_if(
      advice, [&](const auto& each) { return message.find(each.first) != message.npos; });
  return found != advice.end() ? found->second : "";
}

/// A line such as `mine.cu(12): warning #177-D: variable "x" was declared but never referenced`.
std::optional<Finding> read_message(std::string_view line, const UserKernel& kernel) {
  for (const auto& [mark, severity] : {std::pair{"): error", Severity::error},
                                       {"): catastrophic error", Severity::error},
                                       {"): warning", Severity::warning}}) {
    const size_t close = line.find(mark);
    const size_t open = line.rfind('(', close);
    const size_t colon = close == line.npos ? close : line.find(": ", close + 3);
    if (colon == line.npos || open == line.npos) {
      continue;
    }
    const std::string_view file = line.substr(0, open);
    const std::string_view number = line.substr(open + 1, close - open - 1);
    Finding finding{.severity = severity, .text = printable(line.substr(colon + 2))};
    if (file == kernel.file_name) {
      finding.line = whole_text_as<uint64_t>(number).value_or(0);
    } else if (file.starts_with("__nv_name_map")) {
      finding.text = "in the entry's name: " + finding.text;
    } else if (severity == Severity::warning &&
               std::ranges::count(kernel.headers, file, &Header::name) == 0) {
      return std::nullopt;  // of a header that the user can do nothing about
    } else {
      finding.text = fmt::format("in {}, line {}: {}", printable(file), number, finding.text);
    }
    append(finding.text, finding.text.ends_with('.') ? " " : ". ", advice_for(line));
    return finding;
  }
  return std::nullopt;
}

/// An unmatched bracket causes all the compiler's later errors.
std::optional<Finding> lone_bracket(const UserKernel& kernel) {
  const char* start = Outline(kernel.source).unread();
  if (start == nullptr) {
    return std::nullopt;
  }
  return Finding{Severity::error,
                 1 + static_cast<uint64_t>(std::count(kernel.source.data(), start, '\n')),
                 "the declaration that starts here has an unmatched brace or parenthesis"};
}

}  // namespace

std::string on_missing(const std::vector<std::string>& headers) {
  return "these headers were not found, or are for the host, so they are treated as empty: " +
         join(headers, ", ", printable) + ". For one in another folder, see -I";
}

std::vector<Finding> read_log(std::string_view log, const UserKernel& kernel,
                              const std::vector<std::string>& missing) {
  std::vector<Finding> findings;
  for (const std::string_view line : split(log, '\n')) {
    auto finding = read_message(line, kernel);
    // Every kernel older than C++20 that finishes in a warp has `volatile` sums.
    const bool dated = line.find("volatile") != line.npos && line.ends_with("deprecated");
    if (finding && !dated && std::ranges::find(findings, *finding) == findings.end()) {
      findings.push_back(std::move(*finding));
    }
  }
  if (log.find("detected in the compilation") == log.npos) {
    return findings;
  }
  if (auto bracket = lone_bracket(kernel)) {
    std::erase_if(findings, [](const Finding& each) {
      return each.text.find(host_function) != std::string::npos;
    });
    findings.insert(findings.begin(), std::move(*bracket));
  }
  if (std::ranges::any_of(
          findings, [](const Finding& each) { return each.text.ends_with("is undefined"); })) {
    findings.push_back({Severity::note, 0,
                        "if this file takes names from one that includes it, check that file, or "
                        "define them with -D NAME=VALUE"});
  }
  if (!missing.empty()) {
    findings.push_back({Severity::note, 0, on_missing(missing)});
  }
  return findings;
}

bool lacks_entry(std::string_view log, std::string_view name) {
  return std::ranges::any_of(split(log, '\n'), [&](std::string_view line) {
    const auto parts = split(line, '"');
    return line.starts_with("__nv_name_map") && parts.size() > 2 && parts.end()[-2] == name;
  });
}

std::set<std::string> undefined_names(std::string_view log) {
  std::set<std::string> names;
  for (const std::string_view line : split(log, '\n')) {
    if (const auto parts = split(line, '"'); parts.size() == 3 && line.ends_with("is undefined")) {
      names.emplace(parts[1]);
    }
  }
  return names;
}

}  // namespace wf::user
