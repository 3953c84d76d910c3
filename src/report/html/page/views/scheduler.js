// One scheduler, cycle by cycle: its warps, its pipes, and the requests in flight.
import { mnemonic } from "../model/rows.js";
import { scheduleOf, spellsAt } from "../model/schedule.js";
import { picker, segmented, transport } from "../widgets/controls.js";
import { fill, h, spanning, tabulate } from "../widgets/dom.js";
import { counted, grouped, percent, placeIn, placeText } from "../widgets/format.js";
import { card, legend, meters, notice, scroller, stats } from "../widgets/panels.js";

/** @typedef {import("../run.js").Context} Context */
/** @typedef {import("../model/schedule.js").Spell} Spell */
/** @typedef {Context & ReturnType<typeof scheduleOf> & {recorded: SchedulerWindow, names: string[]}} Session */

/** @type {Record<string, string>} */
const PIPE_NAMES = {
    alu: "Integer", fma: "FP32 and multiply", fp16: "FP16", fp64: "FP64", xu: "Special function",
    lsu: "Load and store", tex: "Texture", tensor: "Tensor", cbu: "Control",
};

/**
 * @param {Session} session
 * @param {Spell} spell
 */
function waitsForLoad({ report }, spell) {
    return spell.state === "stalled" && report.stalls[spell.reason][0] === "long_scoreboard";
}

/**
 * @param {Session} session
 * @param {Spell} spell
 */
function spellStyle(session, spell) {
    return spell.state !== "stalled" ? spell.state : waitsForLoad(session, spell) ? "loading" : "stalled";
}

/**
 * @param {Session} session
 * @param {Spell | undefined} spell
 */
function spellText(session, spell) {
    if (!spell) return [h("span.faint", "not resident")];
    const row = session.rows[spell.issue.row];
    const [word, phrase] = session.report.stalls[spell.reason];
    const title = `${spell.state === "stalled" ? `${word}, before ` : ""}${row.text} (${placeText(row)})`;
    const key = h(`i.key.${spellStyle(session, spell)}`);
    return [key, h("span", { title }, h("b", spell.state), spell.state === "stalled"
        ? [` for ${phrase}`, spell.awaited && ": ", spell.awaited && h("code", spell.awaited)]
        : [" ", h("code", mnemonic(row))])];
}

/**
 * @param {Session} session
 * @param {(Spell | undefined)[]} spells
 */
function cycleStory(session, spells) {
    const word = session.device.warpWord;
    const issuer = spells.find((spell) => spell?.state === "issuing");
    const loading = spells.filter((spell) => spell && waitsForLoad(session, spell)).length;
    const waiters = `${counted(loading, word)} ${loading === 1 ? "waits for a load" : "wait for loads"}`;
    const resident = spells.filter(Boolean).length;
    const queued = spells.find((spell) => spell && session.report.stalls[spell.reason][0].endsWith("_throttle"));
    if (!issuer && queued)
        return notice("info", "Nothing issues in this cycle.", `${session.names[queued.issue.warp]} has its operands, `
            + `but waits for ${session.report.stalls[queued.reason][1]}: throughput is the limit, and not latency.`);
    if (!issuer)
        return notice("warn", "Nothing issues in this cycle.", !resident ? `No ${word} is resident.`
            : loading ? `${waiters}, and no other is ready: the latency shows.`
                : `None of its ${counted(resident, word)} can go on.`);
    const row = session.rows[issuer.issue.row];
    return notice("good", `${session.names[issuer.issue.warp]} issues ${mnemonic(row)}`,
        `from ${placeText(row)}.`, loading > 0 && ` Meanwhile ${waiters}: that latency is hidden.`);
}

/**
 * @param {Session} session
 * @param {number} cycle
 */
function requestsAt({ requests, names, rows }, cycle) {
    const MOST = 12;
    const flying = requests.filter(({ at, done }) => at <= cycle && cycle < done);
    return [
        h("h2", "Requests in flight ", h("span.badge", { id: "in-flight" }, flying.length)),
        meters(flying.slice(0, MOST).map(({ warp, row, result, reach, sectors, at, done }) => [
            [`${names[warp]}: `, row < 0 ? "an earlier load" : h("code", result || mnemonic(rows[row]))],
            (cycle - at) / (done - at),
            [reach, sectors && counted(sectors, "sector"), `${counted(done - cycle, "cycle")} to go`]
                .filter(Boolean).join(", "),
        ])),
        h("p.faint", flying.length > MOST ? `And ${flying.length - MOST} more.` : !flying.length && "None."),
    ];
}

/**
 * The warps and the pipes from one cycle until another.
 * @param {Session} session
 * @param {number} from
 * @param {number} to
 */
