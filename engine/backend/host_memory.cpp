#include "engine/backend/host_memory.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/core.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "engine/backend/host_info.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

constexpr size_t cache_line = 64;

std::optional<uint64_t> number_in(const std::string& path, std::string_view key = {}) {
  const std::string text = system_field(path, key);
  return whole_text_as<uint64_t>(text.substr(0, text.find(' ')));
}

/// Cached files count as used in a control group, but give way when memory is wanted.
std::optional<uint64_t> free_in_control_group(const std::string& folder) {
  const auto limit = number_in(folder + "/memory.max");
  const auto used = number_in(folder + "/memory.stat", "anon ");
  return limit && used ? std::optional(*limit - std::min(*limit, *used)) : std::nullopt;
}

#ifdef __x86_64__
__attribute__((target("clflushopt"))) void flush_lines_unordered(std::span<const std::byte> bytes) {
  for (size_t i = 0; i < bytes.size(); i += cache_line) {
    _mm_clflushopt(const_cast<std::byte*>(&bytes[i]));
  }
}
#endif

}  // namespace

void require_memory(std::string_view where, uint64_t needed, uint64_t free) {
  if (needed > free) {
    throw Skipped(fmt::format("needs {} ({} bytes) of {} memory, and {} ({} bytes) is free",
                              format_bytes(needed), needed, where, format_bytes(free), free));
  }
}

uint64_t free_host_bytes() {
  uint64_t free = number_in("/proc/meminfo", "MemAvailable:").value_or(max_count >> 10) << 10;
  // The limit of any enclosing group binds too.
  for (std::string group = system_field("/proc/self/cgroup", "0::");;
       group.erase(group.rfind('/'))) {
    free = std::min(free, free_in_control_group("/sys/fs/cgroup" + group).value_or(free));
    if (!group.starts_with('/')) {
      return free;
    }
  }
}

HostBytes allocate_host(uint64_t bytes) {
  constexpr uint64_t page = 4096;
  HostBytes memory(static_cast<std::byte*>(std::aligned_alloc(page, (bytes / page + 1) * page)));
  if (!memory) {
    throw Skipped(fmt::format("the system refused {} of host memory", format_bytes(bytes)));
  }
  return memory;
}

void copy_bytes(std::byte* to, std::span<const std::byte> from) {
  constexpr size_t piece = 1 << 20;
#pragma omp parallel for if (from.size() > 2 * piece)
  for (size_t start = 0; start < from.size(); start += piece) {
    std::memcpy(to + start, from.data() + start, std::min(piece, from.size() - start));
  }
}

void evict_from_cpu_caches(std::span<const std::byte> bytes) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("clflushopt")) {
    flush_lines_unordered(bytes);
  } else {
    for (size_t i = 0; i < bytes.size(); i += cache_line) {
      _mm_clflush(&bytes[i]);
    }
  }
  _mm_mfence();
#elif defined(__aarch64__)
  for (size_t i = 0; i < bytes.size(); i += cache_line) {
    asm volatile("dc civac, %0" ::"r"(&bytes[i]) : "memory");
  }
  asm volatile("dsb ish" ::: "memory");
#else
#error "no way to empty this processor's caches is known"
#endif
}

void HostInput::write(uint64_t offset, std::span<const std::byte> bytes) {
  copy_bytes(home_.data() + offset, bytes);
  copied_ = false;
}

void HostInput::preserve() {
  if (!copy_) {
    copy_ = allocate_host(home_.size());
  }
  if (!std::exchange(copied_, true)) {
    copy_bytes(copy_.get(), home_);
  }
}

void HostInput::restore() {
  copy_bytes(home_.data(), {copy_.get(), home_.size()});
}

}  // namespace wf
