// Building elements. Strings only ever become text nodes or the values of attributes, never markup.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */
/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Content */

/**
 * @template {Element} Kind
 * @param {Kind} element
 * @param {string[]} classes
 * @param {(Content | Attributes)[]} parts
 */
function furnished(element, classes, parts) {
    for (const name of classes) if (name) element.classList.add(name);
    for (const part of parts.flat(2)) {
        if (part instanceof Node || typeof part === "string" || typeof part === "number") {
            element.append(part instanceof Node ? part : String(part));
        } else if (part) {
            for (const [name, value] of Object.entries(part))
                if (value !== false && value !== null && value !== undefined)
                    element.setAttribute(name, value === true ? "" : String(value));
        }
    }
    return element;
}

/**
 * @param {string} selector such as "span.faint"
 * @param {(Content | Attributes)[]} parts
 */
export function h(selector, ...parts) {
    const [tag, ...classes] = selector.split(".");
    return furnished(document.createElement(tag), classes, parts);
}

/**
 * @param {string} selector
 * @param {(Content | Attributes)[]} parts
 */
export function svg(selector, ...parts) {
    const [tag, ...classes] = selector.split(".");
    return furnished(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, parts);
}

/**
 * @param {Element} element
 * @param {Content[]} parts
 */
export function fill(element, ...parts) {
    element.replaceChildren();
    furnished(element, [], parts);
}

/**
 * @template Item
 * @param {number} count
 * @param {(index: number) => Item} make
 */
export function tabulate(count, make) {
    return Array.from({ length: count }, (_, index) => make(index));
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
    return Math.max(least, Math.min(most, value));
}

/**
 * Places an element along its parent.
 * @param {number} from
 * @param {number} to
 * @param {number} start
 * @param {number} end
 */
export function spanning(from, to, start, end) {
    const share = (/** @type {number} */ at) => 100 * (clamp(at, start, end) - start) / (end - start || 1);
    return { style: `left:${share(from)}%;width:${share(to) - share(from)}%` };
}

/**
 * Scrolls the pane alone, and only if the item is out of sight.
 * @param {HTMLElement} pane
 * @param {HTMLElement | undefined} item
 */
export function reveal(pane, item) {
    const scroll = () => {
        const top = (item?.offsetTop ?? pane.scrollTop) - pane.scrollTop;
        if (item && (top < 0 || top + item.offsetHeight > pane.clientHeight))
            pane.scrollTop = item.offsetTop - pane.clientHeight / 3;
    };
    if (pane.isConnected) scroll();
    else queueMicrotask(scroll);
}

/** @param {string} name of a colour in base.css */
export function themeColour(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
