"""A Godot project whose textures come through the engine's own importer, set as the shaders say."""

import os
import shutil
from pathlib import Path

from checks import Failure, run
from scenes import Drawing, Job, read_drawings, write_jobs

HERE = Path(__file__).parent

PROJECT_4 = """config_version=5
[rendering]
rendering_device/fallback_to_opengl3=false
[importer_defaults]
texture={"process/fix_alpha_border": false}
"""
PROJECT_3 = """config_version=4
[importer_defaults]
texture={"flags/filter": false, "process/fix_alpha_border": false, "detect_3d": false}
"""


def make_project(jobs: list[Job], language: str, renderer: str, settings: str) -> Path:
    folder = Path(renderer).absolute()
    write_jobs(jobs, language, folder)
    (folder / "project.godot").write_text(settings)
    shutil.copy(HERE / f"{language}.gd", folder / "draw.gd")
    return folder


def start(program: str, folder: Path, *arguments: str) -> None:
    """Its settings and caches stay in the folder. It goes on after an error, and only says so.

    With a PATH it would find a program to show a fatal error with, and wait for a click.
    """
    settings = [f"XDG_{kind}_HOME={folder}/.home" for kind in ("CONFIG", "DATA", "CACHE")]
    said = run("timeout", 600, "xvfb-run", "--auto-servernum", "env", "PATH=", *settings,
               shutil.which(program) or program, "--path", folder, "--audio-driver", "Dummy", *arguments).decode()
    if "SHADER ERROR" in said or "SCRIPT ERROR" in said or "custom_samplers" in said:
        raise Failure(said)


def draw_in_4(renderer: str, jobs: list[Job]) -> tuple[str, list[Drawing]]:
    folder = make_project(jobs, "godot", renderer, PROJECT_4)
    start(os.environ["GODOT"], folder, "--headless", "--import")
    start(os.environ["GODOT"], folder, "--rendering-method", renderer, "--script", "draw.gd")
    return read_drawings(jobs, folder)


def draw_in_3(renderer: str, jobs: list[Job]) -> tuple[str, list[Drawing]]:
    folder = make_project(jobs, "godot3", renderer, PROJECT_3)
    # The editor of 3.2 may crash on its way out, once its work is done.
    try:
        start("godot3", folder, "--video-driver", "GLES2", "--editor", "--quit")
    except Failure:
        if not all(Path(f"{texture}.import").exists() for texture in folder.glob("*.png")):
            raise
    start("godot3", folder, "--video-driver", renderer, "--script", "draw.gd")
    return read_drawings(jobs, folder)
