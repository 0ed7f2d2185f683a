#!/usr/bin/env bats
# Scripts and programs that were written against the release.

load ../cli/helpers

# Every command, option, letter and choice of a program's --help.
words() {
    local name
    for name in $("$1" --help | sed -n 's/^  \([a-z-]*\)  .*/\1/p'); do
        "$1" "$name" --help | sed -En 's/^  (-., | {4})(--[a-z-]+)( [^ ]+)?.*/\2 \1 \3/p' | tr '|' ' ' |
            awk -v name="$name" '{for (i = 1; i <= NF; i++) if ($i ~ /^-|^[a-z0-9-]+$/) print name, $1, $i}'
    done | sort -u
}

@test "every released command, option, letter and choice is still there" {
    words "$RELEASED/build/palut" >old
    words "$PALUT" >new
    grep -qx 'build-lut --mode smooth' old
    # --help leaves out a general option that makes no difference to the command.
    comm -23 old new >unlisted
    run -1 grep -vE ' --(effort|metric|swatch|jobs|max-pixels) ' unlisted
    for name in $(cut -d' ' -f1 unlisted | uniq); do
        palut "$name" -e 1 --effort 1 -M rgb --metric oklab -w 1 --swatch 1 -j 1 --jobs 1 \
            --max-pixels 1 --help
    done
}

@test "the released cmd/ does the main job, and cycles, on this library" {
    local program=$RELEASED/relinked
    png make in.png --palette K,R,G,B 0,1,2,3
    "$program" extract-palette -o base.hex in.png
    "$program" build-lut --from base.hex --to ffffff,0000ff,00ff00,ff0000 -o lut.png
    "$program" apply-lut --lut lut.png -o out.png in.png
    gives ffffff,0000ff,00ff00,ff0000 png pixels out.png
    "$program" render-cycle --range 1-3 -d frames in.png
    gives 000000,0000ff,ff0000,00ff00 png pixels frames/in-0001.png
}
