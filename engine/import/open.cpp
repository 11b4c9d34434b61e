#include "engine/import/open.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "engine/formats/built_in.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/import/importers.hpp"
#include "engine/import/plain_table.hpp"
#include "engine/system/files.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// "both.csv#2" is the file "both.csv" and the number 2, unless a file has that very name.
std::pair<std::string, std::optional<size_t>> split_run_number(const std::string& path) {
  const size_t hash = path.rfind('#');
  if (hash == std::string::npos || access(path.c_str(), F_OK) == 0) {
    return {path, std::nullopt};
  }
  const auto number = whole_text_as<size_t>(std::string_view(path).substr(hash + 1));
  return {number ? path.substr(0, hash) : path, number};
}

void refuse_binary(std::string_view text) {
  if (text.starts_with("PK\x03\x04") || text.starts_with("\u00d0\u00cf\x11\u00e0")) {
    throw InputError("it is a workbook or an archive; save the sheet as CSV");
  }
  if (text.substr(0, 512).find('\0') != std::string_view::npos) {
    throw InputError("it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8");
  }
}

std::vector<Run> alone(Run run) {
  std::vector<Run> runs;
  runs.push_back(std::move(run));  // a list in braces would copy it
  return runs;
}

}  // namespace

std::vector<Run> runs_from_text(std::string bytes, const TableOptions& options) {
  const std::string text = decode_text(std::move(bytes));
  if (!looks_like_json(text)) {
    refuse_binary(text);
    return import_csv(text, options);
  }
  std::optional<Run> imported = import_json(text);
  return alone(imported ? std::move(*imported) : run_from_json(text));
}

std::vector<Run> open_runs(const std::string& path, const TableOptions& options) {
  if (path.starts_with(recorded_prefix)) {
    return alone(open_recorded(path));
  }
  const auto [file, number] = split_run_number(path);
  std::string bytes = read_bytes(file);
  try {
    std::vector<Run> runs =
        runs_from_text(is_gzip(bytes) ? gunzip(bytes) : std::move(bytes), options);
    if (!number) {
      return runs;
    }
    if (*number == 0 || *number > runs.size()) {
      throw InputError(fmt::format("its runs are numbered from 1 to {}", runs.size()));
    }
    return alone(std::move(runs[*number - 1]));
  } catch (const UnclearTable& error) {
    throw UnclearTable(fmt::format("cannot open {}: {}", quote(path), error.what()), error.preview);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot open {}: {}", quote(path), error.what()));
  }
}

Run open_run(const std::string& path, const TableOptions& options) {
  std::vector<Run> runs = open_runs(path, options);
  if (runs.size() > 1) {
    throw InputError(
        fmt::format("{} holds {} runs, which 'warpfold show' lists; choose one, as in {}",
                    quote(path), runs.size(), quote(path + "#1")));
  }
  return std::move(runs.front());
}

}  // namespace wf
