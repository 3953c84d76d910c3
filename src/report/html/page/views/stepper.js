// One recorded warp, an instruction at a time.
import { samePlace } from "../model/rows.js";
import { hasLane, laneCount, laneTotals, pathsOf, stepsOf } from "../model/trace.js";
import { highlighted, linesAround, snippet } from "../widgets/code.js";
import { picker, transport } from "../widgets/controls.js";
import { clamp, fill, h, spanning, tabulate, themeColour } from "../widgets/dom.js";
import { baseName, capitalised, counted, grouped, percent, placeIn, volume } from "../widgets/format.js";
import { card, legend, notice, stats } from "../widgets/panels.js";

/** @typedef {import("../run.js").Context} Context */
/** @typedef {import("../model/trace.js").Step} Step */
/** @typedef {Context & {trace: Trace, steps: Step[], threads: number}} Replay */

/** @type {Record<string, [sign: string, meaning: string]>} */
const LANE_STATES = {
    active: ["●", "Runs it"],
    guarded: ["○", "Here, but its guard is false"],
    masked: ["‖", "Masked: waits on another path"],
    exited: ["✕", "Has exited"],
    absent: ["–", "No thread"],
};

/**
 * @param {Replay} replay
 * @param {Step} step
 * @param {number} lane
 */
function laneState({ threads }, step, lane) {
    if (lane >= threads) return "absent";
    if (hasLane(step.lanes, lane)) return hasLane(step.active, lane) ? "active" : "guarded";
    return hasLane(step.exited, lane) ? "exited" : "masked";
}

/**
 * @param {Replay} replay
 * @param {import("../model/trace.js").Split} split
 */
function pathsText({ steps, rows, trace, device }, split) {
    const paths = pathsOf(split, steps, rows);
    const [first, second] = paths.map(({ lanes, instructions, jumps }) => {
        const subject = `${counted(lanes, "lane")} ${instructions ? "take" : "skip"}${lanes === 1 ? "s" : ""}`;
        return !instructions ? `${subject} ahead`
            : `${subject} ${counted(instructions, "instruction")}${jumps ? ` (and ${counted(jumps, "jump")})` : ""}`;
    });
    const isCut = split.end === steps.length && steps.length < trace.executed;
    return `${first}, while ${second}${isCut ? ", before the recording ends" : ""}. ` + (
        paths.every((path) => path.instructions)
            ? `The ${device.warpWord} issues both paths, one after the other.`
            : "Those that skip only wait.");
}

/**
 * @param {Replay} replay
 * @param {number} index
 */
function narration(replay, index) {
    const step = replay.steps[index];
    const here = counted(laneCount(step.lanes), "lane");
    const masked = replay.threads - laneCount(step.lanes | step.exited);
    if (step.split?.at === index) return notice("warn", "The lanes split here.", pathsText(replay, step.split));
    if (step.closes) return notice("good", `Reconverged: ${here} are together again.`, pathsText(replay, step.closes));
    if (masked)
        return notice("warn", `Diverged: ${grouped(masked)} masked, ${laneCount(step.lanes)} running.`,
            step.split && `From step ${grouped(step.split.at + 1)}, ${pathsText(replay, step.split)}`);
    return notice("info", `In step: one instruction, ${here}.`, replay.rows[step.row].kind === "barrier"
        && `At this barrier the ${replay.device.warpWord} waits for the others of its block.`);
}

/** As many as keep the current line on the screen together with the lanes. */
function contextLines() {
    return clamp(Math.floor((innerHeight - 560) / 44), 5, 10);
}

/**
 * The steps around this one, each with its mask.
 * @param {Replay} replay
 * @param {number} current
 * @param {(index: number) => void} go
 */
function tapeAround(replay, current, go) {
    const { steps, rows, device } = replay;
    const shown = 2 * contextLines() + 1;
    const first = clamp(current - contextLines(), 0, steps.length - shown);
    return h("div.sheet", steps.slice(first, first + shown).map((step, offset) => {
        const index = first + offset;
        const line = h(`div.line.${index > current ? "future" : ""}`, { "aria-current": index === current && "true" },
            h("span.number", index + 1),
            h("span.mask", { title: counted(laneCount(step.lanes), "lane") },
                tabulate(device.lanes, (lane) => h(`i.${laneState(replay, step, lane)}`))),
            highlighted(rows[step.row].text, "ptx"),
            step.split?.at === index ? h("span.badge.warn", "split") : step.closes && h("span.badge.good", "join"));
        line.addEventListener("click", () => go(index));
        return line;
    }));
}

/**
 * The compiler moves arithmetic down from earlier lines, so the first row of a block may mislead.
 * @param {import("../model/rows.js").Row[]} rows
 * @param {number} first
 * @param {Place} current
 */
function resumingRow(rows, first, { file, line }) {
    for (let row = first; rows[row]; row++) {
        if (rows[row].file === file && rows[row].line >= (line ?? 0)) return rows[row];
        if (rows[row].kind === "branch" || rows[row].kind === "exit") break;
    }
    return rows[first];
}

/**
 * The current line, and where the masked lanes will go on.
 * @param {Replay} replay
 * @param {number} index
 */
