// The scripts are not modules, which could not be put into one file without a bundler. So each
// names what it takes from the others, and what it gives them.
/* exported pick, byId, make, isPressed, setPressed, counted, stepZoom, zoomToFit, zoomText, setZoom */
"use strict";

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 * @returns {T}
 */
function pick(selector, type, within = document) {
    const found = within.querySelector(selector);
    if (found instanceof type) return found;
    throw new Error(`the page has no ${selector}`);
}

/** @param {string} id */
function byId(id) {
    return pick(`#${id}`, HTMLElement);
}

/**
 * Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
    const element = document.createElement(tag);
    element.className = className;
    element.append(...children);
    return element;
}

/** @param {Element} button */
function isPressed(button) {
    return button.getAttribute("aria-pressed") === "true";
}

/** @param {Element} button @param {boolean} pressed */
function setPressed(button, pressed) {
    button.setAttribute("aria-pressed", String(pressed));
}

/** @param {number} count @param {string} one @param {string} many */
function counted(count, one, many = `${one}s`) {
    return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

const ZOOMS = [1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];

/** @param {number} zoom @param {number} way 1 or -1 */
function stepZoom(zoom, way) {
    return (way > 0 ? ZOOMS.find((each) => each > zoom) : ZOOMS.findLast((each) => each < zoom)) ?? zoom;
}

/**
 * The largest that fits. If it enlarges, it is whole in the screen's pixels, so that all are alike.
 * @param {{width: number, height: number}} picture @param {number} width @param {number} height
 */
function zoomToFit(picture, width, height) {
    const fit = Math.min(Math.max(width, 1) / picture.width, Math.max(height, 1) / picture.height);
    return fit >= 1 ? Math.max(1, Math.floor(fit * devicePixelRatio) / devicePixelRatio) : fit;
}

/** @param {number} zoom */
function zoomText(zoom) {
    return zoom >= 1 ? `×${Number(zoom.toFixed(1))}` : `${Math.round(100 * zoom)}%`;
}

/** @param {HTMLElement} holder of canvases @param {number} zoom */
function setZoom(holder, zoom) {
    holder.style.setProperty("--scale", String(zoom));
    holder.classList.toggle("reduced", zoom < 1);
}
