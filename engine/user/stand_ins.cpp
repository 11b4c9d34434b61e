#include "engine/user/stand_ins.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "engine/user/tokens.hpp"

namespace wf::user {
namespace {

constexpr const char* nvcc_declarations = R"(#pragma once
#include <warpfold-floats.h>
#include <warpfold-integers.h>
typedef unsigned int uint;
typedef unsigned short ushort;
typedef unsigned long ulong;
template <class T> __device__ T warpfold_value_of(T);
#define __typeof__(x) decltype(warpfold_value_of(x))
#define register
#define __const__ const
#define __restrict_arr
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define M_PI 3.14159265358979323846
#define LLONG_MAX INT64_MAX
#define LLONG_MIN INT64_MIN
#define ULLONG_MAX UINT64_MAX
#define LONG_MAX 9223372036854775807L
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 18446744073709551615UL
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define SCHAR_MAX 127
#define SCHAR_MIN (-128)
#define UCHAR_MAX 255
template <class Base, class Exponent>
__device__ double pow(Base x, Exponent y) { return pow(double(x), double(y)); }
namespace std {
using ::pow, ::abs, ::fabs, ::fma, ::fmax, ::fmin, ::isinf, ::isnan, ::memcpy, ::printf, ::sqrt;
using ::ceil, ::copysign, ::exp, ::floor, ::isfinite, ::log, ::nearbyint, ::rint, ::round, ::tanh;
using ::cos, ::exp2, ::fmod, ::frexp, ::ldexp, ::log2, ::signbit, ::sin, ::trunc;
using nullptr_t = decltype(nullptr);
}
)";

/// Unlike CUDA's own they are constexpr. A file that only has `using namespace std` keeps CUDA's.
constexpr const char* standard_extremes = R"(namespace std {
template <class A, class B = A> __device__ constexpr auto min(A a, B b) { return b < a ? b : a; }
template <class A, class B = A> __device__ constexpr auto max(A a, B b) { return a < b ? b : a; }
}
)";

/// The standard traits that libcu++ has too. Its headers are slow, and are read only if needed.
constexpr auto borrowed_traits = std::to_array<std::string_view>(
    {"is_same", "is_same_v", "is_integral", "is_integral_v", "is_floating_point",
     "is_floating_point_v", "is_arithmetic", "is_arithmetic_v", "is_signed", "is_signed_v",
     "conditional", "conditional_t", "enable_if", "enable_if_t"});

/// Of the helper_math.h that comes with NVIDIA's samples, a reduction needs only these.
std::string vector_sums() {
  std::string text = "#pragma once\n";
  for (const char* scalar : {"float", "int", "uint"}) {
    std::string sums = "a.x += b.x;";
    for (int lanes = 2; lanes <= 4; ++lanes) {
      sums += fmt::format(" a.{0} += b.{0};", "xyzw"[lanes - 1]);
      text += fmt::format(
          "inline __device__ void operator+=({0}{1}& a, {0}{1} b) {{ {2} }}\n"
          "inline __device__ {0}{1} operator+({0}{1} a, {0}{1} b) {{ a += b; return a; }}\n",
          scalar, lanes, sums);
    }
  }
  return text;
}

}  // namespace

bool is_quoted(const std::string& header, std::string_view source) {
  return source.find('"' + header + '"') != source.npos;
}

bool is_cub_for_host(std::string_view header) {
  return header == "cub/cub.cuh" || header == "cub/util_allocator.cuh" ||
         header.starts_with("cub/device/");
}

std::string prelude_for(std::string_view source) {
  const Lexed lexed = lex(source);
  std::string text = nvcc_declarations;
  // A header for the host may insist on knowing its system.
  const bool may_refuse = std::ranges::any_of(
      lexed.directives, [](Tokens line) { return !line.empty() && line[0] == "error"; });
  for (const char* system : {"__unix__", "__linux__"}) {
    if (may_refuse && source.find(system) != source.npos) {
      text += fmt::format("#define {} 1\n", system);
    }
  }
  const auto borrow = [&](std::string_view header, std::string_view name) {
    if (has(lexed.code, name) || source.find("std::" + std::string(name)) != source.npos) {
      text += fmt::format("#include <cuda/std/{}>\nnamespace std {{ using cuda::std::{}; }}\n",
                          header, name);
    }
  };
  const bool names_them =
      source.find("std::min") != source.npos || source.find("std::max") != source.npos;
  text += names_them ? standard_extremes : "namespace std { using ::min, ::max; }\n";
  if (source.find("std::ostream") != source.npos) {  // for a class that the host prints
    text +=
        "namespace std { constexpr char endl = 10;\n"
        "struct ostream { template <class T> __device__ ostream& operator<<(const T&); }; }\n";
  }
  borrow("limits", "numeric_limits");
  if (source.find("std::array") != source.npos) {
    borrow("array", "array");
  }
  for (const std::string_view name : borrowed_traits) {
    borrow("type_traits", name);
  }
  return text;
}

std::string stand_in(const std::string& header, std::string_view source) {
  // Some files get CUB through Thrust, which refuses NVRTC, or through a header of their own.
  const bool may_bring_cub = header.starts_with("thrust/") ||
                             (is_quoted(header, source) && source.find("cub/") == source.npos);
  if (is_cub_for_host(header) || (may_bring_cub && source.find("cub::") != source.npos)) {
    return "#include <cub/block/block_load.cuh>\n#include <cub/block/block_reduce.cuh>\n"
           "#include <cub/warp/warp_reduce.cuh>\n";
  }
  return header.ends_with("helper_math.h") ? vector_sums() : "#pragma once\nnamespace std {}\n";
}

}  // namespace wf::user
