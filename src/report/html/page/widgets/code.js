// Listings of CUDA and PTX.
import { h } from "./dom.js";

const CUDA_TOKENS = new RegExp([
    /(\/\/.*|\/\*.*?\*\/|^\s*#.*)/,
    /("(?:\\.|[^"\\])*"|\b\d[\w.]*)/,
    /\b(__\w+|threadIdx|blockIdx|blockDim|gridDim|if|else|for|while|do|switch|case|break|continue|return)\b/,
].map((part) => part.source).join("|"), "g");
const PTX_TOKENS = /(\/\/.*)|((?<![\w%$.])-?\d[\w.]*)|((?<=^(?:@\S+ )?)[a-z][\w.:]*)/g;

/**
 * @param {string} text
 * @param {"cuda" | "ptx"} language
 */
export function highlighted(text, language) {
    const code = h("code");
    let end = 0;
    for (const match of text.matchAll(language === "cuda" ? CUDA_TOKENS : PTX_TOKENS)) {
        code.append(text.slice(end, match.index),
            h(`span.${match[1] ? "remark" : match[2] ? "literal" : "keyword"}`, match[0]));
        end = (match.index ?? 0) + match[0].length;
    }
    code.append(text.slice(end));
    return code;
}

/**
 * @param {Excerpt[]} sources
 * @param {Place} place
 * @param {number} context lines on each side
 */
export function linesAround(sources, place, context) {
    const lines = sources.find((source) => source.file === place.file)?.lines ?? [];
    return lines.filter(([number]) => Math.abs(number - (place.line ?? 0)) <= context);
}

/**
 * @param {[number, string][]} lines
 * @param {number | null} current
 * @param {(line: number) => import("./dom.js").Content} [tag] what to show beside a line
 */
export function snippet(lines, current, tag) {
    return h("div.listing", { tabindex: 0 }, h("div.sheet", lines.map(([number, text]) =>
        h("div.line", { "aria-current": number === current && "true" },
            h("span.number", number), tag && h("span.tags", tag(number)), highlighted(text, "cuda")))));
}

/**
 * A figure on a bar of its size.
 * @param {number} share
 * @param {string} text
 */
export function heatCell(share, text) {
    return h("span.heat", { style: `--share:${Math.round(100 * (share || 0))}%` }, text);
}
