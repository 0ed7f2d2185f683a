#!/bin/sh
# Stands in for palut in the command tests.
exec wine "$PALUT_EXE" "$@"
