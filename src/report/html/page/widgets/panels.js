// The pieces that views are laid out with.
import { clamp, h } from "./dom.js";

/** @typedef {import("./dom.js").Content} Content */

/**
 * @param {string} id
 * @param {Content} title
 * @param {Content[]} content
 */
export function card(id, title, ...content) {
    return h("section.card", { id }, h("h2", title), ...content);
}

/**
 * @param {"good" | "info" | "warn" | "bad"} tone
 * @param {string} title
 * @param {Content[]} content
 */
export function notice(tone, title, ...content) {
    const signs = { good: "✓", info: "i", warn: "!", bad: "✕" };
    return h(`div.notice.${tone}`, h("span.sign", { "aria-hidden": "true" }, signs[tone]),
        h("div", h("strong", title), " ", ...content));
}

/**
 * @param {number} share
 * @param {string} [tone]
 */
export function meter(share, tone = "") {
    return h(`span.meter.${tone}`, h("i", { style: `width:${100 * clamp(share || 0, 0, 1)}%` }));
}

/** @param {[label: Content, share: number, value: string, tone?: string][]} rows */
export function meters(rows) {
    return h("div.meters", rows.map(([label, share, value, tone]) =>
        h("div", h("span", label), meter(share, tone), h("b", value))));
}

/** @param {[id: string, label: string, value: string][]} figures */
export function stats(figures) {
    return h("dl.stats", figures.map(([id, label, value]) => h("div", h("dt", label), h("dd", { id }, value))));
}

/** @param {[classes: string, label: string, sign?: string][]} entries */
export function legend(entries) {
    return h("div.legend", entries.map(([classes, label, sign]) => h("span", h(`i.${classes}`, sign), label)));
}

/**
 * For what is wider than a phone.
 * @param {string} label
 * @param {Content[]} content
 */
export function scroller(label, ...content) {
    return h("div.scroller", { tabindex: 0, role: "group", "aria-label": label }, ...content);
}

/**
 * @param {string} label
 * @param {string[]} headings
 * @param {HTMLElement[]} rows
 */
export function table(label, headings, rows) {
    return scroller(label, h("table", h("thead", h("tr", headings.map((text) => h("th", { scope: "col" }, text)))),
        h("tbody", rows)));
}
