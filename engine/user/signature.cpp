#include "engine/user/signature.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include <cxxabi.h>
#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/tokens.hpp"

namespace wf::user {
namespace {

struct Word {
  Token text;
  std::optional<Type> type;
  int bits = 0;  // of an integer
};

// The first that a parameter has decides, so "long int" is 64 bits wide.
constexpr auto type_words =
    std::to_array<Word>({{"float", Type::f32},        {"double", Type::f64},
                         {"__half", Type::f16},       {"half", Type::f16},
                         {"f16", Type::f16},          {"__nv_bfloat16", Type::bf16},
                         {"bf16", Type::bf16},        {"char", Type::u8, 8},
                         {"uint8_t", Type::u8, 8},    {"int8_t", {}, 8},
                         {"short", {}, 16},           {"int16_t", {}, 16},
                         {"uint16_t", {}, 16},        {"long", Type::i64, 64},
                         {"size_t", Type::i64, 64},   {"ptrdiff_t", Type::i64, 64},
                         {"int64_t", Type::i64, 64},  {"uint64_t", Type::i64, 64},
                         {"int", Type::i32, 32},      {"int32_t", Type::i32, 32},
                         {"uint32_t", Type::i32, 32}, {"uint", Type::i32, 32},
                         {"unsigned", Type::i32, 32}});

struct Parameter {
  explicit Parameter(const std::string& text) {
    const std::vector<Token> tokens = lex(text).code;
    const auto star = std::ranges::find_if(tokens, [](Token t) { return t == "*" || t == "["; });
    const Tokens type(tokens.begin(), star);
    is_pointer = star != tokens.end();
    is_const = has(type, "const");
    const auto* found =
        std::ranges::find_if(type_words, [&](const Word& each) { return has(type, each.text); });
    if (found != type_words.end() && !has(type, "<")) {
      word = *found;
      is_signed = !has(type, "unsigned") && !word->text.starts_with('u') && word->text != "size_t";
    }
  }

  std::optional<Type> pointee() const { return word ? word->type : std::nullopt; }

  bool is_pointer = false;
  bool is_const = false;
  bool is_signed = true;
  std::optional<Word> word;
};

std::string demangled(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> text(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      std::free);
  return text ? text.get() : symbol;
}

std::vector<std::string> parameters_of(const std::string& symbol,
                                       const std::vector<std::string>& written) {
  const std::string text = demangled(symbol);
  const size_t open = text.rfind('(');
  if (open == std::string::npos) {
    return written;
  }
  const std::vector<Token> tokens =
      lex(std::string_view(text).substr(open + 1, text.size() - open - 2)).code;
  std::vector<std::string> parameters;
  std::ranges::transform(split_list(tokens), std::back_inserter(parameters), spelled);
  return parameters;
}

bool names_output_first(const std::vector<std::string>& written) {
  std::vector<bool> outputs;
  for (const std::string& text : written) {
    const std::string lower = lower_case(text);
    if (Parameter(text).is_pointer) {
      outputs.push_back(lower.find("out") != lower.npos || lower.find("result") != lower.npos ||
                        lower.find("odata") != lower.npos);
    }
  }
  return outputs == std::vector{true, false};
}

}  // namespace

void swap_pointers(Signature& signature) {
  std::iter_swap(std::ranges::find(signature.roles, Role::in),
                 std::ranges::find(signature.roles, Role::out));
}

std::string cpp_name(const std::string& symbol) {
  const std::string text = demangled(symbol);
  const size_t start = text.starts_with("void ") ? 5 : 0;
  return text.substr(start, std::min(text.rfind('('), text.size()) - start);
}

Signature signature_of(const std::string& symbol, const std::vector<std::string>& written) {
  const std::vector<std::string> texts = parameters_of(symbol, written);
  Signature signature;
  std::vector<Parameter> pointers;
  bool fits = true;
  for (const std::string& text : texts) {
    const Parameter parameter(text);
    if (parameter.is_pointer) {
      signature.roles.push_back(pointers.empty() ? Role::in : Role::out);
      pointers.push_back(parameter);
      continue;
    }
    // Only an unmangled name leaves a typedef unresolved; that is then taken for an int.
    const int bits = parameter.word ? parameter.word->bits : symbol.starts_with("_Z") ? 0 : 32;
    fits = fits && bits != 0 && signature.longest == 0;
    signature.roles.push_back(Role::length);
    signature.longest = ~uint64_t{0} >> (64 - std::max(bits, 8) + int{parameter.is_signed});
  }
  if (!fits || pointers.size() != 2) {
    throw InputError(fmt::format(
        "the parameters of {} must be (in, out) or (in, out, n) with an integer n, not ({})",
        printable(cpp_name(symbol)), join(texts, ", ", printable)));
  }
  const bool same_constness = pointers[0].is_const == pointers[1].is_const;
  if (same_constness ? names_output_first(written) : pointers[1].is_const) {
    std::swap(pointers[0], pointers[1]);
    swap_pointers(signature);
  }
  signature.in = pointers[0].pointee();
  signature.out = pointers[1].pointee();
  signature.in_is_unsigned = !pointers[0].is_signed;
  signature.in_is_const = pointers[0].is_const;
  return signature;
}

std::string accumulator_type_name(const InputSpec& input) {
  return std::string(info_of(accumulator_of(input)).cuda_name);
}

void require_types(const Signature& signature, const std::string& name, const InputSpec& input) {
  if (signature.in && signature.in != input.type) {
    throw InputError(fmt::format("{} reads {}, not {}", printable(name), id_of(*signature.in),
                                 id_of(input.type)));
  }
  if (signature.in_is_unsigned && info_of(input.type).kind != NumberKind::unsigned_integer &&
      compares(input.op)) {
    throw InputError(
        fmt::format("{} compares unsigned numbers, but those of {} are signed; declare them so",
                    printable(name), id_of(input.type)));
  }
  const auto& out = signature.out;
  if (out &&
      (size_of(*out) != accumulator_bytes(input) || is_float(*out) != is_float(input.type))) {
    throw InputError(fmt::format(
        "{} writes {}, but a {} of {} accumulates in {}, so `out` must point at that{}",
        printable(name), id_of(*out), id_of(input.op), id_of(input.type),
        finds_index(input.op) ? "a value with a 64-bit index" : accumulator_type_name(input),
        size_of(*out) > accumulator_bytes(input) && input.op == Op::sum ? "; see --accumulate"
                                                                        : ""));
  }
}

}  // namespace wf::user
