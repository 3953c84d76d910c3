// Chart.js in the page's colours.
import { h, themeColour } from "./dom.js";

export function forgetCharts() {
    for (const chart of Object.values(Chart.instances)) chart.destroy();
}

/**
 * @param {string} title
 * @param {Record<string, unknown>} settings
 * @param {Record<string, unknown>} ticks
 */
export function chartAxis(title, settings, ticks) {
    const color = themeColour("faint");
    return {
        title: { display: true, text: title, color },
        grid: { color: themeColour("rule"), drawBorder: false },
        ticks: { color, maxRotation: 0, ...ticks },
        ...settings,
    };
}

/**
 * @param {string} description for those who cannot see it
 * @param {object[]} datasets
 * @param {{x: object, y: object}} scales
 * @param {Record<string, unknown>} plugins
 */
export function scatterChart(description, datasets, scales, plugins) {
    const canvas = h("canvas", { role: "img", "aria-label": description });
    const element = h("div.chart", canvas);
    const options = { animation: false, maintainAspectRatio: false, scales, plugins };
    /** @type {Chart | undefined} */
    let chart;
    /* By then the view is in the document, and has its size. */
    queueMicrotask(() => chart = new Chart(canvas, { type: "scatter", data: { datasets }, options }));
    return { element, update: () => chart?.update() };
}
