"""Engines that cannot be run here, played by OpenGL with their names and conventions."""

import os
import re

import numpy as np

import opengl
from checks import Floats, Pixels, flipped, read_png
from egl import call
from opengl import Glsl, Hlsl
from scenes import Drawing, Job, over_backdrop

SRGB8_ALPHA8, FRAMEBUFFER_SRGB = 0x8C43, 0x8DB9

GAMEMAKER_VERTEX = """
attribute vec3 in_Position;
attribute vec2 in_TextureCoord;
attribute vec4 in_Colour;
varying vec2 v_vTexcoord;
varying vec4 v_vColour;
void main() { gl_Position = vec4(in_Position, 1.0); v_vTexcoord = in_TextureCoord; v_vColour = in_Colour; }
"""
GAMEMAKER_PRELUDE = "precision mediump float;\nuniform sampler2D gm_BaseTexture;\n"
PHASER_VERTEX = GAMEMAKER_VERTEX.replace("v_vTexcoord", "outTexCoord").replace("v_vColour", "outTint").replace(
    "= in_Colour", "= in_Colour.bgra")
UNITY_CG = "float4 UnityObjectToClipPos(float4 position) { return position; }"


def unity_program(source: str, gamma: bool, prelude: str = "") -> str:
    """The HLSL within the ShaderLab, with the little that it takes from Unity."""
    (program,) = re.findall(r"^CGPROGRAM\n(.*)^ENDCG$", source, re.DOTALL | re.MULTILINE)
    code: str = re.sub(r"^#pragma .*", "", program, flags=re.MULTILINE)
    defines = "#define UNITY_COLORSPACE_GAMMA\n" * gamma
    return defines + code.replace('#include "UnityCG.cginc"', prelude + UNITY_CG)


def vertices_of(job: Job) -> Floats:
    sides = read_png(job.textures["picture"]).shape[1::-1]
    offsets = opengl.CORNERS * job.part[2:]
    quads = []
    for index, tint in enumerate(job.tints):
        at = 2 * (job.place(index) + offsets) / job.size - 1
        quads.append(opengl.sprite_vertices(at, (job.part[:2] + offsets) / sides, tint))
    return np.vstack(quads)


class StandIn(Glsl):
    LANGUAGE, API, PICTURE = "", "glsl-es", ""

    @classmethod
    def draw_jobs(cls, jobs: list[Job]) -> tuple[str, list[Drawing]]:
        self = cls(cls.API, bool(os.environ["PALUT_TEST_GPU"]))
        return f"a stand-in on {self.name}", [Drawing(self.draw_job(job)) for job in jobs]

    def paint(self, job: Job, textures: dict[str, str], vertices: Floats) -> Pixels:
        stages = self.stages(job.source(self.LANGUAGE), False)
        named = {self.PICTURE if name == "picture" else name: path for name, path in textures.items()}
        return self.draw(stages, named, opengl.NEAREST, vertices, job.size, [job.uniforms]).squeeze(0)

    def draw_job(self, job: Job) -> Pixels:
        return over_backdrop(self.paint(job, job.textures, vertices_of(job)))


class GameMaker(StandIn):
    LANGUAGE, PICTURE = "gamemaker", "gm_BaseTexture"

    def stages(self, source: str, has_vertex_stage: bool) -> tuple[str, str]:
        return GAMEMAKER_VERTEX, GAMEMAKER_PRELUDE + source


class Webgl1(StandIn):
    """For a GPU that has no browser. The sprite is not premultiplied, but the result is."""

    LANGUAGE, PICTURE = "webgl1", "uMainSampler"

    def stages(self, source: str, has_vertex_stage: bool) -> tuple[str, str]:
        return PHASER_VERTEX, source

    def draw_job(self, job: Job) -> Pixels:
        pixels = self.paint(job.straight(), job.textures, vertices_of(job))
        return pixels[..., :3] + over_backdrop(pixels * np.array([0, 0, 0, 1], np.uint8))


class UnityGamma(StandIn, Hlsl):
    LANGUAGE, API, PICTURE = "unity", "hlsl", "_MainTex"
    GAMMA = True

    def stages(self, source: str, has_vertex_stage: bool) -> tuple[str, str]:
        program = unity_program(source, self.GAMMA)
        return opengl.translate(program, "vert", "vertexMain"), opengl.translate(program, "frag", "fragmentMain")

    def bind_sampler(self, program: int, name: str, unit: int) -> None:
        Glsl.bind_sampler(self, program, name, unit)

    def draw_job(self, job: Job) -> Pixels:
        """Unity has v = 0 at the bottom of every texture."""
        vertices = vertices_of(job)
        vertices[:, 5] = 1 - vertices[:, 5]
        textures = {name: flipped(path) for name, path in job.textures.items()}
        return over_backdrop(self.paint(job, textures, vertices))


class UnityLinear(UnityGamma):
    """The screen is sRGB, and so are sprites, but not textures of data."""

    GAMMA = False

    def draw_job(self, job: Job) -> Pixels:
        call("glEnable", FRAMEBUFFER_SRGB)
        self.formats = {name: SRGB8_ALPHA8 for name in ["target"] + [self.PICTURE] * (job.shader[0] == "lut")}
        return super().draw_job(job)
