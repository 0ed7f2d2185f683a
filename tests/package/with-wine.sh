#!/bin/sh
# Runs a command with a Wine of its own standing by, which saves seconds on each program's start.
# Usage: with-wine.sh PREFIX COMMAND...
set -eu

export WINEPREFIX="$1" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
unset DISPLAY
shift
mkdir -p "$WINEPREFIX"
# What stays running must hold none of our streams, or whoever reads them would wait for it.
quietly() {
    "$@" </dev/null >>"$WINEPREFIX/log" 2>&1 || { echo "$1 failed: see $WINEPREFIX/log" >&2; exit 1; }
}
quietly wineserver --persistent
trap 'wineserver --kill' EXIT
quietly wine wineboot
"$@"
