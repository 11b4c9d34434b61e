// What ptxas is likely to make of a program, as seen in its SASS for sm_90.
#pragma once

#include "engine/simulator/program/program.hpp"

namespace wf::sim {

/// About how many SASS instructions it becomes.
float issue_slots(const Instruction& instruction);

/// For a branch at the end of a loop, how many iterations ptxas joins into one; else 1.
unsigned unroll_factor(const Program& program, std::uint32_t pc);

}  // namespace wf::sim
