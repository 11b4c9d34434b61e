#include "engine/import/importers.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/core.h>

#include "engine/import/repaired_json.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/utf8.hpp"

namespace wf {
namespace {

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (!take_character(text)) {
      return false;
    }
  }
  return true;
}

/// Excel's plain "CSV" is in the system's code page, which is this one for Western languages.
std::string from_windows_1252(std::string_view bytes) {
  constexpr std::u16string_view from_0x80 = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  static_assert(from_0x80.size() == 0x20);
  std::u16string units;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    units += byte >= 0x80 && byte < 0xa0 ? from_0x80[byte - 0x80] : char16_t{byte};
  }
  const std::u8string text = std::filesystem::path(units).u8string();
  return {text.begin(), text.end()};
}

std::string as_utf8(std::string_view text) {
  return is_utf8(text) ? std::string(text) : from_windows_1252(text);
}

bool is_nvbench(Json root) {
  const std::vector<Json> benchmarks = root["benchmarks"].items();
  return root.find("devices") ||
         (!benchmarks.empty() && benchmarks[0].is_object() && benchmarks[0].find("states"));
}

void refuse_binary(std::string_view text) {
  if (text.starts_with("PK\x03\x04") || text.starts_with("\xd0\xcf\x11\xe0")) {
    throw InputError("it is a workbook or an archive; save the sheet as CSV");
  }
  if (text.substr(0, 512).find('\0') != std::string_view::npos) {
    throw InputError("it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8");
  }
}

}  // namespace

std::optional<Run> import_json(std::string_view text) {
  // The first test spares a large run file the search for the second.
  if (text.substr(0, 256).find("\"warpfold-run\"") != std::string_view::npos ||
      text.find("\"benchmarks\"") == std::string_view::npos) {
    return std::nullopt;
  }
  const RepairedJson repaired = repair_json(as_utf8(text));
  const JsonDocument document(repaired.text);
  const Json root = document.root();
  if (!root.is_object() || root.find("format") || !root.find("benchmarks")) {
    return std::nullopt;
  }
  Run run = is_nvbench(root) ? read_nvbench(root) : read_google_benchmark(root);
  if (repaired.last_whole_line > 0) {
    run.complete = false;
    run.remarks.insert(run.remarks.begin(),
                       fmt::format("The file is cut short; its whole rows, to line {}, were read.",
                                   repaired.last_whole_line));
  }
  return run;
}

std::vector<Run> import_csv(std::string_view text) {
  refuse_binary(text);
  const std::string utf8 = as_utf8(text);
  if (auto sheet = Sheet::find(utf8, nvbench_sheet)) {
    return {read_nvbench_csv(*sheet)};
  }
  if (auto sheet = Sheet::find(utf8, warpfold_sheet)) {
    return read_warpfold_csv(*sheet);
  }
  throw InputError(fmt::format(
      "it is not JSON, nor CSV with a header that Warpfold knows (line 1 is {}). Its own CSV has a "
      "column 'kernel', and NVBench's has 'Benchmark' and 'Device'; Google Benchmark's files open "
      "as "
      "JSON, from --benchmark_out=FILE --benchmark_out_format=json",
      quote(utf8.substr(0, std::min<size_t>(utf8.find_first_of("\r\n"), 60)))));
}

}  // namespace wf
