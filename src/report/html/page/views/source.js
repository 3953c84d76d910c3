// CUDA beside PTX. Choosing a line in either marks its fellows in the other.
import { samePlace } from "../model/rows.js";
import { heatCell, highlighted } from "../widgets/code.js";
import { button, roving, segmented } from "../widgets/controls.js";
import { fill, h, reveal } from "../widgets/dom.js";
import { baseName, grouped, percent, placeText } from "../widgets/format.js";
import { card, notice, stats } from "../widgets/panels.js";

/** @typedef {import("../run.js").Context} Context */
/** @typedef {(spending: Spending, all: Spending[]) => [share: number, text: string]} Heat */

/** @param {Cost | null} cost */
function meanCost(cost) {
    const mean = (/** @type {number} */ units) => Number((units / (cost?.requests || 1)).toFixed(1));
    return cost ? `${mean(cost.units)} / ${mean(cost.ideal)}` : "";
}

/**
 * @param {Context} context
 * @returns {[name: string, meaning: string, heat: Heat][]}
 */
function heatsFor({ kernel, device }) {
    const weight = kernel.times ? "cycles" : "executed";
    /** @type {Map<Spending[], {sum: number, most: number}>} */
    const scales = new Map();
    /** @type {Heat} */
    const time = (spending, all) => {
        const scale = scales.get(all) ?? all.reduce(({ sum, most }, each) =>
            ({ sum: sum + each[weight], most: Math.max(most, each[weight]) }), { sum: 0, most: 0 });
        scales.set(all, scale);
        return [spending[weight] / scale.most, spending[weight] ? percent(spending[weight] / scale.sum) : ""];
    };
    /** @type {Heat} */
    const divergence = ({ lanes, executed, divergences }) =>
        [1 - lanes / executed / device.lanes, `${divergences ? "⋔ " : ""}${(lanes / executed).toFixed(1)}`];
    /** @type {(space: "global" | "shared") => Heat} */
    const waste = (space) => ({ [space]: cost }) => [cost ? 1 - cost.ideal / cost.units : 0, meanCost(cost)];
    return [
        kernel.times
            ? ["Time", `The share of ${device.warpWord}s' cycles that goes on issuing the line, or waiting to.`, time]
            : ["Instructions", "The share of all instructions.", time],
        ["Divergence", `Active lanes, of ${device.lanes}. The bar is the idle ones, and ⋔ a branch that parted them.`,
            divergence],
        ["Sectors", "Sectors of 32 bytes in the mean request / its ideal. The bar is the waste.", waste("global")],
        ["Conflicts", "Passes through the banks in the mean request / its ideal. The bar is the waste.",
            waste("shared")],
    ];
}

/**
 * @typedef {object} Entry
 * @property {Place} place
 * @property {Spending | undefined} spending
 * @property {HTMLElement} element
 */

/**
 * @param {Place} place
 * @param {Spending | undefined} spending
 * @param {HTMLElement} code
 * @returns {Entry}
 */
function listingEntry(place, spending, code) {
    const element = h("div.line", { "data-line": place.line },
        h("span.number", { title: placeText(place) }, place.line), heatCell(0, ""), code);
    return { place, spending, element };
}

/** @param {Kernel} kernel */
function cudaListing(kernel) {
    /** @type {Entry[]} */
    const entries = [];
    const sheet = h("div.sheet", kernel.sources.flatMap(({ file, lines }) => {
        const spent = new Map(kernel.lines.filter((line) => line.file === file).map((line) => [line.line, line]));
        const texts = new Map([...[...spent.keys()].map((line) => /** @type {const} */ ([line, ""])), ...lines]);
        const numbers = [...texts.keys()].sort((a, b) => a - b);
        return [
            h("div.heading", { title: file }, baseName(file), !lines.length && " (the file could not be read)"),
            ...numbers.flatMap((line, index) => {
                entries.push(listingEntry({ file, line }, spent.get(line), highlighted(texts.get(line) ?? "", "cuda")));
                const { element } = entries[entries.length - 1];
                return index && line > numbers[index - 1] + 1 ? [h("div.gap", "⋯"), element] : [element];
            }),
        ];
    }));
    return { entries, pane: h("div.listing.tall", { id: "cuda", role: "listbox", "aria-label": "CUDA" }, sheet) };
}

/**
 * @param {Context} context
 * @param {Spending | undefined} spending
 * @param {string} title
 * @param {Spending[]} all
 */
function spendingStrip({ report, kernel, device }, spending, title, all) {
    if (!spending?.executed) return [h("h3", title), h("p.faint", "Nothing is run for this line.")];
    const { executed, lanes, divergences, cycles, global, shared } = spending;
    const stall = cycles ? kernel.lines.find((line) => line === spending)?.stall : undefined;
    return [h("div", h("h3", title), stall && h("p.faint", `Waits mostly for ${report.stalls[stall][1]}.`)), stats([
        ["line-time", "Time", kernel.times ? percent(cycles / all.reduce((sum, each) => sum + each.cycles, 0)) : "–"],
        ["line-executed", "Instructions", grouped(executed)],
        ["line-lanes", "Active lanes", `${(lanes / executed).toFixed(1)} of ${device.lanes}`],
        ["line-divergences", "Divergent branches", grouped(divergences)],
        ["line-sectors", "Sectors", global ? grouped(global.units) : "–"],
        ["line-conflicts", "Bank conflicts", shared ? grouped(shared.units - shared.ideal) : "–"],
    ])];
}

