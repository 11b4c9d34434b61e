#include "engine/user/host_code.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <ranges>
#include <set>

#include "engine/text/text.hpp"
#include "engine/user/outline.hpp"

namespace wf::user {
namespace {

bool defines_class(const Declaration& declaration) {
  const Tokens head = declaration.head();
  return !declaration.is_function && head.size() < declaration.tokens.size() &&
         !declaration.names.empty() && (has(head, "struct") || has(head, "class"));
}

/// The class or namespace before a function's name, as in `Tile<T>::load`; empty if there is none.
Token qualifier_of(const Declaration& function) {
  const Tokens head = function.head();
  const Token name = has(head, "operator") ? "operator" : function.names.back();
  const auto found = std::ranges::search(head, std::array<Token, 2>{"::", name});
  const size_t at = found.empty() ? 0 : found.begin() - head.begin();
  return at > 0 ? head[name_before(head, at)] : "";
}

/// Finds what the device code reaches, by the names that it uses.
class Reach {
 public:
  Reach(const std::deque<Outline>& outlines, const std::vector<std::string>& entries,
        const std::vector<std::string>& overloads, bool keeps_macro_calls)
      : outlines_(outlines), overloads_(overloads) {
    each([&](const Declaration& declaration) {
      if (on_device(declaration)) {
        device_names_.insert(declaration.names.begin(), declaration.names.end());
      }
      if (defines_class(declaration)) {
        classes_.insert(declaration.names.front());
      }
    });
    std::ranges::for_each(entries, [&](const std::string& entry) { use_entry(entry); });
    each([&](const Declaration& declaration) {
      const bool may_be_needed = !is_used_by_name(declaration) && !declaration.is_instantiation() &&
                                 (keeps_macro_calls || !calls_macro(declaration));
      if (on_device(declaration) ? entries.empty() || may_be_needed
                                 : lends_names(declaration.tokens)) {
        keep(declaration);
      }
    });
    for (size_t before = SIZE_MAX; before != kept_.size();) {
      before = kept_.size();
      each([&](const Declaration& declaration) {
        if (!keeps(declaration) && needed(declaration)) {
          keep(declaration);
        }
      });
    }
  }

  bool keeps(const Declaration& declaration) const { return kept_.contains(&declaration); }

  bool on_device(const Declaration& declaration) const {
    // A host function may hold a device lambda.
    const Tokens tokens = declaration.is_function ? declaration.head() : declaration.tokens;
    return !has(tokens, "__managed__") && std::ranges::any_of(outlines_, [&](const Outline& file) {
      return file.mentions(tokens, "__global__") || file.mentions(tokens, "__device__");
    });
  }

  /// Such a macro may define anything, but this one defines no kernel.
  bool calls_macro(const Declaration& declaration) const {
    const Tokens tokens = declaration.tokens;
    return tokens.size() > 1 && tokens[1] == "(" && is_macro(tokens[0]) &&
           std::ranges::none_of(
               outlines_, [&](const Outline& file) { return file.mentions(tokens, "__global__"); });
  }

  bool names_device_function(Token name) const { return device_names_.contains(name); }

  /// The member functions of a class that are not for the device, which NVRTC refuses.
  std::vector<Declaration> host_members(const Declaration& type) {
    if (!defines_class(type)) {
      return {};
    }
    const Outline& members = bodies_.try_emplace(&type, type.text_in_braces()).first->second;
    std::vector<Declaration> found;
    for (Declaration member : members.declarations()) {
      while (member.tokens.size() > 2 && member.tokens[1] == ":") {  // public:
        member.tokens = member.tokens.subspan(2);
      }
      const Tokens head = member.head();
      const bool is_other = std::ranges::any_of(head, [&](Token token) {
        return has(std::array<Token, 3>{"typedef", "static_assert", "constexpr"}, token) ||
               (!member.has_body && (token == "=" || token == "template"));
      });
      const bool is_pointer = !member.has_body && spelled(head).find("(*") != std::string::npos;
      const bool is_plain = member.has_body || (has(head, "friend") && has(head, "operator")) ||
                            (head.size() == member.tokens.size() && !member.names.empty() &&
                             !is_macro(member.names.back()));
      if (member.is_function && is_plain && !is_other && !is_pointer && !on_device(member)) {
        found.push_back(std::move(member));
      }
    }
    return found;
  }

 private:
  bool is_macro(Token name) const {
    return std::ranges::any_of(outlines_,
                               [&](const Outline& file) { return file.macros().contains(name); });
  }

  template <class Visit>
  void each(Visit visit) const {
    for (const Outline& outline : outlines_) {
      std::ranges::for_each(outline.declarations(), visit);
    }
  }

