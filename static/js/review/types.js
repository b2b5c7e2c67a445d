/**
 * The shapes that the server sends. Times are seconds from the recording's start; places are shares of the frame.
 *
 * @typedef {[number, number]} Span
 * @typedef {import("../footage/geometry.js").Shape & {id: number}} Shape
 * @typedef {{title: string, start: number, end: number, tone: string}} Incident `tone` names a colour.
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
 * @property {string[]} columns Those that its tables have.
 * @property {{name: string, columns: [string, string]}[]} flows The lines, and the classified flow: in, then out.
 * @property {Record<number, number[]>} fruin The tops of Fruin's levels in people a square metre, by zone.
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
 *
 * From here on, times are seconds since 1970.
 *
 * @typedef {{id: number, name: string}} Camera
 *
 * @typedef {object} Subject What a wall marks of an incident.
 * @property {Span} span
 * @property {number | null} recording The one that it was found in.
 * @property {number[] | null} where Xyxy.
 * @property {import("../footage/geometry.js").Shape | null} zone
 * @property {string | null} poster
 *
 * @typedef {object} Clip
 * @property {Camera} camera
 * @property {string} timeZone
 * @property {number | null} countsFrom The start of its recording, if that is only a stand-in.
 * @property {Span} span
 * @property {Subject} subject
 *
 * @typedef {object} BoardSetup
 * @property {Camera[]} cameras
 * @property {string} timeZone
 * @property {Span} span The first view.
 * @property {[number, number][]} steps The length of a cell, and the longest span that comes in such cells.
 * @property {Record<string, string>} titles Of the kinds and variants of incident.
 * @property {string} url
 */
export {};
