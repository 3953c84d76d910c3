import { showComparison } from "./views/comparison.js";
import { showRun } from "./run.js";

/** @type {RunReport | ComparisonReport} */
const reportData = JSON.parse(document.getElementById("data")?.textContent ?? "");
if (reportData.kind === "run") showRun(reportData);
else showComparison(reportData);
