#pragma once

#include "engine/client/engine_client.hpp"
#include "engine/grade/assignment.hpp"
#include "engine/grade/grade.hpp"

namespace wf::grading {

/// Times a submission that has passed so far, in turns with the baseline, and changes its grade by
/// what that shows. If the engine has no such GPU, the reason says that the speed was not checked.
void check_speed(Grade& grade, const SpeedGoal& goal, EngineClient& client, uint64_t device);

}  // namespace wf::grading
