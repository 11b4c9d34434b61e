// The kernels of tests/fixtures/kernels, each with its right verdict.
#pragma once

#include <string>
#include <vector>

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

}  // namespace wf::test