  /// False for a variable other than an array, and for a macro that defines kernels.
  bool is_used_by_name(const Declaration& declaration) const {
    const Tokens head = declaration.head();
    const bool is_array = !declaration.is_function && !declaration.names.empty() &&
                          has(head, "[") && !has(head, "(") && !has(head, "=");
    if (is_array || defines_class(declaration) || declares_kernel(declaration)) {
      return true;
    }
    return declaration.has_body && (!declaration.names.empty() || has(head, "operator")) &&
           !has(head, ";") && std::ranges::none_of(outlines_, [&](const Outline& file) {
             return std::ranges::any_of(head, [&](Token token) {
               const auto macro = file.macros().find(token);
               return macro != file.macros().end() && has(macro->second, "{");
             });
           });
  }

  /// A prototype may overload the entry's name, or take a type that only the host can compile.
  static bool declares_kernel(const Declaration& declaration) {
    return declaration.is_function && !declaration.has_body && !declaration.names.empty() &&
           has(declaration.tokens, "__global__") && !has(declaration.tokens, "template");
  }

  /// False for one of a header that is left out, such as `chrono`.
  bool has_namespace(Token name) const {
    constexpr auto of_toolkit = std::to_array<Token>(
        {"::", "cooperative_groups", "cub", "cuda", "nv", "nvcuda", "warpfold"});
    // A macro may open it.
    bool is_known = has(of_toolkit, name) || is_macro(name);
    for (const Outline& file : outlines_) {
      for (const auto& [macro, body] : file.macros()) {
        is_known = is_known || (has(body, "namespace") && has(body, name));
      }
    }
    each([&](const Declaration& other) {
      is_known = is_known || has(lex(other.scope).code, name) ||
                 (other.tokens[0] == "namespace" && has(other.names, name));
    });
    return is_known;
  }

  /// Enums and using-directives add names that the outline does not list, so they are always kept.
  bool lends_names(Tokens tokens) const {
    const bool opens_namespace = tokens.size() > 3 && tokens[0] == "using" &&
                                 tokens[1] == "namespace" &&
                                 (tokens[2] == "std" ? tokens[3] == ";" : has_namespace(tokens[2]));
    return opens_namespace || tokens[0] == "enum" ||
           (tokens[0] == "typedef" && tokens[1] == "enum");
  }

  /// A helper that lacks __device__ is kept, so that the compiler reports that error.
  bool needed(const Declaration& declaration) const {
    const auto is_used = [&](Token name) { return used_.contains(name); };
    // Beside size_t, which needs no `using`, such a list may name what only the host has.
    const Tokens tokens = declaration.tokens;
    if ((tokens[0] == "using" && (has(tokens, "cout") || has(tokens, "chrono"))) ||
        declaration.is_instantiation()) {
      return false;
    }
    if (!declaration.is_function || declaration.tokens[0] == "typedef") {
      return std::ranges::any_of(declaration.names, is_used);
    }
    if (has(declaration.head(), "operator")) {
      return on_device(declaration) && std::ranges::all_of(declaration.head(), [&](Token token) {
               return !classes_.contains(token) || is_used(token);
             });
    }
    if (declaration.names.empty()) {
      return false;
    }
    const Token name = declaration.names.back();
    const Token owner = qualifier_of(declaration);
    return on_device(declaration)
               ? is_used(classes_.contains(owner) ? owner : name)
               : called_.contains(name) && !device_names_.contains(name) && owner.empty();
  }

  /// A device function with the kernel's name is not needed for that, and would be ambiguous. So
  /// would another overload.
  void use_entry(const std::string& entry) {
    const std::vector<Token> tokens = lex(entry).code;
    std::vector<Token> kernels;
    for (const Outline& outline : outlines_) {
      for (const Declaration* kernel : outline.kernels()) {
        const Token name = kernel->names.back();
        const bool is_overloaded = std::ranges::any_of(overloads_, [&](const std::string& each) {
          return each.starts_with(std::string(name) + '(');
        });
        if (has(tokens, name) && (is_overloaded || !kernel->is_template) &&
            std::ranges::count(kernel->tokens, name) == 1) {
          kernels.push_back(name);
          if (!is_overloaded ||
              std::ranges::count(overloads_, std::string(name) + parameter_types(*kernel)) > 0) {
            keep(*kernel, name);
          }
        }
      }
    }
    use(tokens, kernels);
  }

  void keep(const Declaration& declaration, Token hidden = {}) {
    kept_.insert(&declaration);
    std::vector<Token> names = parameter_names(declaration);
    names.push_back(hidden);
    std::vector<Token> tokens(declaration.tokens.begin(), declaration.tokens.end());
    for (const Declaration& member : host_members(declaration)) {
      std::erase_if(tokens, [&](Token each) {
        return member.has_body && each.data() >= member.tokens.front().data() &&
               each.data() <= member.tokens.back().data();
      });
    }
    use(tokens, names);
  }

