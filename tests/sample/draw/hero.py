"""Make hero.aseprite: the knight over a shadow, standing and then bobbing.

Usage: python3 tests/sample/draw/hero.py
"""

import subprocess
import sys
from pathlib import Path

from PIL import Image

SAMPLE = Path(__file__).resolve().parent.parent
SHADOW = ",".join(".." + "K" * 16 + "..") + "/" + ",".join("K" * 20)


def main() -> None:
    with Image.open(SAMPLE / "sprites" / "knight.png") as image:
        data = image.convert("RGBA").tobytes()
    knight = "/".join(data[start : start + 128].hex(",", 4) for start in range(0, len(data), 128))
    items = ["layer name=shadow opacity=96", "layer name=knight", "tag name=stand"]
    items += ["tag name=walk first=1 last=3 direction=2"]
    items += [f"cel x=5 y=33 pixels={SHADOW}", f"cel layer=1 y=3 pixels={knight}"]
    for y in 3, 2, 0:
        items += ["frame ms=120", "cel x=5 y=33 link=0", f"cel layer=1 y={y} link=0"]
    tool = SAMPLE.parent / "cli" / "asetool.py"
    subprocess.run([sys.executable, tool, SAMPLE / "hero.aseprite", "32x36", "rgba", *items], check=True)


if __name__ == "__main__":
    main()
