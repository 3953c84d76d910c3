// The report of a run: the choice of kernel and of view, which the address keeps so that Back works.
import { masthead } from "./frame.js";
import { rowsOf } from "./model/rows.js";
import { forgetCharts } from "./widgets/charts.js";
import { picker, roving } from "./widgets/controls.js";
import { h } from "./widgets/dom.js";
import { counted, duration, kernelLabel } from "./widgets/format.js";
import { notice } from "./widgets/panels.js";
import { memoryView } from "./views/memory.js";
import { occupancyView } from "./views/occupancy.js";
import { overview } from "./views/overview.js";
import { schedulerView } from "./views/scheduler.js";
import { sourceView } from "./views/source.js";
import { stepperView } from "./views/stepper.js";
import { zoomView } from "./views/zoom.js";

/**
 * @typedef {object} Context
 * @property {RunReport} report
 * @property {Kernel} kernel
 * @property {Device} device
 * @property {import("./model/rows.js").Row[]} rows
 * @property {URLSearchParams} wishes what a link asked the view to start with
 * @property {(view: string, wishes?: Record<string, string | number>) => string} linkTo
 */

/** @param {(context: Context, film: Film) => HTMLElement} view */
function needingFilm(view) {
    return (/** @type {Context} */ context) => context.kernel.film
        ? view(context, context.kernel.film)
        : notice("info", "This kernel's recording did not fit in the page.",
            "Profile it alone, with --kernel and its name.");
}

/** @returns {[id: string, title: string, view: (context: Context) => HTMLElement][]} */
function kernelViews() {
    return [
        ["source", "Source", sourceView],
        ["zoom", "Zoom", needingFilm(zoomView)],
        ["warp", "Warp", needingFilm(stepperView)],
        ["scheduler", "Scheduler", needingFilm(schedulerView)],
        ["memory", "Memory", needingFilm(memoryView)],
        ["occupancy", "Occupancy", occupancyView],
    ];
}

/** @param {RunReport} report */
function runDetail(report) {
    const devices = report.devices.map((device) => device.product).join(", ");
    const launches = report.isProfiled ? report.launches : report.check?.launches ?? 0;
    return `${counted(launches, "launch")} on ${devices}`;
}

/** @param {RunReport} report */
export function showRun(report) {
    const views = report.kernels.length ? kernelViews() : [];
    const names = [["overview", "Overview"], ...views.map(([id, title]) => [id, title])];
    const main = h("main", { id: "view", role: "tabpanel" });
    const tabs = names.map(([id, title]) => h("button.tab", { id: `tab-${id}`, role: "tab" }, title));
    let kernelIndex = 0;
    let viewIndex = 0;

    /** @type {Context["linkTo"]} */
    const linkTo = (view, wishes = {}) => {
        const all = Object.entries({ view, kernel: kernelIndex, ...wishes });
        return `#${new URLSearchParams(all.map(([key, value]) => [key, String(value)]))}`;
    };
    const tabList = h("div.tabs", { role: "tablist", "aria-label": "Views" }, tabs);
    const markTab = roving(tabs, (index) => location.assign(linkTo(names[index][0])));
    const kernels = picker("kernel", "Kernel", report.kernels.map((kernel) => {
        const time = kernel.times ? ` · ${duration(kernel.times.ns)}` : "";
        return kernelLabel(report, kernel) + time;
    }), (index) => location.assign(linkTo(names[viewIndex][0], { kernel: index })));

    function draw() {
        const wishes = new URLSearchParams(location.hash.slice(1));
        kernelIndex = report.kernels[Number(wishes.get("kernel"))] ? Number(wishes.get("kernel")) : 0;
        viewIndex = Math.max(names.findIndex(([id]) => id === wishes.get("view")), 0);
        markTab(viewIndex);
        kernels.choose(kernelIndex);
        forgetCharts();
        const kernel = report.kernels[kernelIndex];
        const context = kernel
            && { report, kernel, device: report.devices[kernel.device], rows: rowsOf(kernel), wishes, linkTo };
        const hadFocus = main.contains(document.activeElement);
        main.replaceChildren(viewIndex ? views[viewIndex - 1][2](context) : overview(report, context));
        main.setAttribute("aria-labelledby", tabs[viewIndex].id);
        main.dataset.shows = `${names[viewIndex][0]} ${kernelIndex}`;
        if (hadFocus) {
            tabs[viewIndex].focus();
            scrollTo(0, 0);
        }
    }

    const standings = report.devices.map((device) => `${device.name}: ${device.standing}`).join("; ");
    document.body.prepend(
        h("header", masthead(report.subject, runDetail(report), draw),
            h("nav", { hidden: !views.length }, tabList, kernels.element)),
        main,
        h("footer", `Recorded by Softwarp ${report.version}. `, report.kernels[0]?.times
            && `Times and cycles are predictions. Their standing on ${standings}.`));
    addEventListener("hashchange", draw);
    draw();
}
