# Completion of warpfold's commands, options and values. The program supplies the candidates.
function __warpfold_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex '^~/' $HOME/ -- $words[1])
    set -l lines ($program --complete $words[2..] "$typed" 2>/dev/null)
    switch "$lines[1]"
        case files
            __fish_complete_path "$typed"
        case hosts
            __fish_print_hostnames
    end
    string join \n -- $lines[2..]
end
complete --command warpfold --no-files --arguments '(__warpfold_complete)'
