// Single instructions on operands at the edges of their ranges, and the parser on bad text.
#include <gmock/gmock.h>

#include "engine/simulator/program/program.hpp"
#include "engine/text/errors.hpp"
#include "tests/engine/simulator/harness.hpp"

namespace wf {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

struct Example {
  std::string_view code;  // leaves its result in %h0, %r0, %d0 or %p0
  uint64_t result;
};

std::string stored(std::string_view code) {
  std::string_view widen;
  for (const std::string_view way :
       {"cvt.u64.u16 %d0, %h0;", "cvt.u64.u32 %d0, %r0;", "selp.u64 %d0, 1, 0, %p0;"}) {
    widen = code.find(way.substr(way.size() - 4, 3)) != std::string_view::npos ? way : widen;
  }
  return std::string(code) + std::string(widen) + "st.u64 [%out], %d0;";
}

void check(std::initializer_list<Example> examples) {
  for (const auto& [code, result] : examples) {
    const Outcome outcome = run_ptx(ptx_kernel(stored(code)), {.threads = 1, .outputs = 2});
    ASSERT_EQ(outcome.trace.unsupported, "") << code;
    EXPECT_THAT(outcome.trace.faults, IsEmpty()) << code;
    const uint64_t got = uint64_t{static_cast<uint32_t>(outcome.out[1])} << 32 |
                         static_cast<uint32_t>(outcome.out[0]);
    EXPECT_EQ(got, result) << code << " gave 0x" << std::hex << got;
  }
}

TEST(Instructions, IntegerArithmetic) {
  check({{"add.s32 %r0, 0x7fffffff, 1;", 0x80000000},
         {"add.sat.s32 %r0, 0x7fffffff, 1;", 0x7fffffff},
         {"mul.hi.s32 %r0, -2, 3;", 0xffffffff},
         {"mul.hi.u64 %d0, -1, -1;", 0xfffffffffffffffe},
         {"mul.wide.s32 %d0, -2, 3;", 0xfffffffffffffffa},
         {"mad.wide.u32 %d0, -1, 2, 3;", 0x200000001},
         {"div.s32 %r0, -7, 2;", 0xfffffffd},
         {"rem.s32 %r0, -7, 2;", 0xffffffff},
         {"div.s64 %d0, 0x8000000000000000, -1;", 0x8000000000000000},
         {"div.u32 %r0, 5, 0;", 0xffffffff},
         {"min.s16 %h0, -1, 1;", 0xffff},
         {"min.u16 %h0, -1, 1;", 1},
         {"max.u16x2 %r0, 0x00090001, 0x00020008;", 0x00090008},
         {"abs.s32 %r0, -5;", 5},
         {"dp4a.u32.u32 %r0, 0xff030201, 0x01010101, 4;", 265},
         {"dp4a.s32.u32 %r0, 0xff030201, 0x01010101, 4;", 9},
         {"vabsdiff4.u32.u32.u32.add %r0, 0x04030201, 0x01010105, 1;", 11},
         {"add.cc.u64 %d1, -1, 1; addc.u64 %d0, 5, 0;", 6},
         {"sub.cc.u32 %r1, 0, 1; subc.u32 %r0, 5, 0;", 4}});
}

TEST(Instructions, BitsAndShifts) {
  check({{"shl.b32 %r0, 1, 32;", 0},
         {"shr.s32 %r0, -8, 99;", 0xffffffff},
         {"shr.u64 %d0, -8, 64;", 0},
         {"shf.l.wrap.b32 %r0, 0x80000000, 1, 33;", 3},
         {"shf.r.clamp.b32 %r0, 5, 7, 40;", 7},
         {"bfe.s32 %r0, 0xf00, 8, 4;", 0xffffffff},
         {"bfe.u32 %r0, 0xf0000000, 28, 16;", 15},
         {"bfi.b32 %r0, 0xff, 1, 4, 4;", 0xf1},
         {"prmt.b32 %r0, 0x03020180, 0x07060504, 0x8741;", 0xff070401},
         {"lop3.b32 %r0, 0xf0, 0xcc, 0xaa, 0x96;", 0x96},
         {"bmsk.clamp.b32 %r0, 28, 40;", 0xf0000000},
         {"bmsk.wrap.b32 %r0, 33, 2;", 6},
         {"szext.clamp.s32 %r0, 0x1c, 4;", 0xfffffffc},
         {"brev.b32 %r0, 6;", 0x60000000},
         {"clz.b64 %r0, 1;", 63},
         {"clz.b32 %r0, 0;", 32},
         {"popc.b32 %r0, -1;", 32},
         {"bfind.s32 %r0, -1;", 0xffffffff},
         {"bfind.shiftamt.u32 %r0, 1;", 31},
         {"fns.b32 %r0, 0xaa, 2, 2;", 5},
         {"mov.b64 {%r1, %r2}, 0x100000002; mov.b64 %d0, {%r2, %r1};", 0x200000001}});
}

TEST(Instructions, FloatArithmeticRoundsOnceAndAsAsked) {
  check({{"add.f32 %r0, 0f4b800000, 0f3f800000;", 0x4b800000},
         {"add.rp.f32 %r0, 0f3f800000, 0f00000001;", 0x3f800001},
         {"sub.rm.f64 %d0, 1.0, 0d0000000000000001;", 0x3fefffffffffffff},
         {"mul.rz.f32 %r0, 0f7f7fffff, 2.0;", 0x7f7fffff},
         {"add.ftz.f32 %r0, 0f00000001, 0f00000001;", 0},
         // (1 + 2^-12)^2 lies midway between two floats, and only the tiny addend breaks the tie.
         {"fma.rn.f32 %r0, 0f3f800800, 0f3f800800, 0f00000001;", 0x3f801001},
         {"div.rn.f32 %r0, 1.0, 3.0;", 0x3eaaaaab},
         {"add.f16 %h0, 0x6800, 0x3c00;", 0x6800},
         {"add.f16 %h0, 0x7bff, 0x4c00;", 0x7c00},
         {"mul.f16x2 %r0, 0x40000001, 0x42004000;", 0x46000002},
         {"fma.rn.bf16 %h0, 0x4000, 0x4040, 0x3f80;", 0x40e0}});
}

TEST(Instructions, NanAndSignedZero) {
  check({{"min.f32 %r0, 0f7fc00000, 2.0;", 0x40000000},
         {"min.NaN.f32 %r0, 2.0, 0f7fc00000;", 0x7fffffff},
         {"min.f32 %r0, 0f00000000, 0f80000000;", 0x80000000},
         {"max.f64 %d0, 0d8000000000000000, 0d0000000000000000;", 0},
         {"setp.ne.f32 %p0, 0f7fc00000, 1.0;", 0},
         {"setp.neu.f32 %p0, 0f7fc00000, 1.0;", 1},
         {"setp.eq.f32 %p0, 0f80000000, 0f00000000;", 1},
         {"testp.infinite.f32 %p0, 0fff800000;", 1},
         {"copysign.f32 %r0, -1.0, 2.0;", 0xc0000000}});
}

TEST(Instructions, Comparisons) {
  check({{"setp.lt.s32 %p0, -1, 1;", 1},
         {"setp.lo.u32 %p0, -1, 1;", 0},
         {"setp.lt.u32 %p1|%p0, 2, 1;", 1},
         {"setp.eq.u32 %p1, 1, 1; setp.lt.and.u32 %p0, 1, 2, !%p1;", 0},
         {"set.gt.u32.f32 %r0, 2.0, 1.0;", 0xffffffff},
         {"set.gt.f16x2.f16x2 %r0, 0x40003c00, 0x3c004000;", 0x3c000000}});
}

TEST(Instructions, Conversions) {
  check({{"cvt.s64.s8 %d0, 0x180;", 0xffffffffffffff80},
         {"cvt.sat.u8.s32 %r0, 300;", 255},
         {"cvt.rn.f32.u64 %r0, 0x8000008000000001;", 0x5f000001},
         {"cvt.rz.f32.s32 %r0, 0x7fffffff;", 0x4effffff},
         {"cvt.rzi.s32.f32 %r0, 3.0e10;", 0x7fffffff},
         {"cvt.rzi.u32.f32 %r0, -4.0;", 0},
         {"cvt.rzi.s32.f32 %r0, 0f7fc00000;", 0},
         {"cvt.rzi.s32.f64 %r0, 0d7ff8000000000000;", 0x80000000},
         {"cvt.sat.f32.f32 %r0, 0f80000000;", 0},
         {"cvt.rni.s32.f64 %r0, 2.5;", 2},
         {"cvt.rmi.f32.f32 %r0, -0.5;", 0xbf800000},
         {"cvt.rn.f16.f32 %h0, 0f33000001;", 1},
         {"cvt.rn.f16.f64 %h0, 65520.0;", 0x7c00},
         {"cvt.rn.bf16.f32 %h0, 0f3f818000;", 0x3f82},
         {"cvt.f32.f16 %r0, 0x8001;", 0xb3800000},
         {"cvt.rn.f16x2.f32 %r0, 1.0, 2.0;", 0x3c004000}});
}

TEST(Instructions, Atomics) {
  const auto after = [](std::string_view atomic) {
    return "st.u32 [%out], 5; atom." + std::string(atomic) + " ld.u32 %r0, [%out];";
  };
  check({{after("inc.u32 %r1, [%out], 5;"), 0},
         {after("dec.u32 %r1, [%out], 3;"), 3},
         {after("cas.b32 %r1, [%out], 4, 9;"), 5},
         {after("cas.b32 %r1, [%out], 5, 9;"), 9},
         {after("min.s32 %r1, [%out], -1;"), 0xffffffff},
         {after("add.f32 %r1, [%out], 0f00000001;"), 0},
         {"st.u32 [%out], 0x80; ld.s8 %r0, [%out];", 0xffffff80}});
}

std::string refusal_of(const std::string& ptx) {
  try {
    run_ptx(ptx);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

TEST(Parser, NamesTheLineOfWhatIsNotPtx) {
  EXPECT_THAT(refusal_of("int main() {}"),
              HasSubstr("line 1 of the PTX: expected '.version', found 'int'"));
  EXPECT_THAT(refusal_of(".version 8.7\n/*\n*/ .entry k() {\nadd.s32 %r1 %r2;"),
              HasSubstr("line 4"));
  EXPECT_THAT(refusal_of(".version 8.7\n.entry k() {"), HasSubstr("found the end"));
  EXPECT_THAT(refusal_of(".version 8.7 \x7f"), HasSubstr("found '?'"));
}

TEST(Parser, RefusesWhatIsBeyondItsLimits) {
  EXPECT_THAT(refusal_of(ptx_kernel(std::string(100'000, '{'))), HasSubstr("fewer nested"));
  EXPECT_THAT(refusal_of(ptx_kernel("ld " + std::string(100'000, '['))), HasSubstr("fewer nested"));
  EXPECT_THAT(refusal_of(".version 8.7 .global .b64 x[4000000000][4000000000];"),
              HasSubstr("up to"));
  EXPECT_THAT(refusal_of(".version 8.7 .global .b8 x[4000000000];"),
              HasSubstr("variables have over"));
}

TEST(Names, OfVariablesAreThoseOfTheSource) {
  EXPECT_EQ(sim::plain_name("_ZZ6reducePfE7partial"), "partial");
  EXPECT_EQ(sim::plain_name("_ZZ6reduceILj256EEvPfE1s_0"), "s");
  EXPECT_EQ(sim::plain_name("_ZZ1kE2s1"), "s1");
  EXPECT_EQ(sim::plain_name("sdata"), "sdata");
}

}  // namespace
}  // namespace wf
