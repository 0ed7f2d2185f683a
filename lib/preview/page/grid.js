// All the rows, as cards on a grid of tiles. A large picture's card spans several.
// Only the pictures near the window are unpacked, which keeps thousands quick.
/* global byId, make, pick, setZoom, stepZoom, zoomText, zoomToFit, Painter */
/* exported Grid */
"use strict";

// In CSS pixels, as page.css has them.
const GAP = 8;
const PADDING = 8;
const CAPTION = 40;
const HEADING = 27;
const LINE = 17;
const LETTER = 6.5;
const FRAME = GAP + 2 * PADDING;
/** A larger picture spans several tiles, so that smaller ones can stand beside it. */
const LARGEST_TILE = 160;
/** The tiles that a picture larger than the typical one may span. */
const MOST_ACROSS = 4;
const MOST_DOWN = 3;
const MANY_ROWS = 100;

/** @typedef {{width: number, height: number}} Sides */
/** @typedef {{row: Row, element: HTMLElement, links: HTMLElement[], sides: Sides, kind: string}} Card */

/** @param {number[]} numbers */
function median(numbers) {
    return numbers.sort((a, b) => a - b)[numbers.length >> 1];
}

/**
 * A path that is too long breaks before its last words, and loses its folders first and its end last.
 * @param {string} path
 */
function pathSpans(path) {
    const start = path.lastIndexOf("/", path.length - 2) + 1;
    const name = path.slice(start);
    const end = (/(?<=^|[-_ ])[^-_ ].{4,15}$/su.exec(name) ?? /.{0,12}$/su.exec(name))?.[0] ?? "";
    const folder = make("span", "folder", make("bdi", "", path.slice(0, start)));
    return [
        make("span", "start", folder, make("span", "", name.slice(0, name.length - end.length))),
        make("span", "end", make("bdi", "", end)),
    ];
}

class Grid {
    /**
     * @param {Row[]} rows @param {string[]} columns @param {number} scale or 0
     * @param {(row: Row, column: number) => string} addressOf
     */
    constructor(rows, columns, scale, addressOf) {
        this.element = byId("grid");
        this.columns = columns;
        this.cards = rows.map((row) => this.makeCard(row, addressOf));
        const images = this.cards.filter((card) => card.kind === "image").map((card) => card.sides);
        this.typical = {
            width: median(images.map((sides) => sides.width)) ?? 32,
            height: median(images.map((sides) => sides.height)) ?? 32,
        };
        this.typicalName = median(rows.map((row) => row.name.length));
        /** Whether the rows' names have two lines. */
        this.wraps = false;
        this.zoom = scale || this.suitableZoom();
        /** @type {Map<Card, Painter[]>} */
        this.mounted = new Map();
        /** For which it was laid out. */
        this.width = 0;
        this.layOut();
        for (const card of this.cards) this.element.append(card.element);
        this.watch();
        this.element.addEventListener("keydown", (event) => this.moveFocus(event));
    }

    /** @param {Row} row @param {(row: Row, column: number) => string} addressOf @returns {Card} */
    makeCard(row, addressOf) {
        const links = row.cells.map((cell, column) => {
            const name = this.columns[column] ?? row.name;
            const summary = cell.picture?.data.summary ?? "";
            const link = make(
                "a",
                `cell ${cell.state}`,
                make("span", "stand"),
                make("span", this.columns.length ? "caption" : "caption name", ...pathSpans(name)),
                make("span", `caption ${cell.state === "same" ? "dim" : cell.state}`, make("span", "", cell.verdict || summary)),
            );
            link.href = addressOf(row, column);
            link.title = `${name}\n${summary}`;
            return link;
        });
        const element = make("article", "card", make("div", "cells", ...links));
        if (this.columns.length) element.prepend(make("h2", "name", ...pathSpans(row.name)));
        const pictures = row.cells.flatMap((cell) => cell.picture ?? []);
        const sides = {
            width: Math.max(1, ...pictures.map((picture) => picture.width)),
            height: Math.max(1, ...pictures.map((picture) => picture.height)),
        };
        return { row, element, links, sides, kind: pictures[0]?.data.kind ?? "none" };
    }

