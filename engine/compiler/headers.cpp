#include "engine/compiler/headers.hpp"

#include "engine/system/resources.hpp"

namespace wf {
namespace {

// The same types as libcu++ declares under NVRTC, so that the two can meet.
constexpr const char* integers = R"(#pragma once
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
typedef long long intptr_t;
typedef unsigned long long uintptr_t;
namespace std {
using ::int8_t, ::uint8_t, ::int16_t, ::uint16_t, ::int32_t, ::uint32_t, ::int64_t, ::uint64_t;
using ::intptr_t, ::uintptr_t, ::size_t, ::ptrdiff_t;
}
#ifndef UINT8_MAX
#define UINT8_MAX 255
#define INT32_MAX 2147483647
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX 4294967295U
#define INT64_MAX 9223372036854775807LL
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX 18446744073709551615ULL
#endif
#ifndef INT_MAX
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#endif
)";

constexpr const char* floats = R"(#pragma once
#ifndef INFINITY
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)
#endif
#ifndef FLT_MAX
#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
#endif
)";

std::vector<Header> list_headers() {
  std::vector<Header> headers = {{"warpfold-integers.h", integers}, {"warpfold-floats.h", floats}};
  for (const char* name : {"cstdint", "stdint.h", "cstddef", "stddef.h", "climits", "limits.h"}) {
    headers.push_back({name, "#include <warpfold-integers.h>\n"});
  }
  for (const char* name : {"cmath", "math.h", "cfloat", "float.h"}) {
    headers.push_back({name, "#include <warpfold-floats.h>\n"});
  }
  for (const std::string_view folder : {"kernels/include/", "kernels/ladder/"}) {
    for (const Resource& resource : resources_under(folder)) {
      if (resource.path.ends_with(".cuh")) {
        headers.push_back(
            {std::string(resource.path.substr(folder.size())), std::string(resource.text)});
      }
    }
  }
  return headers;
}

}  // namespace

const std::vector<Header>& built_in_headers() {
  static const std::vector<Header> headers = list_headers();
  return headers;
}

}  // namespace wf
