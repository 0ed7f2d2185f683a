"""Measures colours in Oklch for the command tests, with none of palut's code.

Each argument after the first is a comma-separated list of hex colours.
"""

import math
import sys

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
CONES = [
    [0.4122214708, 0.5363325363, 0.0514459929],
    [0.2119034982, 0.6806995451, 0.1073969566],
    [0.0883024619, 0.2817188376, 0.6299787005],
]
OPPONENTS = [
    [0.2104542553, 0.7936177850, -0.0040720468],
    [1.9779984951, -2.4285922050, 0.4505937099],
    [0.0259040371, 0.7827717662, -0.8086757660],
]


def oklab(colors: str) -> Array:
    rgb = np.frombuffer(bytes.fromhex(colors.replace(",", "")), np.uint8).reshape(-1, 3) / 255
    light = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return np.asarray(np.cbrt(light @ np.transpose(CONES)) @ np.transpose(OPPONENTS))


def main() -> None:
    verb, *lists = sys.argv[1:]
    colors = oklab(lists[0])
    if verb == "rising":
        print("yes" if (np.diff(colors[:, 0]) > 0).all() else "no")
    elif verb == "hues":
        print(*(round(math.degrees(math.atan2(b, a))) % 360 for _, a, b in colors))
    elif verb == "largest-step":  # in thousandths
        print(round(1000 * np.linalg.norm(np.diff(colors, axis=0), axis=1).max()))
    else:  # from one colour to another: the factors of lightness and chroma, and the turn of hue
        old, new = colors[0], oklab(lists[1])[0]
        turn = complex(*new[1:]) / complex(*old[1:])
        print(f"{new[0] / old[0]:.2f} {abs(turn):.1f} {round(np.angle(turn, deg=True) / 5) * 5}")


if __name__ == "__main__":
    main()