    // ---- Sizes ----

    /** Sprites get a small tile and scenes a large one, of which a row's cells fit on a line. */
    suitableZoom() {
        const side = Math.max(this.typical.width, this.typical.height);
        const across = Math.min(Math.max(this.columns.length, side > 80 ? 1 : 3), 4);
        const room = (this.element.clientWidth + GAP) / across - FRAME;
        const tile = side > 80 ? Math.min(Math.max(2 * side, 280), 520) : LARGEST_TILE;
        const wanted = Math.min(room, tile / (this.cards.length > MANY_ROWS ? 2 : 1)) / side;
        return stepZoom(wanted + 1e-6, -1);
    }

    /** @param {number} way */
    changeZoom(way) {
        const scroller = byId("scroller");
        const place = scroller.scrollTop / scroller.scrollHeight;
        this.zoom = stepZoom(this.zoom, way);
        this.layOut();
        scroller.scrollTop = place * scroller.scrollHeight;
    }

    layOut() {
        this.width = this.element.clientWidth;
        const room = this.width + GAP;
        const least = room < 700 ? 64 : 112;
        const sets = Math.max(this.columns.length, 1);
        const typical = { width: this.typical.width * this.zoom, height: this.typical.height * this.zoom };
        const span = Math.ceil((typical.width + FRAME) / (LARGEST_TILE + FRAME));
        let across = Math.max(1, Math.floor(room / Math.max(least + FRAME, (typical.width + FRAME) / span)));
        // So that typical cards fill a line, and each set stays in a column down the page.
        across -= across % ([sets * span, sets].find((tiles) => tiles <= across) ?? 1);
        const tile = {
            width: room / across,
            height: Math.max(least / 2, Math.min(typical.height, LARGEST_TILE)) + CAPTION + FRAME,
        };
        const widest = Math.max(MOST_ACROSS, Math.ceil((typical.width + FRAME) / tile.width));
        const largest = {
            width: Math.max(1, Math.min(widest, Math.floor(across / sets))) * tile.width - FRAME,
            height: Math.max(MOST_DOWN * tile.height - FRAME - CAPTION, typical.height),
        };
        this.wraps = this.typicalName * LETTER > Math.min(sets, across) * Math.max(tile.width, typical.width) - FRAME;
        this.element.classList.toggle("wraps", this.wraps);
        this.element.style.gridTemplateColumns = `repeat(${across}, minmax(0, 1fr))`;
        for (const card of this.cards) this.placeCard(card, tile, across, largest);
    }

    /** @param {Card} card @param {Sides} tile with its frame and caption @param {number} across @param {Sides} largest */
    placeCard({ element, links, sides, kind }, tile, across, largest) {
        const side = tile.width - FRAME;
        const own = kind === "palette" ? Math.min(side / 8, 32) : kind === "lut" ? Math.min(side / 56, 3) : 0;
        const wanted = own ? Math.max(1, Math.floor(own)) : this.zoom;
        const zoom = Math.min(wanted, zoomToFit(sides, largest.width, largest.height));
        const height = Math.round(sides.height * zoom);
        const wide = Math.min(across, Math.ceil((sides.width * zoom + FRAME - 0.01) / tile.width));
        const high = Math.ceil((height + FRAME + CAPTION) / tile.height);
        const onLine = Math.min(links.length, Math.floor(across / wide));
        const lines = Math.ceil(links.length / onLine);
        const stand = Math.max(height, tile.height - FRAME - CAPTION);
        const whole = lines * (stand + CAPTION + 2 * PADDING) + (this.columns.length ? HEADING : 0) + (this.wraps ? LINE : 0);

        element.style.cssText = `grid-area: span ${high * lines} / span ${wide * onLine}; min-height: ${whole}px;
            --across: ${onLine}; --stand: ${stand}px`;
        setZoom(element, zoom);
        for (const link of links) {
            const note = /** @type {HTMLElement} */ (link.lastElementChild);
            note.dataset.zoom = kind === "image" && zoom !== this.zoom ? ` · ${zoomText(zoom)}` : "";
        }
    }

