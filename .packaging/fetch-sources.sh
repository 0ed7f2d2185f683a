#!/bin/sh
# Unpacks Debian's source of the libraries that the self-contained programs carry, each in a folder
# of DIR. It asks the mirrors that this machine takes its packages from, but keeps its lists under
# DIR, so it needs no root and changes nothing in the system.
# Usage: fetch-sources.sh DIR
set -eu

mkdir -p "$1"
cd "$1"
rm -rf apt libpng zlib libdeflate giflib mimalloc
mkdir -p apt/lists/partial apt/parts apt/cache
cd apt

# shellcheck disable=SC2016 # apt's own variables
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Origin: Debian' 'Created-By: Packages' 'Component: main' | sort -u >sources.list
if [ ! -s sources.list ]; then
    echo "apt knows no Debian mirror: run 'apt-get update', or set LIBRARY_SOURCES to a directory" \
        "with the sources of libpng, zlib, libdeflate, giflib and mimalloc, in folders of those names" >&2
    exit 1
fi

private() {
    tool=$1
    shift
    "$tool" -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts="$PWD/parts" \
        -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD/cache" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

# suites_with PACKAGE: those that list its source, the one with the newest first.
suites_with() {
    private apt-cache madison "$1" | awk '{sub("/main$", "", $6); print $3, $6}' | sort -rV |
        awk '!seen[$2]++ {print $2}'
}

# fetch PACKAGE FOLDER. A mirror can list an update before it has the files.
fetch() {
    for suite in $(suites_with "$1"); do
        if private apt-get -qq source --download-only --only-source "$1/$suite" >/dev/null; then
            dpkg-source -q --no-check --no-copy -x "$1"_*.dsc "../$2" # apt has checked it
            return
        fi
        echo "warning: could not fetch $1 from $suite, whose fixes the package will lack" >&2
        rm -f "$1"_*
    done
    echo "no mirror gave the source of $1" >&2
    exit 1
}

private apt-get -qq update
fetch libpng1.6 libpng
fetch zlib zlib
fetch libdeflate libdeflate
fetch giflib giflib
fetch mimalloc mimalloc
cd ..
rm -r apt
