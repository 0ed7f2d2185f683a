"""Makes and reads GIF files for the command tests, with none of palut's code.

make FILE WxH BLOCK...   a block is a frame, or table=COLOURS, loop=N, comment=TEXT or crng=HEX
layout FILE              prints the blocks in the same words, with a frame's box for its rows
frames FILE              prints the frames as Pillow shows them, with - for a transparent pixel

A frame is rows of indices between slashes, and then any of :at=X,Y :table=COLOURS :clear=INDEX
:delay=N :dispose=N and :interlace. Colours are as in pngtool.py.
"""

import struct
import sys
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageSequence

from pngtool import NAMED

LETTERS = {color: letter for letter, color in NAMED.items()}
LOOP, CRNG = b"NETSCAPE2.0", b"CRNG\0\0\0\0" + b"1.0"


def sub_blocks(data: bytes) -> bytes:
    parts = (data[at : at + 255] for at in range(0, len(data), 255))
    return b"".join(bytes([len(part)]) + part for part in parts) + b"\0"


def table_of(colors: str) -> tuple[int, bytes]:
    """The flags that announce a table, and its bytes."""
    rgb = b"".join(bytes.fromhex(NAMED.get(color, color)) for color in colors.split(",") if color)
    bits = max(1, (len(rgb) // 3 - 1).bit_length())
    return (0x80 | bits - 1, rgb.ljust(3 << bits, b"\0")) if rgb else (0, b"")


def literal_codes(indices: list[int]) -> bytes:
    """LZW that compresses nothing: a clear code before each index keeps every code at 9 bits."""
    codes = [code for index in indices for code in (256, index)] + [257]
    number = sum(code << 9 * place for place, code in enumerate(codes))
    return b"\x08" + sub_blocks(number.to_bytes((9 * len(codes) + 7) // 8, "little"))


def frame_of(text: str) -> bytes:
    grid, *settings = text.split(":")
    given = {key: value for key, _, value in (setting.partition("=") for setting in settings)}
    rows = [[int(index) for index in row.split(",")] for row in grid.split("/")]
    if "interlace" in given:
        rows = rows[::8] + rows[4::8] + rows[2::4] + rows[1::2]
    flags = int(given.get("dispose", 1)) << 2 | ("clear" in given)
    control = struct.pack("<BHB", flags, int(given.get("delay", 10)), int(given.get("clear", 0)))
    flags, table = table_of(given.get("table", ""))
    x, y = map(int, given.get("at", "0,0").split(","))
    descriptor = struct.pack("<4HB", x, y, len(rows[0]), len(rows), flags | ("interlace" in given) << 6)
    return b"!\xf9" + sub_blocks(control) + b"," + descriptor + table + literal_codes(sum(rows, []))


def make(path: Path, size: str, *blocks: str) -> None:
    flags, table, body = 0, b"", b""
    for block in blocks:
        key, _, value = block.partition("=")
        if key == "table":
            flags, table = table_of(value)
        elif key == "loop":
            body += b"!\xff\x0b" + LOOP + sub_blocks(struct.pack("<BH", 1, int(value)))
        elif key == "crng":
            body += b"!\xff\x0b" + CRNG + sub_blocks(bytes.fromhex(value))
        elif key == "comment":
            body += b"!\xfe" + sub_blocks(value.encode())
        else:
            body += frame_of(block)
    screen = struct.pack("<2H3B", *map(int, size.split("x")), flags, 0, 0)
    path.write_bytes(b"GIF89a" + screen + table + body + b";")


def name_of(rgb: bytes) -> str:
    return LETTERS.get(rgb.hex(), rgb.hex())


def describe(path: Path) -> Iterator[str]:
    with path.open("rb") as file:

        def read_table(flags: int) -> str:
            return ",".join(name_of(file.read(3)) for _ in range(2 << (flags & 7)))

        def read_sub_blocks() -> bytes:
            return b"".join(iter(lambda: file.read(file.read(1)[0]), b""))

        if (flags := file.read(13)[10]) & 0x80:
            yield f"table={read_table(flags)}"
        control = ""
        while (mark := file.read(1)) != b";":
            if mark == b",":
                x, y, width, height, flags = struct.unpack("<4HB", file.read(9))
                table = f":table={read_table(flags)}" if flags & 0x80 else ""
                yield f"{width}x{height}:at={x},{y}{table}{control}" + ":interlace" * (flags >> 6 & 1)
                file.read(1)
                read_sub_blocks()
                continue
            label, data = file.read(1), read_sub_blocks()
            if label == b"\xf9":
                flags, delay, clear = struct.unpack("<BHB", data)
                control = f":clear={clear}" * (flags & 1) + f":delay={delay}:dispose={flags >> 2 & 7}"
            elif label == b"\xfe":
                yield f"comment={data.decode()}"
            elif data.startswith(LOOP):
                yield f"loop={int.from_bytes(data[12:], 'little')}"
            else:
                yield f"crng={data[11:].hex()}" if data.startswith(CRNG) else data[:11].decode()


def frames(path: Path) -> Iterator[str]:
    with Image.open(path) as animation:
        for frame in ImageSequence.Iterator(animation):
            rgba = frame.convert("RGBA").tobytes()
            names = [name_of(rgba[at : at + 3]) if rgba[at + 3] else "-" for at in range(0, len(rgba), 4)]
            yield "/".join(",".join(names[at : at + frame.width]) for at in range(0, len(names), frame.width))


if __name__ == "__main__":
    action, name, *words = sys.argv[1:]
    if action == "make":
        make(Path(name), *words)
    else:
        print(*{"layout": describe, "frames": frames}[action](Path(name)))