function ganttSheet(session, from, to) {
    const TICKS = 4;
    const { spells, issues, names, rows } = session;
    const isSeen = (/** @type {number} */ start, /** @type {number} */ end) => end > from && start < to;
    const warpRows = spells.flatMap((own, warp) => {
        const seen = own.filter((spell) => isSeen(spell.from, spell.to));
        const status = h("div.status");
        const element = h("div.gantt-row", { "data-warp": session.recorded.warps[warp].join(":") },
            h("span", names[warp]), h("div.strip", seen.map((spell) =>
                h(`i.${spellStyle(session, spell)}`, spanning(spell.from, spell.to, from, to)))), status);
        return seen.length ? [{ element, status, warp }] : [];
    });
    const pipeRows = Object.entries(PIPE_NAMES).flatMap(([pipe, name]) => {
        const own = issues.filter((issue) => issue.pipe === pipe);
        const status = h("div.status");
        const element = h("div.gantt-row", { "data-pipe": pipe }, h("span", name),
            h("div.strip", own.filter(({ at, free }) => isSeen(at, free))
                .map(({ at, free }) => h("i.working", spanning(at, free, from, to)))), status);
        const show = (/** @type {number} */ cycle) => {
            const taken = own.find(({ at, free }) => at <= cycle && cycle < free);
            const within = own.filter(({ at, done, result }) => result && at <= cycle && cycle < done).length;
            fill(status, h("span", taken ? [h("b", "takes "), h("code", mnemonic(rows[taken.row]))] : "free",
                within > 0 && h("span.faint", `, ${counted(within, "result")} to come`)));
        };
        return own.length ? [{ element, show }] : [];
    });
    const cursor = h("div.cursor");
    const overlay = h("div.overlay", cursor);
    const axis = h("div.axis", tabulate(TICKS, (tick) => from + Math.floor(tick * (to - from) / TICKS))
        .map((cycle) => h("span", spanning(cycle, cycle, from, to), grouped(cycle))));
    return {
        from, to, overlay,
        element: h("div.gantt", h("div.gantt-row", h("span.faint", "Cycle"), axis), warpRows.map((row) => row.element),
            h("h3", "Pipes"), pipeRows.map((row) => row.element), overlay),
        /** @type {(cycle: number, current: (Spell | undefined)[]) => void} */
        show(cycle, current) {
            cursor.setAttribute("style", spanning(cycle, cycle + 1, from, to).style);
            for (const { status, warp } of warpRows) fill(status, spellText(session, current[warp]));
            for (const row of pipeRows) row.show(cycle);
        },
    };
}

/** @param {Session} session */
function sessionPanels(session) {
    const { recorded: { start, end }, spells, issues, device } = session;
    const spans = [64, 256, end - start].map((span) => Math.min(span, end - start));
    const story = h("div.story", { id: "story", "aria-live": "polite" });
    const figures = h("div");
    const holder = scroller("Warps and pipes over time");
    const flying = h("section.card", { id: "requests" });
    let span = spans[1];
    let now = start;
    /** @type {ReturnType<typeof ganttSheet> | undefined} */
    let sheet;

    /** @param {number} cycle */
    function show(cycle) {
        const from = Math.min(cycle - (cycle - start) % span, end - span);
        if (sheet?.from !== from || sheet.to !== from + span) {
            const { overlay, element } = sheet = ganttSheet(session, from, from + span);
            overlay.addEventListener("click", (event) =>
                player.go(from + Math.floor(event.offsetX / overlay.clientWidth * span)));
            fill(holder, element);
        }
        const current = spellsAt(spells, cycle);
        sheet.show(now = cycle, current);
        const count = (/** @type {string} */ state) => current.filter((spell) => spell?.state === state).length;
        const past = issues.filter(({ at }) => at <= cycle).map(({ at }) => at);
        const used = new Set(past).size * device.issueCycles / (cycle + 1 - start);
        fill(story, cycleStory(session, current));
        fill(figures, stats([
            ["cycle", "Cycle", grouped(cycle)],
            ["eligible", "Eligible", grouped(count("eligible"))],
            ["stalled", "Stalled", grouped(count("stalled"))],
            ["issued", "Issued", grouped(past.length)],
            ["slots", "Cycles used", percent(Math.min(used, 1))],
        ]));
        fill(flying, requestsAt(session, cycle));
    }
    const player = transport({
        unit: "cycle", first: start, last: end - 1, landmark: "issue", landmarks: issues.map(({ at }) => at), show,
        perSecond: 12,
    });
    player.go(start);
    return [
        h("section.card", player.element, h("div.columns.bare", story, figures),
            h("div.toolbar", legend([["issuing", "Issuing"], ["eligible", "Ready, and waits for its turn"],
                ["loading", "Stalled for a load"], ["stalled", "Stalled for something else"]]),
            segmented("span", "Cycles shown", ["64", "256", "All"], 1, (index) => {
                span = spans[index];
                show(now);
            })), holder),
        flying,
    ];
}

/**
 * @param {Context} context
 * @param {Film} film
 */
export function schedulerView(context, film) {
    const { device, kernel } = context;
    if (!film.windows.length)
        return card("no-schedule", "Scheduler", notice("info", "No cycles were recorded.",
            kernel.times ? "This kernel issues nothing." : "Leave out --counters-only to see them."));
    /** @type {Record<string, string>} */
    const scenes = {
        watched: `As the watched ${device.warpWord} starts`, opening: "At the start", middle: "Under way",
    };
    const body = h("div.stack");
    /** @param {number} index */
    function open(index) {
        const recorded = film.windows[index];
        const names = recorded.warps.map(([block, warp]) =>
            `Block ${placeIn(film.grid, block)} ${device.warpWord} ${warp}`);
        fill(body, sessionPanels({ ...context, ...scheduleOf(recorded, device.issueCycles), recorded, names }));
    }
    open(0);
    return h("div.stack", h("div.toolbar", picker("window", "Window", film.windows.map(({ scene, sm, scheduler }) =>
        `${scenes[scene]}: ${device.smWord} ${sm}, scheduler ${scheduler}`), open).element,
    h("p.faint.keys", "← → step; with Shift, to the next issue.")), body);
}
