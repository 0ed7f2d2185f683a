"""New colours without painting them: how near ramps come to an artist's, and what mappings cost."""

from pathlib import Path

import numpy as np
from harness import Bench, Entrant, run
from job_sprites import swap_entrant
from numpy.typing import NDArray
from pictures import oklab, pixels

SOURCES = ("blue", "red", "green")


def listed(colors: NDArray[np.uint8]) -> str:
    return ",".join("#" + color.tobytes().hex() for color in colors)


def shirts(folder: Path, source: str) -> dict[str, NDArray[np.uint8]]:
    """Each shirt's colours where the source has its six, the commonest first."""
    own = pixels(folder / f"{source}.png", "RGBA").reshape(-1, 4)
    visible = np.flatnonzero(own[:, 3])
    _, first, counts = np.unique(own[visible, :3], axis=0, return_index=True, return_counts=True)
    places = visible[first[np.argsort(-counts)]]
    return {p.stem: pixels(p, "RGB").reshape(-1, 3)[places] for p in sorted(folder.glob("*.png"))}


def teams(bench: Bench) -> None:
    """Make each artist's shirt from one of its colours and another shirt."""
    errors, exact = [], True
    for source in SOURCES:
        ramps = shirts(bench.corpus / "teams", source)
        own = ramps.pop(source)
        palette, out = bench.work / f"{source}.hex", bench.work / source
        palette.write_text("".join(color.tobytes().hex() + "\n" for color in own))
        variants = [f"--variant={name}={listed(ramp[:1])}" for name, ramp in ramps.items()]
        command = [bench.palut, "apply-lut", "--mode=ramp", "--from", listed(own[:1])]
        run(*command, "--only", palette, *variants, "-d", out, palette)
        for name, painted in ramps.items():
            text = (out / name / palette.name).read_text()
            made = np.frombuffer(bytes.fromhex(text), np.uint8).reshape(-1, 3)
            exact &= np.array_equal(made[0], painted[0])
            errors.append(np.linalg.norm(oklab(made[1:]) - oklab(painted[1:]), axis=-1).mean())
    bench.require(f"the named colour lands exactly in all {len(errors)} pairs", exact)
    bench.at_most("error of the other five", float(np.mean(errors)), 0.055, "Oklab")


def mappings(bench: Bench) -> None:
    """Each kind of mapping on every sprite, against an exact swap."""
    sprites = bench.corpus / "sprites"
    named = bench.corpus / "bench-from.hex"
    swap = ["--from", named, "--to", bench.corpus / "bench-to.hex"]
    kinds: dict[str, list[object]] = {
        "ramp from one colour": ["--mode=ramp", "--from=#5478db", "--to=#db5454"],
        "ramps from 32 colours": ["--mode=ramp", *swap],
        "tolerance": [*swap, "--tolerance=4"],
        "to one colour": ["--from", named, "--to=#ffffff"],
        "hue": ["--hue=120"],
        "saturation": ["--saturation=1.3"],
        "lightness": ["--lightness=0.7"],
        "tint": ["--tint=#203060:0.4"],
        "hue of 32 colours": ["--hue=120", "--only", named],
        "swap and adjustments": [*swap, "--saturation=0.6", "--tint=#203060:0.4"],
    }
    entrants = [swap_entrant(bench, "exact", sprites, bench.work / "exact")]
    for number, (label, options) in enumerate(kinds.items()):
        out = bench.work / str(number)
        entrants += [Entrant(label, [bench.palut, "apply-lut", *options, "-d", out, sprites], out)]
    exact, *others = bench.race(*entrants)
    for label, result in zip(kinds, others):
        bench.at_most(label, result.seconds / exact.seconds, 1.5)


JOBS = {"teams": teams, "mappings": mappings}
