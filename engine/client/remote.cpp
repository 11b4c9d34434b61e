#include "engine/client/remote.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/client/engine_client.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

bool is_plain(char c, std::string_view others) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
         others.find(c) != std::string_view::npos;
}

bool is_name(std::string_view text, std::string_view others) {
  return !text.empty() && !text.starts_with('-') &&
         std::ranges::all_of(text, [&](char c) { return is_plain(c, others); });
}

/// One word for the login shell. Backslashes mean the same to sh, csh and fish, which quotes do
/// not. A leading ~ is left for the shell to expand.
std::string login_word(std::string_view text) {
  std::string word;
  for (const char c : text) {
    const bool bare =
        is_plain(c, "/._-") || static_cast<unsigned char>(c) > 127 || (c == '~' && word.empty());
    word += bare ? std::string{c} : std::string{'\\', c};
  }
  return word;
}

}  // namespace

std::string parse_host(std::string_view text) {
  // ssh pastes the host and the user, unquoted, into a ProxyCommand or a Match exec of the user's
  // configuration, and a shell runs those. In a URI it first decodes any %XX.
  constexpr std::string_view scheme = "ssh://";
  const bool uri = text.starts_with(scheme);
  const std::string_view rest = text.substr(uri ? scheme.size() : 0);
  const size_t at = rest.rfind('@');
  std::string host(rest.substr(at + 1));
  if (const size_t end = host.find(']'); uri && host.starts_with('[') && end != std::string::npos) {
    host.erase(end, 1).erase(0, 1);
  }
  if (!is_name(host, uri ? "._-+:" : "._-+:%") ||
      (at != std::string_view::npos && !is_name(rest.substr(0, at), "._-+@"))) {
    throw InputError(quote(text) +
                     " is not a host; give HOST, USER@HOST, ssh://USER@HOST:PORT or a name from "
                     "~/.ssh/config");
  }
  return std::string(text);
}

std::string parse_remote_program(std::string_view text) {
  if (text != printable(text)) {
    throw InputError(fmt::format("the path {} has a control character", quote(text)));
  }
  return std::string(text);
}

std::vector<std::string> ssh_command(const Remote& remote, std::string_view client_id,
                                     bool attended) {
  std::vector<std::string> words = {"ssh", "-T", "-x"};
  for (const char* option : {
           // What suits a login by hand would spoil the pipe, or open a port.
           "RemoteCommand=none",
           "PermitLocalCommand=no",
           "ClearAllForwardings=yes",
           // Stop kills this ssh, which must not take other logins with it. It still shares theirs.
           "ControlMaster=no",
           "ServerAliveInterval=5",
           "ServerAliveCountMax=3",
           attended ? "BatchMode=no" : "BatchMode=yes",
       }) {
    words.insert(words.end(), {"-o", option});
  }
  // sh gives the same statuses whatever the login shell is. It outlives the engine because ssh
  // reports a death by signal as it does a lost connection.
  const std::string program = parse_remote_program(remote.program);
  words.insert(words.end(),
               {"--", parse_host(remote.host),
                fmt::format(R"(sh -c 'PATH="$PATH:$HOME/.local/bin"; {}={} "$0" serve; exit' {})",
                            client_id_variable, client_id,
                            login_word(program.empty() ? "warpfold" : program))});
  return words;
}

}  // namespace wf
