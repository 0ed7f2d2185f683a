"""Reads contact sheets for the command tests, with none of palut's code but its font.

find SHEET SCALE IMAGE...   prints X,Y of each place where the opaque image stands, so enlarged
reads SHEET TEXT            prints how many times the text is written on the sheet
box SHEET COLOUR            prints the WxH that holds all pixels of the colour, and their count
many DIR COUNT SIDE         writes images of one colour each, of various sizes up to SIDE
tally SCALE DIR SHEET...    fails unless the sheets hold each of those images once, and whole
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Grid = NDArray[np.int32]
FONT = Path(__file__).parents[2] / "lib/preview/font.txt"
LETTERS = [*map(chr, range(32, 127)), "…", *map(chr, range(192, 256))]


def colors_of(path: str | Path) -> Grid:
    rgb = np.asarray(Image.open(path).convert("RGB"), np.int32)
    return rgb[..., 0] << 16 | rgb[..., 1] << 8 | rgb[..., 2]


def enlarged(grid: Grid, scale: int) -> Grid:
    return grid.repeat(scale, 0).repeat(scale, 1)


def places(whole: Grid, part: Grid) -> list[tuple[int, int]]:
    height, width = part.shape
    cells = sorted(np.ndindex(height, width), key=lambda at: -int(part[at]))  # ink first, which is rare
    top, left = cells[0]
    ys, xs = np.nonzero(whole[top:, left:] == part[top, left])
    inside = (ys + height <= whole.shape[0]) & (xs + width <= whole.shape[1])
    ys, xs = ys[inside], xs[inside]
    for y, x in cells[-1], *cells:  # then a gap, which rules out flat areas
        same = whole[ys + y, xs + x] == part[y, x]
        ys, xs = ys[same], xs[same]
    return list(zip(xs.tolist(), ys.tolist()))


def count_text(sheet: str, text: str) -> int:
    lines = FONT.read_text().splitlines()
    glyphs = [divmod(LETTERS.index(letter), 16) for letter in text]
    rows = ["".join(lines[13 * band + y][6 * x : 6 * x + 5] + "." for band, x in glyphs) for y in range(12)]
    word = np.array([[mark == "#" for mark in row] for row in rows], np.int32)
    ink = (colors_of(sheet) >> 16 > 128).astype(np.int32)
    return sum(len(places(ink, enlarged(word, scale))) for scale in (1, 2))


def write_many(folder: Path, count: int, side: int) -> None:
    """Blue is 0 or 1 and red over 0, as in no colour of the sheet's own."""
    folder.mkdir()
    for number in range(count):
        size = (2 + number * 37 % (side - 1), 2 + number * 101 % (side - 1))
        Image.new("RGB", size, (1 + number % 255, number // 255, 1)).save(folder / f"{number:04}.png")


def tally(scale: int, folder: Path, sheets: list[str]) -> None:
    found: Counter[int] = Counter()
    for sheet in sheets:
        colors = colors_of(sheet)
        values, counts = np.unique(colors[colors & 255 == 1], return_counts=True)
        found.update(dict(zip(values.tolist(), counts.tolist())))
    wanted = {int(grid[0, 0]): grid.size * scale**2 for grid in map(colors_of, folder.iterdir())}
    sys.exit(0 if found == wanted else f"{len(found.items() ^ wanted.items())} images are wrong")


def main(verb: str, *words: str) -> None:
    if verb == "find":
        for image in words[2:]:
            for x, y in places(colors_of(words[0]), enlarged(colors_of(image), int(words[1]))):
                print(f"{x},{y}")
    elif verb == "reads":
        print(count_text(*words))
    elif verb == "box":
        ys, xs = np.nonzero(colors_of(words[0]) == int(words[1], 16))
        print(f"{np.ptp(xs) + 1}x{np.ptp(ys) + 1} {len(xs)}" if len(xs) else "none")
    elif verb == "many":
        write_many(Path(words[0]), int(words[1]), int(words[2]))
    else:
        tally(int(words[0]), Path(words[1]), list(words[2:]))


if __name__ == "__main__":
    main(*sys.argv[1:])
