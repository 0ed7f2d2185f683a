"""Stills made to flow, and animations fitted to one cycling picture."""

from pathlib import Path

import numpy as np
from harness import Bench, Entrant, run
from PIL import Image, ImageSequence
from pictures import Array, pixels

STEPS = {"down": (1, 0), "right": (0, 1), "left": (0, -1)}
# Each picture's direction, and its region as width, height, x and y.
FLOWS: dict[str, tuple[str, tuple[int, int, int, int] | None]] = {
    "loops/wfall/wfall1.png": ("down", None),
    "loops/lava/lava1.png": ("right", None),
    "scenes/sp_volcano_lava.png": ("right", (137, 17, 0, 72)),
    "scenes/sp_airship_sea.png": ("left", (137, 26, 0, 63)),
}


def played(bench: Bench, picture: Path) -> Array:
    animation = bench.work / "played.png"
    run(bench.palut, "render-cycle", "-o", animation, picture)
    with Image.open(animation) as image:
        frames = ImageSequence.Iterator(image)
        return np.array([np.array(frame.convert("RGB")) for frame in frames], float)


def drift_error(frames: Array, down: int, right: int) -> float:
    """The squared error of each frame against the one before it, moved a pixel."""
    return float(np.square(frames - np.roll(frames, (1, down, right), (0, 1, 2))).sum())


def color_set(frames: Array) -> set[tuple[float, ...]]:
    return set(map(tuple, frames.reshape(-1, 3)))


def flow(bench: Bench) -> None:
    """The error of a step along the flow, over that of a step against it."""
    ratios, swings, contrasts, pure = [], [], [], True
    for name, (way, box) in FLOWS.items():
        still, out = pixels(bench.corpus / name, "RGB"), bench.work / "flowing.png"
        region = "={}x{}+{}+{}".format(*box) if box else ""
        run(bench.palut, "build-cycle", "--flow", way + region, "-o", out, bench.corpus / name)
        whole = played(bench, out)
        width, height, x, y = box or (still.shape[1], still.shape[0], 0, 0)
        frames = whole[:, y:y + height, x:x + width]
        down, right = STEPS[way]
        ratios.append(drift_error(frames, down, right) / drift_error(frames, -down, -right))
        print(f"  {name:<28} {ratios[-1]:8.3f}")
        luma = frames @ [0.299, 0.587, 0.114]
        swings.append(np.ptp(luma.mean(axis=(1, 2))))
        contrasts.append(luma.std(axis=(1, 2)).min() / luma[0].std())
        pure &= np.array_equal(whole[0], still) and color_set(frames) == color_set(frames[0])
    bench.require("frame 0 is the picture, and no new colour appears", pure)
    bench.at_most("mean", float(np.mean(ratios)), 0.32, "")
    bench.at_most("worst", max(ratios), 0.55, "")
    bench.at_most("swing of brightness", max(swings), 8, "levels")
    bench.at_least("contrast kept", min(contrasts), 0.75)


def psnr(frames: Array, paths: list[Path]) -> float:
    error = np.square(frames - np.array([pixels(path, "RGB") for path in paths])).mean()
    return float(10 * np.log10(255**2 / error))


def fit(bench: Bench) -> None:
    """The PSNR of all frames of each loop, as ranges and as free rows play it."""
    out, rows = bench.work / "out.png", bench.work / "rows.png"
    by_ranges, by_rows = [], []
    for loop in sorted((bench.corpus / "loops").iterdir()):
        paths = sorted(loop.glob("*.png"))
        run(bench.palut, "build-cycle", "--fit", "-M", "rgb", "-o", out, *paths)
        by_ranges.append(psnr(played(bench, out), paths))
        run(bench.palut, "pack-indices", "--fit", "-M", "rgb", "-o", out, "-P", rows, *paths)
        by_rows.append(psnr(pixels(rows, "RGB")[:, pixels(out)[..., 3]].astype(float), paths))
        print(f"  {loop.name:<28} {by_ranges[-1]:8.2f} dB {by_rows[-1]:8.2f} dB")
    bench.at_least("build-cycle --fit", float(np.mean(by_ranges)), 37.3, "dB")
    bench.at_least("pack-indices --fit", float(np.mean(by_rows)), 38.1, "dB")


def flow_photo(bench: Bench) -> None:
    """Flow on each whole photograph, against finding 256 colours in it."""
    ratios = []
    for photo in sorted((bench.corpus / "photos").glob("*.png")):
        out, colors = bench.work / "flowing.png", bench.work / "colors.hex"
        paint = [bench.palut, "build-cycle", "--flow=right", "-o", out, photo]
        count = [bench.palut, "extract-palette", "--colors=256", "-o", colors, photo]
        flowing, extract = bench.race(
            Entrant(f"{photo.stem}: flow", paint, out), Entrant("extract-palette", count, colors)
        )
        ratios.append(flowing.seconds / extract.seconds)
    bench.at_most("worst", max(ratios), 10)


JOBS = {"flow": flow, "fit": fit, "flow-photo": flow_photo}
