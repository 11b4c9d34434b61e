# shellcheck shell=bash
# Completion of warpfold's commands, options and values. The program itself knows them.
_warpfold() {
  local line=${COMP_LINE:0:COMP_POINT} words lines typed piece=$2 word
  # Bash's own words are cut at : and =, which recorded:h100/ladder and --op=sum hold.
  # shellcheck disable=SC2162 # a backslash is to keep its space in the word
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
    compopt +o filenames 2>/dev/null # which would put a backslash before a colon
    COMPREPLY+=("${word#"${typed%"$piece"}"}")
  done
}
complete -F _warpfold warpfold
