#!/usr/bin/env bats

load dist

unpack() {
    tar -xzf "$DIST/palut-$VERSION-linux-$(uname -m).tar.gz" --strip-components 1
}

@test "the static program needs no loader or library, and runs the main job" {
    unpack
    readelf --program-headers --dynamic bin/palut >headers
    grep -q LOAD headers
    run -1 grep -E 'INTERP|NEEDED' headers
    gives "palut $VERSION" bin/palut --version
    runs_the_main_job bin/palut
}

@test "the static program writes the pixels that the ordinary build does" {
    unpack
    writes_the_same_pixels "$PWD/bin/palut"
}

@test "the tarball has the manual, the completions and the notices" {
    unpack
    ls share/man/man1/palut.1 share/man/man5/palut-formats.5 share/bash-completion/completions/palut
    has_notices NOTICES.txt
    grep -q 'Rich Felker' NOTICES.txt
    grep -q 'Daan Leijen' NOTICES.txt
}
