// The kernels of tests/fixtures/kernels, each with its right verdict.
#pragma once

#include <string>
#include <vector>

#include "tests/support/scratch.hpp"

namespace wf::test {

struct KernelFile {
  std::string name;     // without its ending
  std::string verdict;  // a part of what `check` says
  int status = 0;       // of `check`
  std::string options;

  /// The options that name it and say how to launch it, for a shell.
  std::string source_options() const;
};

std::vector<KernelFile> kernel_files();

/// Runs the command on one of them.
Folder::Printed on_file(const std::string& command, const std::string& name,
                        const std::string& options = "");

/// A kernel in which thread `i` runs the statement, if there is an element for it.
std::string each_element(const std::string& head, const std::string& statement);

/// A sound kernel named `total`.
std::string atomic_sum();

/// `check` of a file with that text.
Folder::Printed on_source(const std::string& source, const std::string& options = "");

}  // namespace wf::test
