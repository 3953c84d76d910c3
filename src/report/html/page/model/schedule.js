// A window on one scheduler, unfolded so that any cycle can be looked up.

/**
 * @typedef {object} Issue
 * @property {number} warp its place in the window's list
 * @property {number} row
 * @property {string} pipe
 * @property {string} result
 * @property {string} reach
 * @property {number} sectors
 * @property {number} at
 * @property {number} free when the pipe takes another
 * @property {number} done
 */

/**
 * What a warp does from one cycle until another, on its way to an issue.
 * @typedef {object} Spell
 * @property {"issuing" | "eligible" | "stalled"} state
 * @property {number} from
 * @property {number} to
 * @property {Issue} issue
 * @property {number} reason
 * @property {string} awaited
 */

/**
 * @param {SchedulerWindow} recorded
 * @param {number} issueCycles
 */
export function scheduleOf(recorded, issueCycles) {
    /** @type {Spell[][]} */
    const spells = recorded.warps.map(() => []);
    let at = recorded.start;
    const issues = recorded.issues.map(([warp, operation, gap, stalled, throttled, eligible, busy, latency]) => {
        const [row, pipe, result, reason, awaited, throttle, reach, sectors] = recorded.operations[operation];
        at += gap;
        /** @type {Issue} */
        const issue = { warp, row, pipe, result, reach, sectors, at, free: at + (busy || 1), done: at + latency };
        const open = at - eligible;
        const ready = open - throttled;
        /** @type {Spell[]} */
        const all = [
            { state: "stalled", from: ready - stalled, to: ready, issue, reason, awaited },
            { state: "stalled", from: ready, to: open, issue, reason: throttle, awaited: "" },
            { state: "eligible", from: open, to: at, issue, reason: throttle, awaited: "" },
            { state: "issuing", from: at, to: at + issueCycles, issue, reason: 0, awaited: "" },
        ];
        spells[warp].push(...all.filter((spell) => spell.to > spell.from));
        return issue;
    });
    /** @type {Issue[]} */
    const earlier = recorded.earlier.map(([warp, done]) =>
        ({ warp, row: -1, pipe: "lsu", result: "", reach: "", sectors: 0, at: recorded.start, free: 0, done }));
    return { spells, issues, requests: [...earlier, ...issues.filter((issue) => issue.reach)] };
}

/**
 * For each warp; undefined before it starts and after it ends. The model does not say in which cycles of a wait
 * for its turn the warp's pipe was busy too, but it must have been whenever the scheduler chose nobody.
 * @param {Spell[][]} spells
 * @param {number} cycle
 * @returns {(Spell | undefined)[]}
 */
export function spellsAt(spells, cycle) {
    const current = spells.map((own) => own.find((spell) => spell.from <= cycle && cycle < spell.to));
    const isIdle = !current.some((spell) => spell?.state === "issuing");
    return current.map((spell) => isIdle && spell?.state === "eligible" ? { ...spell, state: "stalled" } : spell);
}
