#!/usr/bin/env bats
# palut.exe from the zip, under Wine: what is particular to Windows. Run it through with-wine.sh.

load dist

setup_file() {
    unzip -q "$DIST/palut-$VERSION-windows-x86_64.zip" -d "$BATS_FILE_TMPDIR"
    export PACKAGE=$BATS_FILE_TMPDIR/palut-$VERSION-windows-x86_64
    export PALUT_EXE=$PACKAGE/palut.exe
    WINEPATH=$(windows_path "$PACKAGE") && export WINEPATH
}

EXE=$ROOT/tests/package/wine-palut.sh
SWAP=(apply-lut --from ff0000 --to 00ff00)

swap() {
    "$EXE" "${SWAP[@]}" "$@"
}

windows_path() {
    echo "Z:${1//\//\\}"
}

# in_cmd LINE...: runs them as a batch file, so that no shell but cmd.exe sees them.
in_cmd() {
    printf '%s\r\n' '@echo off' "$@" >run.bat
    wine cmd /c run.bat
}

# sprites FILE...
sprites() {
    png make sprite.tmp R,B
    for file; do install -D -m 644 sprite.tmp "$file"; done
    rm sprite.tmp
}

is_swapped() {
    gives 00ff00,0000ff png pixels "$1"
}

# Gives the test a drive of its own, as LETTER:, in the directory of that name.
add_drive() {
    mkdir "$1"
    ln -sfn "$PWD/$1" "$WINEPREFIX/dosdevices/$1:"
}

@test "palut.exe needs only the system's own libraries, and runs the main job" {
    x86_64-w64-mingw32-objdump -p "$PALUT_EXE" | sed -n 's/.*DLL Name: //p' | sort >needed
    gives "ADVAPI32.dll KERNEL32.dll msvcrt.dll" cat needed
    gives "palut $VERSION" "$EXE" --version
    runs_the_main_job "$EXE"
}

@test "it writes the pixels that Linux does" {
    writes_the_same_pixels "$EXE"
}

@test "no vector move in it counts on a stack aligned to 32 bytes" {
    x86_64-w64-mingw32-objdump -d "$PALUT_EXE" | grep ymm >vector
    run -1 grep -E 'vmov(aps|apd|dqa) .*\(%r[sb]p' vector
}

