// The speed and direction of each range, and the ranges file that they make.
/* global byId, pick, formatRange, parseRange, parseRate */
/* exported RangesPanel */
"use strict";

class RangesPanel {
    /** @param {(light: Light | null) => void} point is told of the range that the pointer is on */
    constructor(point) {
        this.point = point;
        this.file = pick("#ranges-file", HTMLTextAreaElement);
        this.note = byId("ranges-note");
        /** @type {Picture | null} */
        this.picture = null;
        byId("copy").addEventListener("click", () => this.copy());
        byId("reset").addEventListener("click", () => {
            if (this.picture) this.picture.ranges = (this.picture.data.ranges ?? []).map(parseRange);
            this.show(this.picture);
        });
    }

    /** @param {Picture | null} picture */
    show(picture) {
        this.picture = picture;
        byId("cycling").hidden = !picture?.ranges.length;
        if (!picture) return;
        byId("ranges").replaceChildren(...picture.ranges.map((_, index) => this.makeRow(picture, index)));
        this.writeFile(picture);
    }

    /** @param {Picture} picture */
    writeFile(picture) {
        this.file.value = picture.ranges.map((range) => `${formatRange(range)}\n`).join("");
        this.file.rows = Math.min(picture.ranges.length + 1, 8);
        this.note.textContent = "";
    }

    /** @param {Picture} picture @param {number} index */
    makeRow(picture, index) {
        const range = picture.ranges[index];
        const row = document.importNode(pick("#range-row", HTMLTemplateElement).content, true);
        const ends = pick(".ends", HTMLElement, row);
        const slider = pick(".slider", HTMLInputElement, row);
        const rate = pick(".rate", HTMLInputElement, row);
        const mode = pick(".mode", HTMLSelectElement, row);
        const readRate = () => {
            const ratio = parseRate(rate.value.trim());
            rate.setAttribute("aria-invalid", String(!ratio));
            if (ratio) slider.valueAsNumber = Number(ratio[0]) / Number(ratio[1]);
            return ratio;
        };
        const change = () => {
            const sound = readRate();
            const speed = sound ? rate.value.trim() : picture.ranges[index].rate;
            picture.ranges = picture.ranges.with(index, { ...range, rate: speed, mode: mode.value });
            this.writeFile(picture);
            if (!sound) this.note.textContent = "A speed is a number such as 8, 2.5 or 25/3, above 0 and at most 10000.";
        };

        ends.textContent = `${range.low}–${range.high}`;
        rate.value = range.rate;
        mode.value = range.mode;
        readRate();
        for (const control of [slider, rate, mode])
            control.setAttribute("aria-label", `${control.getAttribute("aria-label")} of range ${ends.textContent}`);
        slider.addEventListener("input", () => {
            rate.value = slider.value;
            change();
        });
        rate.addEventListener("input", change);
        mode.addEventListener("change", change);
        ends.addEventListener("pointerenter", () => this.point(range));
        ends.addEventListener("pointerleave", () => this.point(null));
        return row;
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
