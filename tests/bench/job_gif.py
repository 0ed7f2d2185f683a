"""GIF: a swap beside gifsicle, and rendered cycles beside ffmpeg."""

from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Entrant, ffmpeg, ffmpeg_label, run

OWN_PALETTE = "split[a][b]; [a]palettegen[p]; [b][p]paletteuse=dither=none"
CLEAR_IS_BLACK = "format=rgba,premultiply=inplace=1"


def source(animation: Path) -> list[object]:
    """Left to guess, ffmpeg takes an APNG that has a colour profile for a still."""
    return ["-f", "gif" if animation.suffix == ".gif" else "apng", "-i", animation]


def shown(animation: Path) -> list[str]:
    """A checksum of each frame, as ffmpeg plays it."""
    sums = ffmpeg(*source(animation), "-fps_mode", "passthrough", "-vf", CLEAR_IS_BLACK, "-f", "framemd5", "-")
    return [line.split()[-1] for line in run(*sums).splitlines() if not line.startswith("#")]


def gif_swap(bench: Bench) -> None:
    """Swap the colours of the largest GIF, a middling one and the smallest."""
    games = sorted((bench.corpus / "gif" / "games").glob("*.gif"), key=lambda path: path.stat().st_size)
    for game in games[-1], games[len(games) // 2], games[0]:
        old = [f"#{color[:6]}" for color in run(bench.palut, "extract-palette", game).split()[:32]]
        new = [f"#{int(color[1:], 16) ^ 0x204080:06x}" for color in old]
        ours, theirs = bench.work / f"palut-{game.name}", bench.work / f"gifsicle-{game.name}"
        swap = ["--from", ",".join(old), "--to", ",".join(new)]
        changes = [word for pair in zip(old, new) for word in ("--change-color", *pair)]
        print(f"  {len(old)} colours of {game.name}")
        palut, gifsicle = bench.race(
            Entrant("palut", [bench.palut, "apply-lut", *swap, "-o", ours, game], ours),
            Entrant("gifsicle", ["gifsicle", *changes, game, "-o", theirs], theirs),
        )
        bench.require("both show the same new frames", shown(ours) == shown(theirs) != shown(game))
        bench.at_most("size against the input", palut.size / game.stat().st_size, 1)
        speed = gifsicle.seconds / palut.seconds
        if game == games[0]:
            print(f"  speed against gifsicle {speed:.2f} x, which is that of starting the program")
        else:
            bench.at_least("speed against gifsicle", speed, 1)


def cycles(bench: Bench) -> Iterator[tuple[Path, list[object]]]:
    """Painted cycles, plain and blended, and scenes that are made to flow; each with its options."""
    for picture in sorted((bench.corpus / "cycling").glob("*.png")):
        timing: list[object] = ["--ranges", picture.with_suffix(".ranges"), "--fps=10", "--frames=24"]
        yield picture, timing
        yield picture, [*timing, "--blend"]
    for scene in sorted((bench.corpus / "scenes").glob("sp_*.png")):
        flowing = bench.work / scene.name
        run(bench.palut, "build-cycle", "--flow=down:10", "-o", flowing, scene)
        yield flowing, ["--scale=3"]


def gif_cycle(bench: Bench) -> None:
    """Render cycles as GIF, against ffmpeg with a palette made from the APNG's frames."""
    apng, ours, theirs = (bench.work / name for name in ("loop.png", "palut.gif", "ffmpeg.gif"))
    sizes, speeds, exact = [], [], True
    for picture, options in cycles(bench):
        render = [bench.palut, "render-cycle", *options, picture, "-o"]
        run(*render, apng)
        print(" ", picture.stem, options[-1])
        palut, peer = bench.race(
            Entrant("palut", [*render, ours], ours),
            Entrant(ffmpeg_label(), ffmpeg("-y", *source(apng), "-filter_complex", OWN_PALETTE, theirs), theirs),
        )
        frames = shown(apng)
        exact &= shown(ours) == frames
        speeds.append(peer.seconds / palut.seconds)
        # Past 255 colours ffmpeg merges some, and its file is then of another animation.
        if shown(theirs) == frames:
            sizes.append(palut.size / peer.size)
        else:
            print("  ffmpeg's frames are not exact")
    bench.require(f"every frame of {len(speeds)} cycles is exact", exact)
    bench.at_most(f"worst size of {len(sizes)}", max(sizes), 1)
    bench.at_least("worst speed", min(speeds), 1)


JOBS = {"gif-swap": gif_swap, "gif-cycle": gif_cycle}
