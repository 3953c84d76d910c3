// The verdict, the advice, and the run as a whole.
import { samePlace } from "../model/rows.js";
import { highlighted } from "../widgets/code.js";
import { h } from "../widgets/dom.js";
import {
    capitalised, counted, duration, grouped, kernelLabel, percent, placeText, shapeText, shortName, volume,
} from "../widgets/format.js";
import { card, meter, meters, notice, table } from "../widgets/panels.js";
import { findingsCard } from "./findings.js";
import { rooflineCard } from "./roofline.js";
import { timelineCard } from "./timeline.js";

/** @typedef {import("../run.js").Context} Context */

/** @param {RunReport} report */
function runNotices(report) {
    const isWatched = report.kernels.some((kernel) => kernel.film?.traces[0]?.pick === "watched");
    const leftOut = report.kernelCount - report.kernels.length;
    return [
        report.failure && notice("warn", report.failure, report.isProfiled
            && "Only the launches that finished are here. To learn why, add --check."),
        report.isProfiled && !report.launches && notice("info",
            report.kernelPattern
                ? `No launch of a kernel that matches “${report.kernelPattern}” finished.`
                : "No kernel launch finished, so there is nothing to show running.",
            report.kernelPattern
                ? "Leave out --kernel to see the kernels' names."
                : "See that the program reaches a launch, and that it tests cudaGetLastError() after it."),
        report.watch && report.launches > 0 && !isWatched
            && notice("info", `No launch here has the warp ${report.watch} of --watch.`,
                "Blocks and warps count from 0."),
        leftOut > 0 && notice("info", `Left out: the ${counted(leftOut, "least costly kernel")}.`,
            "Choose kernels with --kernel, or get them all with --json."),
    ];
}

/** @param {Context} context */
function verdictCard({ kernel, device }) {
    const { times } = kernel;
    const launches = `${counted(kernel.launches, "launch")} of ${kernel.gridsDiffer ? "grids such as " : ""}`
        + `${shapeText(kernel.grid)} block${volume(kernel.grid) === 1 ? "" : "s"}, `
        + `with ${shapeText(kernel.block)} threads in each.`;
    const sampling = times && times.timedShare < 1
        && ` The figures are estimates from ${percent(times.timedShare)} of the blocks.`;
    return h("section.card.verdict", { id: "verdict" },
        h("div",
            h("h2", { title: kernel.name }, h("code", shortName(kernel.name)), times
                ? [" takes ", h("em", { id: "time" }, duration(times.ns / kernel.launches)),
                    ` on the ${device.name.toUpperCase()}`]
                : ` runs ${counted(kernel.executed, `${device.warpWord} instruction`)}`),
            h("p.lead", times?.verdict ?? "Only counts were taken. Leave out --counters-only to see its time."),
            h("p.faint", launches, times && " The time is a prediction",
                times && (kernel.launches > 1 ? ` for the mean launch; all take ${duration(times.ns)}.` : "."),
                sampling)),
        h("div.figures", kernel.figures.map(({ label, share, good, detail }) => {
            const grade = share === null ? -1 : share >= good ? 0 : share >= 0.6 * good ? 1 : 2;
            const tone = ["good", "warn", "bad"][grade];
            return h("div.figure", h("h3", label),
                h("p", h("b", percent(share)), tone && h(`span.badge.${tone}`, ["good", "fair", "poor"][grade])),
                meter(share ?? 0, tone), h("p.faint", detail));
        })));
}

/**
 * The view that shows the fault best.
 * @param {Context} context
 * @param {Advice} advice
 */
function adviceLinks({ kernel, rows, linkTo }, advice) {
    const access = kernel.film?.accesses.findIndex((each) => samePlace(rows[each.row], advice)
        && (each.space === "shared") === /tile|bank/.test(advice.kind)) ?? -1;
    const [text, link] = /branch|divergence|ragged|partial/.test(advice.kind)
        ? ["Step through the warp", linkTo("warp")]
        : /occupancy|spills/.test(advice.kind) ? ["See the limits", linkTo("occupancy")]
            : advice.kind === "small-grid" ? ["See the chip", linkTo("zoom")]
                : access >= 0 ? ["See the access", linkTo("memory", { access })] : [];
    return h("p.links", link && h("a", { href: link }, text),
        advice.line !== null
            && h("a", { href: linkTo("source", { file: advice.file ?? "", line: advice.line }) }, "See the source"));
}

