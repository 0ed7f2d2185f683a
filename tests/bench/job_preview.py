"""What it costs to look at every sprite."""

import json
from pathlib import Path

from harness import Bench, Entrant, run
from job_sprites import swap_entrant

BATCH_BUDGET_MIB = 256


def preview_entrant(bench: Bench, label: str, name: str, *inputs: object) -> Entrant:
    """The number of pages is not known beforehand, so they get a folder, which each run makes."""
    folder = bench.work / label.replace(" ", "-")
    command = [bench.palut, "preview", "-q", "-o", folder / name, *inputs]
    return Entrant(label, ["sh", "-c", 'mkdir -p "$0" && exec "$@"', folder, *command], folder)


def preview(bench: Bench) -> None:
    """Previews of every sprite, against the batch memory budget and an exact swap."""
    sprites, swapped = bench.corpus / "sprites", bench.work / "swapped"
    entrants = [
        preview_entrant(bench, "sheets", "all.png", sprites),
        preview_entrant(bench, "sheets of a comparison", "all.png", "--compare", sprites, swapped),
        preview_entrant(bench, "a page", "all.html", sprites),
    ]
    _, *results = bench.race(swap_entrant(bench, "exact swap", sprites, swapped), *entrants)
    report = json.loads(run(*entrants[0].command, "--json"))
    shown = {Path(file["input"]) for file in report["files"] if Path(file["output"]).exists()}
    bench.require(f"all {len(shown)} sprites are on {len(report['pages'])} pages", shown == set(sprites.rglob("*.png")))
    for entrant, result in zip(entrants, results):
        bench.at_most(f"memory of {entrant.label}", result.memory / 2**20, BATCH_BUDGET_MIB, "MiB")


JOBS = {"preview": preview}
