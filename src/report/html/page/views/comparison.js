// Two reports side by side. Any old kernel can be set against any new one, since a better kernel often has a
// new name.
import { masthead } from "../frame.js";
import { heatCell, highlighted } from "../widgets/code.js";
import { button, picker, segmented } from "../widgets/controls.js";
import { fill, h } from "../widgets/dom.js";
import { baseName, capitalised, counted, duration, grouped, percent, shortName } from "../widgets/format.js";
import { card, meters, notice, table } from "../widgets/panels.js";

const DURATION_METRIC = "gpu__time_duration.sum";
const HEADLINE_METRICS = [
    [DURATION_METRIC, "Predicted time"],
    ["smsp__inst_executed.sum", "Warp instructions"],
    ["smsp__thread_inst_executed_per_inst_executed.ratio", "Active lanes"],
    ["memory_l2_theoretical_sectors_global", "Global sectors"],
    ["l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", "Bank conflicts"],
    ["sm__maximum_warps_per_active_cycle_pct", "Occupancy, %"],
];

/** @typedef {{metric: Metric, old: number, now: number, verdict: string}} Change */

/**
 * The command's own verdicts stand for kernels of one name.
 * @param {ComparisonReport} report
 * @param {SavedKernel} before
 * @param {SavedKernel} after
 * @returns {Change[]}
 */
function changesBetween(report, before, after) {
    const pair = report.pairs.find((each) => each.before === before && each.after === after);
    return report.metrics.flatMap((metric, index) => {
        const old = before.values[index];
        const now = after.values[index];
        if (old === null || now === null) return [];
        const matters = metric.worse && Math.abs(now - old) > old * report.tolerance / 100;
        const own = !matters ? "" : (metric.worse === "higher") === now > old ? "worse" : "better";
        return [{ metric, old, now, verdict: pair?.verdicts[metric.name] ?? own }];
    });
}

/** @param {Change} change */
function growthText({ old, now }) {
    if (now === old) return "the same";
    if (!old || !now) return old ? "to 0" : "from 0";
    const ratio = now / old;
    if (ratio >= 2 || ratio <= 0.5) return `${ratio > 1 ? "×" : "÷"}${Math.max(ratio, 1 / ratio).toFixed(1)}`;
    return `${ratio > 1 ? "+" : "−"}${percent(Math.abs(ratio - 1))}`;
}

/**
 * @param {Metric} metric
 * @param {number} value
 */
function metricText(metric, value) {
    return metric.name === DURATION_METRIC ? duration(value) : grouped(value);
}

/** @param {string} verdict */
function verdictBadge(verdict) {
    return verdict && h(`span.badge.${verdict === "worse" ? "bad" : "good"}`, verdict);
}

/** @param {Change[]} changes */
function headlineTiles(changes) {
    return h("div.figures.thirds", HEADLINE_METRICS.map(([name, label]) => {
        const change = changes.find(({ metric }) => metric.name === name);
        if (!change) return null;
        const { metric, old, now, verdict } = change;
        const most = Math.max(old, now);
        return h("div.figure", { "data-metric": name }, h("h3", label),
            h("p", h("b", growthText(change)), verdictBadge(verdict)),
            meters([["Old", old / most, metricText(metric, old), "past"],
                ["New", now / most, metricText(metric, now)]]));
    }));
}

/** @param {Change[]} changes */
function changesTable(changes) {
    const shown = changes.filter(({ metric, old, now }) => metric.isShown && old !== now)
        .sort((a, b) => b.verdict.localeCompare(a.verdict));
    return shown.length
        ? table("Changes", ["Metric", "Old", "New", "Change", ""], shown.map((change) =>
            h("tr", { "data-metric": change.metric.name },
                h("td", { title: `${change.metric.name}: ${change.metric.meaning}` }, capitalised(change.metric.label)),
                h("td", grouped(change.old)), h("td", grouped(change.now)), h("td", growthText(change)),
                h("td", verdictBadge(change.verdict)))))
        : h("p.faint", "Nothing changed.");
}

/**
 * Both on one scale.
 * @param {SavedKernel[]} kernels
 * @param {Exclude<keyof SavedLine, "file" | "text">} figure
 */
function pairedListings(kernels, figure) {
    const most = Math.max(1, ...kernels.flatMap(({ lines }) => lines.map((line) => line[figure])));
    return kernels.map(({ lines }, side) => {
        const sorted = [...lines].sort((a, b) => (a.file ?? "").localeCompare(b.file ?? "") || a.line - b.line);
        return h("div.listing.roomy", { id: side ? "new-lines" : "old-lines", tabindex: 0 }, h("div.sheet",
            sorted.map((line, index) => [
                line.file !== sorted[index - 1]?.file
                    && h("div.heading", `${side ? "New" : "Old"}: ${baseName(line.file ?? "PTX")}`),
                h("div.line", { "data-line": line.line }, h("span.number", line.line),
                    heatCell(line[figure] / most, line[figure] ? grouped(line[figure]) : ""),
                    highlighted(line.text, line.file ? "cuda" : "ptx")),
            ])));
    });
}

