#include "engine/simulator/machine/fault_log.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace wf::sim {
namespace {

constexpr std::size_t max_faults = 100;
/// Beyond this many, the first cause on a line stands for the later ones.
constexpr std::size_t max_causes = std::size_t{1} << 20;

std::string thread_text(const ThreadId& id) {
  return fmt::format("thread {} of block {}", id.thread, id.block);
}

std::string_view name_of(AddressSpace space) {
  switch (space) {
    case AddressSpace::global:
      return "global";
    case AddressSpace::shared:
      return "shared";
    case AddressSpace::local:
      return "local";
    case AddressSpace::constant:
      return "constant";
    case AddressSpace::parameter:
      return "parameter";
    case AddressSpace::generic:
      break;
  }
  return "generic";
}

/// Whether it may be the fault that stops the simulation.
bool may_halt(FaultKind kind) {
  return kind == FaultKind::divergent_barrier || kind == FaultKind::bad_shuffle ||
         kind == FaultKind::step_limit || kind == FaultKind::trap;
}

std::string address_text(AddressSpace space, std::string_view name, std::int64_t offset) {
  const auto distance = static_cast<std::uint64_t>(offset);
  return fmt::format("{} {} {} {}", name_of(space), name, offset < 0 ? '-' : '+',
                     offset < 0 ? 0 - distance : distance);
}

std::string address_text(const Place& place) {
  if (place.region == nullptr) {
    return fmt::format("address {:#x}", static_cast<std::uint64_t>(place.offset));
  }
  return address_text(place.region->space, place.region->name, place.offset);
}

std::string sentence(const Site& site, std::string_view does) {
  return fmt::format("Line {}: {} {}.", site.line, thread_text(site.thread), does);
}

std::string access_text(bool writes, unsigned bytes, std::string_view address) {
  return fmt::format("{} {} byte{} at {}", writes ? "writes" : "reads", bytes,
                     bytes == 1 ? "" : "s", address);
}

}  // namespace

Fault* FaultLog::open(FaultKind kind, const Site& site, int other_line) {
  // A race between two lines is one fault, whichever of them came first.
  const auto same = std::ranges::find_if(faults_, [&](const Fault& fault) {
    return fault.kind == kind &&
           ((fault.line == site.line && fault.other_line == other_line) ||
            (kind == FaultKind::race && fault.line == other_line && fault.other_line == site.line));
  });
  if (same != faults_.end()) {
    ++same->occurrences;
    return nullptr;
  }
  if (faults_.size() >= max_faults && !may_halt(kind)) {
    return nullptr;
  }
  return &faults_.emplace_back(Fault{.kind = kind,
                                     .line = site.line,
                                     .other_line = other_line,
                                     .launch = launch_,
                                     .threads = {site.thread}});
}

void FaultLog::begin_launch(std::uint32_t launch, std::uint32_t earlier_blocks) {
  launch_ = launch;
  grid_starts_.resize(earlier_blocks != 0 ? grid_starts_.size() : 0);
  grid_starts_.push_back(earlier_blocks);
}

CauseId FaultLog::add(const Cause& cause) {
  const auto next = static_cast<CauseId>(causes_.size());
  const auto [first, is_first] = first_causes_.try_emplace({cause.kind, cause.site.line}, next);
  if (!is_first && causes_.size() >= max_causes) {
    return first->second;
  }
  causes_.push_back(cause);
  return next;
}

CauseId FaultLog::add_in_memory(CauseKind kind, const Site& site, const Place& place) {
  auto name = std::ranges::find_if(region_names_, [&](const auto& known) {
    return known.first == place.region->space && known.second == place.region->name;
  });
  if (name == region_names_.end()) {
    name = region_names_.emplace(name, place.region->space, place.region->name);
  }
  return add({kind, launch_, site, static_cast<std::uint32_t>(name - region_names_.begin()),
              place.offset});
}

CauseId FaultLog::unwritten_memory(const Site& site, const Place& place) {
  return add_in_memory(CauseKind::memory, site, place);
}

CauseId FaultLog::unfinished_copy(const Site& site, const Place& place) {
  return add_in_memory(CauseKind::copy, site, place);
}

CauseId FaultLog::unset_variable(const Site& site) {
  return add({CauseKind::variable, launch_, site});
}

CauseId FaultLog::absent_lane(const Site& site, int lane) {
  return add({CauseKind::shuffle, launch_, site, 0, lane});
}

