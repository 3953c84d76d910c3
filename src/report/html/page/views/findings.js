// What the checker found.
import { linesAround, snippet } from "../widgets/code.js";
import { h } from "../widgets/dom.js";
import { counted, placeText, shortName } from "../widgets/format.js";
import { card, notice } from "../widgets/panels.js";

/**
 * @param {Finding} finding
 * @param {boolean} isOpen
 */
function findingEntry(finding, isOpen) {
    const CONTEXT_LINES = 2;
    return h("details.finding", { open: isOpen },
        h("summary", h(`span.badge.${finding.isWarning ? "warn" : "bad"}`,
            finding.isWarning ? `${finding.kind} warning` : finding.kind), " ", h("strong", finding.title),
        h("span.faint", finding.line !== null && ` at ${placeText(finding)}`,
            finding.kernel && `, in ${shortName(finding.kernel)}`,
            finding.count > 1 && `, ${counted(finding.count, "time")}`)),
        finding.witnesses.map((witness) => {
            const lines = linesAround(finding.sources, witness, CONTEXT_LINES);
            return [h("p", witness.text, witness.line !== null && h("span.faint", ` (${placeText(witness)})`)),
                lines.length > 0 && snippet(lines, witness.line)];
        }),
        finding.also.length > 0 && h("p", `The same goes for ${finding.also.map(placeText).join(", ")}.`),
        h("p", h("strong", "The cause. "), finding.cause));
}

/** @param {RunReport} report */
export function findingsCard({ check, isProfiled }) {
    const OPEN = 3;
    if (!check)
        return card("findings", "Findings", h("p.faint",
            "This run was not checked. Add ", h("code", "--check"), " to look for memory errors and races too."));
    const others = (check.warnings ? ` ${counted(check.warnings, "warning")}.` : "")
        + (check.suppressed ? ` ${check.suppressed} suppressed.` : "");
    const leftOut = check.errors + check.warnings - check.findings.length;
    const launches = counted(check.launches, "launch");
    return card("findings", "Findings",
        check.errors
            ? notice("bad", `${counted(check.errors, "finding")} in ${launches}.`, others)
            : notice(check.incomplete || !check.launches ? "info" : "good",
                check.launches ? `No finding in ${launches}.` : "No finding, and no kernel was launched.", others),
        check.incomplete && notice("warn", "The check is incomplete:", `${check.incomplete}.`),
        check.findings.map((finding, index) => findingEntry(finding, index < OPEN)),
        leftOut > 0 && h("p.faint", `${leftOut} more are in the terminal's report, and in that of --json.`),
        !isProfiled && h("p.faint", "To see the kernels running as well, use ",
            h("code", "softwarp profile --check --html"), "."));
}
