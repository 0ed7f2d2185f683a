#!/bin/sh
# Prints the licence notices of all that is linked into a self-contained program.
# Usage: notices.sh LIBRARY_SOURCES musl|mingw
set -eu
cd "$1"

heading() {
    printf '\n======== %s ========\n\n' "$*"
}

library() {
    if [ -f "$1/debian/changelog" ]; then
        heading "$1, from Debian's source package $(dpkg-parsechangelog -l "$1/debian/changelog" -S Version)"
    else
        heading "$1"
    fi
}

debian_package() {
    version=$(dpkg-query -W -f '${Version}' "$2")
    heading "$1, from Debian's package $2 $version"
}

echo "This program contains the libraries below. Their terms cover them, not palut itself."
library libpng
cat libpng/LICENSE
library zlib
sed '/\*\//q' zlib/zlib.h
library libdeflate
cat libdeflate/COPYING
library giflib
cat giflib/COPYING
sed '/\*\//q' giflib/openbsd-reallocarray.c

if [ "$2" = musl ]; then
    library mimalloc
    cat mimalloc/LICENSE
    debian_package musl musl
    cat /usr/share/doc/musl/copyright
else
    # Of that file, the paragraphs on what is linked: not the tools, the tests or the profiler.
    debian_package "The MinGW-w64 runtime and winpthreads" mingw-w64-common
    awk -v RS= -v ORS='\n\n' '/^Files: (\*|mingw-w64-crt|mingw-w64-libraries\/winpthreads)/ &&
        !/^Files: [^\n]*(profile|tests_pthread)/ || /^License: / && !/^License: L?GPL/' \
        /usr/share/doc/mingw-w64-common/copyright
fi

heading libgcc
echo "The compiler's support routines are used under the GCC Runtime Library Exception, version 3.1,"
echo "which puts no terms on this program."
