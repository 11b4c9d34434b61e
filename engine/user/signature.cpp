#include "engine/user/signature.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "engine/compiler/launch_plan.hpp"
#include "engine/compiler/symbols.hpp"
#include "engine/core/accumulator.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/tokens.hpp"

namespace wf::user {
namespace {

struct Word {
  Token text;
  int64_t bytes;
  bool is_float;
  std::string_view type;  // its id; for an integer, that of the signed one
  int64_t lanes = 1;
};

// The first word that matches decides, so "long int" is 64 bits wide. CUDA's vector types are
// these words with a number after them.
// clang-format off
constexpr auto type_words = std::to_array<Word>({
    {"float", 4, true, "f32"}, {"double", 8, true, "f64"},
    {"__half", 2, true, "f16"}, {"half", 2, true, "f16"}, {"f16", 2, true, "f16"},
    {"__nv_bfloat16", 2, true, "bf16"}, {"nv_bfloat16", 2, true, "bf16"}, {"bf16", 2, true, "bf16"},
    {"__nv_fp8_e4m3", 1, true, "fp8"}, {"fp8", 1, true, "fp8"},
    {"__nv_fp8x2_e4m3", 1, true, "fp8", 2}, {"__nv_fp8x4_e4m3", 1, true, "fp8", 4},
    {"__nv_fp8_e5m2", 1, true, "e5m2"}, {"e5m2", 1, true, "e5m2"},
    {"__nv_fp8x2_e5m2", 1, true, "e5m2", 2}, {"__nv_fp8x4_e5m2", 1, true, "e5m2", 4},
    {"bool", 1, false, ""},
    {"char", 1, false, "i8"}, {"uchar", 1, false, "i8"},
    {"int8_t", 1, false, "i8"}, {"uint8_t", 1, false, "i8"},
    {"short", 2, false, "i16"}, {"ushort", 2, false, "i16"},
    {"int16_t", 2, false, "i16"}, {"uint16_t", 2, false, "i16"},
    {"long", 8, false, "i64"}, {"ulong", 8, false, "i64"},
    {"longlong", 8, false, "i64"}, {"ulonglong", 8, false, "i64"},
    {"size_t", 8, false, "i64"}, {"ptrdiff_t", 8, false, "i64"},
    {"int64_t", 8, false, "i64"}, {"uint64_t", 8, false, "i64"},
    {"int", 4, false, "i32"}, {"uint", 4, false, "i32"}, {"unsigned", 4, false, "i32"},
    {"int32_t", 4, false, "i32"}, {"uint32_t", 4, false, "i32"},
});
// clang-format on

std::optional<Type> type_named(std::string id, bool is_signed) {
  if (!is_signed && !id.empty()) {
    id[0] = 'u';
  }
  const auto* found = std::ranges::find(EnumTable<Type>::rows, id, &TypeInfo::id);
  return found != EnumTable<Type>::rows.end() ? std::optional(found->value) : std::nullopt;
}

std::optional<Word> word_among(Tokens tokens) {
  for (Word word : type_words) {
    for (const int64_t lanes : {1, 2, 4}) {
      if (has(tokens, std::string(word.text) + (lanes > 1 ? std::to_string(lanes) : ""))) {
        word.lanes *= lanes;
        return word;
      }
    }
  }
  return std::nullopt;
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

bool names_output(const Parameter& parameter) {
  return has_any(parameter.name, {"out", "result", "odata", "dst", "dest"});
}

void guess_pointer_roles(std::vector<Parameter*> pointers) {
  std::ranges::stable_sort(pointers, {}, [](const Parameter* each) {
    return std::pair(!each->is_const, names_output(*each));
  });
  pointers[0]->role = Role::in;
  if (pointers.size() > 1) {
    const auto named = std::find_if(pointers.begin() + 1, pointers.end(),
                                    [](const Parameter* each) { return names_output(*each); });
    (named != pointers.end() ? *named : pointers[1])->role = Role::out;
  }
}

}  // namespace

Parameter parse_parameter(const std::string& text) {
  const std::vector<Token> tokens = lex(text).code;
  const auto star = std::ranges::find_if(tokens, [](Token t) { return t == "*" || t == "["; });
  const Tokens type(tokens.begin(), star);
  Parameter parameter{.is_pointer = star != tokens.end(), .is_const = has(type, "const")};
  const auto end = std::ranges::find_if(tokens, [](Token t) { return t == "=" || t == "["; });
  parameter.name = end - tokens.begin() > 1 && is_name(end[-1]) ? end[-1] : "";
  for (const Token token : type) {
    append(
        parameter.type_name, " ",
        token == "const" || token == "volatile" || (parameter.is_pointer && token == parameter.name)
            ? ""
            : token);
  }
  if (const auto word = word_among(type); word && !has(type, "<")) {
    parameter.bytes = word->bytes;
    parameter.lanes = word->lanes;
    parameter.is_float = word->is_float;
    parameter.is_signed =
        !has(type, "unsigned") && !word->text.starts_with('u') && word->text != "size_t";
    parameter.type = type_named(std::string(word->type), parameter.is_signed);
  }
  return parameter;
}

bool has_any(std::string_view name, std::initializer_list<std::string_view> parts) {
  const std::string lower = lower_case(name);
  return std::ranges::any_of(parts, [&](auto part) { return lower.find(part) != lower.npos; });
}

bool names_items(std::string_view name) {
  return has_any(name, {"item", "elem", "unroll", "coarse", "per_thread", "perthread"});
}

bool names_block(std::string_view name) {
  if (names_items(name) || has_any(name, {"grid", "max", "warp", "rows", "total"})) {
    return false;
  }
  return has_any(name, {"thread", "tpb", "blocksize"}) ||
         (has_any(name, {"block"}) && !has_any(name, {"blocks", "num", "count", "nblock"}));
}

bool names_length(std::string_view name) {
  return name == "n" || name == "N" ||
         (has_any(name, {"size", "len", "count", "num", "elem"}) && !has_any(name, {"block"}));
}

bool is_named(const Parameter& parameter, std::initializer_list<std::string_view> endings) {
  const std::string name = lower_case(parameter.name);
  return std::ranges::any_of(endings, [&](std::string_view ending) {
    return ending.size() == 1 ? name == ending : name.ends_with(ending);
  });
}

bool says_size(const Parameter& parameter) {
  return is_named(parameter, {"n", "_n", "size", "len", "length", "elements"});
}

const Parameter* Signature::find(Role role) const {
  const auto found = std::ranges::find(parameters, role, &Parameter::role);
  return found != parameters.end() ? &*found : nullptr;
}

Signature signature_of(const std::string& symbol, const std::vector<std::string>& written,
                       const std::vector<uint64_t>& sizes) {
  const std::vector<std::string> texts = parameters_of(symbol, written);
  Signature signature{std::vector<Parameter>(sizes.size())};
  std::vector<Parameter*> pointers;
  bool fits = texts.size() == sizes.size() && sizes.size() <= max_arguments;
  for (size_t i = 0; fits && i < sizes.size(); ++i) {
    Parameter& parameter = signature.parameters[i] = parse_parameter(texts[i]);
    parameter.name = written.size() == sizes.size() ? parse_parameter(written[i]).name : "";
    if (!parameter.name.empty() && written[i].find("__nv_fp8_storage_t") != std::string::npos) {
      parameter.type = Type::fp8;  // the mangled name has only unsigned char
      parameter.is_float = true;
    }
    if (parameter.is_pointer) {
      parameter.role = Role::scratch;
      pointers.push_back(&parameter);
    } else if (parameter.bytes == 0 && !symbol.starts_with("_Z")) {
      parameter.bytes = static_cast<int64_t>(sizes[i]);  // a typedef, taken for an integer
    } else if (parameter.bytes == 0 && sizes[i] == sizeof(int)) {
      parameter.bytes = sizeof(int);
      parameter.is_enum = true;
    }
    const bool is_number = parameter.bytes != 0 && parameter.bytes <= 8 && parameter.lanes == 1;
    // An object of one byte is a functor with no members.
    fits = std::ranges::count(texts[i], '*') <= 1 && !texts[i].ends_with('&') &&
           (parameter.is_pointer || is_number || sizes[i] == 1);
  }
  if (!fits || pointers.empty()) {
    throw InputError(fmt::format(
        "the parameters of {} must be (in, out) or (in, out, n), and any others pointers or "
        "numbers, not ({}). To pass a pointer in place of a class, give its type as in --arg "
        "'NAME=float*'",
        printable(cpp_name(symbol)), join(texts, ", ", printable)));
  }
  const auto length = std::ranges::find_if(pointers, [](const Parameter* each) {
    return !each->is_float && each->bytes >= 4 && says_size(*each);
  });
  if (length != pointers.end() && pointers.size() > 2 && pointers.size() == sizes.size()) {
    (*length)->role = Role::length;
    pointers.erase(length);
  }
  guess_pointer_roles(pointers);
  return signature;
}

std::string accumulator_type_name(const InputSpec& input) {
  return std::string(info_of(accumulator_of(input)).cuda_name);
}

bool reads_alike(const Parameter& in, const InputSpec& input) {
  // Signed and unsigned integers wrap to the same bits, and fall into the same bins.
  const bool ignores_sign =
      input.op == Op::histogram || (!compares(input.op) && accumulates_in_element_type(input));
  return in.type == input.type || (in.type && !in.is_float && !is_float(input.type) &&
                                   size_of(*in.type) == size_of(input.type) && ignores_sign);
}

void require_input_type(const Parameter& in, const std::string& name, const InputSpec& input) {
  if (in.bytes != 0 && !in.type) {
    throw InputError(fmt::format("{} reads {}, which is not one of the element types: {}",
                                 printable(name), printable(in.type_name),
                                 join(ids_of<Type>(), ", ", std::identity())));
  }
  if (in.type && !reads_alike(in, input)) {
    throw InputError(
        fmt::format("{} reads {}, not {}", printable(name), id_of(*in.type), id_of(input.type)));
  }
}

bool is_narrow_output(const Parameter& out, const std::string& name, const InputSpec& input) {
  const auto bytes = static_cast<size_t>(out.bytes);
  const bool same_kind = out.is_float == is_float(input.type);
  if (bytes == 0 || (bytes == accumulator_bytes(input) && same_kind && input.is_whole())) {
    return false;
  }
  const ScalarInfo& result = info_of(accumulator_of(input));
  if (!input.is_whole() && !finds_index(input.op) && bytes == result.bytes &&
      out.is_float == (result.kind == NumberKind::ieee_float)) {
    return false;
  }
  const bool is_half = same_kind && out.is_float && bytes == 2;
  if (is_half && input.accumulate == Accumulate::native && info_of(input.op).basic &&
      !finds_index(input.op) &&
      (size_of(input.type) <= 2 || (input.op == Op::sum && input.type == Type::f32))) {
    return true;
  }
  if (same_kind && bytes >= size_of(input.type) && bytes < accumulator_bytes(input) &&
      input.accumulate == Accumulate::native && !finds_index(input.op) &&
      input.op != Op::histogram &&
      (input.is_whole() || (input.op == Op::sum && !out.is_float && bytes > size_of(input.type)))) {
    return true;
  }
  throw InputError(fmt::format(
      "{} writes {}, but a {} of {} accumulates in {}, so `out` must point at that{}",
      printable(name), printable(out.type_name), id_of(input.op), id_of(input.type),
      finds_index(input.op) ? "a value with a 64-bit index" : accumulator_type_name(input),
      same_kind && input.op == Op::sum ? "; see --accumulate" : ""));
}

}  // namespace wf::user
