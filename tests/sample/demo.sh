#!/bin/sh
# Run palut on the sample art, showing each command. Usage: demo.sh PALUT OUTPUT_DIR
set -eu

binary=$1
out=$2
sample=$(dirname "$0")

# Words with a # are shown in quotes, as they must be typed.
palut() {
    echo "\$ palut $*" | sed "s/#[0-9a-f]*/'&'/g"
    "$binary" "$@"
}

mkdir -p "$out"

echo
echo "Make two teams from the blue one, by naming one colour for each:"
palut apply-lut --mode ramp --from '#3277d9' -v red='#db5454' -v gold='#e0b030' \
    -d "$out/teams" "$sample/sprites"

echo
echo "Make the water in a still picture flow, and play it:"
palut build-cycle --flow "down:16=$sample/falls-mask.png" --flow "shimmer=$sample/pool-mask.png" \
    -o "$out/scene.png" "$sample/still.png"
palut render-cycle --scale 3 -o "$out/flowing.png" "$out/scene.png"

echo
echo "The pictures are in $out; a web browser plays the last."
