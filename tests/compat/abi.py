"""Lists what a built program relies on: sizes, offsets, enum values and the types of functions.

Usage: abi.py check|write HEADER LIBRARY LIST

`check` fails if a line of LIST has stopped being true; additions pass. Clang reads the header,
and a program compiled against it prints the numbers, which are those of 64-bit systems.
"""

import ctypes
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HEADING = "# What built programs rely on, on 64-bit systems. Written by `make pin-abi`; lines are only added."

Node = dict[str, Any]


def clang(header: Path, source: str, *flags: str) -> str:
    """The source goes through standard input, because ccache would replay a stale dump of a file."""
    return subprocess.check_output(["clang", "-include", str(header), *flags, "-xc", "-"], input=source, text=True)


def declarations(header: Path) -> list[Node]:
    tree = clang(header, "", "-fsyntax-only", "-Xclang", "-ast-dump=json")
    return [node for node in json.loads(tree)["inner"] if node.get("name", "").startswith("palut_")]


def members(node: Node, kind: str) -> Iterator[Node]:
    """Those of a nameless struct or union count as its parent's."""
    for member in node.get("inner", []):
        if member["kind"] == kind and "name" in member:
            yield member
        elif member["kind"] == "RecordDecl":
            yield from members(member, kind)


def facts(node: Node, library: ctypes.CDLL) -> Iterator[tuple[str, str | None]]:
    """The text of each line, and a C expression for its number if it has one."""
    name = node["name"]
    if node["kind"] == "FunctionDecl" and hasattr(library, name):
        yield f"function {name}: {node['type']['qualType']}", None
    elif node["kind"] == "TypedefDecl" and "(" in node["type"]["qualType"]:
        yield f"callback {name}: {node['type']['qualType']}", None
    elif node["kind"] == "EnumDecl":
        for value in members(node, "EnumConstantDecl"):
            yield f"value {value['name']}:", value["name"]
    elif node["kind"] == "RecordDecl" and node.get("completeDefinition"):
        yield f"size {name}:", f"sizeof({name})"
        for field in members(node, "FieldDecl"):
            # `room` is where later fields go, so only the size holds it.
            if field["name"] != "room":
                offset = f"offsetof({name}, {field['name']})"
                yield f"field {name}.{field['name']}: {field['type']['qualType']} at", offset


def describe(header: Path, library: Path) -> list[str]:
    loaded = ctypes.CDLL(str(library.resolve()))
    statements = [
        f'printf("{text} %lld\\n", (long long){number});' if number else f'puts("{text}");'
        for node in declarations(header)
        for text, number in facts(node, loaded)
    ]
    source = "\n".join(["#include <stdio.h>", "int main(void) {", *statements, "}"])
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/describe"
        clang(header, source, "-o", program)
        # Clang spells the type either way, depending on what it has read before.
        return subprocess.check_output(program, text=True).replace("_Bool", "bool").splitlines()


def check(lines: list[str], pinned: Path) -> None:
    found = dict(line.split(": ", 1) for line in lines)
    promised = dict(line.split(": ", 1) for line in pinned.read_text().splitlines() if not line.startswith("#"))
    faults = [
        f"{pinned}: {name} was {value}, and is {found.get(name, 'gone')}"
        for name, value in promised.items()
        if found.get(name) != value
    ]
    if faults:
        sys.exit("\n".join(faults))
    print(f"{pinned}: {len(promised)} lines hold; {len(found) - len(promised)} more are not pinned")


def main() -> None:
    action = sys.argv[1]
    header, library, pinned = map(Path, sys.argv[2:])
    lines = describe(header, library)
    if action == "write":
        pinned.write_text("\n".join([HEADING, *lines, ""]))
    else:
        check(lines, pinned)


if __name__ == "__main__":
    main()