/** @param {Context} context */
export function sourceView(context) {
    const PAGE_ROWS = 1000;
    const { kernel, rows, wishes } = context;
    const heats = heatsFor(context);
    const cuda = cudaListing(kernel);
    const ptxPane = h("div.listing.tall", { id: "ptx", role: "listbox", "aria-label": "PTX" });
    const strip = h("section.card.strip", { "aria-live": "polite" });
    const meaning = h("p.faint");
    const markLine = roving(cuda.entries.map((entry) => entry.element), chooseLine);
    let heat = 0;
    /** Only so much of a long listing is in the document. */
    let page = { first: -1, entries: /** @type {Entry[]} */ ([]), mark: markLine };

    function paint() {
        meaning.textContent = heats[heat][1];
        for (const [entries, all] of /** @type {const} */ ([[cuda.entries, kernel.lines], [page.entries, rows]]))
            for (const { spending, element } of entries)
                if (spending?.executed) element.children[1].replaceWith(heatCell(...heats[heat][2](spending, all)));
    }
    /** @param {number} row */
    function turnTo(row) {
        const first = row - row % PAGE_ROWS;
        if (first === page.first) return;
        const shown = rows.slice(first, first + PAGE_ROWS);
        const entries = shown.map((each) => listingEntry(each, each,
            highlighted(each.text + (each.kind === "fused" ? "  // fused into its sum" : ""), "ptx")));
        page = { first, entries, mark: roving(entries.map((entry) => entry.element), (at) => chooseRow(first + at)) };
        /** @type {(text: string, to: number) => HTMLElement | undefined} */
        const turner = (text, to) => rows[to] && button(text, () => {
            chooseRow(to);
            page.entries[to - page.first].element.focus();
        });
        fill(ptxPane, h("div.sheet", turner("Earlier instructions", first - 1),
            shown.map(({ heading, label }, index) =>
                [heading && h("div.heading", heading), label && h("div.label", `${label}:`), entries[index].element]),
            turner("Later instructions", first + PAGE_ROWS)));
        paint();
    }
    /** @param {Place} place */
    function markFellows(place) {
        for (const entry of page.entries) entry.element.classList.toggle("linked", samePlace(entry.place, place));
        const line = cuda.entries.findIndex((entry) => samePlace(entry.place, place));
        markLine(line);
        reveal(cuda.pane, cuda.entries[line]?.element);
    }
    /** @param {number} index */
    function chooseLine(index) {
        const { place, spending } = cuda.entries[index];
        const own = rows.filter((row) => samePlace(row, place));
        const costliest = rows.indexOf(own.reduce((a, b) => b.cycles > a.cycles ? b : a, own[0]));
        turnTo(costliest < 0 ? Math.max(page.first, 0) : costliest);
        page.mark(-1);
        markFellows(place);
        reveal(ptxPane, page.entries[costliest - page.first]?.element);
        fill(strip, spendingStrip(context, spending, placeText(place), kernel.lines));
    }
    /** @param {number} row */
    function chooseRow(row) {
        turnTo(row);
        page.mark(row - page.first);
        markFellows(rows[row]);
        reveal(ptxPane, page.entries[row - page.first].element);
        fill(strip, spendingStrip(context, rows[row], rows[row].text, rows));
    }

    const costliestOf = (/** @type {Spending[]} */ all) =>
        all.reduce((a, b) => heats[0][2](b, all)[0] > heats[0][2](a, all)[0] ? b : a, all[0]);
    const start = wishes.has("line")
        ? { file: wishes.get("file") || null, line: Number(wishes.get("line")) }
        : costliestOf(kernel.lines.length ? kernel.lines : rows);
    const firstLine = cuda.entries.findIndex((entry) => samePlace(entry.place, start));
    if (firstLine >= 0) chooseLine(firstLine);
    else if (rows.length) chooseRow(Math.max(rows.findIndex((row) => samePlace(row, start)), 0));

    const { film } = kernel;
    return h("div.stack",
        h("div.toolbar", segmented("heat", "Heat", heats.map(([name]) => name), heat, (index) => {
            heat = index;
            paint();
        }), meaning),
        !kernel.sources.length && notice("info", "This kernel has no line information.",
            "To see your own source beside the PTX, compile with nvcc -lineinfo."),
        strip,
        h("div.columns.wide-left", kernel.sources.length > 0 && card("cuda-card", "CUDA", cuda.pane),
            film && card("ptx-card", ["PTX", kernel.launches > 1
                && h("span.faint", ` of launch ${grouped(film.launch)}, of ${grouped(kernel.launches)}`)], ptxPane)));
}
