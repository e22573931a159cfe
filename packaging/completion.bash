# shellcheck shell=bash
# Completion for cellcheck and cellcheck-agent. Commands and flags come from the programs' own --help.

_cellcheck() {
    local program=${1/#\~\//$HOME/} word=$2 previous=$3 words='' command=()

    [[ $program == *-agent ]] || command=("${COMP_WORDS[1]}")
    case $previous in
    --contract) words='rayito-0.1 rayito-0.2 rayito-0.3 e2b cube' ;;
    --dialect) words='grpc http' ;;
    --emulate) words='0.1 0.2 e2b cube' ;;
    --image) words='base poly poly-cold poly-prestart poly-r poly-stock' ;;
    --fault) words=$("${program%-agent}-agent" --list-faults | cut -d ' ' -f 1) ;;
    *)
        if ((${#command[@]} > 0 && COMP_CWORD == 1)); then
            words=$("$program" --help | sed -En 's/^  ([a-z]+)  .*/\1/p')
        elif [[ $word == -* ]]; then
            words=$("$program" "${command[@]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]*' | sort -u)
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _cellcheck cellcheck cellcheck-agent
