"""Reads a sparse LUT by the text of palut-formats(5), in 32-bit floats, with none of palut's code.

sparsetool.py palettes KIND COUNT         write a reference, 0.hex, and two variants, 1.hex and 2.hex
sparsetool.py check FILE REFERENCE VARIANT...
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
from PIL import Image

Array = npt.NDArray[Any]


def write_palettes(kind: str, count: int) -> None:
    random = np.random.default_rng(count)
    side = int(np.ceil(count ** (1 / 3) - 1e-9))
    cube = np.indices((side,) * 3).reshape(3, -1).T[:count] @ [65536, 256, 1]
    reference = {
        "random": random.choice(1 << 24, count, replace=False),
        "grays": np.arange(count) * (256 // count) * 0x010101,
        "lattice": cube * (256 >> (side - 1).bit_length()),
        "dark": cube,
    }[kind]
    for number, colors in enumerate([reference, *random.integers(0, 1 << 24, (2, count))]):
        Path(f"{number}.hex").write_text("".join(f"{color:06x}\n" for color in colors))


def read_palette(path: str) -> Array:
    return np.frombuffer(bytes.fromhex(Path(path).read_text()), np.uint8).reshape(-1, 3)


def column(colors: Array, keys: Array, width: int) -> Array:
    total = ((colors.astype(np.float32) + 256) * keys).sum(axis=1, dtype=np.float32)
    found: Array = (total % 4099 % width).astype(int)
    return found


def check(path: str, palettes: list[Array]) -> None:
    texels = np.asarray(Image.open(path))
    height, width, _ = texels.shape
    colors = palettes[0]
    assert width <= min(4096, 16 * len(colors)), width
    mark, count, shape, key = texels[-1, :: width // 4]
    assert (texels[-1] == np.repeat([mark, count, shape, key], width // 4, axis=0)).all()
    assert bytes(mark) == b"pal" and list(count) == [1, len(palettes) - 1, 0]
    assert [1 << int(each) for each in shape] == [width, height, 1]
    columns = column(colors, texels[-2, column(colors, key, width)], width)
    for row in range(height - 2):
        assert (texels[row, columns] == palettes[row if row < len(palettes) else 0]).all(), row


if __name__ == "__main__":
    if sys.argv[1] == "palettes":
        write_palettes(sys.argv[2], int(sys.argv[3]))
    else:
        check(sys.argv[2], [read_palette(path) for path in sys.argv[3:]])
