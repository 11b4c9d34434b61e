#include "engine/grade/results.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf::grading {
namespace {

// The policy has the browser refuse any script or fetch, should one ever get in.
constexpr auto page_head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; img-src data:"/>
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2128; background: #fff; max-width: 920px;
       margin: 32px auto; padding: 0 16px; overflow-wrap: anywhere; }
h2 { margin-top: 32px; border-bottom: 1px solid #d0d5dc; }
pre { background: #f6f7f9; padding: 10px 12px; white-space: pre-wrap; tab-size: 4; }
img { width: 100%; }
mark { background: #ffe2e0; }
.pass { color: #00704f; } .fail, .error { color: #c4232b; }
</style>
)";

/// Keeps lines and tabs, and no other control character.
std::string escaped(std::string_view text) {
  std::string html;
  for (size_t at = 0; at < text.size();) {
    const size_t end = std::min(text.find_first_of("&<>\n\t", at), text.size());
    html += printable(text.substr(at, end - at));
    const std::string_view special = text.substr(end, 1);
    html += special == "&" ? "&amp;" : special == "<" ? "&lt;" : special == ">" ? "&gt;" : special;
    at = end + 1;
  }
  return html;
}

/// `opening` is the tag's name with any attributes. Nothing, for no text.
std::string element(std::string_view opening, std::string_view text) {
  return text.empty() ? ""
                      : fmt::format("<{}>{}</{}>\n", opening, escaped(text),
                                    opening.substr(0, opening.find(' ')));
}

std::string section(std::string_view heading, const std::string& html) {
  return html.empty() ? "" : element("h2", heading) + html;
}

std::string bullets(const std::vector<std::string>& items) {
  const std::string html =
      join(items, "", [](const std::string& item) { return element("li", item); });
  return html.empty() ? "" : "<ul>\n" + html + "</ul>\n";
}

std::vector<std::string> requirements(const Assignment& assignment) {
  const RequestedCase& requested = assignment.requested;
  std::vector<std::string> items = {
      fmt::format("The right {} of {}, with no fault{}, at these lengths: {}.", id_of(requested.op),
                  id_of(*requested.type), assignment.no_races ? "" : " other than a race",
                  format_counts(requested.sizes))};
  for (const auto& [count, most] : assignment.ceilings) {
    items.push_back(fmt::format("{}: at most {} at each length.", count.label, most));
  }
  if (const auto& goal = assignment.speed) {
    items.push_back(fmt::format("At least {} of the speed of {} at length {}.", goal->at_least,
                                goal->baseline.kernel, format_count(goal->baseline.n)));
  }
  return items;
}

std::string example_html(const Example& example) {
  std::string html;
  if (example.n != 0) {
    std::vector<std::string_view> values = split(example.values, ',');
    const bool repeats = !values.empty() && values.size() < example.n;
    values.resize(std::min<size_t>(values.size(), example.n));
    std::string input = counted(example.n, "element");
    append(input, ": ", join(values, ", ", std::identity()));
    input += repeats ? ", and so on from the start." : ".";
    append(input, " ", example.remark);
    html = element("p", input) + element("pre", example.outcome);
  }
  if (!example.picture.empty()) {
    html +=
        fmt::format("<img alt=\"The kernel in the simulator\" src=\"data:image/png;base64,{}\"/>\n",
                    example.picture);
  } else if (!example.why_no_picture.empty()) {
    html += element("p", "There is no picture: " + example.why_no_picture + '.');
  }
  if (!example.command.empty()) {
    html += element("p", "This command runs it again. Add -o trace.pdf to see every step.") +
            element("pre", example.command);
  }
  return html;
}

std::string source_html(const Grade& grade) {
  const std::set<uint64_t> marked(grade.marked_lines.begin(), grade.marked_lines.end());
  std::string html;
  std::string_view rest = grade.source;
  for (uint64_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const std::string text = fmt::format("{:4}  {}", number, escaped(line));
    html += (marked.contains(number) ? "<mark>" + text + "</mark>" : text) + '\n';
  }
  return html.empty() ? "" : "<pre>" + html + "</pre>\n";
}

}  // namespace

std::vector<std::string> page_names(std::span<const Submission> submissions) {
  constexpr size_t longest_stem = 200;
  std::vector<std::string> names;
  std::set<std::string> taken;  // in lower case, for file systems that ignore it
  for (const Submission& submission : submissions) {
    // The path tells apart files of one name from folders that were given one by one.
    const bool is_unique = std::ranges::count(submissions, submission.name, &Submission::name) == 1;
    std::string stem = printable(is_unique ? submission.name : submission.path);
    std::ranges::replace(stem, '/', '-');
    stem.erase(0, std::max(stem.size(), longest_stem) - longest_stem);
    stem.erase(stem.begin(), std::ranges::find_if(stem, [](char c) {
                 return c != '.' && c != '-' && !continues_character(c);
               }));
    std::string name = stem + ".html";
    for (int number = 2; !taken.insert(lower_case(name)).second; ++number) {
      name = fmt::format("{}-{}.html", stem, number);
    }
    names.push_back(name);
  }
  return names;
}

Table grade_table(const Assignment& assignment, std::span<const Submission> submissions,
                  std::span<const Grade> grades, std::span<const std::string> pages) {
  Table table{{"file", "verdict", "reason", "headers", "feedback", "speed"}, {}};
  for (const Ceiling& ceiling : assignment.ceilings) {
    table.columns.emplace_back(ceiling.count.id);
  }
  for (size_t i = 0; i < grades.size(); ++i) {
    const Grade& grade = grades[i];
    Row& row = table.rows.emplace_back(Row{submissions[i].path, std::string(id_of(grade.verdict)),
                                           grade.reason, join(grade.headers, " ", std::identity()),
                                           pages.empty() ? "" : pages[i],
                                           grade.speed ? Value(*grade.speed) : Value()});
    for (const Ceiling& ceiling : assignment.ceilings) {
      row.push_back(grade.counts ? Value((*grade.counts).*ceiling.count.member) : Value());
    }
  }
  return table;
}

std::string feedback_page(const Assignment& assignment, const Submission& submission,
                          const Grade& grade) {
  const std::string_view verdict = id_of(grade.verdict);
  return page_head + element("title", submission.name) + "</head>\n<body>\n" +
         element("h1", assignment.title) +
         element(fmt::format("h3 class=\"{}\"", verdict),
                 fmt::format("{}: {}", submission.name, verdict)) +
         element("p", capitalised(grade.reason) + (grade.reason.ends_with('.') ? "" : ".")) +
         section("The failing input", example_html(grade.example)) +
         section("Messages", bullets(grade.messages)) + section("Your source", source_html(grade)) +
         section("What was required", bullets(requirements(assignment))) + "</body>\n</html>\n";
}

std::string gradescope_results(const Assignment& assignment,
                               std::span<const Submission> submissions,
                               std::span<const Grade> grades) {
  std::vector<JsonText> tests;
  for (size_t i = 0; i < grades.size(); ++i) {
    std::string output =
        fmt::format("{}: {}", id_of(grades[i].verdict), printable(grades[i].reason));
    append(output, "\n\n", join(grades[i].messages, "\n", printable));
    tests.push_back(
        JsonObject()
            .add("name", printable(submissions[i].name))
            .add("status",
                 std::string_view(grades[i].verdict == Verdict::pass ? "passed" : "failed"))
            .add("output", output)
            .finish());
  }
  const bool passes =
      std::ranges::count(grades, Verdict::pass, &Grade::verdict) == std::ssize(grades);
  return JsonObject(Layout::line_each)
             .add("score", passes ? assignment.points : 0.0)
             .add("output", join(requirements(assignment), "\n", std::identity()))
             .add("output_format", std::string_view("text"))
             .add("test_output_format", std::string_view("text"))
             .add("test_name_format", std::string_view("text"))
             .add("tests", json_list(tests, std::identity(), Layout::line_each))
             .finish()
             .text +
         '\n';
}

}  // namespace wf::grading
