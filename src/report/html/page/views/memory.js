// A chosen access, and what it costs.
import { highlighted, linesAround } from "../widgets/code.js";
import { picker, roving, segmented } from "../widgets/controls.js";
import { fill, h } from "../widgets/dom.js";
import { counted, grouped, percent, placeIn, placeText } from "../widgets/format.js";
import { legend, notice, scroller, stats } from "../widgets/panels.js";
import { bankDiagram, sectorDiagram, withLanes } from "./access_diagrams.js";

/** @typedef {import("../run.js").Context} Context */

/** @param {Access} access */
function isBanked({ space }) {
    return space === "shared" || space === "constant";
}

/**
 * @param {Context} context
 * @param {Access} access
 * @param {Cost} cost
 */
function costStory({ device }, access, { units, ideal, transactions, bytes }) {
    const tone = units === ideal ? "good" : "warn";
    if (isBanked(access))
        return notice(tone, units === ideal
            ? `${counted(units, "pass")}: no conflict.`
            : `${counted(units, "pass")}, where ${ideal} would do.`, access.space === "shared"
            ? "A bank gives one word in a pass. Lanes that want different words of one bank take turns."
            : "The constant cache gives one address in a pass, to all the lanes that want it.");
    const moved = device.movesSectors
        ? counted(units, "sector")
        : `${counted(transactions, "transaction")} for ${counted(32 * units, "byte")}`;
    const best = grouped(device.movesSectors ? ideal : 32 * ideal);
    return notice(tone, units === ideal ? `${moved}: as few as can be.` : `${moved}, where ${best} would do.`,
        `The lanes want ${counted(bytes, "byte")}, and ${grouped(32 * units)} are moved.`,
        access.space === "local" && " Each lane's words lie interleaved with the others'; the first are drawn.");
}

/**
 * @param {Context} context
 * @param {Film} film
 * @param {Access} access
 * @param {AccessSample} sample
 */
function samplePanel(context, film, access, sample) {
    const { device } = context;
    const diagram = (isBanked(access) ? bankDiagram : sectorDiagram)(access, sample);
    const { picture, lanes } = withLanes(diagram, sample, device.lanes);
    const readout = h("p.readout", { id: "lane-access", "aria-live": "polite" });
    /** @param {number} lane */
    function choose(lane) {
        mark(lane);
        fill(readout, h("strong", `Lane ${lane}`), ` of ${device.warpWord} ${sample.warp}, block `
            + `${placeIn(film.grid, sample.block)}: `, typeof sample.addresses[lane] === "number"
            ? `${diagram.describe(lane)}.` : "takes no part.");
    }
    const mark = roving(lanes, choose);
    choose(sample.addresses.findIndex((address) => address !== null));
    return [
        h("div", { id: "story" }, costStory(context, access, sample.cost)),
        scroller("The request", picture), readout,
        legend(isBanked(access)
            ? [["solid", "Served: a lane, or ×N lanes at once"], ["wasted", "A pass that a conflict adds"]]
            : [["solid", "Wanted"], ["wasted", "Moved, and not wanted"], ["hollow", "Not moved"]]),
    ];
}

/**
 * @param {Context} context
 * @param {Film} film
 */
export function memoryView(context, film) {
    const { kernel, rows, wishes } = context;
    const accesses = film.accesses.filter((access) => access.samples.length);
    if (!accesses.length) return notice("info", "This kernel makes no request to memory.");
    const body = h("div.stack");
    /** @param {number} index */
    function open(index) {
        const access = accesses[index];
        const { cost, samples } = access;
        const row = rows[access.row];
        const [line] = linesAround(kernel.sources, row, 0);
        const unit = isBanked(access) ? "Passes" : "Sectors";
        const drawing = h("div");
        const draw = (/** @type {number} */ sample) =>
            fill(drawing, samplePanel(context, film, access, samples[sample]));
        choices.choose(index);
        draw(0);
        fill(body,
            h("section.card",
                h("div.quote", line && highlighted(line[1].trim(), "cuda"), highlighted(row.text, "ptx")),
                samples.length > 1 && segmented("sample", "Request", ["The worst", "The first"], 0, draw), drawing),
            h("section.card", h("h2", "All the requests of this instruction", kernel.launches > 1
                && h("span.faint", ` in launch ${grouped(film.launch)}`)), stats([
                ["access-requests", "Requests", grouped(cost.requests)],
                ["access-units", unit, grouped(cost.units)],
                ["access-ideal", "Ideally", grouped(cost.ideal)],
                ["access-waste", "Wasted", percent(1 - cost.ideal / cost.units)],
            ])));
    }
    const choices = picker("access", "Access", accesses.map(({ row, space, deed, cost }) =>
        `${placeText(rows[row])} · ${space} ${deed} · ${percent(1 - cost.ideal / cost.units)} wasted`), open);
    open(accesses[Number(wishes.get("access"))] ? Number(wishes.get("access")) : 0);
    return h("div.stack", h("div.toolbar", choices.element, h("p.faint", "The most wasteful come first.")), body);
}
