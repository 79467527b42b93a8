// The calls to the host, and the shapes that they carry. view.go is the other side.

/**
 * @typedef {[number, number]} Cell
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{piece: string, name: string, color: string}} Kind
 * @typedef {{name: string, region: Box, value: string}} Readout Its value is empty if it cannot be read.
 * @typedef {{cells: Cell[] | null, score: number, terms: Record<string, number> | null, line?: Cell[]}} Move
 * @typedef {{game: string, config: string, canSave: boolean, running: boolean}} About
 */

/**
 * @typedef {object} Board
 * @property {number} cols
 * @property {number} rows
 * @property {string} pieces One character a cell, in reading order.
 * @property {number[]} doubtful
 * @property {Kind[]} kinds
 * @property {Record<string, string>} layers The marks of each layer that has any, written as the pieces are.
 */

/**
 * @typedef {object} State
 * @property {Board | null} board
 * @property {boolean} onScreen
 * @property {string} [picture] A JPEG in base64, if there is a new one.
 * @property {boolean} moving
 * @property {boolean} steerable The Screen tab can show the whole screen, and steer it.
 * @property {Cell[]} move
 * @property {Move[]} choices
 * @property {[number, number, number][]} chances A cell's x and y, and its chance from 0 to 1.
 * @property {string} solver
 * @property {number} thought In seconds.
 * @property {string} status
 * @property {[number, number]} progress
 * @property {number} moves
 * @property {number} misses
 * @property {Record<string, number> | null} score
 * @property {Record<string, {value: number, total?: number}> | null} readouts
 * @property {string} waiting
 * @property {boolean} unknown The game shows neither a board nor a known button.
 * @property {boolean} paused
 * @property {boolean} held A calibration keeps the run from ending, for as long as a page is open.
 * @property {string[]} notes
 * @property {Kind[]} offers
 * @property {{end: string, reason: string, failed: boolean} | null} end
 */

/**
 * Sums for equal spans of the run. Times are in seconds, and the last span is still growing.
 * @typedef {{seconds: number, width: number} & Record<"moves" | "misses" | "capture" | "read" | "solve" | "act", number[]>} Plot
 */

/**
 * @typedef {object} Draft The calibration in the making, which all tabs share.
 * @property {number} revision
 * @property {number} shot Changes with the picture.
 * @property {Box} area The picture's place on the screen.
 * @property {string} source
 * @property {{id: string, name: string}[]} sources
 * @property {Box | null} region
 * @property {number} rows
 * @property {number} cols
 * @property {boolean} savesRegion False if the config counts from a window, and the picture shows none.
 * @property {Readout[]} readouts
 * @property {boolean} marksReadouts False if the picture does not show what they count from.
 * @property {boolean} taughtDigits
 * @property {{name: string, means: string}[]} buttons Those of the config.
 * @property {Board | null} board
 * @property {number[][]} unknown The unknown cells that look alike, by their places in the board's pieces.
 * @property {{A: string, B: string, Grade: string}} separation Of the two closest kinds, if there are two.
 * @property {string} refusal Why it cannot be saved.
 * @property {string} doubt Why it may be wrong.
 * @property {boolean} canUndo
 * @property {boolean} unsaved
 * @property {{overrides: string[], reloaded: boolean, late: boolean} | null} saved How far the last save took effect.
 */

/**
 * Posts a call and returns its answer. A refusal is thrown as an Error.
 * @param {string} name
 * @param {object} [args]
 */
export async function call(name, args = {}) {
  const response = await fetch(name, { method: "POST", body: JSON.stringify(args) }).catch(() => null);
  if (!response || response.status === 403) throw new Error("gridpilot has ended, or does not answer.");
  if (response.ok) return response.json();
  throw new Error(`Not done: ${(await response.text()).trim()}.`);
}

/**
 * @param {{seconds: number, width: number, spans: number[][]}} history Each span has history.go's measures, in order.
 * @returns {Plot}
 */
function toPlot({ seconds, width, spans }) {
  /** @type {(measure: number, unit?: number) => number[]} */
  const series = (measure, unit = 1e9) => spans.map((span) => (span[measure] ?? 0) / unit);
  return { seconds, width, moves: series(0, 1), misses: series(1, 1), capture: series(2), read: series(3), solve: series(4), act: series(5) };
}

/**
 * Follows the run and the draft until gridpilot ends. A hidden page lets go, so that the run does
 * no work for it, unless its going would end a calibration's hold.
 * @param {{state: (state: State) => void, plot: (plot: Plot) => void, draft: (draft: Draft) => void, cut: () => void}} on
 */
export function follow(on) {
  /** @type {EventSource | undefined} */
  let events;
  /** @type {State | undefined} */
  let state;
  const adjust = () => {
    if (state?.end || (document.hidden && !state?.held)) {
      events?.close();
      events = undefined;
    } else if (!events) {
      events = new EventSource("events");
      events.onerror = on.cut;
      events.addEventListener("plot", (event) => on.plot(toPlot(JSON.parse(event.data))));
      events.addEventListener("draft", (event) => on.draft(JSON.parse(event.data)));
      events.addEventListener("state", (event) => {
        state = /** @type {State} */ (JSON.parse(event.data));
        adjust();
        on.state(state);
      });
    }
  };
  document.addEventListener("visibilitychange", adjust);
  adjust();
}
