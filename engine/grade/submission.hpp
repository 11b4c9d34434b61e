// Finding the submissions of a class, and reading one without leaving its folder.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/formats/kernel_file.hpp"

namespace wf::grading {

struct Submission {
  std::string path;     // of a .cu file or a hand-in
  std::string folder;   // its own, outside which it can include nothing
  std::string name;     // its path below the folder that was searched
  std::string problem;  // why there is nothing to grade, as for a student's folder with no source
};

struct Class {
  std::vector<Submission> submissions;
  std::vector<std::string> left_out;  // other files at the top of a folder, but for headers
};

struct Search {
  std::string pattern;               // as for a shell
  std::vector<std::string> ignored;  // paths
  bool one_student = false;          // all of a folder is then every submission's own
};

/// A file is one submission. A folder is searched, with its subfolders, for .cu files and hand-ins
/// that are not hidden. Throws an InputError for a path that does not exist.
Class find_submissions(const std::vector<std::string>& paths, const Search& search);

struct Work {
  UserKernel kernel;
  std::optional<uint64_t> block;  // that a hand-in was launched with
  HeaderFilter allows;
};

/// Of a hand-in it takes the last attempt's text and launch, and no result. Throws an InputError.
Work read_submission(const Submission& submission);

}  // namespace wf::grading
