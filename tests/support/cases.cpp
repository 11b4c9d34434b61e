#include "tests/support/cases.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include <gtest/gtest.h>

#include "engine/formats/npy.hpp"
#include "engine/reference/reference.hpp"
#include "engine/text/text.hpp"

namespace wf::test {

Sweep sweep_of(std::string_view options) {
  Sweep sweep;
  for (const std::string_view option : split(options, ' ')) {
    const size_t equals = option.find('=');
    set_option(sweep, option.substr(0, equals), option.substr(equals + 1));
  }
  resolve_input_file(sweep);
  return sweep;
}

std::vector<Case> cases_of(std::string_view options) {
  return expand(std::vector{sweep_of(options)}, Unsupported::leave_out);
}

std::vector<KnownAnswer> known_answers() {
  std::string fives = "5";
  for (int i = 1; i < 100'000; ++i) {
    fives += i == 37 || i == 70'001 ? ",1" : ",5";
  }
  std::string to_96 = "1";
  for (int i = 2; i <= 96; ++i) {
    to_96 += ',' + std::to_string(i);
  }
  return {
      {"type=i32 values=1,5,3,4,9,3,5,3", "33"},
      {"type=i32 values=1,5,3,4,9,3,5,3,3", "36"},
      {"type=i32 op=product values=1,5,3,4,9,3,5,3", "24300"},
      {"type=i32 op=product values=1,5,3,4,9,3,5,3,3", "72900"},
      {"type=i32 pattern=iota sizes=1", "0"},
      {"type=i32 pattern=iota sizes=1000", "499500"},
      {"type=i32 pattern=iota sizes=2499", "3121251"},
      {"type=i32 pattern=iota sizes=4096", "8386560"},
      {"type=i32 pattern=iota sizes=5000", "12497500"},
      {"type=i32 pattern=ones sizes=3001 block=1024", "3001"},
      {"type=f32 pattern=ones sizes=8192", "8192"},
      {"type=i32 sizes=0", "0"},
      {"type=i32 op=product sizes=0", "1"},
      {"type=i32 op=argmin sizes=0", "none"},
      {"type=u8 op=min sizes=0", "255"},
      {"type=f32 op=max sizes=0", "-inf"},
      {"type=i32 block=96 values=" + to_96, "4656"},
      {"type=f32 op=max values=-5,-6,-7,-8,-9,-10,-11,-12,-13,-14,-15,-16,-17", "-5"},
      {"type=f32 pattern=ones sizes=1001 offset=1", "1001"},
      {"type=f32 op=min values=nan,2,9", "nan"},
      {"type=f32 op=min values=4,nan,9", "nan"},
      {"type=f32 op=min values=4,2,nan", "nan"},
      {"type=f32 op=argmin values=nan,2,9", "0"},
      {"type=f32 op=argmin values=4,nan,9", "1"},
      {"type=f32 op=argmin values=4,2,nan", "2"},
      {"type=f32 op=argmin values=0,-0,0", "0"},
      {"type=i32 op=argmin values=" + fives, "37"},
      {"type=i32 accumulate=wide values=1500000000 sizes=3", "4500000000"},
      {"type=i32 values=1500000000 sizes=3", "205032704", "wrapped; the true sum is 4500000000"},
      {"type=f32 accumulate=wide values=1e8,1,-1e8", "1"}};
}

std::vector<KnownOutputs> known_outputs(const Folder& folder) {
  const auto offsets = [&](const char* name, const std::vector<int64_t>& starts) {
    const std::string shape = "(" + std::to_string(starts.size()) + ",)";
    return " segments=" + folder.write(name, npy_bytes("'<i8'", shape, false, bytes_of(starts)));
  };
  const std::string ragged = "type=i32 values=1,2,3,4,5,6" + offsets("a.npy", {0, 0, 2, 2, 6});
  const std::string fortran =
      "input=" + folder.write("fortran.npy", npy_bytes("'<i4'", "(2, 3)", true,
                                                       bytes_of<int32_t>({1, 40, 2, 50, 3, 60})));
  constexpr double inf = HUGE_VAL;
  return {{"op=variance values=10000001,10000002,10000003", {2.0 / 3}},
          {"op=variance values=1000.1 sizes=100000", {0}},
          {"op=variance values=1e19,-1e19 sizes=1000", {1e38}},
          {"op=variance sizes=0", {NAN}},
          {"op=mean sizes=0", {NAN}},
          {"op=norm sizes=0", {0}},
          {"op=dot sizes=0", {0}},
          {"op=absmax type=i32 sizes=0", {0}},
          {"op=logsumexp sizes=0", {-inf}},
          {"op=norm values=1e20,1,1", {1e20}},
          {"op=norm values=3e-30,4e-30", {5e-30}},
          {"op=norm type=f16 values=600,800", {1000}},
          {"op=absmax type=i32 values=-2147483648,5", {2147483648}},
          {"op=logsumexp values=1000,1000", {1000.6931}},
          {"op=logsumexp values=-inf,-inf,-inf", {-inf}},
          {"op=logsumexp values=inf,-inf", {inf}},
          {"op=logsumexp values=inf,inf", {inf}},
          {"op=dot values=1,2,3 values2=4,5,6", {32}},
          {"op=logsumexp values=-inf,0,-inf shape=2x3 axis=1", {0}},
          {"op=logsumexp values=-inf,0,-inf shape=3x1 axis=0", {0}},
          {"op=variance values=10000001,10000002,10000003 shape=4x3", {2.0 / 3}},
          {"op=dot values=1,2,3,4 values2=5,6,7,8 shape=2x2", {17, 53}},
          {"op=dot values=1,2,3,4 values2=5,6,7,8 shape=2x2 axis=0", {26, 44}},
          {"pattern=ones shape=70000x3", {3}},
          {"pattern=ones shape=3x70000 axis=0", {3}},
          {fortran + " axis=1", {6, 150}},
          {fortran + " axis=0", {41, 52, 63}},
          {"type=i32 pattern=iota shape=2x3x4 axis=1", {12, 15, 18, 21, 48, 51, 54, 57}},
          {"type=i32 op=product shape=5x0", {1, 1, 1, 1, 1}},
          {"type=i32 shape=0x5", {}},
          {"type=i32 shape=0x5 axis=0", {0, 0, 0, 0, 0}},
          {"type=f16 pattern=iota shape=3x7 offset=1", {21, 70, 119}},
          {ragged, {0, 3, 0, 18}},
          {ragged + " op=argmax", {-1, 1, -1, 3}},
          {ragged + " op=mean", {NAN, 1.5, NAN, 4.5}},
          {"type=i32 values=1,2,3,4,5,6" + offsets("b.npy", {1, 3, 3}), {5, 0}}};
}

void expect_outputs(const std::vector<std::string>& texts, const KnownOutputs& known) {
  if (known.outputs.size() != 1) {
    ASSERT_EQ(texts.size(), known.outputs.size());
  }
  ASSERT_EQ(texts.empty(), known.outputs.empty());
  for (size_t k = 0; k < texts.size(); ++k) {
    const double got = texts[k] == "none" ? -1 : std::strtod(texts[k].c_str(), nullptr);
    const double wanted = known.outputs[k % known.outputs.size()];
    EXPECT_TRUE(same_value(got, wanted) || std::abs(got / wanted - 1) < 5e-6)
        << "output " << k << " is " << texts[k] << ", not " << wanted;
  }
}

std::string peak_to_mean() {
  return R"(struct Both { float peak, sum; };
template <class T>
struct PeakToMean {
  using Element = T;
  using Value = Both;
  using Result = float;
  static __device__ Both identity() { return {-INFINITY, 0}; }
  static __device__ Both load(T x, size_t) { return {float(x), float(x)}; }
  static __device__ Both combine(Both a, Both b) { return {fmaxf(a.peak, b.peak), a.sum + b.sum}; }
  static __device__ float finalize(Both all, size_t n) { return all.peak / (all.sum / n); }
};
)";
}

