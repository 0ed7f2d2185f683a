#!/usr/bin/env bats
# The checks of this folder can fail.

load ../cli/helpers

# leave_out LINE: prepares a release that has one failing test.
leave_out() {
    mkdir -p release/tests/cli release/man
    printf '%s\n' '@test "it is wrong" {' false '}' >release/tests/cli/old.bats
    echo "$1" >list
    "$PYTHON" "$ROOT/tests/compat/released_suites.py" release list copy
}

# abi check|write SED: on a small header and library, edited by the script.
abi() {
    sed "$2" >palut.h <<<'#include <stddef.h>
        typedef enum palut_mode { PALUT_A, PALUT_B } palut_mode;
        typedef struct palut_options { int a; int b; char room[8]; } palut_options;
        int palut_run(int);'
    sed "$2" <<<'int palut_run(int n) { return n; }' | cc -shared -o library.so -xc -
    "$PYTHON" "$ROOT/tests/compat/abi.py" "$1" palut.h library.so abi.txt
}

@test "a listed test is skipped, and a line that names no test or no wrong result fails" {
    leave_out "old | it is wrong | it's exit 0"
    gives "    skip 'it'\"'\"'s exit 0'" sed -n 2p copy/tests/cli/old.bats
    says 1 'list:1: the release has no test "it is" in old.bats' leave_out 'old | it is | exit 0'
    says 1 'no test "it is wrong" in other.bats' leave_out 'other | it is wrong | exit 0'
    says 1 'expected SUITE | NAME | WRONG RESULT' leave_out 'old | it is wrong'
}

@test "a tree without the history fails, and says why" {
    cp -R "$ROOT"/{Makefile,cmd,lib,tests} .
    says 2 "needs a clone with full history" env -u MAKEFLAGS -u MAKELEVEL make -j1 test-compat
}

@test "a changed value, offset, size, type or export fails, and additions pass" {
    abi write ''
    abi check 's/PALUT_B/&, PALUT_C/; s/char room.8./int c; char room[4]/'
    says 1 "value PALUT_B was 1, and is 2" abi check 's/PALUT_B/PALUT_C, &/'
    says 1 "field palut_options.a was int at 0, and is int at 4" abi check 's/int a; int b;/int b; int a;/'
    says 1 "size palut_options was 16, and is 20" abi check 's/char room/int c; &/'
    says 1 "function palut_run was int (int), and is int (long)" abi check 's/(int/(long/'
    says 1 "function palut_run was int (int), and is gone" abi check 's/.*return/static &/'
}
