// What one block did, as levels from the top down: threads read cells of the strips above them and
// write cells of the strips below. Nothing here knows of pixels.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "ui/views/step/timeline.hpp"

namespace wf::stepping {

/// What a cell holds from some level on.
struct Version {
  int level = -1;
  size_t frame = 0;
  bool written = false;  // by this block, rather than found there
  bool defined = false;
  bool unused = false;  // a lane's value that never reaches what the block leaves behind
  SourceId sources = 0;
  std::array<uint8_t, 16> bytes{};
};

/// Lanes pass their registers to each other by shuffles, so those are drawn like memory.
enum class Place { global, shared, registers };

/// The part of a buffer that the block touches.
struct Band {
  std::string name;
  Place place = Place::global;
  uint16_t buffer = 0;
  CellFormat format;
  size_t first_cell = 0;
  size_t cells_a_line = 1;  // a long band is wrapped so that cells stand above their threads
  std::vector<std::vector<Version>> history;  // for each cell

  size_t cells() const { return history.size(); }
  size_t lines() const { return (cells() + cells_a_line - 1) / cells_a_line; }
};

/// A band as it is after some level.
struct Strip {
  size_t band = 0;
  int level = -1;
  bool target = false;  // of that level's writes; otherwise drawn only for the next level to read
};

struct CellRef {
  size_t strip = 0;
  size_t cell = 0;
  bool operator==(const CellRef&) const = default;
};

struct Arrow {
  CellRef at;
  uint32_t thread = 0;
  size_t frame = 0;
  SourceId sources = 0;
  bool write = false;
  bool conflict = false;  // another lane wants another word of the same bank
  bool unused = false;
  bool undefined = false;
};

/// What some memory operations cost.
struct Cost {
  uint64_t wavefronts = 0;
  uint64_t conflicts = 0;
  uint64_t sectors = 0;
  uint64_t used_bytes = 0;

  void add(const Operation& operation);
  Cost& operator+=(const Cost& other);
  bool wasteful() const { return used_bytes < sectors * sector_bytes; }
  /// Of the sectors' bytes, rounded down.
  uint64_t percent_used() const { return 100 * used_bytes / (sectors * sector_bytes); }
};

struct Level {
  struct Waste {
    CellRef at;
    size_t frame = 0;
  };

  size_t first_frame = ~size_t{0};
  std::string name;             // "d = 4", "stride 4" or nothing
  bool shuffle_only = false;    // it reads registers and writes registers
  std::vector<size_t> sources;  // the strips that are drawn for this level to read
  std::vector<size_t> targets;
  std::vector<Arrow> arrows;
  std::vector<Waste> wasted;     // cells that share a sector with one that was accessed
  std::vector<size_t> barriers;  // their frames
  std::vector<std::pair<size_t, Cost>> costs;  // with their frames
};

struct Tree {
  size_t scene = 0;
  uint32_t threads = 0;
  bool cut_short = false;  // the block went on for longer than can be drawn
  std::vector<Band> bands;
  std::vector<Strip> strips;  // from the top down
  std::vector<Level> levels;

  const Band& band_of(size_t strip) const { return bands[strips[strip].band]; }
  /// Null where the cell has had no value yet.
  const Version* value(CellRef at, size_t frame) const;
  /// Whether the block has come as far as this strip.
  bool reached(size_t strip, size_t frame) const;
  /// The lowest level that has begun.
  std::optional<size_t> level_at(size_t frame) const;
};

Tree build_tree(const Timeline& timeline, size_t scene);

/// Finds the lanes whose shuffled values lead to no store.
void mark_unused(Tree& tree, const Recording& recording);

/// "7", "7 @12", or "?" for an undefined value.
std::string value_text(const Band& band, const Version& version);

/// For each SourceId, whether it is one of `ids` or a part of one.
std::vector<bool> parts_of(const Recording& recording, std::span<const SourceId> ids);

}  // namespace wf::stepping
