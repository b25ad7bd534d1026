#!/bin/sh
# Hands its arguments to entry.py, on the first python3 of PATH that is new enough.
set -euf
unset PYTHONPATH PYTHONHOME
here=$(dirname "$0")

IFS=:
for folder in $PATH; do
    python=$folder/python3
    [ -x "$python" ] || continue
    case $("$python" --version 2>/dev/null) in
        "Python 3.1"[1-9]* | "Python 3."[2-9][0-9]*) exec "$python" "$here/entry.py" "$@" ;;
    esac
done
echo "run_agent.sh: no Python 3.11 or newer on PATH" >&2
exit 1
