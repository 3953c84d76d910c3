// From the launch down to the lanes. What is chosen in each panel opens in the next.
import { laneTotals } from "../model/trace.js";
import { roving, slider, transport } from "../widgets/controls.js";
import { fill, h, tabulate } from "../widgets/dom.js";
import {
    capitalised, chipSize, counted, grouped, percent, placeIn, shapeText, volume,
} from "../widgets/format.js";
import { card, meter, meters, notice, stats } from "../widgets/panels.js";
import { chipDiagram, smDiagram } from "./chip.js";

/** @typedef {import("../run.js").Context} Context */
/** @typedef {{index: number, sm: number, start: number, end: number}} Residence */

/**
 * The blocks that were timed, and the last cycle at which no other is on the chip.
 * @param {Film} film
 */
function residencesOf(film) {
    /** @type {Residence[]} */
    const all = film.blocks.flatMap(([, sm, start = 0, cycles = 0], index) =>
        sm === undefined ? [] : [{ index, sm, start, end: start + cycles }]);
    const pastGap = all.filter((block, place) => block.index !== place).map((block) => block.start);
    const end = Math.max(0, ...all.map((block) => block.end));
    return { all, end, last: Math.min(end, (film.horizon ?? Infinity) - 1, Math.min(...pastGap) - 1) };
}

/**
 * The first cycle at which the most blocks are resident.
 * @param {Residence[]} blocks
 * @param {number} last
 */
function fullestCycle(blocks, last) {
    const changes = blocks.flatMap(({ start, end }) => [[start, 1], [end, -1]]);
    let best = { cycle: 0, count: 0 };
    let count = 0;
    for (const [cycle, change] of changes.sort((a, b) => a[0] - b[0] || a[1] - b[1]))
        if ((count += change) > best.count && cycle <= last) best = { cycle, count };
    return best.cycle;
}

/**
 * @param {Context} context
 * @param {number} blocks
 */
function smResources({ kernel, device }, blocks) {
    const { sm } = device;
    const { blockRegisters, blockSharedBytes } = kernel.occupancy;
    /** @type {[string, number, number, (amount: number) => string][]} */
    const resources = [
        ["Blocks", 1, sm.blocks, grouped],
        [`${capitalised(device.warpWord)}s`, Math.ceil(volume(kernel.block) / device.lanes), sm.warps, grouped],
        ["Registers", blockRegisters, sm.registers, grouped],
        ["Shared memory", blockSharedBytes, sm.sharedBytes, chipSize],
    ];
    return meters(resources.map(([name, each, all, text]) =>
        [name, blocks * each / all, `${text(blocks * each)} of ${text(all)}`]));
}

/**
 * @param {Context} context
 * @param {Film} film
 * @param {number} block
 * @param {number} warp
 */
function lanesPanel({ kernel, device, linkTo }, film, block, warp) {
    const place = film.traces.findIndex((trace) => trace.block === block && trace.warp === warp);
    const totals = place < 0 ? [] : laneTotals(film.traces[place], Infinity, device.lanes);
    const [executed, lanes] = film.patterns[film.blocks[block][0]][warp];
    const threads = Math.min(device.lanes, volume(kernel.block) - warp * device.lanes);
    return [
        h("h2", h("span.level", "5"), `${capitalised(device.warpWord)} ${warp}: its lanes`),
        h("p.faint", `It issued ${counted(executed, "instruction")}, with ${percent(lanes / executed / device.lanes)}`
            + " of its lanes active. Each lane shows its threadIdx", place >= 0 && ", and the instructions it ran",
        "."),
        h("div.threads", tabulate(device.lanes, (lane) => lane < threads
            ? h("div.thread", h("b", placeIn(kernel.block, warp * device.lanes + lane)),
                place >= 0 && h("span", grouped(totals[lane])))
            : h("div.thread.absent", { title: "No thread" }, "–"))),
        place >= 0
            ? h("p.links", h("a", { href: linkTo("warp", { trace: place }) }, `Step through this ${device.warpWord}`))
            : h("p.faint", "To step through it, profile again with ", h("code", `--watch ${block}:${warp}`), "."),
    ];
}

/**
 * Returns the two lowest panels, and what shows a block in them.
 * @param {Context} context
 * @param {Film} film
 */
function blockPanels(context, film) {
    const { kernel, device } = context;
    const blockPanel = h("section.card", { id: "block" });
    const warpPanel = h("section.card", { id: "lanes" });
    let warp = 0;
    /** @param {number} block */
    function show(block) {
        const [pattern, sm, start = 0, cycles = 0] = film.blocks[block];
        const warps = film.patterns[pattern].map(([executed, lanes], index) =>
            h("div.tile", h("b", `${capitalised(device.warpWord)} ${index}`), h("span", `${grouped(executed)} instr.`),
                meter(lanes / executed / device.lanes),
                h("span", `${percent(lanes / executed / device.lanes)} lanes`)));
        const choose = (/** @type {number} */ index) => {
            mark(warp = index);
            fill(warpPanel, lanesPanel(context, film, block, index));
        };
        const mark = roving(warps, choose);
        fill(blockPanel, h("h2", h("span.level", "4"), `Block ${placeIn(film.grid, block)}: its ${device.warpWord}s`),
            h("p.faint", `${shapeText(kernel.block)} threads in ${counted(warps.length, device.warpWord)}`,
                sm !== undefined
                    && `, on ${device.smWord} ${sm} from cycle ${grouped(start)} to ${grouped(start + cycles)}`, "."),
            h("div.tiles", { role: "listbox", "aria-label": `${device.warpWord}s` }, warps));
        choose(warp);
    }
    return { element: h("div.columns", blockPanel, warpPanel), show };
}

