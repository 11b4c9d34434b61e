// The latest accesses to each part of a buffer, against which a new one is checked for a race.
#pragma once

#include <optional>
#include <vector>

#include "engine/simulator/machine/ordering.hpp"

namespace wf::sim {

struct Access {
  Stamp stamp;
  bool writes = false;
  /// An atomic whose result is used has seen, and so follows, all earlier ones at its address.
  bool observes = false;
  LaneMask lanes = 0;  // of the stamp's warp, that make this access together
};

struct Conflict {
  Stamp stamp;
  bool writes = false;
};

class AccessHistory {
 public:
  /// Forgets everything.
  void reset(std::uint64_t bytes);

  /// Records an access of 1 to 16 bytes that does not cross a multiple of its size, and returns
  /// an earlier one that it races with.
  std::optional<Conflict> record(std::uint64_t offset, unsigned bytes, const Access& access,
                                 Ordering& ordering, const BlockOrder& block);

 private:
  static constexpr int page_bits = 10;

  /// Any number of threads may read a cell. If a write races with one of them, it races with the
  /// latest, or with the latest from another lane, warp or block than that; these are kept.
  using Others = std::array<Stamp, 3>;

  struct Crowd {
    Others reads;
    Stamp atomic;
    Others atomics;
  };

  struct Cell {
    Stamp write;
    Stamp read;
    std::uint32_t crowd = 0;  // into crowds_; most cells never need one
  };

  /// Its cells are as wide as the narrowest access that it has seen.
  struct Page {
    int cell_bits = 0;
    std::vector<Cell> cells;
  };

  class Judge;

  void refine(Page& page, int cell_bits);
  Crowd& crowd_of(Cell& cell);
  void check(const Cell& cell, Judge& judge) const;
  void update(Cell& cell, const Access& access, const BlockOrder& block);

  std::vector<Page> pages_;
  std::vector<Crowd> crowds_;
};

}  // namespace wf::sim