void FaultLog::undefined_used(CauseId cause_id, Use use, const Site& site) {
  const Cause& cause = causes_.at(cause_id);
  Fault* fault =
      open(cause.kind == CauseKind::shuffle ? FaultKind::bad_shuffle : FaultKind::uninitialized,
           cause.site, site.line);
  if (fault == nullptr) {
    return;
  }
  if (cause_id == never_written) {
    fault->threads.clear();
    fault->message = "No thread writes the result.";
    return;
  }
  fault->launch = cause.launch;
  std::string does = "uses an uninitialised variable";
  if (cause.kind == CauseKind::memory || cause.kind == CauseKind::copy) {
    const auto& [space, name] = region_names_[cause.region_name];
    fault->address = address_text(space, name, cause.detail);
    does = cause.kind == CauseKind::copy
               ? fmt::format("starts a copy to {}, which is read without waiting for the copy",
                             fault->address)
               : fmt::format("reads {}, which nothing has written", fault->address);
  } else if (cause.kind == CauseKind::shuffle) {
    does = fmt::format("shuffles from lane {}, which is not in the shuffle's mask or has exited",
                       cause.detail);
  }
  std::string effect = "reaches the result";
  if (use != Use::result) {
    fault->threads.push_back(site.thread);
    effect =
        fmt::format("decides {} of {} at line {}", use == Use::address ? "an address" : "a branch",
                    thread_text(site.thread), site.line);
  }
  fault->message = sentence(cause.site, fmt::format("{}, and the value {}", does, effect));
}

void FaultLog::race(const Site& site, const Access& access, const Conflict& conflict,
                    const Place& place) {
  const int other_line = conflict.stamp.line;
  if (Fault* fault = open(FaultKind::race, site, other_line)) {
    const std::uint32_t block = conflict.stamp.block;
    const std::uint32_t start = std::ranges::upper_bound(grid_starts_, block)[-1];
    const bool same_grid = start == grid_starts_.back();
    fault->threads.push_back({block - start, conflict.stamp.thread});
    fault->address = address_text(place);
    const bool one_warp = same_grid && block - start == site.thread.block &&
                          fault->threads[1].thread / warp_lanes == site.thread.thread / warp_lanes;
    fault->message = sentence(
        site,
        fmt::format("{}{} {}, which {} {}{} at line {}, with no synchronisation between them{}",
                    access.stamp.atomic ? "atomically " : "", access.writes ? "writes" : "reads",
                    fault->address,
                    thread_text(fault->threads[1]) + (same_grid ? "" : " of an earlier grid"),
                    conflict.stamp.atomic ? "atomically " : "", conflict.writes ? "wrote" : "read",
                    other_line, one_warp ? " (the lanes of a warp do not run in lockstep)" : ""));
  }
}

void FaultLog::out_of_bounds(const Site& site, bool writes, unsigned bytes, unsigned cell_bytes,
                             const Place& place) {
  Fault* fault = open(FaultKind::out_of_bounds, site, 0);
  if (fault == nullptr) {
    return;
  }
  fault->address = address_text(place);
  if (place.region == nullptr || place.region->space == AddressSpace::local) {
    fault->message = sentence(site, access_text(writes, bytes, fault->address) +
                                        ", which is in no buffer that this access can reach");
    return;
  }
  const std::string& name = place.region->name;
  const auto element_at = [&](std::int64_t byte) {
    const std::int64_t size = cell_bytes;
    return fmt::format("{}[{}]", name, byte / size - (byte % size < 0 ? 1 : 0));
  };
  const std::string first = element_at(place.offset);
  const std::string last = element_at(place.offset + bytes - 1);
  const std::uint64_t length = place.region->size() / cell_bytes;
  fault->message =
      sentence(site, fmt::format("{} {}{}, but {}{} has {} element{}", writes ? "writes" : "reads",
                                 first, last == first ? "" : " to " + last,
                                 place.region->space == AddressSpace::shared ? "shared " : "", name,
                                 length, length == 1 ? "" : "s"));
}

std::vector<std::string> FaultLog::notes() const {
  if (barriers_after_exits_.empty()) {
    return {};
  }
  return {fmt::format(
      "Some threads exit without reaching the barrier on line {}. By the PTX ISA they do not hold "
      "it up, but that is not portable: CUDA C++ asks every thread of a block to reach it.",
      *barriers_after_exits_.begin())};
}

void FaultLog::misaligned(const Site& site, bool writes, unsigned bytes, const Place& place) {
  if (Fault* fault = open(FaultKind::misaligned, site, 0)) {
    fault->address = address_text(place);
    fault->message =
        sentence(site, fmt::format("{}, an address that is {} past a multiple of {}",
                                   access_text(writes, bytes, fault->address),
                                   (place.region->base + place.offset) % bytes, bytes));
  }
}

void FaultLog::report(FaultKind kind, const Site& site, std::string_view does, const Site* other) {
  if (Fault* fault = open(kind, site, other == nullptr ? 0 : other->line)) {
    if (other != nullptr) {
      fault->threads.push_back(other->thread);
    }
    fault->message = sentence(site, does);
  }
}

}  // namespace wf::sim