/**
 * @param {Context} context
 * @param {Film} film
 */
export function zoomView(context, film) {
    const SECONDS = 12;
    const { kernel, device } = context;
    const { all, end, last } = residencesOf(film);
    const blockCount = volume(film.grid);
    const warpsPerBlock = Math.ceil(volume(kernel.block) / device.lanes);
    const lower = blockPanels(context, film);
    const progress = h("div");
    const smTitle = h("span");
    const smBody = h("div");
    const chosen = { cycle: 0, sm: 0, block: -1 };

    /** @param {number} block */
    function chooseBlock(block) {
        if (block !== chosen.block) lower.show(chosen.block = block);
    }
    function draw() {
        const resident = all.filter(({ start, end: left }) => start <= chosen.cycle && chosen.cycle < left);
        const finished = all.filter((block) => block.end <= chosen.cycle).length;
        const loads = tabulate(device.smCount, () => 0);
        for (const block of resident) loads[block.sm]++;
        loads.forEach((load, sm) => chip.showLoad(sm, load, load * warpsPerBlock / device.sm.warps));
        chip.mark(chosen.sm);
        fill(progress, all.length > 0 && stats([
            ["cycle", "Cycle", grouped(chosen.cycle)],
            ["waiting", "Blocks waiting", grouped(blockCount - resident.length - finished)],
            ["resident", "Resident", grouped(resident.length)],
            ["finished", "Finished", grouped(finished)],
            ["busy-sms", `${device.smWord}s in use`, `${loads.filter(Boolean).length} of ${device.smCount}`],
        ]));
        const own = resident.filter((block) => block.sm === chosen.sm);
        const tiles = own.map(({ index, start, end: left }) => h("div.tile",
            h("b", `Block ${placeIn(film.grid, index)}`), meter((chosen.cycle - start) / (left - start))));
        const choose = (/** @type {number} */ place) => {
            mark(place);
            chooseBlock(own[place].index);
        };
        const mark = roving(tiles, choose);
        if (own.length) choose(Math.max(own.findIndex((block) => block.index === chosen.block), 0));
        smTitle.textContent = `${device.smWord} ${chosen.sm}: its resident blocks`;
        fill(smBody, smResources(context, all.length ? own.length : kernel.occupancy.blocks), own.length
            ? h("div.tiles", { role: "listbox", "aria-label": "Resident blocks" }, tiles)
            : h("p.faint", all.length ? "It holds no block at this cycle." : "That is when it is full."));
    }
    const chip = chipDiagram(device, (sm) => {
        chosen.sm = sm;
        draw();
    });
    const first = Math.min(last, ...all.map((block) => block.start));
    const clock = transport({
        unit: "cycle", first, last, perSecond: (last - first) / SECONDS, landmark: "start or end of a block here",
        get landmarks() {
            return all.filter((block) => block.sm === chosen.sm).flatMap((block) => [block.start, block.end])
                .sort((a, b) => a - b);
        },
        show(cycle) {
            chosen.cycle = cycle;
            draw();
        },
    });
    chooseBlock(0);
    clock.go(fullestCycle(all, last));

    return h("div.stack",
        card("launch", [h("span.level", "1"), `The launch: ${shapeText(film.grid)} block${blockCount === 1 ? "" : "s"}`
            + ` of ${shapeText(kernel.block)} threads`, kernel.launches > 1
            && h("span.faint", ` (launch ${grouped(film.launch)} of ${grouped(kernel.launches)})`)],
        all.length
            ? [h("div.columns.wide-left", clock.element, progress), (last < end || all.length < blockCount)
                && h("p.faint", `The recording covers the first ${counted(last, "cycle")}; the launch goes on.`)]
            : [notice("info", `Without times, blocks are on no particular ${device.smWord}.`, "Choose one here:"),
                slider("block-number", "Block", { min: 0, max: film.blocks.length - 1, value: 0 }, chooseBlock)]),
        h("div.columns.wide-left",
            card("chip", [h("span.level", "2"), device.product], h("p.faint",
                `${counted(device.smCount, device.smWord)}. Each shows how many blocks it holds, and fills with `
                + `its ${device.warpWord}s.`), chip.element),
            card("sm", [h("span.level", "3"), smTitle], smDiagram(device), smBody)),
        lower.element);
}
