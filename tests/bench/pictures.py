"""Read and compare what the jobs write, without palut."""

from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import png
from PIL import Image

Array = npt.NDArray[Any]

# Björn Ottosson's definition of Oklab.
TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
)
TO_OKLAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
)


def pixels(path: Path, mode: str = "RGBA") -> Array:
    with Image.open(path) as image:
        return np.asarray(image.convert(mode))


def same_pixels(one: Path, other: Path) -> bool:
    return one.read_bytes() == other.read_bytes() or np.array_equal(pixels(one), pixels(other))


def png_names(folder: Path) -> list[Path]:
    """The PNGs under a folder, relative to it."""
    return sorted(path.relative_to(folder) for path in folder.rglob("*.png"))


def is_16_bit(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(25)[24] == 16


def pixel_data_size(folder: Path) -> int:
    """The bytes of compressed pixels in a folder's PNGs, without their metadata."""
    readers = (png.Reader(bytes=path.read_bytes()) for path in folder.rglob("*.png"))
    return sum(len(data) for reader in readers for name, data in reader.chunks() if name == b"IDAT")


def hex_colors(path: Path) -> Array:
    """A hex palette as RGB rows."""
    return np.frombuffer(bytes.fromhex(path.read_text(encoding="ascii")), np.uint8).reshape(-1, 3)


def oklab(picture: Array) -> Array:
    """Of channels from 0 to 255, which need not be whole."""
    stored = picture / 255
    linear = np.where(stored <= 0.04045, stored / 12.92, ((stored + 0.055) / 1.055) ** 2.4)
    points: Array = np.cbrt(linear @ TO_CONES.T) @ TO_OKLAB.T
    return points
