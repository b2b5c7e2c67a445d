/**
 * The shapes that the server sends. Times are seconds from the recording's start; places are shares of the frame.
 *
 * @typedef {[number, number]} Span
 * @typedef {import("../footage/geometry.js").Shape & {id: number}} Shape
 * @typedef {{title: string, start: number, end: number}} Incident
 *
 * @typedef {object} Results
 * @property {string} version Changes when results that were already sent may have been replaced.
 * @property {string} url The folder of this analysis's `overlay/N/` and `timeline/LEVEL/N/`.
 * @property {number} analysedS How far there are results.
 * @property {number} interpretedS How far they are of this version.
 * @property {boolean} finished
 * @property {Span[]} gaps
 * @property {Shape[]} lines
 * @property {Shape[]} zones
 * @property {Shape[]} ignored
 * @property {Incident[]} incidents
 *
 * @typedef {object} Status
 * @property {number} duration
 * @property {number | null} startsAt Seconds since 1970, if known.
 * @property {string} timeZone
 * @property {number} aspect Width over height, as shown.
 * @property {string | null} video Null until there is a file that browsers play.
 * @property {boolean} busy
 * @property {number} chunkS
 * @property {number[]} tileS The length of a timeline tile, for samples and for chunk summaries.
 * @property {Results | null} results
 * @property {Record<string, string>} panels HTML by element id.
 *
 * @typedef {object} Sample
 * @property {number} t
 * @property {boolean} after_gap
 * @property {number} count
 * @property {Record<string, number>} zones
 * @property {Record<string, number[]>} totals In and out so far, by line.
 * @property {number[][]} boxes Part, then xyxy in thousandths of the frame.
 * @property {number[][]} tracks Id, then xyxy in thousandths of the frame.
 * @property {{width: number, height: number, peak: number, cells: string}} heat Bytes up to `peak`, in base64.
 *
 * @typedef {Record<string, (number | null)[]>} Table Columns by name; `t` is in order.
 */
export {};