function sourceAround({ kernel, steps, rows, threads }, index) {
    const step = steps[index];
    const row = rows[step.row];
    const lines = linesAround(kernel.sources, row, contextLines());
    /** @type {Map<number, number>} */
    const waiting = new Map();
    let masked = (1n << BigInt(threads)) - 1n & ~step.lanes & ~step.exited;
    for (let later = index + 1; masked && later < steps.length; later++) {
        const woken = steps[later].lanes & masked;
        if (!woken) continue;
        const { file, line } = resumingRow(rows, steps[later].row, row);
        if (file === row.file) waiting.set(line, (waiting.get(line) ?? 0) + laneCount(woken));
        masked ^= woken;
    }
    return [
        h("h2", row.file ? baseName(row.file) : "Source", h("span.faint", { id: "current-line" },
            row.file ? ` line ${row.line}` : ` line ${row.line} of the PTX`)),
        lines.length
            ? snippet(lines, row.line, (line) => [
                samePlace(row, { file: row.file, line }) && h("span.badge.accent", `● ${laneCount(step.lanes)}`),
                waiting.has(line) && h("span.badge.warn", `‖ ${waiting.get(line)}`)])
            : h("p.faint", row.file ? "The file could not be read." : "Compile with nvcc -lineinfo to see it here."),
    ];
}

/**
 * The whole life of the warp: a column for each step, and a row for each lane.
 * @param {Replay} replay
 */
function lifeMap({ steps, device }) {
    const MOST_COLUMNS = 2000;
    const width = Math.min(steps.length, MOST_COLUMNS);
    const canvas = /** @type {HTMLCanvasElement} */ (h("canvas", { width, height: device.lanes }));
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.fillStyle = themeColour("accent");
    for (let x = 0; x < width; x++)
        for (let lane = 0; lane < device.lanes; lane++)
            if (hasLane(steps[Math.floor(x * steps.length / width)].lanes, lane)) pen.fillRect(x, lane, 1, 1);
    return canvas;
}

/** @param {Replay} replay */
function replayPanels(replay) {
    const { steps, trace, device, kernel } = replay;
    const story = h("div.story", { id: "story", "aria-live": "polite" });
    const lanes = h("div.lanes", { id: "lane-row" });
    const figures = h("div");
    const tape = h("div.listing", { id: "tape", tabindex: 0 });
    const source = h("section.card");
    const cursor = h("div.cursor");
    const map = h("div.life", { "aria-hidden": "true", title: "Time runs to the right, and lanes downwards" },
        lifeMap(replay), cursor);

    /** @param {number} index */
    function show(index) {
        const step = steps[index];
        const totals = laneTotals(trace, index + 1, device.lanes);
        fill(lanes, totals.map((total, lane) => {
            const state = laneState(replay, step, lane);
            const thread = placeIn(kernel.block, trace.warp * device.lanes + lane);
            const title = `Lane ${lane}${state === "absent" ? "" : `, thread ${thread}`}: ${LANE_STATES[state][1]}`;
            return h("div.lane", { title, "data-state": state }, h("span", lane),
                h(`i.${state}`, LANE_STATES[state][0]), h("b", total < 1e4 ? total : `${Math.round(total / 1e3)}k`));
        }));
        fill(figures, stats([
            ["issued", "Instructions issued", `${grouped(index + 1)} of ${grouped(trace.executed)}`],
            ["lanes-now", "Lanes now", `${laneCount(step.lanes)} of ${device.lanes}`],
            ["utilisation", "Lane utilisation so far", percent(step.laneSum / (index + 1) / device.lanes)],
            ["whole-utilisation", "Over its whole life", percent(trace.lanes / trace.executed / device.lanes)],
        ]));
        fill(story, narration(replay, index));
        fill(tape, tapeAround(replay, index, player.go));
        fill(source, sourceAround(replay, index));
        cursor.setAttribute("style", spanning(index, index + 1, 0, steps.length).style);
    }
    const landmarks = steps.flatMap((step, index) => step.split?.at === index || step.closes ? [index] : []);
    const player = transport({
        unit: "instruction", first: 0, last: steps.length - 1, perSecond: steps.length > 200 ? 8 : 2.5,
        landmark: "split or reconvergence", landmarks, show,
    });
    map.addEventListener("click", (event) => player.go(Math.floor(event.offsetX / map.clientWidth * steps.length)));
    player.go(0);
    return [
        h("section.card", player.element, map, lanes,
            h("div.toolbar", legend(Object.entries(LANE_STATES).map(([state, [sign, text]]) => [state, text, sign])),
                h("p.faint.small", "Under each lane: the instructions it has run.")),
            h("div.columns.bare", story, figures),
            steps.length < trace.executed && h("p.faint", `Its first ${grouped(steps.length)} were recorded. `,
                trace.pick !== "watched"
                    && ["For more, use ", h("code", `--watch ${trace.block}:${trace.warp}`), "."])),
        h("div.columns", card("steps", "What it issues, and for which lanes", tape), source),
    ];
}

/**
 * @param {Context} context
 * @param {Film} film
 */
export function stepperView(context, film) {
    const { kernel, device, rows, wishes } = context;
    const traces = film.traces.filter((trace) => trace.passages.length);
    if (!traces.length) return notice("info", "This kernel has no instructions to step through.");
    const body = h("div.stack");
    /** @param {number} index */
    function open(index) {
        const trace = traces[index];
        const threads = Math.min(device.lanes, volume(kernel.block) - trace.warp * device.lanes);
        warps.choose(index);
        fill(body, replayPanels({ ...context, trace, threads, steps: stepsOf(trace, rows) }));
    }
    const warps = picker("trace", capitalised(device.warpWord), traces.map(({ pick, block, warp }) =>
        `The ${pick}: ${device.warpWord} ${warp} of block ${placeIn(film.grid, block)}`), open);
    open(traces[Number(wishes.get("trace"))] ? Number(wishes.get("trace")) : 0);
    return h("div.stack", h("div.toolbar", warps.element,
        h("p.faint.keys", "← → step; with Shift, to the next split or join.")), body);
}
