#include "engine/simulator/machine/access_history.hpp"

#include <utility>

namespace wf::sim {
namespace {

/// 0 for another lane, 1 for another warp, 2 for another block.
std::optional<int> distance(const Stamp& a, const Stamp& b) {
  if (a.block != b.block) {
    return 2;
  }
  if (a.thread == b.thread) {
    return std::nullopt;
  }
  return a.thread / warp_lanes == b.thread / warp_lanes ? 0 : 1;
}

/// The slot that `earlier` moves to when `later` replaces it; none if it can be dropped.
std::optional<int> keep_at(const Stamp& earlier, const Stamp& later, const BlockOrder& block) {
  if (earlier.time == 0 || (earlier.block == later.block && earlier.time <= block.barrier_time)) {
    return std::nullopt;
  }
  return distance(earlier, later);
}

}  // namespace

/// Compares a new access with earlier ones, and keeps the first that it races with.
class AccessHistory::Judge {
 public:
  Judge(const Access& access, Ordering& ordering, const BlockOrder& block)
      : access_(access), ordering_(ordering), block_(block) {}

  bool writes() const { return access_.writes; }
  const std::optional<Conflict>& conflict() const { return conflict_; }

  void against(const Stamp& earlier, bool earlier_writes) {
    if (earlier.time != 0 && !conflict_ && races_with(earlier)) {
      conflict_ = {earlier, earlier_writes};
    }
  }

 private:
  bool races_with(const Stamp& earlier) {
    const Stamp& now = access_.stamp;
    const std::optional<int> apart = distance(earlier, now);
    if (earlier.atomic && now.atomic && (apart != 2 || !(earlier.block_scope || now.block_scope))) {
      return false;
    }
    if (!apart || (apart == 0 && (access_.lanes >> earlier.thread % warp_lanes & 1) != 0)) {
      return false;
    }
    // Lanes that store different values in one instruction have the same time.
    return earlier.time == now.time || !ordering_.precedes(earlier, block_, now.thread);
  }

  const Access& access_;
  Ordering& ordering_;
  const BlockOrder& block_;
  std::optional<Conflict> conflict_;
};

void AccessHistory::reset(std::uint64_t bytes) {
  pages_.resize((bytes >> page_bits) + 1);
  for (Page& page : pages_) {
    page.cells.clear();
  }
  crowds_.resize(1);
}

void AccessHistory::refine(Page& page, int cell_bits) {
  const std::size_t count = std::size_t{1} << (page_bits - cell_bits);
  if (page.cells.empty()) {
    page.cells.resize(count);
  } else {
    std::vector<Cell> cells(count);
    for (std::size_t i = 0; i < count; ++i) {
      cells[i] = page.cells[i >> (page.cell_bits - cell_bits)];
      if (const std::uint32_t shared = std::exchange(cells[i].crowd, 0); shared != 0) {
        const Crowd copy = crowds_[shared];
        crowd_of(cells[i]) = copy;
      }
    }
    page.cells = std::move(cells);
  }
  page.cell_bits = cell_bits;
}

AccessHistory::Crowd& AccessHistory::crowd_of(Cell& cell) {
  if (cell.crowd == 0) {
    cell.crowd = static_cast<std::uint32_t>(crowds_.size());
    crowds_.emplace_back();
  }
  return crowds_[cell.crowd];
}

void AccessHistory::check(const Cell& cell, Judge& judge) const {
  judge.against(cell.write, true);
  if (judge.writes()) {
    judge.against(cell.read, false);
  }
  if (cell.crowd == 0) {
    return;
  }
  const Crowd& crowd = crowds_[cell.crowd];
  judge.against(crowd.atomic, true);
  for (std::size_t i = 0; i < crowd.reads.size(); ++i) {
    judge.against(crowd.atomics[i], true);
    if (judge.writes()) {
      judge.against(crowd.reads[i], false);
    }
  }
}

void AccessHistory::update(Cell& cell, const Access& access, const BlockOrder& block) {
  if (!access.writes) {
    if (const std::optional<int> place = keep_at(cell.read, access.stamp, block)) {
      crowd_of(cell).reads[*place] = cell.read;
    }
    cell.read = access.stamp;
    if (access.observes && cell.crowd != 0) {
      crowds_[cell.crowd].atomic = {};
      crowds_[cell.crowd].atomics = {};
    }
  } else if (access.stamp.atomic) {
    Crowd& crowd = crowd_of(cell);
    if (access.observes) {
      crowd.atomics = {};
    } else if (const std::optional<int> place = keep_at(crowd.atomic, access.stamp, block)) {
      crowd.atomics[*place] = crowd.atomic;
    }
    crowd.atomic = access.stamp;
  } else {
    cell.write = access.stamp;
    cell.read = {};
    if (cell.crowd != 0) {
      crowds_[cell.crowd] = {};
    }
  }
}

std::optional<Conflict> AccessHistory::record(std::uint64_t offset, unsigned bytes,
                                              const Access& access, Ordering& ordering,
                                              const BlockOrder& block) {
  Page& page = pages_[offset >> page_bits];
  if (const int bits = std::countr_zero(bytes); page.cells.empty() || bits < page.cell_bits) {
    refine(page, bits);
  }
  Judge judge(access, ordering, block);
  const std::size_t first = (offset & low_bits(page_bits)) >> page.cell_bits;
  for (Cell& cell : std::span(page.cells).subspan(first, bytes >> page.cell_bits)) {
    check(cell, judge);
    update(cell, access, block);
  }
  return judge.conflict();
}

}  // namespace wf::sim
