// A recorded warp, unfolded into its steps. A mask is a BigInt, since a wavefront has 64 lanes.

/**
 * @typedef {object} Split
 * @property {number} at the step that parted the lanes
 * @property {number} end the first step at which they are together again, or the count of steps
 * @property {bigint[]} ways
 */

/**
 * @typedef {object} Step
 * @property {number} row
 * @property {bigint} lanes those that are here
 * @property {bigint} active those of them whose guard holds
 * @property {bigint} exited before this step
 * @property {number} laneSum over the steps up to and with this one
 * @property {Split | undefined} split the latest that is open, or that opens here
 * @property {Split | undefined} closes the earliest whose lanes meet here
 */

/** @param {bigint} mask */
export function laneCount(mask) {
    return mask.toString(2).replaceAll("0", "").length;
}

/**
 * @param {bigint} mask
 * @param {number} lane
 */
export function hasLane(mask, lane) {
    return Boolean(mask >> BigInt(lane) & 1n);
}

/** @param {Trace} trace */
function unfolded(trace) {
    /** @type {Step[]} */
    const steps = [];
    let laneSum = 0;
    for (const [firstRow, rows, repeats, lanesText, activeText] of trace.passages) {
        const lanes = BigInt(`0x${lanesText}`);
        const lastActive = BigInt(`0x${activeText}`);
        const count = laneCount(lanes);
        for (let i = 0; i < rows * repeats; i++)
            steps.push({
                row: firstRow + i % rows, lanes, active: i % rows === rows - 1 ? lastActive : lanes, exited: 0n,
                laneSum: laneSum += count, split: undefined, closes: undefined,
            });
    }
    return steps;
}

/**
 * The lanes that leave the others at this step, if only some do.
 * @param {Step} step
 * @param {Step | undefined} next
 * @param {string} kind
 */
function partingLanes(step, next, kind) {
    const isGuarded = kind === "branch" && step.active !== step.lanes;
    const some = isGuarded ? step.active : kind === "exit" ? 0n : (next?.lanes ?? 0n) & step.lanes;
    return some === step.lanes ? 0n : some;
}

/**
 * @param {Trace} trace
 * @param {import("./rows.js").Row[]} rows
 */
export function stepsOf(trace, rows) {
    const steps = unfolded(trace);
    /** @type {Split[]} */
    let open = [];
    let exited = 0n;
    steps.forEach((step, index) => {
        step.exited = exited;
        if (open.length && step.lanes !== steps[index - 1].lanes) {
            const closed = open.filter(({ ways }) => !((ways[0] | ways[1]) & ~exited & ~step.lanes));
            for (const split of closed) split.end = index;
            step.closes = closed.find(({ ways }) => ways.every((way) => way & step.lanes));
            open = open.filter((split) => !closed.includes(split));
        }
        const kind = rows[step.row].kind;
        const some = partingLanes(step, steps[index + 1], kind);
        if (some) open.push({ at: index, end: steps.length, ways: [step.lanes ^ some, some] });
        step.split = open[open.length - 1];
        if (kind === "exit") exited |= step.active;
    });
    return steps;
}

/**
 * What each way runs before the lanes meet again. A jump that only closes a path is counted apart, since the
 * assembler seldom needs one.
 * @param {Split} split
 * @param {Step[]} steps
 * @param {import("./rows.js").Row[]} rows
 */
export function pathsOf(split, steps, rows) {
    const apart = steps.slice(split.at + 1, split.end);
    return split.ways.map((way) => {
        const own = apart.filter((step) => step.lanes & way).map((step) => rows[step.row]);
        const jumps = own.filter((row) => /^bra\b/.test(row.text)).length;
        return { lanes: laneCount(way), instructions: own.length - jumps, jumps };
    });
}

/**
 * How many of the steps before `end` each lane was there for.
 * @param {Trace} trace
 * @param {number} end
 * @param {number} width
 */
export function laneTotals(trace, end, width) {
    /** @type {Map<string, number>} */
    const byMask = new Map();
    let left = end;
    for (const [, rows, repeats, lanes] of trace.passages) {
        const count = Math.min(rows * repeats, left);
        byMask.set(lanes, (byMask.get(lanes) ?? 0) + count);
        left -= count;
    }
    /** @type {number[]} */
    const totals = new Array(width).fill(0);
    for (const [text, count] of byMask) {
        const mask = BigInt(`0x${text}`);
        for (let lane = 0; lane < width; lane++) totals[lane] += hasLane(mask, lane) ? count : 0;
    }
    return totals;
}
