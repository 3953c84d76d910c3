// The controls. Each works by keyboard, and has a name for screen readers.
import { clamp, h } from "./dom.js";

/**
 * @param {string} text
 * @param {() => void} onPress
 * @param {import("./dom.js").Attributes} attributes
 */
export function button(text, onPress, attributes = {}) {
    const element = h("button", { type: "button" }, attributes, text);
    element.addEventListener("click", onPress);
    return element;
}

/**
 * @param {string} id
 * @param {string} label
 * @param {string[]} choices
 * @param {(index: number) => void} onChoice
 */
export function picker(id, label, choices, onChoice) {
    const select = /** @type {HTMLSelectElement} */ (h("select", { id }, choices.map((text) => h("option", text))));
    select.addEventListener("change", () => onChoice(select.selectedIndex));
    return {
        element: h("label.picker", h("span", label), select),
        choose: (/** @type {number} */ index) => void (select.selectedIndex = index),
    };
}

/**
 * A row of radio buttons.
 * @param {string} id
 * @param {string} label
 * @param {string[]} choices
 * @param {number} first
 * @param {(index: number) => void} onChoice
 */
export function segmented(id, label, choices, first, onChoice) {
    return h("div.segmented", { id, role: "radiogroup", "aria-label": label }, h("span", label),
        h("div", choices.map((text, index) => {
            const radio = h("input", { type: "radio", name: id, checked: index === first });
            radio.addEventListener("change", () => onChoice(index));
            return h("label", radio, h("span", text));
        })));
}

/**
 * @param {string} id
 * @param {string} label
 * @param {{min: number, max: number, step?: number | string, value?: number}} range
 * @param {(value: number) => void} onMove
 */
export function slider(id, label, range, onMove) {
    const input = /** @type {HTMLInputElement} */ (h("input", { id, type: "range", "aria-label": label }, range));
    input.addEventListener("input", () => onMove(input.valueAsNumber));
    return input;
}

/**
 * Makes the items one stop for the Tab key, among which the arrows choose. Returns what marks one as chosen.
 * @param {(HTMLElement | SVGElement)[]} items
 * @param {(index: number) => void} onChoice
 */
export function roving(items, onChoice) {
    const PAGE = 10;
    /** @type {Record<string, number>} */
    const moves = {
        ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, PageUp: -PAGE, PageDown: PAGE,
        Home: -Infinity, End: Infinity, Enter: 0, " ": 0,
    };
    let stop = 0;
    items.forEach((item, index) => {
        item.tabIndex = index ? -1 : 0;
        if (!item.hasAttribute("role")) item.setAttribute("role", "option");
        item.setAttribute("aria-selected", "false");
        item.addEventListener("click", () => onChoice(index));
        item.addEventListener("keydown", (event) => {
            const { key, altKey } = /** @type {KeyboardEvent} */ (event);
            if (!(key in moves) || altKey) return;
            event.preventDefault();
            const next = clamp(index + moves[key], 0, items.length - 1);
            items[next].focus();
            onChoice(next);
        });
    });
    /** @param {number} index or -1 for none */
    return (index) => {
        items[stop]?.setAttribute("aria-selected", "false");
        if (!items[index]) return;
        items[stop].tabIndex = -1;
        stop = index;
        items[index].tabIndex = 0;
        items[index].setAttribute("aria-selected", "true");
    };
}

/**
 * @typedef {object} TransportPlan
 * @property {string} unit of one step
 * @property {number} first
 * @property {number} last
 * @property {number} perSecond steps, while it plays
 * @property {string} landmark what the outer buttons jump to
 * @property {number[]} landmarks rising
 * @property {(position: number) => void} show
 */

/**
 * Play, step and scrub. The arrow keys step wherever they have no other use.
 * @param {TransportPlan} plan
 */
export function transport(plan) {
    let position = plan.first;
    let frame = 0;
    /** @param {number} wanted */
    const seek = (wanted) => {
        position = clamp(Math.round(wanted), plan.first, plan.last);
        scrubber.valueAsNumber = position;
        plan.show(position);
    };
    const pause = () => {
        cancelAnimationFrame(frame);
        frame = 0;
        play.textContent = "Play";
    };
    /** @param {number} wanted */
    const go = (wanted) => {
        pause();
        seek(wanted);
    };
    const play = button("Play", () => {
        if (frame) return pause();
        const from = position === plan.last ? plan.first : position;
        const began = performance.now();
        const advance = () => {
            const next = from + Math.floor((performance.now() - began) / 1000 * plan.perSecond);
            if (next !== position) seek(next);
            frame = requestAnimationFrame(advance);
            if (position === plan.last || !element.isConnected) pause();
        };
        play.textContent = "Pause";
        advance();
    }, { id: "play", class: "primary" });
    const scrubber = slider("position", plan.unit, { min: plan.first, max: plan.last }, go);
    /** @type {[id: string, sign: string, label: string, target: () => number][]} */
    const jumps = [
        ["previous", "«", `Previous ${plan.landmark}`,
            () => plan.landmarks.filter((at) => at < position).pop() ?? plan.first],
        ["back", "‹", `Back one ${plan.unit}`, () => position - 1],
        ["forward", "›", `Forward one ${plan.unit}`, () => position + 1],
        ["next", "»", `Next ${plan.landmark}`, () => plan.landmarks.find((at) => at > position) ?? plan.last],
    ];
    const buttons = jumps.map(([id, sign, label, target]) =>
        button(sign, () => go(target()), { id, title: label, "aria-label": label, class: "sign" }));
    const element = h("div.transport", h("div.buttons", buttons.slice(0, 2), play, buttons.slice(2)), scrubber);

    /** @type {(event: KeyboardEvent) => void} */
    const onKey = (event) => {
        if (!element.isConnected) return removeEventListener("keydown", onKey);
        const isFree = event.target === document.body || [...buttons, play].some((own) => own === event.target);
        const side = ["ArrowLeft", "ArrowRight"].indexOf(event.key);
        if (!isFree || side < 0 || event.altKey) return;
        event.preventDefault();
        go(jumps[event.shiftKey ? 3 * side : 1 + side][3]());
    };
    addEventListener("keydown", onKey);
    return { element, go };
}