/**
 * @param {ComparisonReport} report
 * @param {SavedKernel} before
 * @param {SavedKernel} after
 */
function pairPanels(report, before, after) {
    const changes = changesBetween(report, before, after);
    /** @type {[string, "cycles" | "executed" | "divergences" | "sectors" | "conflicts"][]} */
    const figures = [["Warp cycles", "cycles"], ["Instructions", "executed"], ["Divergence", "divergences"],
        ["Sectors", "sectors"], ["Conflicts", "conflicts"]];
    const first = changes.some(({ metric }) => metric.name === DURATION_METRIC) ? 0 : 1;
    const listings = h("div.columns.bare");
    const draw = (/** @type {number} */ index) => fill(listings, pairedListings([before, after], figures[index][1]));
    draw(first);
    return [
        h("section.card", headlineTiles(changes), h("p.faint",
            `Over all launches: ${grouped(before.launches)} old, and ${grouped(after.launches)} new.`)),
        card("lines", "Line by line", segmented("heat", "Heat", figures.map(([name]) => name), first, draw), listings),
        card("changes", ["All that changed", h("span.faint", ", the worse first")], changesTable(changes)),
    ];
}

/** @param {ComparisonReport} report */
function comparisonVerdict({ verdict, turnover, tolerance, pairs, pairCount, before, after }) {
    const count = (/** @type {string} */ word) => pairs.filter((pair) => pair.verdict === word).length;
    return notice(verdict === "worse" ? "bad" : "good",
        `${verdict === "worse" ? "Something" : "Nothing"} is worse by more than ${tolerance}%.`,
        `Kernels: ${count("worse")} worse, ${count("better")} better, `
            + `${pairs.filter((pair) => !pair.before).length} new, ${pairs.filter((pair) => !pair.after).length} gone.`,
        turnover && ` Taken together, the new kernels are ${turnover} than those that are gone.`,
        pairCount > pairs.length && ` ${counted(pairCount - pairs.length, "other")} did not fit in the page.`,
        before.device !== after.device && " The devices differ, so the same code may count differently.");
}

/** @param {ComparisonReport} report */
export function showComparison(report) {
    const sides = /** @type {const} */ (["before", "after"])
        .map((side) => report.pairs.flatMap((pair) => pair[side] ?? []));
    const chosen = [0, 0];
    const body = h("div.stack");
    const pickers = sides.map((kernels, side) => picker(side ? "new-kernel" : "old-kernel", side ? "New" : "Old",
        kernels.map((kernel) => shortName(kernel.name)), (index) => {
            chosen[side] = index;
            draw();
        }));
    function draw() {
        pickers.forEach((each, side) => each.choose(chosen[side]));
        fill(body, sides.every((kernels) => kernels.length)
            ? pairPanels(report, sides[0][chosen[0]], sides[1][chosen[1]])
            : notice("info", "The old report has no launches, so there is nothing to set side by side."));
    }
    /** @param {SavedKernel | null} kernel */
    const timeOf = (kernel) => {
        const ns = kernel?.values[report.metrics.findIndex((metric) => metric.name === DURATION_METRIC)];
        return typeof ns === "number" ? duration(ns) : "–";
    };
    const rows = report.pairs.map(({ before, after, verdict }) => h("tr",
        h("td", button(shortName((after ?? before)?.name ?? ""), () => {
            for (const [side, kernel] of [before, after].entries())
                if (kernel) chosen[side] = sides[side].indexOf(kernel);
            draw();
            scrollTo(0, 0);
        }, { class: "link" })),
        h("td", timeOf(before)), h("td", timeOf(after)),
        h("td", verdictBadge(verdict) || (!before ? "new" : !after ? "gone" : "alike"))));
    const names = [report.before, report.after].map(({ path }) => baseName(path));
    const devices = [...new Set([report.before.device, report.after.device])].filter(Boolean).join(", then ");
    draw();
    document.body.prepend(
        h("header", masthead(`${names[0]} → ${names[1]}`, devices && `on ${devices}`, () => undefined)),
        h("main", { "data-shows": "comparison" }, h("div.stack", comparisonVerdict(report),
            h("div.toolbar.packed", pickers.map((each) => each.element)), body,
            rows.length > 1
                && card("kernels", "All kernels", table("All kernels", ["Kernel", "Old", "New", ""], rows)))),
        h("footer", `Compared by Softwarp ${report.version}. Times and cycles are predictions.`));
}
