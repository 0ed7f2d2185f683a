// The pipeline is made by the very lines that the shader's header gives.
/* global Phaser */
import { drawJobs } from "./page.js";

// Phaser's build is no module.
await new Promise((onload) => {
    const src = "node_modules/phaser/dist/phaser.js";
    document.head.append(Object.assign(document.createElement("script"), { src, onload }));
});

/** @param {Job} job @returns {Promise<Foreign>} */
function startScene(job) {
    return new Promise((resolve) => {
        new Phaser.Game({
            type: Phaser.WEBGL,
            width: job.size[0],
            height: job.size[1],
            backgroundColor: `rgb(${job.backdrop})`,
            pixelArt: true,
            audio: { noAudio: true },
            scene: {
                /** @this {Foreign} */
                preload() {
                    for (const [name, path] of Object.entries(job.textures)) this.load.image(name, path);
                },
                create() {
                    resolve(this);
                },
            },
        });
    });
}

/** @param {Foreign} scene */
function uploadStraight({ renderer, textures }) {
    const { gl } = renderer;
    const image = textures.get("picture").getSourceImage();
    const sampling = [gl.NEAREST, gl.NEAREST, gl.CLAMP_TO_EDGE, gl.CLAMP_TO_EDGE];
    const texture = renderer.createTexture2D(0, ...sampling, gl.RGBA, image, image.width, image.height, false);
    return textures.addGLTexture("straight", texture);
}

await drawJobs(`Phaser ${Phaser.VERSION}`, async (job, source) => {
    const scene = await startScene(job);
    const { game } = scene;
    scene.cameras.main.setOrigin(0); // or a canvas of odd size is drawn half a pixel off
    const header = source.match(/(?<=^\/\/ {5}).*/gm)?.join("\n");
    const pipeline = new Function("scene", "source", `${header}\nreturn pipeline;`)(scene, source);
    for (const [name, value] of Object.entries(job.uniforms)) pipeline.set1f(name, value);
    const picture = job.uniforms.straight ? uploadStraight(scene) : scene.textures.get("picture");
    picture.add("part", 0, ...job.part);
    for (const { at, tint } of job.sprites) {
        const sprite = scene.add.image(...at, picture, "part").setOrigin(0).setPipeline("palut");
        sprite.setTint((tint[0] << 16) | (tint[1] << 8) | tint[2]).setAlpha(tint[3] / 255);
    }
    game.loop.stop();
    return {
        gl: game.renderer.gl,
        draw: () => game.step(0, 0),
        close: () => game.runDestroy(),
    };
});
