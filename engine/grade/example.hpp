// The input and the picture on a page of feedback.
#pragma once

#include "engine/grade/grade.hpp"
#include "engine/user/resolve.hpp"

namespace wf::grading {

struct Failure {
  enum class Kind {
    length,  // it cannot be launched at that length
    result,  // a wrong result or a fault, on the finding's input
    count,   // on the input that `trace` takes by default
  };
  Kind kind;
  Finding finding;
};

/// The picture passes through `picture_file`, which is removed again.
Example example_of(UserKernel kernel, const user::ResolvedKernel& resolved, const Failure& failure,
                   const std::string& picture_file);

}  // namespace wf::grading
