// The speed and direction of each range, and the ranges file that they make.
/* global byId, pick, formatRange, parseRange, parseRate */
/* exported RangesPanel */
"use strict";

/** So many ranges were made by --flow, and those of one speed are one body of water. */
const MANY_RANGES = 8;

/** @param {CycleRange} a @param {CycleRange} b */
function movesAlike(a, b) {
    return a.rate === b.rate && a.mode === b.mode;
}

/** @param {Picture} picture */
function storedRanges(picture) {
    return (picture.data.ranges ?? []).map(parseRange);
}

/** The controls of one range. */
class RangeRow {
    /**
     * @param {CycleRange} range
     * @param {(row: RangeRow) => void} change
     * @param {(light: Light | null) => void} point
     */
    constructor(range, change, point) {
        this.content = document.importNode(pick("#range-row", HTMLTemplateElement).content, true);
        this.slider = pick(".slider", HTMLInputElement, this.content);
        this.rate = pick(".rate", HTMLInputElement, this.content);
        this.mode = pick(".mode", HTMLSelectElement, this.content);
        const ends = pick(".ends", HTMLElement, this.content);
        ends.textContent = `${range.low}–${range.high}`;
        for (const control of [this.slider, this.rate, this.mode])
            control.setAttribute("aria-label", `${control.getAttribute("aria-label")} of range ${ends.textContent}`);
        this.show(range);

        this.slider.addEventListener("input", () => {
            this.rate.value = this.slider.value;
            change(this);
        });
        this.rate.addEventListener("input", () => change(this));
        this.mode.addEventListener("change", () => change(this));
        ends.addEventListener("pointerenter", () => point(range));
        ends.addEventListener("pointerleave", () => point(null));
    }

    /** @param {CycleRange} range */
    show(range) {
        this.rate.value = range.rate;
        this.mode.value = range.mode;
        this.checkRate();
    }

    /** Brings the slider to the rate that is typed, or marks that as wrong. */
    checkRate() {
        const ratio = parseRate(this.rate.value.trim());
        this.rate.setAttribute("aria-invalid", String(!ratio));
        if (ratio) this.slider.valueAsNumber = Number(ratio[0]) / Number(ratio[1]);
        return ratio !== null;
    }
}

class RangesPanel {
    /** @param {(light: Light | null) => void} point is told of the range that the pointer is on */
    constructor(point) {
        this.point = point;
        this.file = pick("#ranges-file", HTMLTextAreaElement);
        this.linked = pick("#linked", HTMLInputElement);
        this.note = byId("ranges-note");
        /** @type {Picture | null} */
        this.picture = null;
        /** @type {RangeRow[]} */
        this.rows = [];
        byId("copy").addEventListener("click", () => this.copy());
        byId("reset").addEventListener("click", () => {
            if (this.picture) this.picture.ranges = storedRanges(this.picture);
            this.show(this.picture);
        });
    }

    /** @param {Picture | null} picture */
    show(picture) {
        this.picture = picture;
        byId("cycling").hidden = !picture?.ranges.length;
        if (!picture) return;
        const stored = storedRanges(picture);
        byId("linking").hidden = !stored.some((a) => stored.some((b) => a !== b && movesAlike(a, b)));
        this.linked.checked = stored.length > MANY_RANGES;
        this.rows = picture.ranges.map((range) => new RangeRow(range, (row) => this.change(picture, row), this.point));
        byId("ranges").replaceChildren(...this.rows.map((row) => row.content));
        this.writeFile(picture);
    }

    /** @param {Picture} picture @param {RangeRow} row */
    change(picture, row) {
        const index = this.rows.indexOf(row);
        const sound = row.checkRate();
        const motion = { rate: sound ? row.rate.value.trim() : picture.ranges[index].rate, mode: row.mode.value };
        const stored = storedRanges(picture);
        picture.ranges = picture.ranges.map((range, each) => {
            const follows = each !== index && this.linked.checked && movesAlike(stored[each], stored[index]);
            if (follows) this.rows[each].show({ ...range, ...motion });
            return follows || each === index ? { ...range, ...motion } : range;
        });
        this.writeFile(picture);
        if (!sound) this.note.textContent = "A speed is a number such as 8, 2.5 or 25/3, above 0 and at most 10000.";
    }

    /** @param {Picture} picture */
    writeFile(picture) {
        this.file.value = picture.ranges.map((range) => `${formatRange(range)}\n`).join("");
        this.file.rows = Math.min(picture.ranges.length + 1, 4);
        this.note.textContent = "";
    }

    /** A page that is embedded in another, or served without TLS, is denied the clipboard. */
    async copy() {
        try {
            await navigator.clipboard.writeText(this.file.value);
            this.note.textContent = "Copied. Save it, and give it to palut build-cycle --ranges.";
        } catch {
            this.file.select();
            this.note.textContent = "The browser keeps the clipboard from this page. Copy the selected text.";
        }
    }
}
