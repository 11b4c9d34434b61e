# shellcheck shell=bash
# Completion of warpfold's commands, options and values. The program supplies the candidates.
_warpfold() {
  local line=${COMP_LINE:0:COMP_POINT} words lines typed piece=$2 word
  # Bash splits its words at : and =, which would break recorded:h100/ladder and --op=sum.
  # shellcheck disable=SC2162 # a backslash must escape a space within a word
  read -a words <<<"$line"
  [[ $line != *[^\\][[:space:]] ]] || words+=("")
  typed=${words[-1]}
  mapfile -t lines < <("${words[0]/#\~\//$HOME/}" --complete "${words[@]:1}" 2>/dev/null)
  COMPREPLY=()
  case ${lines[0]:-} in
    files)
      compopt -o filenames 2>/dev/null
      mapfile -t COMPREPLY < <(compgen -f -- "$piece")
      ;;
    hosts)
      if declare -F _known_hosts_real >/dev/null; then
        _known_hosts_real -a -- "$piece"
      fi
      ;;
  esac
  for word in "${lines[@]:1}"; do
    compopt +o filenames 2>/dev/null # filename mode would escape colons
    COMPREPLY+=("${word#"${typed%"$piece"}"}")
  done
}
complete -F _warpfold warpfold
