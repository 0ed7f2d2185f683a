"""Seeded sprite sheets in which short loops cover a few dozen pixels: lamps, flames and the like."""

from collections.abc import Callable

import numpy as np

from pictures import Array
from reorder_scenes import Random, Scene, loop_colors, ramp

TILE, TILES = 64, 8
RAMPS, SHADES = 20, 8
CLEAR = -1
Y, X = np.mgrid[:40, :40]


def lamps(random: Random, size: int) -> Array:
    """A string of lamps that do not touch, as on a runway: level, upright or isometric."""
    steps = np.full(X.shape, CLEAR)
    width = random.randint(1, 3)
    apart = width + random.randint(1, 3)
    down, across = [(0, apart), (apart, 0), (apart // 2, apart)][random.randint(3)]
    for lamp in range((len(X) - width) // apart + 1):
        steps[lamp * down :, lamp * across :][:width, :width] = lamp % size
    return steps


def marquee(random: Random, size: int) -> Array:
    """Lamps round a sign."""
    steps, apart = np.full(X.shape, CLEAR), random.randint(3, 6)
    path = [(0, i) for i in range(size)] + [(i, size) for i in range(size)]
    for lamp, (y, x) in enumerate(path + [(size - y, size - x) for y, x in path]):
        steps[y * apart :, x * apart :][:2, :2] = lamp % size
    return steps


def flame(random: Random, size: int) -> Array:
    height, width = random.randint(12, 22), random.uniform(2, 4)
    rise = (Y + abs(X - 8) * random.rand()) / random.uniform(1, 1.8) + 0.3 * random.randn(*X.shape)
    inside = (Y < height) & (abs(X - 8) < width * (Y + 2) / height + 0.4 * random.randn(*X.shape))
    return np.where(inside, np.floor(rise).astype(int) % size, CLEAR)


def beacon(random: Random, size: int) -> Array:
    turn = np.arctan2(Y - 7.5, X - 7.5) / (2 * np.pi) + random.rand()
    inside = np.hypot(Y - 7.5, X - 7.5) < random.uniform(3, 6)
    return np.where(inside, np.floor(turn * size).astype(int) % size, CLEAR)


def trickle(random: Random, size: int) -> Array:
    """A wavering line, one pixel wide."""
    course = 20 + np.cumsum(random.choice([-1, 0, 0, 0, 1], len(X)))
    return np.where(X == course[:, None], Y // random.randint(1, 3) % size, CLEAR)


def signals(random: Random, size: int) -> Array:
    """One lamp of each entry in a row, so that the loop never closes in the picture."""
    steps, apart = np.full(X.shape, CLEAR), random.randint(2, 6)
    for lamp in range(size):
        steps[8:10, lamp * apart :][:, :2] = lamp
    return steps


FIGURES: list[Callable[[Random, int], Array]] = [lamps, marquee, flame, beacon, trickle, signals]


def building(random: Random) -> Array:
    """Two walls, each a gradient through one ramp, more or less rough."""
    y, x = np.mgrid[: TILE - 16, : TILE - 16]
    shade = y * SHADES / len(y) + random.choice([0, 0.5, 1.5]) * random.randn(*x.shape)
    first = 1 + SHADES * random.randint(RAMPS, size=2)
    wall = np.where(x < random.randint(len(x)), first[0], first[1])
    return np.array(wall + np.clip(shade, 0, SHADES - 1), int)


def sheet(seed: int) -> Scene:
    """Its loops are those of FIGURES, in that order, each drawn on one to three buildings."""
    random = Random(seed)
    palette = np.vstack([[[0, 0, 255]], *(ramp(random, SHADES) for _ in range(RAMPS))])
    tiles = np.zeros((TILES * TILES, TILE, TILE), int)
    for tile in tiles:
        tile[8:-8, 8:-8] = building(random)
    loops, free = [], list(random.permutation(len(tiles)))
    for figure in FIGURES:
        size = random.randint(4, 8)
        for _ in range(random.randint(1, 4)):
            steps, wall = figure(random, size), tiles[free.pop(), 12:52, 12:52]
            wall[:] = np.where(steps == CLEAR, wall, len(palette) + steps)
        loops.append(range(len(palette), len(palette) + size))
        palette = np.vstack([palette, loop_colors(random, size, palette)])
    indices = tiles.reshape(TILES, TILES, TILE, TILE).swapaxes(1, 2).reshape(TILES * TILE, -1)
    return Scene(indices, palette.astype(np.uint8), loops)
