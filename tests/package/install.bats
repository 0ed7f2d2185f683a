#!/usr/bin/env bats

load dist

# Builds source/ unoptimised, which is quick.
build() {
    MAKEFLAGS='' make -s -j2 -C source CFLAGS=-O0 "$@"
}

exported() {
    nm -P --defined-only "$@" | awk 'NF > 1 {print $1}' | sort
}

@test "the tarball installs a program, and libraries that export only palut_ names" {
    mkdir source
    tar -xzf "$TARBALL" -C source --strip-components 1
    build install PREFIX="$PWD/prefix"
    rm -r source
    runs_the_main_job prefix/bin/palut

    read -ra flags < <(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags --libs palut)
    cc -std=c11 -Wall -Wextra -Wpedantic -Werror -o example "$ROOT/tests/package/example.c" "${flags[@]}"
    gives 2 env -u LD_LIBRARY_PATH ./example in.png
    ldd example | grep -F "libpalut.so.1 => $PWD/prefix/lib/"

    cc -E -P -x c prefix/include/palut.h | grep -v ^typedef | grep -oE 'palut_[a-z0-9_]+\(' |
        tr -d '(' | sort -u >declared
    exported -g prefix/lib/libpalut.a | diff - declared
    exported -D prefix/lib/libpalut.so | diff - declared
    grep -qx palut_context_new declared

    # The same flags serve where only the archive is there.
    rm prefix/lib/libpalut.so*
    cc -o example "$ROOT/tests/package/example.c" "${flags[@]}"
    gives 2 ./example in.png
}

@test "a clone installs under DESTDIR without the optional libraries, and uninstall removes every file" {
    git clone -q "file://$ROOT" source
    build install PREFIX=/opt/palut DESTDIR="$PWD/stage" LIBDEFLATE=no GIFLIB=no
    run -1 grep -E 'deflate|gif' stage/opt/palut/lib/pkgconfig/palut.pc
    gives libpalut.so.1 readlink stage/opt/palut/lib/libpalut.so
    runs_the_main_job stage/opt/palut/bin/palut
    grep -qx libdir=/opt/palut/lib stage/opt/palut/lib/pkgconfig/palut.pc
    (cd stage/opt/palut/share &&
        ls man/man1/palut.1 man/man3/libpalut.3 man/man5/palut-formats.5 man/man7/palut-recipes.7 \
            bash-completion/completions/palut zsh/site-functions/_palut fish/*/palut.fish)
    build uninstall PREFIX=/opt/palut DESTDIR="$PWD/stage"
    gives "" find stage ! -type d
}

@test "the build prints a short line for each file, the command under V=1, and nothing under -s" {
    local object=$PWD/build/lib/core/ratio.o
    compile() {
        rm -f "$object"
        env -u MAKEFLAGS -u MAKELEVEL make --no-print-directory -C "$ROOT" BUILD="$PWD/build" "$@" "$object"
    }
    gives "  CC    $object" compile
    gives "" compile -s
    compile V=1 | grep -- -std=c11
}

@test "a library in the loader's own folders is given no run path" {
    env -u MAKEFLAGS make -n -C "$ROOT" BUILD="$PWD/build" PREFIX=/usr install >commands
    grep -F '@LIBS@' commands
    run -1 grep -F -- -rpath, commands
}