/** @param {Context} context */
function adviceCard(context) {
    const SHOWN = 3;
    const { advice, times } = context.kernel;
    const isLike = (/** @type {Advice} */ a) => (/** @type {Advice} */ b) => a.kind === b.kind && samePlace(a, b);
    const pieces = advice.filter((each, index) => advice.findIndex(isLike(each)) === index).map((first) => {
        const parts = advice.filter(isLike(first));
        const saving = Math.min(parts.reduce((sum, part) => sum + part.savingNs, 0) / (times?.ns ?? 1), 1);
        return h("article.advice",
            h("h3", first.title, first.line !== null && h("span.faint", ` at ${placeText(first)}`), times
                && h(`span.badge.${saving < 0.02 ? "" : "warn"}`,
                    saving < 0.02 ? "costs little time here" : `about ${percent(saving)} of the time`)),
            first.quote && h("div.quote", highlighted(first.quote, first.file ? "cuda" : "ptx")),
            parts.map((part) => h("p", part.evidence)),
            h("p", h("strong", "The cure. "), first.cure),
            adviceLinks(context, first));
    });
    return card("advice", "What to change", pieces.slice(0, SHOWN),
        !pieces.length && notice("good", "Nothing here is worth changing."),
        pieces.length > SHOWN && h("details", h("summary", `${pieces.length - SHOWN} more`), pieces.slice(SHOWN)));
}

/**
 * @param {Context} context
 * @param {Times} times
 */
function causeCards({ report, kernel, device }, times) {
    const MOST = 6;
    /** @param {Named<number>[]} shares */
    const largest = (shares) => meters(shares.filter(([, share]) => share >= 0.001)
        .sort((a, b) => b[1] - a[1]).slice(0, MOST)
        .map(([name, share]) => [capitalised(name), share, percent(share)]));
    return [
        card("busy", "What is busy", h("p.faint", "The share of the time that each part works."),
            largest(times.busy)),
        card("stalls", `What ${device.warpWord}s wait for`,
            h("p.faint", `The share of all the cycles of all ${device.warpWord}s.`),
            largest(times.stalls.map((cycles, stall) =>
                [stall ? report.stalls[stall][1] : "nothing: they issue", cycles / kernel.cycles]))),
    ];
}

/** @param {Context} context */
function kernelsCard({ report, kernel: chosen, linkTo }) {
    const MOST = 50;
    const headings = ["Kernel", "Launches", ...chosen.times ? ["Time", "Bound by"] : ["Instructions"],
        ...chosen.figures.map((figure) => figure.label)];
    const listed = report.kernels.slice(0, MOST);
    return card("kernels", "All kernels", table("All kernels", headings, listed.map((kernel, index) =>
        h("tr", { "aria-current": kernel === chosen && "true" },
            h("td", h("a", { href: linkTo("overview", { kernel: index }), title: kernel.name },
                kernelLabel(report, kernel))),
            [grouped(kernel.launches),
                ...kernel.times ? [duration(kernel.times.ns), kernel.times.bound] : [grouped(kernel.executed)],
                ...kernel.figures.map((figure) => percent(figure.share))].map((text) => h("td", text))))),
    report.kernels.length > MOST && h("p.faint", "The less costly ones are in the list at the top of the page."));
}

/**
 * @param {RunReport} report
 * @param {Context | undefined} context
 */
export function overview(report, context) {
    const times = context?.kernel.times;
    /* A wrong program's speed comes second. */
    const leadsWithFindings = Boolean(report.check?.errors || report.check?.incomplete);
    return h("div.stack", runNotices(report),
        leadsWithFindings && findingsCard(report),
        context && [verdictCard(context), adviceCard(context)],
        context && times
            && h("div.columns", rooflineCard(context, times), h("div.stack", causeCards(context, times))),
        report.timeline.bars.length > 0 && timelineCard(report.timeline, context?.kernel.name ?? ""),
        context && report.kernels.length > 1 && kernelsCard(context),
        !leadsWithFindings && findingsCard(report));
}
