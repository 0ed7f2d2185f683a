#!/usr/bin/env bats
# The packages are unpacked, not installed, so that the tests leave the system as it is.

load dist

deb() {
    echo "$DIST/$1_${VERSION}_$(dpkg --print-architecture).deb"
}

@test "the palut package runs the main job, and names the libraries that it needs" {
    dpkg-deb -x "$(deb palut)" .
    gives "palut $VERSION" usr/bin/palut --version
    runs_the_main_job usr/bin/palut
    writes_the_same_pixels "$PWD/usr/bin/palut"
    ls usr/share/man/man1/palut.1.gz usr/share/zsh/vendor-completions/_palut usr/share/doc/palut/copyright
    for library in libc6 libpng16 libdeflate0 libgif7; do
        dpkg-deb --field "$(deb palut)" Depends | grep -q "$library"
    done
}

@test "a program builds with libpalut-dev, and runs with libpalut1 alone" {
    local folder flags
    folder=usr/lib/$(dpkg-architecture -q DEB_HOST_MULTIARCH)
    dpkg-deb -x "$(deb libpalut1)" runtime
    dpkg-deb -x "$(deb libpalut1)" both
    dpkg-deb -x "$(deb libpalut-dev)" both
    read -ra flags < <(PKG_CONFIG_PATH=both/$folder/pkgconfig pkg-config --cflags --libs \
        --define-variable="libdir=both/$folder" --define-variable=includedir=both/usr/include palut)
    cc -o example "$ROOT/tests/package/example.c" "${flags[@]}"
    rm -r both
    png make in.png R,B
    gives 2 env "LD_LIBRARY_PATH=runtime/$folder" ./example in.png
    readelf --dynamic example | grep -F '[libpalut.so.1]'
    dpkg-deb --info "$(deb libpalut1)" shlibs | grep '^libpalut 1 libpalut1'
}

@test "lintian finds no error, but that no maintainer is named" {
    lintian --fail-on none "$(deb palut)" "$(deb libpalut1)" "$(deb libpalut-dev)" >found
    run -1 grep '^E:' <(grep -vF 'unspecified <>' found)
}
