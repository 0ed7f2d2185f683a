#!/usr/bin/env bats
# check-palette: what is a stray, and how it is reported.

load helpers

check() {
    palut check-palette --palette 000000,ff0000,0000ff "$@"
}

@test "art on the palette passes in silence" {
    png make a.png --type rgba R,12345600,0000ff80
    png make b.png --palette K,G,B 0,2
    run -0 check a.png b.png
    [ -z "$output" ]
}

@test "each stray has its count, first position and nearest entry" {
    png make good.png K
    png make bad.png --type rgba R,0000f0 fe0000,0000f080
    run -1 check good.png bad.png
    [ "${lines[0]}" = "bad.png: #0000f0, 2 pixels, first at 1,0; nearest is #0000ff (entry 2)" ]
    [ "${lines[1]}" = "bad.png: #fe0000, 1 pixel, first at 0,1; nearest is #ff0000 (entry 1)" ]
    [ ${#lines[@]} = 2 ]
}

@test "--alpha makes alpha count, and a transparent entry allows no colour" {
    png make in.png --type rgba ff000080
    run -1 check --alpha in.png
    [[ $output == "in.png: #ff000080, 1 pixel"* ]]
    png make in.png W
    run -1 palut check-palette -p ffffff00,000000 in.png
}

@test "--json lists every file, with frames and places on the canvas" {
    png make 0.png K,K K,K
    png make 1.png f00000
    png animate anim.png 0.png 1.png@1,1,5,0,0
    run -1 check --json 0.png anim.png
    "$PYTHON" -c 'import json, sys
assert json.loads(sys.argv[1]) == {"files": [{"input": "0.png", "strays": []},
    {"input": "anim.png", "strays": [{"color": "#f00000", "count": 1, "x": 1, "y": 1, "frame": 1,
        "nearest": "#ff0000", "nearest_index": 1}]}], "failed": []}' "$output"
    run -1 check anim.png
    [[ $output == *"first at 1,1 of frame 1;"* ]]
}

@test "--mark paints the strays magenta and dims the rest" {
    png make in.png --type rgba K,fe000080,fe000000
    run -1 check --mark marked.png in.png
    gives 202020,ff00ff,3e3e3e00 png pixels marked.png
    says 2 "one input, and there are 2" check --mark other.png in.png marked.png
    says 2 "both an input and an output" check --mark in.png in.png
}

@test "-d marks a whole batch, and reports as without it" {
    mkdir -p art/deep
    png make art/good.png K
    png make art/deep/bad.png K,fe0000
    run -1 check -d marked art
    [ "$output" = "$(check art)" ]
    gives 202020,ff00ff png pixels marked/deep/bad.png
    gives 202020 png pixels marked/good.png
    run -1 check --json -d marked art
    gives "marked/deep/bad.png marked/good.png" jq -r '.files[].output' <<<"$output"
    run -0 check --dry-run -d unmade art/good.png
    [[ $output == "art/good.png -> unmade/good.png" && ! -e unmade ]]
    says 2 "--mark cannot go with --output-dir" check --mark one.png -d marked art/good.png
    says 2 "both an input and an output" check -d art art/good.png
    gives 000000 png pixels art/good.png
}

@test "a file that cannot be read fails the check, and an empty list passes it" {
    echo text >bad.png
    says 1 "bad.png: not a PNG" check bad.png
    run -0 check --null --files-from - </dev/null
}

@test "swatches are shown on a terminal only, and not under NO_COLOR" {
    png make in.png 010203
    NO_COLOR='' run -1 on_terminal "$PALUT" check-palette -p 000000 in.png
    [[ $output == *$'\e[48;2;1;2;3m'* ]]
    NO_COLOR=1 run -1 on_terminal "$PALUT" check-palette -p 000000 in.png
    [[ $output != *$'\e'* ]]
}

@test "the manual's commit hook checks what is staged" {
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
    git init -q
    mkdir -p bin .git/hooks 'my art'
    ln -s "$PALUT" bin/palut
    { echo '#!/bin/sh' && sed -n '/^staged=/,/^\.Ed/{/^\./d;p;}' "$ROOT/man/palut-check-palette.1"; } \
        >.git/hooks/pre-commit
    chmod +x .git/hooks/pre-commit
    commit() {
        PATH=$PWD/bin:$PATH git -c user.name=test -c user.email=test@example.org commit -qm art
    }
    palut convert-palette -o game.gpl '#ff0000'
    git add game.gpl
    commit
    png make 'my art/a.png' B
    git add 'my art'
    png make 'my art/a.png' R
    says 1 "my art/a.png: *0000ff" commit
    git add 'my art'
    png make 'my art/a.png' B
    commit
}
