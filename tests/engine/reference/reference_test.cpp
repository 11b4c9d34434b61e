#include "engine/reference/reference.hpp"

#include <cmath>

#include <gmock/gmock.h>

#include "engine/cpu/cpu_backend.hpp"
#include "engine/reference/check_inputs.hpp"
#include "engine/reference/elements.hpp"
#include "engine/reference/generator.hpp"
#include "engine/reference/result.hpp"
#include "tests/support/cases.hpp"

namespace wf::test {
namespace {

Expected expected_of(const InputSpec& input, const Generator& generator, size_t staged = 1 << 20) {
  std::vector<std::byte> staging(staged);
  return produce(input, generator, staging, [](uint64_t, auto) {});
}

Expected expected_of(const std::string& options) {
  const Case point = cases_of("kernel=cpu-sequential " + options).at(0);
  return expected_of(point, timed_input(point));
}

std::string answer_of(const std::string& options) {
  return to_text(expected_of(options).value);
}

TEST(Reference, SumsFloatsWithoutRounding) {
  EXPECT_EQ(answer_of("values=1e8,1,-1e8"), "1");
  EXPECT_EQ(answer_of("type=f64 values=1e308,1e308,5e-324,-1e308,-1e308"), "5e-324");
  EXPECT_EQ(answer_of("type=f64 values=-9007199254740992,-1"), "-9007199254740992");
  EXPECT_EQ(answer_of("type=f64 values=9007199254740992,1,1e-300"), "9007199254740994");
  EXPECT_EQ(answer_of("values=inf,1"), "inf");
  EXPECT_EQ(answer_of("values=inf,-inf"), "nan");
  EXPECT_EQ(answer_of("pattern=cancelling sizes=32000"), "2000");
}

TEST(Reference, RoundsToFloatOnlyOnce) {
  // Through a double, this would become a tie and go down.
  EXPECT_EQ(correctly_rounded({}, *expected_of("values=16777216,1,1e-30").unrounded), 16777218);
}

TEST(Reference, ProductsOutliveTheRangeOfADouble) {
  const Expected back =
      expected_of("type=f64 op=product values=1e300,1e300,1e300,1e-300,1e-300,1e-300,-2");
  EXPECT_NEAR(std::get<double>(back.value), -2, 1e-14);
  EXPECT_EQ(expected_of("op=product sizes=1000").remark,
            "the true product is outside the range of f32");
  EXPECT_EQ(answer_of("op=product values=0,inf"), "nan");
}

TEST(Reference, SaysWhenIntegersWrap) {
  EXPECT_EQ(expected_of("type=i32 op=product values=65536,32768").remark, "the product wrapped");
  EXPECT_EQ(expected_of("type=i32 op=product values=65536,-32768").remark, "");
  EXPECT_EQ(expected_of("type=i64 op=product values=1e15,1e15,1e15,0").remark, "");
  EXPECT_EQ(expected_of("type=i32 values=2e9,2e9,-2e9").remark, "");
  EXPECT_THAT(expected_of("type=i64 values=9223372036854775807,1").remark,
              testing::EndsWith("is 9223372036854775808"));
}

TEST(Reference, DoesNotDependOnHowTheInputIsCut) {
  for (const Case& point :
       cases_of("kernel=cpu-sequential op=sum,argmin,max,histogram,sort type=u8,i32,f16,f64 "
                "pattern=wide-range sizes=300007")) {
    EXPECT_EQ(expected_of(point, timed_input(point), 8000).value,
              expected_of(point, timed_input(point)).value)
        << describe(point);
  }
}

TEST(Reference, MeasuresErrorAgainstTheTruth) {
  EXPECT_EQ(relative_error(3.0, expected_of("values=1,3")), 0.25);
  EXPECT_EQ(relative_error(0.0, expected_of("values=1,-1")), 0);
  EXPECT_EQ(relative_error(1.0, expected_of("values=1,-1")), INFINITY);
  EXPECT_EQ(relative_error(double{NAN}, expected_of("values=nan")), 0);
  EXPECT_EQ(relative_error(double{NAN}, expected_of("values=1")), INFINITY);
}

TEST(Reference, ASequentialFloatLoopStallsAt2To55) {
  const auto cases = cases_of("kernel=cpu-sequential sizes=1e8");
  const auto large =
      generator_of<float>([](uint64_t i) { return 0x1p31 * Noise(1).fraction(24, i); });
  EXPECT_NEAR(std::get<double>(expected_of(cases[0], large).value), 1.07e17, 0.01e17);
  EXPECT_EQ(answers_on(*open_cpu_backend(cases[0]), cases, large)[0], Value(0x1p55));
}

template <class Small>
void expect_every_value_to_survive() {
  for (uint32_t bits = 0; bits < 0x10000; ++bits) {
    const auto wide = static_cast<double>(std::bit_cast<Small>(static_cast<uint16_t>(bits)));
    if (std::isnan(wide)) {
      ASSERT_TRUE(std::isnan(static_cast<float>(Small(wide))));
    } else {
      ASSERT_EQ(std::bit_cast<uint16_t>(Small(wide)), bits);
    }
  }
}

TEST(SmallFloats, ConvertExactlyAndRoundToEven) {
  expect_every_value_to_survive<Half>();
  expect_every_value_to_survive<BrainFloat>();
  const auto half = [](double x) { return static_cast<double>(Half(x)); };
  EXPECT_EQ(std::bit_cast<uint16_t>(Half(-2.0)), 0xc000);
  EXPECT_EQ(half(2049), 2048);
  EXPECT_EQ(half(2051), 2052);
  EXPECT_EQ(half(65519), 65504);
  EXPECT_EQ(half(65520), INFINITY);
  EXPECT_EQ(half(0x1p-25), 0);
  EXPECT_EQ(half(0x1.1p-25), 0x1p-24);
  EXPECT_EQ(static_cast<double>(BrainFloat(259)), 260);
}

TEST(CheckInputs, FloatSumsStayExactAtAnyLength) {
  for (const Case& point : cases_of("kernel=cpu-sequential sizes=1,132104,2^23,2^23+1,2^25+1")) {
    for (const CheckInput& input : check_inputs(point)) {
      if (input.moment != CheckTime::thorough) {
        const double unit = input.moment == CheckTime::before ? 1 : 0.25;
        std::vector<float> terms(point.n);
        input.generator(0, point.n, reinterpret_cast<std::byte*>(terms.data()));
        double sum = 0;  // of the magnitudes, which bounds every partial sum
        for (const float term : terms) {
          sum += std::abs(term) / unit;
        }
        EXPECT_EQ(sum, std::round(sum)) << point.n;
        EXPECT_LE(sum, 0x1p24) << point.n;
        EXPECT_GE(sum, std::min(static_cast<double>(point.n), 0x1p22)) << point.n;
      }
    }
  }
}

TEST(SortInspector, SeesDisorderAcrossPiecesAndLostKeys) {
  const auto verdict = [](const std::vector<int32_t>& first, const std::vector<int32_t>& second) {
    SortInspector inspector;
    inspector.take(first);
    inspector.take(second);
    return inspector.verdict();
  };
  const Value expected = expected_of("op=sort values=3,1,2,2").value;
  EXPECT_EQ(verdict({1, 2}, {2, 3}), expected);
  EXPECT_NE(verdict({1, 2}, {3, 3}), expected);
  EXPECT_EQ(verdict({1, 3}, {2, 2}), Value("unsorted at 2"));
}

}  // namespace
}  // namespace wf::test
