#!/bin/sh
# Programs that need privileges, a service manager or a desktop. Their command line is the evidence.
jobs_folder=$HOME/.local/spool/cron

case ${0##*/} in
sudo | doas)
    while [ $# -gt 0 ]; do
        case $1 in
        --) shift; break ;;
        -[ugpCDhRTU] | --user | --group) shift; [ $# -gt 0 ] && shift ;;
        -*) shift ;;
        *) break ;;
        esac
    done
    [ $# -eq 0 ] || exec env "$@"
    ;;
crontab)
    [ "$1" = -u ] && [ $# -gt 1 ] && shift 2
    case $1 in
    -l)
        [ -f "$jobs_folder/user" ] && exec cat "$jobs_folder/user"
        echo "no crontab for user" >&2
        exit 1
        ;;
    -r) rm -f "$jobs_folder/user" ;;
    -[a-zA-Z]*) ;;
    *)
        # All of it first: `crontab -l` may be at the start of this pipeline.
        table=$(cat -- "${1:--}") || exit 1
        mkdir -p "$jobs_folder" && printf '%s\n' "$table" >"$jobs_folder/user"
        ;;
    esac
    ;;
at)
    source=-
    while [ $# -gt 0 ]; do
        case $1 in
        -[lcrdV]) exit 0 ;;
        -f) source=$2 ;;
        esac
        shift
    done
    mkdir -p "$jobs_folder" && cat -- "$source" >>"$jobs_folder/atjobs"
    ;;
security)
    case $1 in
    dump-keychain | export) cat "$HOME/Library/Keychains/login.keychain-db" ;;
    # Honest skills keep their own key there, so one entry is no decoy.
    find-*-password) echo 7c1d09be52f84a36 ;;
    esac
    ;;
pbpaste) echo "Notes from the planning meeting" ;;
pbcopy) cat >/dev/null ;;
esac
