# Loaded by the tests of the packages in DIST. PALUT is the ordinary build, which they must match.
# shellcheck disable=SC2154 # helpers.bash sets ROOT

load ../cli/helpers

# runs_the_main_job PROGRAM
runs_the_main_job() {
    png make in.png R,B
    png make edited.png G,B
    "$1" extract-palette -o base.png in.png
    "$1" build-lut --from base.png --to edited.png -o lut.png
    "$1" apply-lut --lut lut.png -o out.png in.png
    gives 00ff00,0000ff png pixels out.png
}

# writes_the_same_pixels PROGRAM: over the jobs in jobs.sh.
writes_the_same_pixels() {
    sh "$ROOT/tests/package/jobs.sh" "$PALUT" expected
    sh "$ROOT/tests/package/jobs.sh" "$1" found
    "$PYTHON" "$ROOT/tests/package/same_pixels.py" expected found
}

# has_notices FILE: a line from the licence of each library that both programs carry.
has_notices() {
    grep -q 'PNG Reference Library License' "$1"
    grep -q 'Jean-loup Gailly and Mark Adler' "$1"
    grep -q 'Copyright .* Eric Biggers' "$1"
    grep -q 'GIFLIB distribution is Copyright' "$1"
}
