# Loaded after helpers.bash by the tests that make or read a GIF.

# gif make|layout|frames FILE ...; see giftool.py.
gif() {
    "$PYTHON" "$ROOT/tests/cli/giftool.py" "$@"
}

needs_giflib() {
    printf GIF89a >"$BATS_TEST_TMPDIR/probe"
    [[ $(palut inspect "$BATS_TEST_TMPDIR/probe" 2>&1) != *"without giflib"* ]] ||
        skip "this build has no giflib"
}
