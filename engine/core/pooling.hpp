// Contended samples, and one case that several processes measured.
#pragma once

#include "engine/core/measurement.hpp"

namespace wf {

/// Writes into the note how many samples were throttled or contended, in place of what it said of
/// that before.
void note_disturbances(Measurement& m);

/// Counts at least that share of each clock's samples as contended.
void mark_contended(Measurement& m, uint64_t part, uint64_t whole);

/// The earlier point with the later one's samples added. If either is wrong or failed, it is that
/// one. If only one was measured, it is that one.
Measurement pooled(Measurement earlier, const Measurement& later);

}  // namespace wf
