#!/usr/bin/env bats
# Replacing files that may be the only copy.

load helpers

swap() {
    palut apply-lut --from '#ff0000' --to '#00ff00' "$@"
}

@test "a replaced file keeps its ACL and extended attributes, even when read-only" {
    png make a.png R
    setfattr -n user.artist -v someone a.png || skip "no extended attributes here"
    chmod 440 a.png
    setfacl -m u:12345:rw,g::- a.png || skip "no ACLs here"
    getfacl -n a.png >before
    swap -i a.png
    gives 00ff00 png pixels a.png
    getfacl -n a.png | diff before -
    gives someone getfattr --only-values -n user.artist a.png
}

@test "a replaced file gains no ACL from its directory" {
    mkdir art
    png make art/a.png R
    getfacl -n art/a.png >before || skip "no ACLs here"
    setfacl -d -m u:12345:rw art || skip "no ACLs here"
    swap -i art
    getfacl -n art/a.png | diff before -
}

@test "a replaced file keeps its owner where that is allowed" {
    png make a.png R
    chown 12345:54321 a.png || skip "only root may give a file away"
    swap -i a.png
    gives a.png find a.png -user 12345 -group 54321
}
