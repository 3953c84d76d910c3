// Figures and names in words, as the terminal report has them.

/** @param {number} number */
export function grouped(number) {
    return number.toLocaleString("en-US", { maximumFractionDigits: 2 });
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
    return `${grouped(number)} ${noun}${number === 1 ? "" : /(ch|s)$/.test(noun) ? "es" : "s"}`;
}

/**
 * Rounding makes neither a little into nothing nor most into all.
 * @param {number | null} share
 */
export function percent(share) {
    if (share === null || Number.isNaN(share)) return "–";
    const isExtreme = (share > 0 && share < 0.095) || (share > 0.99 && share < 1);
    return `${isExtreme ? Math.min(Math.max(100 * share, 0.1), 99.9).toFixed(1) : Math.round(100 * share)}%`;
}

/**
 * @param {number} value
 * @param {string[]} units each a thousand of the one before
 * @returns {string}
 */
function scaled(value, units) {
    if (value >= 999.5 && units.length > 1) return scaled(value / 1000, units.slice(1));
    return `${grouped(Number(value.toPrecision(3)))} ${units[0]}`;
}

/** @param {number} ns */
export function duration(ns) {
    return scaled(ns, ["ns", "µs", "ms", "s"]);
}

/** @param {number} bytes */
export function byteSize(bytes) {
    return scaled(bytes, ["B", "kB", "MB", "GB", "TB"]);
}

/** @param {number} bytes */
export function chipSize(bytes) {
    return bytes < 1024 ? `${bytes} B` : `${grouped(bytes / 1024)} KiB`;
}

/** @param {number} rate */
export function flopRate(rate) {
    return scaled(rate / 1e6, ["MFLOP/s", "GFLOP/s", "TFLOP/s", "PFLOP/s"]);
}

/** @param {string} text */
export function capitalised(text) {
    return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {Shape} shape */
export function volume(shape) {
    return shape[0] * shape[1] * shape[2];
}

/** @param {Shape} shape */
function axesOf(shape) {
    return shape[2] > 1 ? 3 : shape[1] > 1 ? 2 : 1;
}

/** @param {Shape} shape */
export function shapeText(shape) {
    return shape.slice(0, axesOf(shape)).map(grouped).join(" × ");
}

/**
 * "3,1" for the element with this index, x changing fastest.
 * @param {Shape} shape
 * @param {number} index
 */
export function placeIn(shape, index) {
    const row = Math.floor(index / shape[0]);
    return [index % shape[0], row % shape[1], Math.floor(row / shape[1])].slice(0, axesOf(shape)).join(",");
}

/** @param {string} path */
export function baseName(path) {
    return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {Place} place */
export function placeText(place) {
    return place.file ? `${baseName(place.file)}:${place.line}` : `line ${place.line} of the PTX`;
}

/**
 * Without its result and parameters.
 * @param {string} name
 */
export function shortName(name) {
    const MOST_COLUMNS = 70;
    let end = name.length;
    if (name.endsWith(")"))
        for (let depth = 0; end > 0 && (depth > 0 || end === name.length);)
            depth += Number(name[--end] === ")") - Number(name[end] === "(");
    const stem = name.slice(0, end).replace(/^void /, "") || name;
    return stem.length > MOST_COLUMNS ? `${stem.slice(0, MOST_COLUMNS - 1)}…` : stem;
}

/**
 * With what sets it apart from the others of its name.
 * @param {RunReport} report
 * @param {Kernel} kernel
 */
export function kernelLabel(report, kernel) {
    const hasTwin = report.kernels.some((other) =>
        other !== kernel && other.device === kernel.device && other.name === kernel.name);
    return shortName(kernel.name) + (hasTwin ? ` [${shapeText(kernel.block)}]` : "")
        + (report.devices.length > 1 ? ` on ${report.devices[kernel.device].name}` : "");
}
