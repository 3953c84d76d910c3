// The chip, as its device file describes it.
import { roving } from "../widgets/controls.js";
import { h, tabulate } from "../widgets/dom.js";
import { byteSize, chipSize, counted, grouped } from "../widgets/format.js";

/**
 * @param {Device} device
 * @param {(sm: number) => void} onChoice
 */
export function chipDiagram(device, onChoice) {
    const MOST_CONTROLLERS = 16;
    const sms = tabulate(device.smCount, () => h("div.sm"));
    let placed = 0;
    const groups = device.groups.map(({ name, sms: count }) => {
        const own = sms.slice(placed, placed += count);
        return h("div.group", h("span", name), h("div", tabulate(Math.ceil(count / device.smsPerTpc), (tpc) =>
            h("div.tpc", own.slice(tpc * device.smsPerTpc, (tpc + 1) * device.smsPerTpc)))));
    });
    const memory = `${grouped(Math.round(device.memoryBytes / 2 ** 30 * 10) / 10)} GiB of `
        + `${device.memoryType || "memory"}, ${byteSize(device.bandwidth)}/s`;
    const columns = groups.length % 5 === 0 ? 5 : Math.min(groups.length, 4);
    const element = h("div.chip",
        device.hostLink && h("div.part.outside", `${device.hostLink} to the host`),
        h("div.die",
            h("div.groups", { role: "listbox", "aria-label": `${device.smWord}s`, style: `--columns:${columns}` },
                groups),
            device.l2 && h("div.part", `L2 cache, ${device.l2}`),
            device.l3 && h("div.part", `L3 cache, ${device.l3}`),
            h("div.controllers", { title: counted(device.controllers, "memory controller") },
                device.controllers > MOST_CONTROLLERS
                    ? h("div.part", counted(device.controllers, "memory controller"))
                    : tabulate(device.controllers, () => h("div.part", "MC")))),
        h("div.part.outside", memory));

    /**
     * @param {number} sm
     * @param {number} blocks
     * @param {number} share of its warps
     */
    function showLoad(sm, blocks, share) {
        const label = `${device.smWord} ${sm}: ${counted(blocks, "block")}`;
        if (sms[sm].title === label) return;
        sms[sm].title = label;
        sms[sm].setAttribute("aria-label", label);
        sms[sm].textContent = blocks ? String(blocks) : "";
        sms[sm].style.setProperty("--load", `${100 * share}%`);
    }
    return { element, mark: roving(sms, onChoice), showLoad };
}

/** @param {Device} device */
export function smDiagram({ sm }) {
    return h("div.die",
        h("div.controllers", tabulate(sm.schedulers, (index) => h("div.part", `Scheduler ${index}`))),
        h("div.parts", sm.units.map(([name, count]) => h("div.part", h("b", count), ` ${name}`))),
        h("div.parts", h("div.part", `Registers, ${chipSize(4 * sm.registers)}`),
            h("div.part", `Shared, ${chipSize(sm.sharedBytes)}`), sm.l1 && h("div.part", `L1, ${sm.l1}`)));
}
