#include "app/cli/python_options.hpp"

#include "engine/formats/kernel_file.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {

std::vector<Option> python_options() {
  return {{.name = "python",
           .value_name = "FILE",
           .help = "a function of your own, as FILE.py for reduce(x) or as FILE.py:FUNCTION; "
                   "repeat it for several",
           .repeats = true},
          {.name = "array",
           .value_name = "NAME",
           .help = "what x is: torch, cupy or numpy (default by what the file imports)",
           .needs = "python"}};
}

std::vector<UserKernel> read_python_functions(const Arguments& arguments) {
  std::vector<UserKernel> functions;
  arguments.with("python", [&](const std::string& text) {
    UserKernel function = read_python_function(text);
    if (find_user_kernel(functions, function.id) != nullptr) {
      throw InputError("two functions would be called " + quote(function.id) + "; rename a file");
    }
    functions.push_back(std::move(function));
  });
  for (UserKernel& function : functions) {
    arguments.read("array", function.array, parse_id<ArrayLibrary>);
  }
  return functions;
}

}  // namespace wf
