// Joins the controls to the grid and the viewer. The address says which file the viewer has, so
// that a link can lead to it, and the browser's own way back leads to the grid.
/* global byId, pick, isPressed, setPressed, zoomText, clock, counted, Picture, Grid, Viewer */
"use strict";

/** Each key presses the button with that id, if it is on show. @type {Record<string, string>} */
const KEYS = {
    Escape: "back", "[": "previous", "]": "next", c: "changed", f: "flip", p: "pause", b: "blend",
    "-": "zoom-out", "+": "zoom-in", "=": "zoom-in", ",": "step-back", ".": "step",
};

/** @param {Row} row @param {number} column */
function addressOf(row, column) {
    const query = new URLSearchParams({ file: row.name });
    if (column) query.set("column", String(column));
    return `#${query}`;
}

class Page {
    /** @param {Data} data */
    constructor(data) {
        /** @type {Row[]} */
        this.rows = data.rows.map(({ name, cells }, number) => ({
            name,
            number,
            cells: cells.map((cell) => ({ ...cell, picture: cell.kind ? new Picture(cell) : null })),
        }));
        document.title = byId("title").textContent = data.title || "Preview";
        document.body.classList.toggle("comparison", data.columns.length > 0);
        byId("pause").hidden = !this.rows.some((row) => row.cells.some((cell) => cell.picture?.moves));
        setPressed(byId("pause"), matchMedia("(prefers-reduced-motion: reduce)").matches);
        this.filter = pick("#filter", HTMLInputElement);
        this.grid = new Grid(this.rows, data.columns, data.scale, addressOf);
        const lone = this.rows.length === 1 && !data.columns.length;
        if (lone) history.replaceState(null, "", addressOf(this.rows[0], 0));
        this.viewer = new Viewer(data.columns, (lone && data.scale) || null, (column) => {
            setPressed(byId("flip"), false);
            if (this.open) this.go(this.open.row, column);
        });
        /** @type {{row: Row, column: number} | null} */
        this.open = null;
        this.lastTick = performance.now();
        this.connectButtons();
        this.connectOthers();
        this.applyFilter();
        this.followAddress();
        this.tick();
    }

    connectButtons() {
        /** @type {Record<string, () => void>} */
        const actions = {
            back: () => (location.hash = ""),
            previous: () => this.goBy(-1),
            next: () => this.goBy(1),
            changed: () => this.applyFilter(),
            flip: () => this.flip(),
            pause: () => {},
            blend: () => (clock.blend = isPressed(byId("blend"))),
            "zoom-out": () => (this.open ? this.viewer : this.grid).changeZoom(-1),
            "zoom-in": () => (this.open ? this.viewer : this.grid).changeZoom(1),
            "step-back": () => this.step(-1),
            step: () => this.step(1),
        };
        for (const [id, action] of Object.entries(actions)) {
            const button = byId(id);
            button.addEventListener("click", () => {
                if (button.hasAttribute("aria-pressed")) setPressed(button, !isPressed(button));
                action();
            });
        }
    }

    connectOthers() {
        const background = pick("#background", HTMLSelectElement);
        const custom = pick("#custom", HTMLInputElement);
        for (const control of [background, custom])
            control.addEventListener("input", () => {
                document.body.dataset.background = background.value;
                document.body.style.setProperty("--custom", custom.value);
                custom.hidden = background.value !== "custom";
            });
        this.filter.addEventListener("input", () => this.applyFilter());
        addEventListener("hashchange", () => {
            this.followAddress();
            if (this.open) byId("stage").focus();
        });
        addEventListener("keydown", (event) => this.pressKey(event));
    }

    /** @param {KeyboardEvent} event */
    pressKey(event) {
        const types = event.target instanceof Element && event.target.matches("select, [type=text], [type=search]");
        // Some keyboards need Alt, or Ctrl and Alt, for a bracket.
        if (event.metaKey || (event.ctrlKey && !event.altKey) || (types && event.key !== "Escape")) return;
        const id = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
        if (event.key === "/" && !this.open) this.filter.focus();
        else if (id && byId(id).offsetParent) byId(id).click();
        else return;
        event.preventDefault();
    }

    applyFilter() {
        this.grid.filter(this.filter.value, isPressed(byId("changed")));
        const shown = this.grid.shownRows.length;
        const differ = this.rows.filter((row) => row.cells.some((cell) => cell.state !== "same")).length;
        const part = shown < this.rows.length ? `${shown.toLocaleString("en")} of ` : "";
        const changes = this.grid.columns.length ? `, ${differ.toLocaleString("en")} changed` : "";
        byId("count").textContent = part + counted(this.rows.length, "file") + changes;
        byId("nothing").hidden = shown > 0;
    }

    // ---- The viewer ----

    followAddress() {
        const query = new URLSearchParams(location.hash.slice(1));
        const before = this.open;
        // Two rows may have one name.
        const row = [...(before ? [before.row] : []), ...this.rows].find((each) => each.name === query.get("file"));
        const column = Number(query.get("column"));
        this.open = row ? { row, column: row.cells[column] ? column : 0 } : null;
        document.body.classList.toggle("viewing", Boolean(row));
        byId("viewer").hidden = !row;
        this.showOpen();
        if (row) return;
        this.viewer.close();
        if (before) this.grid.focus(before.row, before.column);
        else byId("scroller").focus();
    }

    showOpen() {
        if (!this.open) return;
        this.viewer.show(this.open.row, isPressed(byId("flip")) ? 0 : this.open.column);
    }

    /** The first column is "before" already, so from there a flip goes to the second. */
    flip() {
        if (this.open?.column !== 0) return this.showOpen();
        setPressed(byId("flip"), false);
        this.go(this.open.row, 1);
    }

    /** @param {Row} row @param {number} column */
    go(row, column) {
        this.open = { row, column };
        history.replaceState(null, "", addressOf(row, column));
        this.showOpen();
    }

    /** Round the rows that the filter leaves. @param {number} way */
    goBy(way) {
        const rows = this.grid.shownRows;
        const row = this.open && rows.at((rows.indexOf(this.open.row) + way) % rows.length);
        if (this.open && row) this.go(row, this.open.column);
    }

    // ---- Time ----

    /** @param {number} way */
    step(way) {
        setPressed(byId("pause"), true);
        this.viewer.painter?.picture.step(way);
    }

    tick() {
        const now = performance.now();
        if (!isPressed(byId("pause"))) clock.seconds += (now - this.lastTick) / 1000;
        this.lastTick = now;
        if (this.open) this.viewer.paint();
        else this.grid.paint(isPressed(byId("flip")));
        const zoom = zoomText((this.open ? this.viewer : this.grid).zoom);
        if (byId("zoom").textContent !== zoom) byId("zoom").textContent = zoom;
        requestAnimationFrame(() => this.tick());
    }
}

new Page(JSON.parse(byId("data").textContent ?? ""));
