// The picture in words. All of it is plain text.
#pragma once

#include "ui/views/step/tree.hpp"

namespace wf::stepping {

/// "7. Sequential, shared: sum of 64 i32".
std::string title_of(const Trace& trace);
/// "Launch 2 of 2, block 0".
std::string scene_name(const Timeline& timeline, size_t scene);
/// The result, whether it is right, and whether there were faults.
std::string verdict(const Trace& trace);
/// The text of a source line; empty if there is none.
std::string_view source_line(const Trace& trace, int line);

/// The lanes of each warp that take part in the frame.
std::vector<LaneMask> active_lanes(const Timeline& timeline, size_t frame);
/// Who does what on this line, and what it costs.
std::string frame_caption(const Timeline& timeline, size_t frame);
/// "thread 16 writes s[16]".
std::string access_caption(const Timeline& timeline, const Race& race, const Race::Access& access);
std::string race_caption(const Timeline& timeline, const Race& race);
/// What the whole block's work adds up to.
std::string tree_caption(const Tree& tree);

/// For each bank, how many different words the frame's worst request wants from it. Empty unless
/// the frame has a request to shared memory for one word a lane.
std::optional<std::array<int, shared_banks>> bank_loads(const Timeline& timeline, size_t frame);

/// "0–3, 8, 12–15", cut short if it is long.
std::string ranges_text(const std::vector<uint32_t>& ascending);
/// "s[4] = 17 (bank 4) comes from 4 inputs: 4–7."
std::string cell_caption(const Timeline& timeline, const Tree& tree, CellRef at,
                         const Version& value);

}  // namespace wf::stepping
