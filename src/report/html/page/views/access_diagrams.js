// One request, drawn: lanes above, joined to the sectors or the banks that serve them below.
import { svg, tabulate } from "../widgets/dom.js";
import { counted, grouped } from "../widgets/format.js";

const DRAWING = { width: 1120, margin: 56, laneHeight: 28, memoryTop: 140, sectorBytes: 32, lineBytes: 128 };

/**
 * @typedef {object} Diagram
 * @property {SVGElement[]} parts
 * @property {number} height
 * @property {(lane: number) => number} target where the lane's link ends
 * @property {(lane: number) => string} describe
 */

/** @param {AccessSample} sample */
function requestingLanes({ addresses }) {
    return addresses.flatMap((address, lane) => address === null ? [] : [{ lane, address }]);
}

/**
 * The lines that the request touches, side by side, without those between them.
 * @param {Access} access
 * @param {AccessSample} sample
 * @returns {Diagram}
 */
export function sectorDiagram({ elementBytes }, sample) {
    const { width, memoryTop: top, sectorBytes, lineBytes } = DRAWING;
    const HEIGHT = 64;
    const BAND = 20;
    const wanted = requestingLanes(sample);
    const lineOf = (/** @type {number} */ address) => Math.floor(address / lineBytes);
    const lines = [...new Set(wanted.map(({ address }) => lineOf(address)))].sort((a, b) => a - b);
    const pitch = width / lines.length;
    const gap = lines.length > 1 ? Math.min(pitch / 8, 12) : 0;
    const scale = (pitch - gap) / lineBytes;
    const xOf = (/** @type {number} */ address) =>
        lines.indexOf(lineOf(address)) * pitch + gap / 2 + address % lineBytes * scale;
    /* Older chips move more than a sector at once. */
    const grain = sectorBytes * 2 ** Math.floor(Math.log2(sample.cost.units / sample.cost.transactions));
    const moved = new Set(wanted.map(({ address }) => Math.floor(address / grain)));
    const labelEvery = Math.ceil((String(lines[lines.length - 1]).length + 1) * 7 / pitch);
    const sectorOf = (/** @type {number} */ address) => Math.floor(address % lineBytes / sectorBytes);
    const sectors = lines.flatMap((line) =>
        tabulate(lineBytes / sectorBytes, (sector) => line * lineBytes + sector * sectorBytes));
    const isMoved = (/** @type {number} */ address) => moved.has(Math.floor(address / grain));
    /** @type {(classes: string, address: number, bytes: number, y?: number, height?: number) => SVGElement} */
    const box = (classes, address, bytes, y = top, height = HEIGHT) =>
        svg(`rect.${classes}`, { x: xOf(address), y, width: Math.max(bytes * scale, 1.5), height });
    const [sectorTop, lineTop] = [top + HEIGHT + 4, top + HEIGHT + 8 + BAND];
    /** @type {(address: number, bytes: number, y: number, text: string | number) => SVGElement} */
    const caption = (address, bytes, y, text) =>
        svg("text", { x: xOf(address) + bytes * scale / 2, y: y + BAND / 2 }, text);
    const parts = [
        ...sectors.map((address) => box(`sector.${isMoved(address) ? "moved" : "untouched"}`, address, sectorBytes)),
        ...[...new Set(wanted.map(({ address }) => address))].map((address) =>
            box(`wanted.${elementBytes * scale > 6 ? "parted" : ""}`, address, elementBytes)),
        ...sectors.map((address) => box("sector-edge", address, sectorBytes)),
        ...sectors.map((address) =>
            box(`band.${isMoved(address) ? "taken" : ""}`, address, sectorBytes, sectorTop, BAND)),
        ...sectors.filter(() => lines.length <= 16).map((at) => caption(at, sectorBytes, sectorTop, sectorOf(at))),
        ...lines.map((line) => box("band", line * lineBytes, lineBytes, lineTop, BAND)),
        ...lines.filter((_, index) => index % labelEvery === 0)
            .map((line) => caption(line * lineBytes, lineBytes, lineTop, line)),
        svg("text.end", { x: -8, y: top + HEIGHT / 2 }, "Bytes"),
        svg("text.end", { x: -8, y: sectorTop + BAND / 2 }, "Sectors"),
        svg("text.end", { x: -8, y: lineTop + BAND / 2 }, "Lines"),
    ];
    const addressOf = (/** @type {number} */ lane) => sample.addresses[lane] ?? 0;
    return {
        parts,
        height: lineTop + BAND + 2,
        target: (lane) => xOf(addressOf(lane)) + elementBytes * scale / 2,
        describe: (lane) => `${counted(elementBytes, "byte")} at +${grouped(addressOf(lane))}: `
            + `line ${grouped(lineOf(addressOf(lane)))}, sector ${sectorOf(addressOf(lane))}`,
    };
}

/**
 * Deals the lanes into passes. A bank gives one row in a pass, to all the lanes that want it.
 * @param {Access} access
 * @param {AccessSample} sample
 * @param {AccessSample["plan"]} plan
 */
