"""Usage: same_pixels.py DIR DIR. Two trees must hold the same pictures, and other files alike."""

import sys
from pathlib import Path

from PIL import Image, ImageSequence


def content(path: Path) -> object:
    """Two releases of a compressor may write one picture differently."""
    if path.suffix not in (".png", ".gif"):
        return path.read_bytes()
    with Image.open(path) as image:
        return [
            (frame.size, frame.getpalette(), frame.tobytes(), frame.convert("RGBA").tobytes(), dict(frame.info))
            for frame in ImageSequence.Iterator(image)
        ]


def files(top: Path) -> set[Path]:
    return {path.relative_to(top) for path in top.rglob("*") if path.is_file()}


def main() -> None:
    one, other = map(Path, sys.argv[1:])
    names = files(one) | files(other)
    shared = files(one) & files(other)
    unlike = [name for name in names if name not in shared or content(one / name) != content(other / name)]
    if unlike or not names:
        sys.exit(f"{len(unlike)} of {len(names)} files differ: {' '.join(sorted(map(str, unlike)))}")
    print(f"{len(names)} files are alike")


if __name__ == "__main__":
    main()