  /// They hide the host's variables of the same names.
  static std::vector<Token> parameter_names(const Declaration& function) {
    std::vector<Token> names;
    for (const Tokens each : function.has_body ? function.parameters : std::vector<Tokens>()) {
      if (each.size() > 1 && is_name(each.back()) && !has(each, "=") && each.end()[-2] != "::" &&
          each.end()[-2] != "const") {
        names.push_back(each.back());
      }
    }
    return names;
  }

  void use(Tokens start, Tokens hidden = {}) {
    for (std::vector<Tokens> waiting = {start}; !waiting.empty();) {
      const Tokens tokens = waiting.back();
      waiting.pop_back();
      for (size_t at = 0; at < tokens.size(); ++at) {
        note_call(tokens, at);
        // The x of threadIdx.x is no variable of the host's.
        const bool is_hidden = has(hidden, tokens[at]) || (at > 0 && tokens[at - 1] == ".");
        if ((!is_hidden || is_macro(tokens[at])) && used_.insert(tokens[at]).second) {
          add_macros(tokens[at], waiting);
        }
      }
    }
  }

  void note_call(Tokens tokens, size_t at) {
    const Token before = at > 0 ? tokens[at - 1] : "";
    const Token after = at + 1 < tokens.size() ? tokens[at + 1] : "";
    if (after == "(" && before != "." && before != "->" && before != "::") {
      called_.insert(tokens[at]);
    }
  }

  void add_macros(Token name, std::vector<Tokens>& bodies) const {
    for (const Outline& outline : outlines_) {
      for (auto [macro, end] = outline.macros().equal_range(name); macro != end; ++macro) {
        bodies.push_back(macro->second);
      }
    }
  }

  const std::deque<Outline>& outlines_;
  const std::vector<std::string>& overloads_;
  std::map<const Declaration*, Outline> bodies_;  // of classes
  std::set<const Declaration*> kept_;
  std::set<Token> classes_;
  std::set<Token> device_names_;
  std::set<Token> used_;
  std::set<Token> called_;
};

void blank(Tokens tokens, std::string_view original, std::string& copy) {
  for (const Token token : tokens) {
    const auto first = copy.begin() + (token.data() - original.data());
    std::replace_if(first, first + std::ssize(token), [](char c) { return c != '\n'; }, ' ');
  }
}

/// A `#pragma unroll` whose loop is gone would get a warning, and an #include would be read outside
/// its function.
void blank_directives(const Declaration& declaration, std::string_view original,
                      std::string& copy) {
  const Lexed inside = lex({declaration.tokens.front().begin(), declaration.tokens.back().end()});
  for (const Tokens directive : inside.directives) {
    if (directive.size() >= 2 && ((directive[0] == "pragma" && directive[1] == "unroll") ||
                                  (directive[0] == "include" && declaration.has_body))) {
      blank(directive, original, copy);
    }
  }
}

/// Blanks a class's members for the host. Returns the places of the prototypes that lack __device__
/// but are defined with it, which nvcc allows.
std::vector<size_t> blank_host_members(const Declaration& type, Reach& reach,
                                       std::string_view original, std::string& copy) {
  std::vector<size_t> unmarked;
  for (const Declaration& member : reach.host_members(type)) {
    if (!member.has_body && !member.names.empty() &&
        reach.names_device_function(member.names.back())) {
      unmarked.push_back(member.tokens[0].data() - original.data());
    } else {
      blank(member.tokens, original, copy);
    }
  }
  return unmarked;
}

}  // namespace

LeftOut blank_unneeded_code(const std::vector<std::string*>& files,
                            const std::vector<std::string>& entries,
                            const std::vector<std::string>& overloads, bool keeps_macro_calls) {
  std::deque<std::string> originals;
  std::deque<Outline> outlines;
  for (const std::string* file : files) {
    if (!outlines.emplace_back(originals.emplace_back(*file)).balanced()) {
      return {};
    }
  }
  Reach reach(outlines, entries, overloads, keeps_macro_calls);
  LeftOut left_out;
  for (size_t file = 0; file < files.size(); ++file) {
    std::vector<size_t> unmarked;
    for (const Declaration& declaration : outlines[file].declarations()) {
      if (reach.keeps(declaration)) {
        left_out.has_macro_calls = left_out.has_macro_calls || reach.calls_macro(declaration);
        std::ranges::copy(blank_host_members(declaration, reach, originals[file], *files[file]),
                          std::back_inserter(unmarked));
        continue;
      }
      blank(declaration.tokens, originals[file], *files[file]);
      blank_directives(declaration, originals[file], *files[file]);
      if (reach.on_device(declaration)) {
        ++left_out.device_functions;
      } else if (declaration.has_body && !declaration.names.empty()) {
        left_out.host_functions.emplace_back(declaration.names.back());
      }
    }
    for (const size_t place : unmarked | std::views::reverse) {
      files[file]->insert(place, "__device__ ");
    }
  }
  return left_out;
}

}  // namespace wf::user
