// One file, large, with its palette and its ranges.
/* global byId, make, setPressed, setZoom, stepZoom, zoomToFit, Painter, PalettePanel, RangesPanel */
/* exported Viewer */
"use strict";

const STAGE_PADDING = 16;
const LARGEST_FIT = 48;

class Viewer {
    /** @param {string[]} columns @param {number | null} firstZoom @param {(column: number) => void} choose */
    constructor(columns, firstZoom, choose) {
        this.firstZoom = firstZoom;
        this.stage = byId("stage");
        this.easel = byId("easel");
        this.palette = new PalettePanel();
        this.ranges = new RangesPanel((light) => (this.palette.passing = light));
        /** @type {Row | null} */
        this.row = null;
        /** @type {Cell | null} the one that was last asked for */
        this.cell = null;
        /** @type {Painter | null} */
        this.painter = null;
        /** @type {number | null} the user's, or none while the picture is fitted to the stage */
        this.chosenZoom = null;
        this.zoom = 1;
        /** @type {{x: number, y: number} | null} */
        this.pixel = null;

        this.sets = columns.map((name, column) => {
            const button = make("button", "", name);
            button.addEventListener("click", () => choose(column));
            return button;
        });
        byId("sets").append(...this.sets);
        this.easel.addEventListener("pointermove", (event) => this.pointAt(event));
        this.easel.addEventListener("pointerdown", (event) => this.pointAt(event));
        // A finger leaves as it is lifted, which is when its owner wants to read.
        this.easel.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && this.setPixel(null));
        // A page that opens at a picture has its focus nowhere yet.
        document.body.addEventListener("keydown", (event) => {
            if (event.target === this.stage || event.target === document.body) this.movePixel(event);
        });
        this.stage.addEventListener("blur", () => this.setPixel(null));
        new ResizeObserver(() => this.resize()).observe(this.stage, { box: "border-box" });
    }

    /** @param {Row} row @param {number} column */
    async show(row, column) {
        const cell = (this.cell = row.cells[column]);
        const painter = cell.picture && (await Painter.open(cell.picture));
        if (cell !== this.cell) return;
        if (row !== this.row) this.chosenZoom = this.firstZoom;
        const same = row === this.row && painter?.picture.width === this.painter?.picture.width &&
            painter?.picture.height === this.painter?.picture.height;
        if (!same) this.setPixel(null);
        this.row = row;
        this.painter?.canvas.remove();
        this.painter = painter;
        if (painter) this.easel.prepend(painter.canvas);

        const data = cell.picture?.data;
        byId("name").textContent = byId("name").title = row.name;
        byId("summary").textContent = [data?.title, data?.summary].filter(Boolean).join(" · ");
        byId("verdict").textContent = cell.verdict;
        byId("verdict").className = cell.state;
        byId("playback").hidden = !cell.picture?.moves;
        byId("blend").hidden = !cell.picture?.ranges.length;
        this.sets.forEach((button, each) => setPressed(button, each === column));
        this.palette.show(painter);
        this.ranges.show(cell.picture);
        this.resize();
        this.showFrame();
    }

    close() {
        this.painter?.canvas.remove();
        this.row = this.cell = this.painter = null;
        this.palette.show(null);
    }

    /** One zoom fits all the row's pictures, so that a flip moves nothing. */
    resize() {
        const room = [this.stage.offsetWidth, this.stage.offsetHeight].map((side) => side - 2 * STAGE_PADDING);
        const pictures = this.row?.cells.flatMap((cell) => cell.picture ?? []) ?? [];
        const fits = pictures.map((picture) => zoomToFit(picture, room[0], room[1]));
        this.zoom = this.chosenZoom ?? Math.min(LARGEST_FIT, ...fits);
        setZoom(this.easel, this.zoom);
    }

    /** About the middle of the stage. @param {number} way */
    changeZoom(way) {
        const { stage } = this;
        const x = (stage.scrollLeft + stage.clientWidth / 2) / stage.scrollWidth;
        const y = (stage.scrollTop + stage.clientHeight / 2) / stage.scrollHeight;
        this.chosenZoom = stepZoom(this.zoom, way);
        this.resize();
        stage.scrollTo(x * stage.scrollWidth - stage.clientWidth / 2, y * stage.scrollHeight - stage.clientHeight / 2);
    }

    paint() {
        if (this.painter?.paint(this.palette.light)) this.showFrame();
        this.palette.describe(this.pixel);
    }

    showFrame() {
        if (!this.painter?.picture.moves) return;
        const { picture, shown } = this.painter;
        const pace = shown.timeline ? ` · ${Number(shown.timeline.fps.toFixed(2))} fps` : "";
        byId("frame").textContent = `frame ${shown.frame} of ${picture.frames}${pace}`;
        this.palette.recolor();
    }

    // ---- Pointing ----

    /** Brings it within the picture. @param {{x: number, y: number} | null} pixel */
    setPixel(pixel) {
        const picture = this.painter?.picture;
        /** @param {number} place @param {number} side */
        const within = (place, side) => Math.max(0, Math.min(Math.floor(place), side - 1));
        this.pixel = pixel && picture ? { x: within(pixel.x, picture.width), y: within(pixel.y, picture.height) } : null;
        byId("cursor").hidden = !this.pixel;
        byId("cursor").style.cssText = this.pixel ? `--x: ${this.pixel.x}; --y: ${this.pixel.y}` : "";
    }

    /** @param {PointerEvent} event */
    pointAt(event) {
        const { left, top } = this.easel.getBoundingClientRect();
        this.setPixel({ x: (event.clientX - left) / this.zoom, y: (event.clientY - top) / this.zoom });
    }

    /** @param {KeyboardEvent} event */
    movePixel(event) {
        const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
        if (!way || !this.painter || event.altKey) return;
        event.preventDefault();
        const { width, height } = this.painter.picture;
        const stride = event.shiftKey ? 8 : 1;
        const from = this.pixel;
        this.setPixel(from ? { x: from.x + stride * way[0], y: from.y + stride * way[1] } : { x: width / 2, y: height / 2 });
        byId("cursor").scrollIntoView({ block: "nearest", inline: "nearest" });
    }
}