std::vector<KnownAnswer> large_known_answers() {
  return {{"type=u8 pattern=ones sizes=2^31-1", "2147483647"},
          {"type=u8 pattern=ones sizes=2^32+7", "4294967303"}};
}

std::vector<Value> answers_on(Backend& backend, const std::vector<Case>& cases,
                              const Generator& generator) {
  const uint64_t first_byte = InputLayout(cases.at(0)).first_byte;
  produce(cases[0], generator, backend.staging(),
          [&](uint64_t offset, auto bytes) { backend.write(first_byte + offset, bytes); });
  std::vector<Value> answers;
  answers.reserve(cases.size());
  for (const Case& point : cases) {
    answers.push_back(backend.prepare(point)->result());
  }
  return answers;
}

template <class Real>
std::vector<std::vector<Real>> hard_sums() {
  using Limits = std::numeric_limits<Real>;
  using Bits = std::conditional_t<sizeof(Real) == 4, uint32_t, uint64_t>;
  const Real most = Limits::max();
  const Real least = Limits::denorm_min();
  const Real half_ulp = Limits::epsilon() / 2;
  const Real half_top_ulp = (most - std::nextafter(most, Real{0})) / 2;
  const Real infinity = Limits::infinity();
  std::vector<std::vector<Real>> sums = {{},
                                         {1e8, 1, -1e8},
                                         {-3, 1},
                                         {1, -1},
                                         {1, half_ulp},
                                         {1, half_ulp, least},
                                         {-1, -half_ulp, least},
                                         {1, 2 * half_ulp, half_ulp},
                                         {2, -half_ulp},
                                         {least},
                                         {-least, -least, -least},
                                         {Limits::min(), -least},
                                         {most, least, -most},
                                         {most, most, most, -most, -most},
                                         {most, half_top_ulp},
                                         {most, half_top_ulp, -least},
                                         {-most, -most},
                                         {infinity, -most, -most},
                                         {1, -infinity},
                                         {infinity, 1, -infinity},
                                         {1, Limits::quiet_NaN()}};
  for (uint64_t seed = 0; seed < 12; ++seed) {
    // Any bits at all; then minus all of them but the few smallest, whose sum must survive.
    const Noise noise(seed);
    std::vector<Real>& sum = sums.emplace_back();
    const uint64_t count = 1 + noise.below(3000, ~0ULL);
    for (uint64_t i = 0; i < count; ++i) {
      const auto x = std::bit_cast<Real>(static_cast<Bits>(noise.bits(i)));
      sum.push_back(std::isfinite(x) ? x : 0);
    }
    const Real kept_below =
        std::ldexp(Limits::min(), static_cast<int>(seed) * Limits::max_exponent / 6);
    for (uint64_t i = 0; i < count; ++i) {
      sum.push_back(std::abs(sum[i]) < kept_below ? 0 : -sum[i]);
    }
  }
  return sums;
}

template std::vector<std::vector<float>> hard_sums<float>();
template std::vector<std::vector<double>> hard_sums<double>();

Generator full_bins(uint64_t n) {
  // The bin holds exponents 1 to 16.
  constexpr float top = 0x1.fffffep16F;
  constexpr float bottom = 0x1.000002p1F;
  constexpr uint64_t period = 1001;
  constexpr uint64_t tail = 7;
  const uint64_t bottoms = (n - tail + period - 1) / period;
  std::vector<float> last = {full_bin_sum};
  for (long double rest : {static_cast<long double>(bottoms) * bottom,
                           static_cast<long double>(n - tail - bottoms) * top}) {
    for (int piece = 0; piece < 3; ++piece) {
      last.push_back(-static_cast<float>(rest));
      rest += last.back();
    }
  }
  return generator_of<float>([=](uint64_t i) {
    return i >= n - tail ? last[n - 1 - i] : i % period == 0 ? bottom : top;
  });
}

}  // namespace wf::test
