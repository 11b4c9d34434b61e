#compdef warpfold
# Completion of warpfold's commands, options and values. The program supplies the candidates.
local -a lines
local result=1
lines=(${(f)"$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
compadd -- ${lines[2,-1]} && result=0
compset -P 1 '--*='
case $lines[1] in
  files) _files && result=0 ;;
  hosts) _hosts && result=0 ;;
esac
return result
