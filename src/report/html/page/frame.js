// What every page has: its masthead, and the choice between light and dark.
import { button } from "./widgets/controls.js";
import { h } from "./widgets/dom.js";

/**
 * @param {string} subject
 * @param {string} detail
 * @param {() => void} redraw since a canvas does not follow the style sheet
 */
export function masthead(subject, detail, redraw) {
    const root = document.documentElement;
    const prefersDark = matchMedia("(prefers-color-scheme: dark)");
    /** @param {boolean} isDark */
    const setTheme = (isDark) => {
        root.dataset.theme = isDark ? "dark" : "light";
        toggle.textContent = isDark ? "Light" : "Dark";
    };
    const toggle = button("", () => {
        setTheme(root.dataset.theme !== "dark");
        redraw();
    }, { id: "theme", title: "Change the colours" });
    prefersDark.addEventListener("change", () => {
        setTheme(prefersDark.matches);
        redraw();
    });
    setTheme(prefersDark.matches);
    document.title = `${subject} · Softwarp`;
    return h("div.masthead",
        h("span.brand", h("span.logo", { "aria-hidden": "true" }, h("i"), h("i"), h("i"), h("i")), "Softwarp"),
        h("div.subject", h("h1", subject), h("span.faint", detail)),
        toggle);
}
