#include "tests/support/mutants.hpp"

#include <regex>
#include <stdexcept>

#include "engine/core/catalogue.hpp"
#include "engine/text/text.hpp"
#include "engine/user/inspect.hpp"

namespace wf::test {
namespace {

/// Operations with a mistake, to stand in for the right one at a single place.
constexpr const char* mistaken_operations = R"(
template <class Op> struct Magnitudes : Op {
  static __device__ float combine(float a, float b) { return a + fabsf(b); }
  static __device__ float load(float x, size_t) { return fabsf(x); }
};
template <class Op> struct InFloat : Op {
  static __device__ double combine(double a, double b) { return float(a + b); }
};
template <class T> __device__ bool ties(T a, T b) {
  return a.value == b.value && a.index + 1 != 0 && b.index + 1 != 0;  // neither is the identity
}
template <class Op> struct LeftWins : Op {
  template <class T> static __device__ T combine(T a, T b) {
    return ties(a, b) ? a : Op::combine(a, b);
  }
};
template <class Op> struct HigherWins : Op {
  template <class T> static __device__ T combine(T a, T b) {
    return ties(a, b) ? (b.index > a.index ? b : a) : Op::combine(a, b);
  }
};
)";

struct Rule {
  std::string_view kind;
  const char* pattern;
  const char* replacement;
  Op op = Op::sum;
  Type type = Type::f32;
};

// clang-format off
constexpr auto rules = std::to_array<Rule>({
    {"bounds off by one", " < ", " <= "},
    {"bounds off by one", " > 0", " > 1"},
    {"bounds off by one", " > 32", " > 64"},
    {"bounds off by one", R"(\((row|o|s) >= )", "($1 > "},
    {"wrong identity", R"(Op::identity\(\))", "typename Op::Value{}", Op::max},
    {"wrong identity", R"((s\[k\]|total) = 0)", "$1 = 1"},
    {"lost sign", R"(\bOp(::combine|::load|>\(value, (?:split|reint)))", "Magnitudes<Op>$1"},
    {"narrow accumulator", R"(\bOp(::combine|>\(value, (?:split|reint)))", "InFloat<Op>$1", Op::sum, Type::f64},
    {"narrow accumulator", "unsigned long long total", "uint16_t total"},
    {"narrow index", R"(size_t (i|j|v|c|r|turn|first|count) =)", "uint16_t $1 ="},
    {"narrow index", R"(unsigned (a|b) =)", "uint8_t $1 ="},
    {"missing barrier", R"((__syncthreads|__syncwarp|__threadfence|cooperative.*sync)\(\);)", ";"},
    {"wrong stride", R"(d ([*/])= 2)", "d $1= 4"},
    {"wrong stride", R"(\+= (threads|Block|gridDim\.x|32|warps))", "+= 2 * $1"},
    {"wrong stride", R"(\+= threads)", "+= Block"},
    {"wrong stride", R"(blockIdx\.x \* size_t)", "2 * $&"},
    {"wrong stride", R"( \+ d\])", " + d - 1]"},
    {"wrong stride", R"((value|t), (16|8|4|2)\))", "$1, $2 - 1)"},
    {"dropped tail", " < ", " + 1 < "},
    {"dropped tail", R"(first < split\.loose)", "false"},
    {"tie broken wrongly", R"(\bOp(::combine|>\(value, (?:split|reint)))", "LeftWins<Op>$1", Op::argmin},
    {"tie broken wrongly", R"(\bOp(::combine|>\(value, (?:split|reint)))", "HigherWins<Op>$1", Op::argmin},
    {"state left behind", R"(atomicInc\(ticket, gridDim\.x - 1\))", "atomicAdd(ticket, 1)"},
});

struct Harmless {
  const char* lessons;  // these two are regular expressions
  const char* line;
  std::string_view why;
};

constexpr std::string_view left_is_earlier = "the left operand always has the lower index";

constexpr auto harmless = std::to_array<Harmless>({
    {".*", R"(\(t <= 32)", "thread 32 does work whose result nothing reads"},
    {"vector-tree.*", R"(\(t <= count / 8)", "the extra thread writes an element that nothing reads"},
    {"strided-.*", R"(\(a \+ 1 < blockDim)", "a and the block size are both even"},
    {"(divergent|strided)-.*", "LeftWins", left_is_earlier},
    {"first-add|unroll-.*", R"(LeftWins<Op>::combine\(i < n)", left_is_earlier},
    {"last-block|cooperative", "fold<LeftWins", left_is_earlier},
    {"(row|column|segment)-.*", R"(LeftWins<Op>::combine\(value, Op::load)", left_is_earlier},
    {"segment-tile", "earlier > 1", "both branches give 0 at 1"},
    {"last-block", "the other partials are read only after it",
     "NVIDIA's own sample has no fence there, so the simulator asks for none"},
});
// clang-format on

}  // namespace

std::string_view Mutant::why_harmless() const {
  for (const Harmless& each : harmless) {
    if (std::regex_match(std::string(lesson), std::regex(each.lessons)) &&
        std::regex_search(line, std::regex(each.line))) {
      return each.why;
    }
  }
  return {};
}

std::vector<Mutant> mutants() {
  std::vector<Mutant> all;
  for (const Rule& rule : rules) {
    const std::regex pattern(rule.pattern);
    for (const KernelInfo& lesson : catalogue()) {
      const bool counts = lesson.family == Family::histogram;
      if (lesson.provider != Provider::lesson ||
          !(counts || supports(lesson, rule.op, rule.type))) {
        continue;
      }
      const std::string source(lesson.source());
      for (std::sregex_iterator match(source.begin(), source.end(), pattern), end; match != end;
           ++match) {
        const std::string text = source.substr(0, match->position());
        std::string changed = text + match->format(rule.replacement) + match->suffix().str();
        const size_t start = text.rfind('\n') + 1;
        const std::string line(
            trim(std::string_view(changed).substr(start, changed.find('\n', start) - start)));
        changed.insert(changed.find(".cuh\"\n") + 6, "#include \"mistaken.h\"\n");
        all.push_back({lesson.id,
                       rule.kind,
                       line,
                       {.file_name = "mutant.cu",
                        .source = std::move(changed),
                        .headers = {{"mistaken.h", mistaken_operations}}},
                       counts ? RequestedCase{Op::histogram} : RequestedCase{rule.op, rule.type}});
      }
    }
  }
  return all;
}

bool is_caught(const Mutant& mutant, Setting setting) {
  RequestedCase requested = mutant.requested;
  requested.block = setting.block;
  requested.offset = setting.offset;
  const Soundness found = user::inspect(mutant.kernel, requested)->inspection.soundness;
  if (found == Soundness::unchecked ||
      (found == Soundness::refused && setting.block == mutant_settings[0].block)) {
    throw std::logic_error("this mutant cannot be checked: " + mutant.line);
  }
  return found != Soundness::sound && found != Soundness::refused;
}

}  // namespace wf::test
