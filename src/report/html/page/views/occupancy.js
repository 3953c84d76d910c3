// How many warps an SM holds, and how that changes with what a block asks for.
import { chartAxis, scatterChart } from "../widgets/charts.js";
import { slider } from "../widgets/controls.js";
import { fill, h, tabulate, themeColour } from "../widgets/dom.js";
import { capitalised, chipSize, counted, percent } from "../widgets/format.js";
import { card, meters, stats } from "../widgets/panels.js";

/** @typedef {import("../run.js").Context} Context */

/**
 * @param {Context} context
 * @param {"threads" | "registers" | "shared"} axis
 * @param {string} title
 * @param {(value: number) => string} text
 */
function curveCard({ kernel, device }, axis, title, text) {
    const { own, most, step, points } = kernel.occupancy[axis];
    const unit = axis === "shared" ? 1024 : 1;
    const pointAt = (/** @type {number} */ value) => points.filter(([from]) => from <= value).pop() ?? points[0];
    const dot = (/** @type {number} */ value) => ({ x: value / unit, y: 100 * pointAt(value)[2] / device.sm.warps });
    const values = [...new Set([own, ...tabulate(Math.floor(most / step) + 1, (index) => index * step)])]
        .filter((value) => value >= points[0][0]).sort((a, b) => a - b);
    const stepSize = 2 ** Math.ceil(Math.log2(most / unit / 5));
    const tried = [dot(own)];
    const accent = themeColour("accent");
    const ink = themeColour("ink");
    const { element, update } = scatterChart(`Occupancy over ${title.toLowerCase()}`, [
        { data: tried, radius: 8, borderWidth: 2, borderColor: ink, backgroundColor: "transparent" },
        { data: [dot(own)], radius: 7, pointStyle: "rectRot", backgroundColor: ink },
        { data: values.map(dot), showLine: true, stepped: axis !== "threads", radius: 0,
            borderColor: accent, borderWidth: 2, fill: "origin", backgroundColor: `${accent}22` },
    ].map((set) => ({ ...set, clip: false })), {
        x: chartAxis(axis === "shared" ? "KiB" : capitalised(axis),
            { min: 0, max: Math.ceil(most / unit / stepSize) * stepSize }, { stepSize }),
        y: chartAxis("Occupancy", { min: 0, max: 100 },
            { stepSize: 25, callback: (/** @type {number} */ y) => `${y}%` }),
    }, { legend: { display: false }, tooltip: { enabled: false } });
    const readout = h("p.readout", { id: `${axis}-readout`, "aria-live": "polite" });
    /** @param {number} index */
    function show(index) {
        const value = values[index];
        const [, blocks, warps, limiters] = pointAt(value);
        tried[0] = dot(value);
        update();
        control.setAttribute("aria-valuetext", text(value));
        fill(readout,
            h("strong", `${text(value)}${value === own ? ", as now" : ""}: ${percent(warps / device.sm.warps)}.`),
            blocks ? ` ${counted(blocks, "block")}, limited by ${limiters}.` : " Such a block cannot run.");
    }
    const control = slider(`${axis}-slider`, title,
        { min: 0, max: values.length - 1, value: values.indexOf(own) }, show);
    show(values.indexOf(own));
    return card(`${axis}-curve`, title, element, control, readout);
}

/** @param {Context} context */
export function occupancyView(context) {
    const { kernel: { occupancy, times }, device } = context;
    const { blocks, warps, limits, remedies } = occupancy;
    const warpsPerBlock = warps / blocks;
    const slots = tabulate(device.sm.warps, (slot) => slot < warps
        ? h(`i.${Math.floor(slot / warpsPerBlock) % 2 ? "odd" : "even"}`, Math.floor(slot / warpsPerBlock))
        : h("i"));
    return h("div.stack",
        h("div.columns",
            card("slots", `One ${device.smWord} holds ${warps} of its ${counted(device.sm.warps, device.warpWord)}`,
                h("div.slots", { role: "img", "aria-label": `${warps} of ${device.sm.warps} slots are taken` }, slots),
                h("p.faint.small", "Each slot shows the block that has it."),
                stats([
                    ["theoretical", "Occupancy", percent(warps / device.sm.warps)],
                    ["achieved", "Achieved", percent(times?.achieved ?? null)],
                    ["blocks-per-sm", "Blocks", String(blocks)],
                ])),
            card("limits", "The blocks that each resource allows",
                meters(limits.map(([name, allowed, binds]) => [
                    [`${capitalised(name)} `, binds && h("span.badge.warn", "the limit")],
                    allowed / device.sm.blocks,
                    allowed > device.sm.blocks ? `over ${device.sm.blocks}` : String(allowed), binds ? "warn" : "",
                ])),
                h("p", { id: "remedies" }, remedies.length ? `To raise it: ${remedies.join("; or ")}.`
                    : warps < device.sm.warps ? "No single change would raise it." : "It is as high as it can be."),
                h("p.faint", "More is not always faster: it helps only while the schedulers find nothing to issue.",
                    occupancy.isEstimate && " The register count is an estimate."))),
        h("div.columns.thirds",
            curveCard(context, "threads", "Threads in a block", (value) => counted(value, "thread")),
            curveCard(context, "registers", "Registers for a thread", (value) => counted(value, "register")),
            curveCard(context, "shared", "Shared memory for a block", chipSize)),
        h("p.faint", "◆ is this kernel. Each slider changes one thing, and leaves the other two as they are."));
}