    // ---- Canvases ----

    watch() {
        const cards = new Map(this.cards.map((card) => [/** @type {Element} */ (card.element), card]));
        const observer = new IntersectionObserver(
            (entries) => {
                for (const entry of entries) {
                    const card = /** @type {Card} */ (cards.get(entry.target));
                    for (const painter of this.mounted.get(card) ?? []) painter.canvas.remove();
                    this.mounted.delete(card);
                    if (entry.isIntersecting) this.mount(card);
                }
            },
            { root: byId("scroller"), rootMargin: "50% 0px" },
        );
        for (const card of this.cards) observer.observe(card.element);
        new ResizeObserver(() => this.width !== this.element.clientWidth && this.layOut()).observe(byId("scroller"));
    }

    /** Each later cell also gets the first one's picture, so that a flip is instant. @param {Card} card */
    mount(card) {
        /** @type {Painter[]} */
        const painters = [];
        this.mounted.set(card, painters);
        /** @param {Cell} cell @param {HTMLElement} link @param {string} role */
        const add = async ({ picture }, link, role) => {
            const painter = picture && (await Painter.open(picture));
            if (!painter || this.mounted.get(card) !== painters) return;
            painter.canvas.classList.add(role);
            painters.push(painter);
            pick(".stand", HTMLElement, link).append(painter.canvas);
        };
        card.row.cells.forEach((cell, column) => {
            add(cell, card.links[column], column ? "after" : "first");
            if (column) add(card.row.cells[0], card.links[column], "before");
        });
    }

    /** @param {boolean} flipped */
    paint(flipped) {
        this.element.classList.toggle("flipped", flipped);
        for (const painters of this.mounted.values())
            for (const painter of painters)
                if (!painter.canvas.classList.contains(flipped ? "after" : "before")) painter.paint();
    }

    // ---- Choosing ----

    /** Shows the rows whose names have every word. @param {string} words @param {boolean} changedOnly */
    filter(words, changedOnly) {
        const wanted = words.normalize().toLowerCase().split(/\s+/);
        for (const { row, element } of this.cards) {
            const name = row.name.normalize().toLowerCase();
            const same = row.cells.every((cell) => cell.state === "same");
            element.hidden = (changedOnly && same) || !wanted.every((word) => name.includes(word));
        }
    }

    get shownRows() {
        return this.cards.filter((card) => !card.element.hidden).map((card) => card.row);
    }

    /** @param {Row} row @param {number} column */
    focus(row, column) {
        this.cards[row.number].links[column].focus();
    }

    /** Left and right go by the files' order; up and down to the nearest card that way. @param {KeyboardEvent} event */
    moveFocus(event) {
        const cards = this.cards.filter((card) => !card.element.hidden);
        const card = cards.find((each) => each.element.contains(document.activeElement));
        if (!card || !event.key.startsWith("Arrow") || event.altKey) return;
        event.preventDefault();
        const column = card.links.findIndex((link) => link === document.activeElement);
        if (event.key === "ArrowLeft" || event.key === "ArrowRight") {
            const links = cards.flatMap((each) => each.links);
            links[links.indexOf(card.links[column]) + (event.key === "ArrowLeft" ? -1 : 1)]?.focus();
            return;
        }
        const here = card.element.getBoundingClientRect();
        let [nearest, least] = [card, Infinity];
        for (const other of cards) {
            const there = other.element.getBoundingClientRect();
            const along = event.key === "ArrowDown" ? there.top - here.bottom : here.top - there.bottom;
            const distance = along + Math.max(0, there.left - here.left, here.left - there.right + 2 * GAP);
            if (along >= 0 && distance < least) [nearest, least] = [other, distance];
        }
        nearest.links[column].focus();
    }
}