@test "the zip has the notices, and every page of the manual with working links" {
    has_notices "$PACKAGE/NOTICES.txt"
    grep -q 'Lockless Inc' "$PACKAGE/NOTICES.txt"
    grep -q 'License: ZPL' "$PACKAGE/NOTICES.txt"
    cd "$PACKAGE/manual"
    for page in "$ROOT"/man/*.[1-8]; do grep -q '</html>' "${page##*/}.html"; done
    grep -q 'href="palut-apply-lut.1.html"' index.html
    grep -ohE ' href="[^"#:]+"' ./*.html | cut -d'"' -f2 | sort -u | xargs ls
    "$EXE" --help | grep -qF 'manual\palut.1.html and manual\palut-recipes.7.html'
    "$EXE" inspect --help | grep -qF 'See manual\palut-inspect.1.html'
}

@test "names in any script are read, listed, written and reported" {
    sprites "héros/騎士 🐉.png"
    swap --json -d "выход" "héros" >report
    is_swapped "выход/騎士 🐉.png"
    gives "héros/騎士 🐉.png" jq -r '.files[0].input' report
    says 1 "palut: 無い🐉.png: cannot read: No such file" swap -o out.png "無い🐉.png"
}

@test "paths far past 260 characters work, also with --update and --in-place" {
    local deep
    deep=$(printf 'directory-with-a-rather-long-name-%02d/' {1..20})
    sprites "in/${deep}a.png"
    swap --update -d "out/$deep" in
    is_swapped "out/$deep${deep}a.png"
    swap --in-place "\\\\?\\$(windows_path "$PWD/in/${deep}a.png")"
    is_swapped "in/${deep}a.png"
}

@test "backslashes part a path, in operands, options and lists" {
    sprites art/hero/a.png art/hero/b.png art/more/deep/c.png
    printf 'art\\hero\\b.png\r\n' >art/list.txt
    swap -d "out\\red\\" 'art\hero\a.png' ".\\art\\more\\" --files-from 'art\list.txt'
    gives "out/red/a.png out/red/b.png out/red/deep/c.png" sort <(find out -type f)
    is_swapped out/red/deep/c.png
    echo 00ff00 >art/green.hex
    "$EXE" apply-lut --from ff0000 --variant 'green=art\green.hex' -d teams 'art\hero'
    is_swapped teams/green/a.png
    says 2 "both an input and an output" swap -o 'art\hero\..\hero\a.png' art/hero/a.png
    says 2 "one directory's name" "$EXE" apply-lut --from ff0000 --variant '..\up=00ff00' -d out art
}

@test "drive letters: roots, a drive's own directory, and pruning across drives" {
    add_drive p
    add_drive q
    sprites p/a.png p/sub/b.png
    swap -o 'Q:\one.png' 'p:\a.png'
    swap -d 'Q:two' 'P:a.png'
    swap --update -d "Q:\\" "P:\\"
    for file in one.png two/a.png a.png sub/b.png; do is_swapped "q/$file"; done

    sprites art/c.png art/d.png
    swap --prune -d 'Q:\out' art
    rm art/c.png
    swap --prune -d 'Q:\out' art
    gives d.png ls q/out
    says 1 "cannot make the directory" swap -d 'X:\out' art
}

@test "a network share is a root like a drive" {
    sprites share/art/a.png
    mkdir -p "$WINEPREFIX/dosdevices/unc/studio"
    ln -sfn "$PWD/share" "$WINEPREFIX/dosdevices/unc/studio/assets"
    swap --update -d '\\studio\assets\out\red' '\\studio\assets\art\*.png'
    is_swapped share/out/red/a.png
}

@test "wildcards work in cmd.exe: in any component, in either case, quoted or not, in order" {
    sprites art/{b.png,A.PNG,.hidden.png,c.pngx,é1.png} "my art"/{x,y}/hero.png "my art/z/other.png"
    in_cmd "palut ${SWAP[*]} --json -d one art\\*.png >one.json" \
        "palut ${SWAP[*]} --json -d two art\\??.png >two.json" \
        'palut check-palette -p ff0000,0000ff --json "my art\*\hero.png" >three.json'
    gives "art/A.PNG art/b.png art/é1.png" jq -r '.files[].input' one.json
    is_swapped one/A.PNG
    gives "art/é1.png" jq -r '.files[].input' two.json
    gives "my art/x/hero.png my art/y/hero.png" jq -r '.files[].input' three.json
    says 1 'art/\*.gif: cannot read: No such file' swap -d out 'art\*.gif'
}

@test "pipes and redirections carry every byte" {
    # The PNG signature holds CR LF, LF and Ctrl-Z.
    sprites in.png
    "$PALUT" "${SWAP[@]}" -o expected.png in.png
    # shellcheck disable=SC2002 # a pipe is the point
    cat in.png | swap - | cat >piped.png
    cmp expected.png piped.png
    in_cmd "palut convert-image -o - in.png | palut ${SWAP[*]} - >chained.png" \
        "palut ${SWAP[*]} - <in.png >redirected.png" "palut extract-palette --format hex in.png >text"
    is_swapped chained.png
    cmp expected.png redirected.png
    cmp text <("$PALUT" extract-palette --format hex in.png)
}

@test "NUL takes an output, and no hidden stream does" {
    sprites in.png
    swap -o NUL in.png
    says 1 "No file can have such a name" swap -o 'in.png:red.png' in.png
    says 1 "No file can have such a name" swap -o 'what?.png' in.png
    gives in.png ls -A
}

@test "a file is replaced in one step, and keeps its spelling and its read-only mark" {
    sprites Hero.png
    ln Hero.png before.png
    chmod a-w Hero.png
    swap --in-place HERO.PNG
    gives "Hero.png before.png" env LC_ALL=C ls -A
    is_swapped Hero.png
    gives ff0000,0000ff png pixels before.png
    [[ $(stat -c %A Hero.png) != *w* ]]
}

@test "a file that another program has open is left whole, and the message says why" {
    sprites in.png out.png
    # cmd.exe holds the file that it redirects to.
    says 1 "out.png: cannot write: Another program has it open" \
        in_cmd "palut ${SWAP[*]} -o out.png in.png >>out.png"
    cmp in.png out.png
    gives "" find . -name '.palut-*'
}

@test "names that differ only in case are one file" {
    sprites a/Épée.png b/éPÉE.PNG
    says 2 "would both be written to" swap -d out a b
    [ ! -e out ]
    says 2 "both an input and an output" swap -o A/ÉPÉE.png a/Épée.png

    # An output whose input has only moved and changed case is not pruned.
    swap --prune -d out a
    rm a/Épée.png
    swap --prune -d out b
    is_swapped out/Épée.png
}

@test "Ctrl-C ends a batch with whole files and no temporary one" {
    mkdir in
    "$PALUT" build-lut --hue 40 --layout strip --size 64 -o large.png
    for i in {1..2000}; do ln large.png "in/$i.png"; done
    "$EXE" apply-lut --hue 90 --jobs 2 -d out in 3>&- &
    timeout 60 sh -c 'until ls out/*.png; do sleep 0.05; done' >/dev/null 2>&1
    kill -INT $! # Wine turns it into the console's event
    wait $! || status=$?
    [ "$status" = $((0xC000013A & 0xff)) ]
    gives "" find out -type f ! -name '*.png'
    (($(find out -type f | wc -l) < 2000))
    "$EXE" apply-lut --hue 90 -o whole.png large.png
    for file in out/*.png; do cmp "$file" whole.png; done
}

@test "a console shows names as they are, and is sent no image" {
    sprites in.png
    on_terminal "$EXE" inspect 騎士.png >shown || true
    grep -q '騎.*士.*png' shown
    run -2 on_terminal "$EXE" "${SWAP[@]}" -o - in.png
    says 2 "does not go to a terminal" swap -o CON in.png
}
