// Reading and spelling counts, sizes and times. Nothing here depends on the locale.
#pragma once

#include <cstdint>
#include <ctime>
#include <string>
#include <string_view>
#include <vector>

namespace wf {

/// How a figure is written. On a chart, counts tick at powers of two (1Ki, 1Mi), and so do threads
/// (512, 1024); decimal counts at powers of ten.
enum class Unit { plain, count, threads, decimal_count, seconds, percent, ratio };

/// The largest count accepted; the bytes of two such inputs still fit in 64 bits.
inline constexpr uint64_t max_count = uint64_t{1} << 59;

/// "3001", "1e8", "2^24", "4Mi", "5M" or a sum or difference of two, as "2^31-1".
uint64_t parse_count(std::string_view text);

/// A list of counts and ranges: "2^10..2^30" doubles, ":x4" multiplies and ":+100" adds.
std::vector<uint64_t> parse_counts(std::string_view text);

double parse_seconds(std::string_view text);

/// "1Ki", "32Mi", "1e8" or "3001": exact, and read back by parse_count.
std::string format_count(uint64_t count);

/// The shortest list or range that parse_counts reads back as `counts`.
std::string format_counts(const std::vector<uint64_t>& counts);

/// "512 B", "1.50 GiB".
std::string format_bytes(uint64_t bytes);

/// "4.51 µs".
std::string format_seconds(double seconds);

/// "2031-05-17T09:30:00Z".
std::string format_utc(std::time_t time);

/// At least three significant digits: "0.912", "45.1", "3071", "1.20e-09".
std::string format_figure(double value);

/// Seven significant digits, for files: "3071.024", "4.512e-06".
std::string format_rounded(double value);

}  // namespace wf
