// The declarations of a source file, found by its brackets alone. It expands no macro and evaluates
// no #if, so its results are only guesses.
#pragma once

#include <map>

#include "engine/user/tokens.hpp"

namespace wf::user {

/// A declaration at namespace scope.
struct Declaration {
  Tokens tokens;
  std::string scope;         // such as "outer::inner::"
  std::vector<Token> names;  // what it may declare
  bool is_template = false;
  std::vector<Tokens> template_parameters;
  bool is_function = false;  // its last name is then the function's
  std::vector<Tokens> parameters;
  bool has_body = false;

  bool is_instantiation() const { return tokens[0] == "template" && !is_template; }
  /// Without its body.
  Tokens head() const;
  /// From its first brace on.
  Tokens body() const { return tokens.subspan(head().size()); }
  /// The source between its first braces, which it must have.
  std::string_view text_in_braces() const;
};

/// Of a function's parameter or a template's. Either is empty if it has none.
Token declared_name(Tokens parameter);
Tokens default_of(Tokens parameter);
/// Such as "(const float*,float*,int)", which tells one overload from another.
std::string parameter_types(const Declaration& function);

class Outline {
 public:
  /// The source must outlive it.
  explicit Outline(std::string_view source);
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  /// As they are spelled, without their brackets or quotes.
  std::vector<std::string> includes() const;
  /// Those with a body, and not one that specialises another.
  std::vector<const Declaration*> kernels() const;
  /// Whether the word is among the tokens, or in a macro that is.
  bool mentions(Tokens tokens, Token word) const;

  /// The macros of the #ifdef lines around it that nothing defines, except the compiler's own.
  std::vector<std::string> undefined_conditions(const Declaration& declaration) const;

  const std::vector<Declaration>& declarations() const { return declarations_; }
  const std::multimap<Token, Tokens>& macros() const { return macros_; }
  /// False if some bracket has no partner; the declarations are then not to be trusted.
  bool balanced() const { return unread_ == nullptr; }
  /// Where the declaration that has such a bracket begins; null if none has.
  const char* unread() const { return unread_; }

 private:
  Lexed lexed_;
  std::vector<Declaration> declarations_;
  std::multimap<Token, Tokens> macros_;
  const char* unread_ = nullptr;
};

}  // namespace wf::user
