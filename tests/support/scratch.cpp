#include "tests/support/scratch.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <fmt/core.h>
#include <sys/wait.h>

#include "engine/system/process.hpp"

namespace wf::test {

namespace fs = std::filesystem;

Folder::Folder() : path_(fs::temp_directory_path() / "warpfold-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) {
    throw std::runtime_error("cannot make a temporary folder");
  }
}

Folder::~Folder() {
  std::error_code ignored;
  fs::permissions(path_, fs::perms::owner_all, ignored);
  fs::remove_all(path_, ignored);
}

std::string Folder::write(std::string_view name, std::string_view bytes) const {
  std::ofstream(*this / name, std::ios::binary) << bytes;
  return *this / name;
}

std::string Folder::read(std::string_view name) const {
  std::ostringstream bytes;
  bytes << std::ifstream(*this / name, std::ios::binary).rdbuf();
  return bytes.str();
}

std::vector<std::string> Folder::names() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(path_)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

Folder::Printed Folder::run(const std::string& command) const {
  const Folder streams;
  const int status = std::system(
      fmt::format(
          "cd '{}' && export PATH='{}':\"$PATH\" CUDA_VISIBLE_DEVICES= && {{ {}\n}} >'{}' 2>'{}'",
          path_, sibling_program(""), command, streams / "out", streams / "err")
          .c_str());
  return {WEXITSTATUS(status), streams.read("out"), streams.read("err")};
}

namespace {

std::vector<std::string> cells_of(const std::string& line) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"') {
      quoted = !quoted;
      cells.back() += quoted && i > 0 && line[i - 1] == '"' ? "\"" : "";
    } else if (line[i] == ',' && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += line[i];
    }
  }
  return cells;
}

}  // namespace

std::vector<std::map<std::string, std::string>> parse_csv(std::string_view text) {
  std::istringstream lines{std::string(text)};
  std::string line;
  std::getline(lines, line);
  const std::vector<std::string> columns = cells_of(line);
  std::vector<std::map<std::string, std::string>> rows;
  while (std::getline(lines, line)) {
    const std::vector<std::string> cells = cells_of(line);
    if (cells.size() != columns.size()) {
      throw std::runtime_error("a row has the wrong number of cells: " + line);
    }
    auto& row = rows.emplace_back();
    for (size_t i = 0; i < cells.size(); ++i) {
      row[columns[i]] = cells[i];
    }
  }
  return rows;
}

std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return {};
}

std::string npy_bytes(std::string_view dtype, std::string_view shape, bool fortran,
                      std::string_view data) {
  const std::string header =
      fmt::format("{:117}\n", fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}",
                                          dtype, fortran ? "True" : "False", shape));
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) + header + std::string(data);
}

}  // namespace wf::test
