#include <cmath>

#include <gmock/gmock.h>

#include "engine/analysis/findings.hpp"
#include "engine/core/run.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Counts, EverySpellingIsRead) {
  for (const auto& [text, count] : std::map<std::string, uint64_t>{{"3001", 3001},
                                                                   {"1e8", 100'000'000},
                                                                   {"1e+3", 1000},
                                                                   {"2.5e3", 2500},
                                                                   {"2^24", 1 << 24},
                                                                   {"10^8", 100'000'000},
                                                                   {" 4Mi ", 4 << 20},
                                                                   {"4mi", 4 << 20},
                                                                   {"1.5Ki", 1536},
                                                                   {"1.1M", 1'100'000},
                                                                   {"2^31-1", 2'147'483'647},
                                                                   {"2^32+7", 4'294'967'303},
                                                                   {"2^59-1", max_count - 1},
                                                                   {"0", 0}}) {
    EXPECT_EQ(parse_count(text), count) << text;
  }
}

TEST(Counts, WhatIsNoCountIsRefusedByName) {
  for (const std::string text :
       {"", "abc", "-1", "1.5", "2^", "2^-1", "1-2", "nan", "inf", "4MiB", "0x10"}) {
    EXPECT_THAT(error_of([&] { parse_count(text); }), HasSubstr("'" + text + "' is not a count"));
  }
  for (const std::string text : {"2^60", "2^99999", "1e30", "99999999999999999999999"}) {
    EXPECT_THAT(error_of([&] { parse_count(text); }), HasSubstr("too large"));
  }
}

TEST(Counts, RangesMultiplyOrAdd) {
  EXPECT_THAT(parse_counts("2^10..2^12"), ElementsAre(1024, 2048, 4096));
  EXPECT_THAT(parse_counts("1..100:x4, 7"), ElementsAre(1, 4, 16, 64, 7));
  EXPECT_THAT(parse_counts("0..16:+8"), ElementsAre(0, 8, 16));
  EXPECT_THAT(parse_counts("2^58..2^59:x2^58"), ElementsAre(1ULL << 58));
}

TEST(Counts, BadRangesSayWhy) {
  for (const auto& [text, why] :
       std::map<std::string, std::string>{{"8..2", "backwards"},
                                          {"0..8", "cannot grow from 0"},
                                          {"1..8:x1", "bad step"},
                                          {"1..8:+0", "bad step"},
                                          {"1..8:4", "bad step"},
                                          {"1..2^50:+1", "at most 100000"},
                                          {"1,000,000", "thousands"},
                                          {" ", "empty"}}) {
    EXPECT_THAT(error_of([text = text] { parse_counts(text); }), HasSubstr(why));
  }
}

TEST(Counts, SpellingsAreShortAndReadBack) {
  for (const std::string text : {"1Ki", "32Mi", "1e8", "3001", "1000", "0", "1Ki..256Mi",
                                 "1Ki..1Gi:x4", "0..16:+1", "5,3,4294967303"}) {
    EXPECT_EQ(format_counts(parse_counts(text)), text);
  }
}

TEST(Units, FiguresHaveThreeDigits) {
  EXPECT_EQ(format_seconds(4.512e-6), "4.51 µs");
  EXPECT_EQ(format_seconds(0.00099996), "1.00 ms");
  EXPECT_EQ(format_figure(3071.2), "3071");
  EXPECT_EQ(format_figure(9.9996), "10.0");
  EXPECT_EQ(format_bytes(3ULL << 29), "1.50 GiB");
  EXPECT_EQ(format_bytes(50 << 20), "50 MiB");
}

TEST(Values, AreReadAsTheirType) {
  EXPECT_THAT(parse_values("1, +5,1e3,-9223372036854775807", Type::i64),
              ElementsAre(int64_t{1}, int64_t{5}, int64_t{1000}, -INT64_MAX));
  EXPECT_EQ(std::get<double>(parse_values("0.1", Type::f32)[0]), 0.1F);
  EXPECT_TRUE(std::isnan(std::get<double>(parse_values("NaN", Type::f16)[0])));
  EXPECT_THAT(error_of([] { parse_values("256", Type::u8); }),
              HasSubstr("'256' is not a whole number from 0 to 255"));
  EXPECT_THAT(error_of([] { parse_values("1.5", Type::i32); }), HasSubstr("'1.5'"));
  EXPECT_THAT(error_of([] { parse_values("7e4", Type::f16); }), HasSubstr("f16 can hold"));
  EXPECT_THAT(error_of([] { parse_values("1,,2", Type::f64); }), HasSubstr("value ''"));
}

TEST(Values, CompareByTheRules) {
  EXPECT_TRUE(same_value(std::nan(""), -std::nan("")));
  EXPECT_TRUE(same_value(0.0, -0.0));
  EXPECT_TRUE(same_value(int64_t{3}, uint64_t{3}));
  EXPECT_FALSE(same_value(int64_t{-1}, UINT64_MAX));
  EXPECT_FALSE(same_value(INT64_MAX, INT64_MAX - 1));
  EXPECT_FALSE(same_value("none", uint64_t{0}));
}

TEST(Text, CannotSteerATerminal) {
  EXPECT_EQ(printable("a\x1b[31mb\n\xc2\x9b"
                      "c µs"),
            "a?[31mb ?c µs");
  EXPECT_LT(quote(std::string(10'000, 'x')).size(), 210);
}

TEST(Timing, HasTheQuartilesOfItsSamples) {
  const Timing timing({50, 10, 40, 20, 30, 1000});
  EXPECT_DOUBLE_EQ(timing.median_s(), 35e-9);
  EXPECT_DOUBLE_EQ(timing.lower_quartile_s(), 22.5e-9);
  EXPECT_DOUBLE_EQ(timing.upper_quartile_s(), 47.5e-9);
  EXPECT_EQ(timing.samples_ns().front(), 50);
}

Measurement timed(Memory memory, uint64_t n, int64_t call_ns, int64_t device_ns = 0) {
  Measurement measurement;
  measurement.point.kernel = memory == Memory::host ? "cpu-parallel" : "cub";
  measurement.point.memory = memory;
  measurement.point.n = n;
  measurement.call_time.emplace(std::vector{call_ns});
  if (device_ns > 0) {
    measurement.device_time.emplace(std::vector{device_ns});
  }
  return measurement;
}

TEST(Speedup, NeverMixesClocksOrCountsAWrongResult) {
  Measurement gpu = timed(Memory::device, 1, 20, 5);
  EXPECT_DOUBLE_EQ(speedup(gpu, timed(Memory::device, 1, 25, 10))->ratio, 2);
  EXPECT_DOUBLE_EQ(speedup(gpu, timed(Memory::device, 1, 25, 10), Clock::call)->ratio, 1.25);
  const auto against_cpu = speedup(gpu, timed(Memory::host, 1, 60));
  EXPECT_DOUBLE_EQ(against_cpu->ratio, 3);
  EXPECT_EQ(against_cpu->clock, Clock::call);
  gpu.status = Status::wrong;
  EXPECT_FALSE(speedup(gpu, timed(Memory::host, 1, 60)));
}

TEST(Crossover, IsTheSizeFromWhichTheGpuKeepsWinning) {
  wf::Run run;
  for (const auto& [n, device, pinned] :
       {std::array{1, 5, 5}, {2, 20, 20}, {3, 8, 20}, {4, 2, 11}}) {
    run.points.push_back(timed(Memory::host, n, 10));
    run.points.push_back(timed(Memory::device, n, device, 1));
    run.points.push_back(timed(Memory::pinned, n, pinned, 1));
  }
  const auto found = crossovers(run);
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].from_n, 3);
  EXPECT_DOUBLE_EQ(found[0].speedup, 5);
  EXPECT_EQ(found[1].from_n, std::nullopt);
}

}  // namespace
}  // namespace wf::test
