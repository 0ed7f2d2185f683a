#!/bin/sh
# Writes the manual as HTML, starting at DIR/index.html. Usage: manual.sh DIR VERSION
set -eu

mkdir -p "$1"
cp .packaging/manual.css "$1"
for page in man/*.[1-8]; do
    html=$1/${page#man/}.html
    mandoc -T html -I "os=palut $2" -O 'style=manual.css,man=%N.%S.html' "$page" >"$html"
    # Pages of other programs are not there to link to.
    sed -i -E 's/ href="(lib)?palut/ HREF="\1palut/g; s/(class="Xr") href="[^"]*"/\1/g; s/ HREF=/ href=/g' "$html"
done
cp "$1/palut.1.html" "$1/index.html"
