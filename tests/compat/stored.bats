#!/usr/bin/env bats
# The release writes each kind of stored file, and this build reads it.

load ../cli/helpers
load ../cli/cycling

RANGES='0-2:7.5 3-5:192/35:reverse 6-8:8:pingpong 9-11:10000:sine 1-4:0.25:half-sine'
# Version 1, then low, high, mode, numerator and denominator for each.
CYCL=$(printf 01 && printf %02x%02x%02x%08x%08x 0 2 0 15 2 3 5 1 192 35 6 8 2 8 1 9 11 3 10000 1 1 4 4 1 4)

released() {
    "$RELEASED/build/palut" "$@"
}

cycling_art() {
    png make in.png --palette "$(colors 12)" 0,1,2,3,4,5 6,7,8,9,10,11
    tr ' ' '\n' <<<"$RANGES" >typed.ranges
    released build-cycle --ranges typed.ranges --ranges-out old.ranges -o old.png in.png
    gives "$CYCL" png chunk old.png cyCL
}

# inspected KEY FILE: that member of the file's report, or each of its items.
inspected() {
    palut inspect --json "$2" | jq -r "[.files[0].$1] | flatten[]"
}

# through LUT: prints the pixels that it makes of in.png.
through() {
    palut apply-lut -q --lut "$1" -o out.png in.png && png pixels out.png
}

@test "a cyCL chunk gives every range, with its exact rate and its mode" {
    cycling_art
    gives "$RANGES" inspected ranges old.png
    palut apply-lut --from 0000ff --to ff0000 -o out.png old.png
    gives "$RANGES" inspected ranges out.png
}

@test "a ranges file gives every range" {
    cycling_art
    gives "$RANGES" member ranges palut build-cycle --ranges old.ranges -o out.png in.png
}

@test "a ranges file of runs that were found, which has no rates, gives the same ranges" {
    released reorder-indices --ranges-out old.ranges -o in.png "$RELEASED/tests/sample/waterfall.png"
    grep -qxE '[0-9]+-[0-9]+' old.ranges
    gives "$(member ranges released build-cycle --ranges old.ranges -o old.png in.png)" \
        member ranges palut build-cycle --ranges old.ranges -o out.png in.png
}

@test "a swAP chunk gives every pair, and is read in place of the pixels" {
    png make in.png R,B,123456,123457
    released build-lut --from ff0000,0000ff,123456 --to 0000ff,ff0000,abcdef -o old.png
    gives 0000ff,ff0000,abcdef,123457 through old.png

    # The pixels say the same, so only a chunk that differs from them shows that it is read.
    "$PYTHON" -c 'import png
chunks = png.Reader("old.png").chunks()
edited = [(n, d.replace(b"\xab\xcd\xef", b"\1\2\3") if n == b"swAP" else d) for n, d in chunks]
with open("edited.png", "wb") as out:
    png.write_chunks(out, edited)'
    gives 0000ff,ff0000,010203,123457 through edited.png
}

@test "a label gives the layout and the sampling, in every layout" {
    # Nodes are 85 apart. Any other sampling would put the greys between blue and red.
    png make in.png 555555,606060,a0a0a0
    for layout in tiles strip unity column hald cube 3dl; do
        released build-lut -q --from 555555,aaaaaa --to 0000ff,ff0000 --mode nearest \
            --layout $layout --size 4 -o nearest.lut
        grep -qa 'palut-lut.*sampling=nearest' nearest.lut
        gives $layout inspected layout nearest.lut
        gives 0000ff,0000ff,ff0000 through nearest.lut
        released build-lut --layout $layout --size 4 -o linear.lut
        gives 555555,606060,a0a0a0 through linear.lut
    done
    released build-lut -o atlas.lut
    gives atlas inspected layout atlas.lut
    gives 555555,606060,a0a0a0 through atlas.lut
}

# Users' scripts read map files, and palut does not, so what must last is how they are written.
@test "a map file is the same, with merged, dropped and split entries, and for several inputs" {
    png make a.png --palette W,G,W,K,R 0,2,3,1,1
    png make b.png B,K
    png make mask.png K,K,K,K,W
    for program in released palut; do
        $program reorder-indices --by luma --compact --map $program.map -d out a.png b.png
        $program reorder-indices --by luma --mask mask.png --map $program.masked -o out.png a.png
    done
    gives "# a.png 0 2 1 1 2 2 3 0 # b.png 0 1 1 0" cat released.map
    grep -qE '^1 [0-9]+ [0-9]+$' released.masked
    cmp released.map palut.map
    cmp released.masked palut.masked
}
