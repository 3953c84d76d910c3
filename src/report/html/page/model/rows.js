// The PTX of a kernel's filmed launch.

/** @typedef {Spending & {text: string, kind: string, label: string, heading?: string}} Row */

/**
 * @param {Cost | null} sum
 * @param {Cost} more
 * @returns {Cost}
 */
function costSum(sum, more) {
    return sum
        ? {
            requests: sum.requests + more.requests,
            units: sum.units + more.units,
            ideal: sum.ideal + more.ideal,
            transactions: sum.transactions + more.transactions,
            bytes: sum.bytes + more.bytes,
        }
        : more;
}

/** @param {Kernel} kernel */
export function rowsOf({ film }) {
    if (!film) return [];
    /** @type {Row[]} */
    const rows = film.rows.map(([text, file, line, kind, executed, lanes, divergences, cycles, label, heading]) => ({
        text, file: film.files[file], line, kind, executed, lanes, divergences, cycles, label, heading,
        global: null, shared: null,
    }));
    for (const access of film.accesses) {
        const space = access.space === "shared" ? "shared" : "global";
        if (access.space !== "constant") rows[access.row][space] = costSum(rows[access.row][space], access.cost);
    }
    return rows;
}

/**
 * @param {Place} a
 * @param {Place} b
 */
export function samePlace(a, b) {
    return a.file === b.file && a.line === b.line;
}

/**
 * "ld.global.f32"
 * @param {Row} row
 */
export function mnemonic(row) {
    return row.text.replace(/^@\S+ /, "").split(" ")[0];
}
