// The layers of docs/architecture.md, checked against every #include.
#include <filesystem>
#include <map>
#include <regex>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "engine/system/files.hpp"
#include "engine/text/text.hpp"

namespace wf::test {
namespace {

namespace fs = std::filesystem;

/// Each folder's row in the table, counted from the top.
using Layers = std::map<std::string, int>;

Layers documented_layers() {
  const std::string page = read_text_file(WARPFOLD_SOURCE_DIR "/docs/architecture.md");
  const size_t start = page.find("| folder | job |");
  const std::string table = page.substr(start, page.find("\n\n", start) - start);
  Layers layers;
  for (int row = 0; const std::string_view line : split(table, '\n')) {
    for (const std::string_view name : split(split(line, '|').at(1), ',')) {
      if (name.starts_with('`')) {
        layers[std::string(name.substr(1, name.size() - 2))] = row;
      }
    }
    ++row;
  }
  return layers;
}

/// The folder of the table that holds the file, and its row. Each view is a folder of its own.
std::pair<std::string, int> layer_of(const Layers& layers, const fs::path& file) {
  const fs::path folder = file.parent_path();
  for (const fs::path& name : {folder, folder.parent_path() / "*"}) {
    if (const auto found = layers.find(name); found != layers.end()) {
      return {folder, found->second};
    }
  }
  return {"kernels", *file.begin() == "kernels" ? layers.at("kernels") : -1};
}

/// What is wrong with `file` including `header`; empty if nothing is.
std::string violation(const Layers& layers, const std::string& file, const std::string& header) {
  static const std::regex ours("(app|ui|engine|kernels)/.*");
  static const std::regex qt_charts("Q(tCharts.*|Chart.*|.*Series|.*Axis)");
  const auto [folder, row] = layer_of(layers, file);
  if (row < 0) {
    return "its folder is not in the table";
  }
  if (std::regex_match(header, ours)) {
    const auto [other, other_row] = layer_of(layers, header);
    return other == folder || other_row > row ? "" : "it is not in a lower layer";
  }
  const bool window = file.starts_with("ui/") || file.starts_with("app/gui/");
  if (header.starts_with('Q') && !window) {
    return "only the window uses Qt";
  }
  if (std::regex_match(header, qt_charts) && folder != "ui/charts") {
    return "only ui/charts uses Qt Charts";
  }
  return window && header.starts_with("cuda") ? "the window has no CUDA" : "";
}

TEST(Layers, NoIncludeGoesAgainstThem) {
  const Layers layers = documented_layers();
  size_t includes = 0;
  for (const char* top : {"app", "ui", "engine", "kernels"}) {
    for (const auto& entry :
         fs::recursive_directory_iterator(fs::path(WARPFOLD_SOURCE_DIR) / top)) {
      const std::string file = entry.path().lexically_relative(WARPFOLD_SOURCE_DIR);
      const std::string text = entry.is_regular_file() ? read_text_file(entry.path()) : "";
      for (const std::string_view line : split(text, '\n')) {
        if (line.starts_with("#include ")) {
          const std::string header(line.substr(10, line.find_first_of("\">", 10) - 10));
          EXPECT_EQ(violation(layers, file, header), "") << file << " includes " << header;
          ++includes;
        }
      }
    }
  }
  EXPECT_GT(includes, 1000U);
}

TEST(Layers, EachKindOfViolationIsNoticed) {
  const Layers layers = documented_layers();
  for (const auto& [file, header] : std::vector<std::pair<std::string, std::string>>{
           {"engine/core/case.hpp", "engine/formats/npy.hpp"},
           {"kernels/library/library.hpp", "engine/core/case.hpp"},
           {"ui/views/lesson/lesson_pane.cpp", "ui/views/step/step_page.hpp"},
           {"ui/exporting/export_dialog.cpp", "ui/shell/main_window.hpp"},
           {"engine/session/plan.cpp", "QString"},
           {"ui/shell/menus.cpp", "QLineSeries"},
           {"ui/shell/menus.cpp", "cuda_runtime.h"},
           {"engine/unlisted/file.cpp", "vector"}}) {
    EXPECT_NE(violation(layers, file, header), "") << file << " includes " << header;
  }
}

}  // namespace
}  // namespace wf::test
