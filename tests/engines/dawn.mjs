// Draws jobs.json in Dawn; see scenes.py and web.py.
/* global GPUBufferUsage, GPUMapMode, GPUTextureUsage */
import { readFileSync, writeFileSync } from "node:fs";
import { create, globals } from "webgpu";

Object.assign(globalThis, globals);
const gpu = create([]);
const adapter = await gpu.requestAdapter();
const device = await adapter.requestDevice();
const format = "rgba8unorm";

const vertex = {
    module: device.createShaderModule({
        code: `
            struct Corner { @builtin(position) at: vec4f, @location(0) uv: vec2f, @location(1) color: vec4f }
            @vertex fn main(@location(0) place: vec4f, @location(1) color: vec4f) -> Corner {
                return Corner(vec4f(place.xy, 0, 1), place.zw, color);
            }`,
    }),
    buffers: [{
        arrayStride: 32,
        attributes: [0, 1].map((i) => ({ shaderLocation: i, offset: 16 * i, format: "float32x4" })),
    }],
};

/** @param {number[]} numbers @param {number} usage */
function makeBuffer(numbers, usage) {
    const buffer = device.createBuffer({ size: 4 * numbers.length, usage: usage | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 0, new Float32Array(numbers));
    return buffer;
}

/** @param {string} path */
function loadTexture(path) {
    const file = readFileSync(`${path}.raw`);
    const size = [file.readUInt32LE(0), file.readUInt32LE(4)];
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = device.createTexture({ size, format, usage });
    device.queue.writeTexture({ texture }, file, { offset: 8, bytesPerRow: 4 * size[0] }, size);
    return texture;
}

/** @param {Job} job @param {{width: number, height: number}} picture */
function corners({ sprites, size, part: [x, y, width, height] }, picture) {
    const quad = [[0, 0], [width, 0], [0, height], [0, height], [width, 0], [width, height]];
    return sprites.flatMap(({ at, tint }) => quad.flatMap(([right, down]) => [
        (2 * (at[0] + right)) / size[0] - 1, 1 - (2 * (at[1] + down)) / size[1],
        (x + right) / picture.width, (y + down) / picture.height,
        ...tint.map((level) => level / 255),
    ]));
}

/** Each name goes to the binding that the source gives it.
 * @param {Foreign} pipeline @param {string} code
 * @param {Record<string, Foreign>} textures @param {Job["uniforms"]} uniforms */
function bind(pipeline, code, textures, uniforms) {
    const entries = [...code.matchAll(/@binding\((\d+)\) \S+ (\w+):/g)].map(([, binding, name]) => ({
        binding: Number(binding),
        resource: textures[name]?.createView() ?? { buffer: makeBuffer([uniforms[name]], GPUBufferUsage.UNIFORM) },
    }));
    return device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
}

/** @param {Foreign} texture */
async function readBack(texture) {
    const { width, height } = texture;
    const bytesPerRow = Math.ceil(width / 64) * 256;
    const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
    const buffer = device.createBuffer({ size: bytesPerRow * height, usage });
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    const padded = buffer.getMappedRange();
    return Buffer.concat(Array.from({ length: height }, (_, y) => Buffer.from(padded, y * bytesPerRow, 4 * width)));
}

/** @param {Job} job */
function draw(job) {
    const code = readFileSync(job.shader, "utf8");
    const blend = { color: { srcFactor: "src-alpha", dstFactor: "one-minus-src-alpha" }, alpha: {} };
    const fragment = { module: device.createShaderModule({ code }), targets: [{ format, blend }] };
    const pipeline = device.createRenderPipeline({ layout: "auto", vertex, fragment });
    const textures = Object.fromEntries(Object.entries(job.textures).map(([name, path]) => [name, loadTexture(path)]));
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    const canvas = device.createTexture({ size: job.size, format, usage });
    const clearValue = [...job.backdrop, 255].map((level) => level / 255);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: canvas.createView(), clearValue, loadOp: "clear", storeOp: "store" }],
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bind(pipeline, code, textures, job.uniforms));
    pass.setVertexBuffer(0, makeBuffer(corners(job, textures.picture), GPUBufferUsage.VERTEX));
    pass.draw(6 * job.sprites.length);
    pass.end();
    device.queue.submit([encoder.finish()]);
    return canvas;
}

/** @type {Job[]} */
const jobs = JSON.parse(readFileSync("jobs.json"));
for (const job of jobs) {
    device.pushErrorScope("validation");
    const canvas = draw(job);
    const error = await device.popErrorScope();
    if (error) throw new Error(error.message);
    writeFileSync(job.output, await readBack(canvas));
}
writeFileSync("report.json", JSON.stringify({ name: `Dawn on ${adapter.info.device}`, calls: jobs.map(() => null) }));
process.exit(gpu ? 0 : 1); // Dawn must not be collected before now, and would keep Node.js alive