function dealtPasses({ deed }, sample, plan) {
    /** @type {{isExtra: boolean, cells: Map<number, {row: number, lanes: number[]}>}[]} */
    const passes = [];
    let first = 0;
    let group = -1;
    for (const { lane, address } of requestingLanes(sample)) {
        if (group !== Math.floor(lane / plan.lanes)) first = passes.length;
        group = Math.floor(lane / plan.lanes);
        const bank = Math.floor(address / plan.unitBytes) % plan.banks;
        const row = deed === "atomic" ? lane : Math.floor(address / plan.rowBytes);
        let pass = passes.slice(first).find(({ cells }) => (cells.get(bank)?.row ?? row) === row);
        if (!pass) passes.push(pass = { isExtra: passes.length > first, cells: new Map() });
        pass.cells.set(bank, { row, lanes: [...pass.cells.get(bank)?.lanes ?? [], lane] });
    }
    return passes;
}

/**
 * A column for each bank, and a row for each pass. The constant cache is like a single bank.
 * @param {Access} access
 * @param {AccessSample} sample
 * @returns {Diagram}
 */
export function bankDiagram(access, sample) {
    const { width, memoryTop: top } = DRAWING;
    const { elementBytes, space } = access;
    const plan = space === "shared"
        ? sample.plan
        : { lanes: sample.addresses.length, banks: 1, unitBytes: elementBytes, rowBytes: elementBytes };
    const passes = dealtPasses(access, sample, plan);
    const pitch = width / plan.banks;
    const height = passes.length > 8 ? 15 : 28;
    const span = Math.max(elementBytes / plan.unitBytes, 1);
    const bankOf = (/** @type {number} */ lane) =>
        Math.floor((sample.addresses[lane] ?? 0) / plan.unitBytes) % plan.banks;
    const parts = [
        svg("text.end", { x: -8, y: top + 12 }, space === "shared" ? "Bank" : "Cache"),
        ...tabulate(plan.banks, (bank) =>
            svg("text", { x: (bank + 0.5) * pitch, y: top + 12 }, space === "shared" ? bank : "one address a pass")),
        ...passes.map(({ isExtra, cells }, index) => svg("g.pass",
            { transform: `translate(0 ${top + 24 + index * height})` },
            svg(`rect.sector.${isExtra ? "moved" : "untouched"}`, { width, height }),
            tabulate(plan.banks, (bank) => svg("rect.sector-edge", { x: bank * pitch, width: pitch, height })),
            svg("text.end", { x: -8, y: height / 2 }, `Pass ${index + 1}`),
            [...cells].map(([bank, { lanes }]) => [
                svg("rect.wanted.parted", { x: bank * pitch, width: span * pitch, height }),
                svg("text.on", { x: (bank + span / 2) * pitch, y: height / 2 },
                    lanes.length > 1 ? `×${lanes.length}` : lanes[0]),
            ]))),
    ];
    return {
        parts,
        height: top + 32 + passes.length * height,
        target: (lane) => (bankOf(lane) + span / 2) * pitch,
        describe: (lane) => `${counted(elementBytes, "byte")} at ${grouped(sample.addresses[lane] ?? 0)}: `
            + `${space === "shared" ? `bank ${bankOf(lane)}, ` : ""}pass `
            + `${1 + passes.findIndex(({ cells }) => cells.get(bankOf(lane))?.lanes.includes(lane))}`,
    };
}

/**
 * Returns the picture, and the part of it that stands for each lane.
 * @param {Diagram} diagram
 * @param {AccessSample} sample
 * @param {number} laneTotal
 */
export function withLanes(diagram, sample, laneTotal) {
    const { width, margin, laneHeight, memoryTop } = DRAWING;
    const pitch = width / laneTotal;
    const middle = (laneHeight + memoryTop) / 2;
    const lanes = tabulate(laneTotal, (lane) => {
        const isActive = typeof sample.addresses[lane] === "number";
        const x = (lane + 0.5) * pitch;
        const to = isActive ? diagram.target(lane) : x;
        return svg(`g.requester.${isActive ? "" : "idle"}`, { "aria-label": `Lane ${lane}` },
            isActive && svg("path", { d: `M${x} ${laneHeight}C${x} ${middle} ${to} ${middle} ${to} ${memoryTop}` }),
            svg("rect", { x: lane * pitch + 1, y: 2, width: pitch - 2, height: laneHeight - 2, rx: 4 }),
            svg("text", { x, y: laneHeight / 2 + 1 }, lane));
    });
    const hatching = svg("pattern",
        { id: "hatching", width: 7, height: 7, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" },
        svg("rect.ground", { width: 7, height: 7 }), svg("rect", { width: 1.2, height: 7 }));
    const picture = svg("svg.access", { viewBox: `${-margin} 0 ${width + margin + 2} ${diagram.height}` },
        hatching, diagram.parts, svg("text.end", { x: -8, y: laneHeight / 2 }, "Lanes"),
        svg("g", { role: "listbox", "aria-label": "Lanes" }, lanes));
    return { picture, lanes };
}
