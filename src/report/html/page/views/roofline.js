// Each kernel's arithmetic rate against its operations for a byte of DRAM, under the device's two limits.
import { chartAxis, scatterChart } from "../widgets/charts.js";
import { h, themeColour } from "../widgets/dom.js";
import { byteSize, flopRate, percent, shortName } from "../widgets/format.js";
import { card } from "../widgets/panels.js";

/**
 * From one power of ten to another, with room around the values.
 * @param {number[]} values
 * @param {(value: number) => string} label
 * @param {string} title
 */
function decadeAxis(values, label, title) {
    const low = Math.floor(Math.log10(Math.min(...values) / 1.5));
    const high = Math.ceil(Math.log10(Math.max(...values) * 1.2));
    const ticks = Array.from({ length: high - low + 1 }, (_, index) => ({ value: 10 ** (low + index) }));
    const afterBuildTicks = (/** @type {{ticks: object[]}} */ axis) => void (axis.ticks = ticks);
    const range = { min: 10 ** low, max: 10 ** high };
    return { ...chartAxis(title, { type: "logarithmic", afterBuildTicks }, { callback: label }), ...range };
}

/**
 * @param {import("../run.js").Context} context
 * @param {Times} times
 */
export function rooflineCard({ report, kernel, device }, { roofline }) {
    const { precision, intensity, rate, roof } = roofline;
    const peak = device.peaks[precision] || device.peaks.FP32;
    const ridge = peak / device.bandwidth;
    const points = report.kernels.flatMap((each) => {
        const own = each.times?.roofline;
        return own?.rate && own.precision === precision && each.device === kernel.device
            ? [{ x: own.intensity, y: own.rate, each }] : [];
    });
    const x = decadeAxis([ridge / 20, 2 * ridge, ...points.map((point) => point.x ?? ridge)],
        (value) => String(Number(value.toPrecision(1))), "Operations for each byte of DRAM");
    const y = decadeAxis([peak, x.min * device.bandwidth * 2, ...points.map((point) => point.y)], flopRate,
        `${precision} rate`);
    /** @param {boolean} isChosen */
    const dots = (isChosen) => ({
        label: isChosen ? shortName(kernel.name).slice(0, 30) : "Other kernels",
        data: points.filter(({ each }) => (each === kernel) === isChosen)
            .map((point) => ({ x: point.x ?? x.max, y: point.y,
                name: shortName(point.each.name) + (point.x === null ? ", with nothing from DRAM" : "") })),
        pointStyle: isChosen ? "rectRot" : "circle",
        radius: isChosen ? 9 : 4,
        hoverRadius: isChosen ? 10 : 6,
        clip: false,
        backgroundColor: themeColour(isChosen ? "accent" : "faint"),
    });
    const roofs = {
        label: `Roof: ${byteSize(device.bandwidth)}/s, ${flopRate(peak)}`,
        data: [{ x: x.min, y: x.min * device.bandwidth }, { x: ridge, y: peak }, { x: x.max, y: peak }],
        showLine: true,
        radius: 0,
        pointStyle: "line",
        borderColor: themeColour("ink"),
        borderWidth: 2,
    };
    const words = rate
        ? `${flopRate(rate)} of ${precision} ${intensity === null
            ? "with nothing from DRAM" : `at ${Number(intensity.toPrecision(3))} operations a byte`}: `
            + `${percent(rate / roof)} of the ${roof < 0.999 * peak ? "memory's" : "arithmetic"} roof.`
        : "This kernel does no floating-point arithmetic, so it has no place under the roof.";
    /** @param {{raw: {name?: string, y: number}}} point */
    const label = ({ raw }) => `${raw.name ?? "Roof"}: ${flopRate(raw.y)}`;
    const datasets = [dots(true), dots(false), roofs].filter((set) => set.data.length);
    return card("roofline", "Roofline", h("p.faint", words), scatterChart(words, datasets, { x, y }, {
        legend: { position: "bottom", labels: { usePointStyle: true, boxWidth: 8, color: themeColour("ink") } },
        tooltip: { callbacks: { label } },
    }).element);
}
