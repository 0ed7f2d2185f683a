#!/usr/bin/env bats
# What a file says of itself stays true, and what other programs would refuse is pointed out.

load helpers

swap() {
    palut apply-lut --from '#ff0000,#808080' --to '#00ff00,#0000ff' -o out.png in.png
}

@test "cLLI goes when colours change, and stays when they do not" {
    png make in.png --chunk cLLI=0098968000989680 R,W
    swap
    gives "IHDR IDAT IEND" png chunks out.png
    palut reorder-indices -o out.png in.png
    gives 0098968000989680 png chunk out.png cLLI
}

@test "a background colour is swapped with the pixels, at any depth and from grey" {
    png make in.png --chunk bKGD=00ff00000000 R,W
    swap
    gives 000000ff0000 png chunk out.png bKGD
    png make in.png --depth 16 --chunk bKGD=ffff00000000 ffff00000000
    swap
    gives 0000ffff0000 png chunk out.png bKGD
    png make in.png --type gray --chunk bKGD=0080 128,0
    swap
    gives 0000000000ff png chunk out.png bKGD
    png make in.png --chunk bKGD=000100020003 R
    swap
    gives 000100020003 png chunk out.png bKGD
}

@test "a background colour is matched with the pixels, when they stay true colour" {
    png make in.png --chunk bKGD=00ff00000000 R,W
    palut apply-palette -p e01020,ffffff --keep-alpha -o out.png in.png
    gives 00e000100020 png chunk out.png bKGD
    { echo e01020 && printf 'ffffff\n%.0s' {1..300}; } >long.hex
    palut apply-palette -p long.hex -o out.png in.png
    gives 00e000100020 png chunk out.png bKGD
}

@test "chunks that count pixels follow --scale, or go" {
    png make in.png --palette R,G --chunk grAb=fffffffd00000011 --chunk pHYs=000000100000002001 \
        --chunk oFFs=000000010000000200 --chunk sCAL=01310031 --chunk tEXt=410042 0,1
    palut render-cycle --range 0-1 --scale 3 -o out.png in.png
    palut render-cycle --range 0-1 --scale 3 -d frames in.png
    for file in out.png frames/in-0000.png; do
        gives fffffff700000033 png chunk $file grAb
        gives 000000300000006001 png chunk $file pHYs
        gives 000000030000000600 png chunk $file oFFs
        gives "" png chunk $file sCAL
        gives 410042 png chunk $file tEXt
    done
    palut render-cycle --range 0-1 -o out.png in.png
    gives fffffffd00000011 png chunk out.png grAb
}

@test "the shape of a pixel survives --scale, and an offset that would overflow goes" {
    png make in.png --palette R,G --chunk grAb=7000000000000000 --chunk pHYs=000000060000000500 0,1
    palut render-cycle --range 0-1 --scale 2 -o out.png in.png
    gives 000000060000000500 png chunk out.png pHYs
    gives "" png chunk out.png grAb
}

@test "a text LUT that other programs refuse earns a warning" {
    says 0 "warning: OpenColorIO reads no text LUT above size 129" \
        palut build-lut --layout cube --size 130 -o a.cube
    says 0 "warning: ffmpeg reads a .3dl file rightly only at size 17" \
        palut build-lut --size 33 -o a.3dl
    gives "" bash -c "'$PALUT' build-lut -o a.3dl 2>&1"
}

@test "every example that makes an MP4 asks for the pixel format that players take" {
    grep -h 'ffmpeg.*\.mp4' "$ROOT"/man/* >examples
    run -1 grep -v -e '-pix_fmt yuv420p' examples
}
