"""Dithering photographs: how near they come to their sources from a distance, and how fast."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from harness import FFMPEG, Bench, Entrant, ffmpeg_label, run
from job_quantize import each_photo, oklab_error, psnr
from pictures import Array, oklab, pixels, png_names

Measure = Callable[[Array, Array], float]

SPECK = 0.3  # in Oklab


def blurred(picture: Array) -> Array:
    """After a 1-4-6-4-1 filter both ways."""
    result = picture.astype(float)
    for _ in range(2):
        wide = np.pad(result, ((2, 2), (0, 0), (0, 0)), mode="edge")
        taps = (weight * wide[at : at + len(result)] for at, weight in enumerate((1, 4, 6, 4, 1)))
        result = np.sum(list(taps), axis=0).swapaxes(0, 1) / 16
    return result


def blurred_psnr(before: Array, after: Array) -> float:
    return psnr(blurred(before), blurred(after))


def blurred_oklab_error(before: Array, after: Array) -> float:
    return oklab_error(blurred(before), blurred(after))


def specks(before: Array, after: Array) -> float:
    return float(100 * np.mean(np.linalg.norm(oklab(before) - oklab(after), axis=2) > SPECK))


def mean_over_photos(bench: Bench, measure: Measure, out: Path) -> float:
    photos = bench.corpus / "photos"
    pairs = ((pixels(photos / n, "RGB"), pixels(out / n, "RGB")) for n in png_names(photos))
    return float(np.mean([measure(*pair) for pair in pairs]))


def made_by(entrant: Entrant) -> Path:
    run(*entrant.command)
    return entrant.output


def blue_kept(source: Path, result: Path) -> float:
    """The share of its chroma that the clearly blue part of a picture keeps."""
    before, after = (oklab(blurred(pixels(path, "RGB")))[..., 1:] for path in (source, result))
    blue = before[..., 1] < -0.03
    own, kept = before[blue].mean(axis=0), after[blue].mean(axis=0)
    return float(100 * (own @ kept) / (own @ own))


def few_colors(bench: Bench) -> None:
    """Reduce each photograph to 16 and to 32 colours, with Floyd-Steinberg."""
    for count in 16, 32:
        script = f'"$0" extract-palette -c {count} "$1" | "$0" apply-palette -p - -D floyd -o "$2" "$1"'
        ours = made_by(each_photo(bench, f"palut {count}", script))
        script = f'OMP_NUM_THREADS=1 pngquant --output "$2" {count} "$1"'
        theirs = made_by(each_photo(bench, f"pngquant {count}", script))
        own, peer = (mean_over_photos(bench, blurred_psnr, out) for out in (ours, theirs))
        bench.at_least(f"{count}: blurred PSNR", own, peer, "dB")
        own, peer = (mean_over_photos(bench, blurred_oklab_error, out) for out in (ours, theirs))
        bench.at_most(f"{count}: blurred Oklab error", own / peer, 1)
        parrots = bench.corpus / "photos" / "kodim23.png"
        bench.at_least(f"{count}: the parrot's blue", blue_kept(parrots, ours / parrots.name), 67, "%")


def paletteuse(bench: Bench, palette: str, dither: str) -> Entrant:
    """ffmpeg, whose palette must be a picture of 256 pixels."""
    colors = run(bench.palut, "convert-palette", palette).split()
    raw = bench.work / f"{palette}.rgb"
    raw.write_bytes(bytes.fromhex("".join((colors + colors[-1:] * 256)[:256])))
    script = (
        f'"{FFMPEG}" -nostdin -loglevel error -i "$1" -f rawvideo -pix_fmt rgb24 -s 16x16 -i "{raw}"'
        f' -lavfi paletteuse=dither={dither} -compression_level 1 "$2"'
    )
    entrant = each_photo(bench, f"{palette}-{dither.partition(':')[0]}", script)
    return Entrant(ffmpeg_label(), entrant.command, entrant.output)


def applied(bench: Bench, palette: str, dither: str) -> Entrant:
    out = bench.work / f"palut-{palette}-{dither}"
    options = "--palette", palette, "--dither", dither, "-d", out
    return Entrant(f"palut {dither}", [bench.palut, "apply-palette", *options, bench.corpus / "photos"], out)


def ordered(bench: Bench) -> None:
    """Ordered dither to small fixed palettes."""
    for palette in "db16", "pico8":
        theirs = made_by(paletteuse(bench, palette, "bayer:bayer_scale=0"))
        peer = mean_over_photos(bench, blurred_oklab_error, theirs)
        for dither in "bayer8", "blue-noise":
            ours = made_by(applied(bench, palette, dither))
            what = f"{dither} to {palette}"
            bench.at_most(f"{what}: specks", mean_over_photos(bench, specks, ours), 0.2, "%")
            bench.at_most(f"{what}: error", mean_over_photos(bench, blurred_oklab_error, ours) / peer, 1)


def dither_speed(bench: Bench) -> None:
    """Dither the photographs to DB32."""
    for dither, peers, target in ("floyd", "floyd_steinberg", 5), ("bayer8", "bayer:bayer_scale=0", 4):
        entrants = applied(bench, "db32", dither), paletteuse(bench, "db32", peers)
        palut, peer = bench.race(*entrants)
        for entrant in entrants:
            run(bench.palut, "check-palette", "--palette", "db32", entrant.output)
        own, theirs = (mean_over_photos(bench, blurred_oklab_error, each.output) for each in entrants)
        bench.at_most(f"{dither}: blurred Oklab error", own / theirs, 1)
        bench.at_least(f"{dither}: speed against the peer", peer.seconds / palut.seconds, target)


JOBS = {"few-colors": few_colors, "ordered": ordered, "dither-speed": dither_speed}
