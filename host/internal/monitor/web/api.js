// The calls to the host, and the shapes that they carry. view.go and bench.go are the other side.

/**
 * @typedef {[number, number]} Cell
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{piece: string, name: string, color: string}} Kind
 * @typedef {{cells: Cell[] | null, score: number, terms: Record<string, number> | null, line?: Cell[]}} Move
 * @typedef {{message: string, hint: string}} Fault
 * @typedef {{game: string, config: string, canSave: boolean, running: boolean}} About
 */

/**
 * @typedef {object} Board
 * @property {number} cols
 * @property {number} rows
 * @property {string} pieces One character a cell, in reading order.
 * @property {number[]} doubtful
 * @property {Kind[]} kinds
 * @property {string} unsettled Why a run would not play on it.
 */

/**
 * @typedef {object} State
 * @property {Board | null} board
 * @property {boolean} onScreen
 * @property {string} [picture] A JPEG in base64, if there is a new one.
 * @property {boolean} moving
 * @property {Cell[]} move
 * @property {Move[]} choices
 * @property {string} solver
 * @property {number} thought In seconds.
 * @property {string} status
 * @property {[number, number]} progress
 * @property {number} moves
 * @property {number} misses
 * @property {Record<string, number> | null} score
 * @property {string} waiting
 * @property {boolean} paused
 * @property {string[]} notes
 * @property {{name: string, color: string}[]} offers
 * @property {{end: string, reason: string, failed: boolean} | null} end
 */

/**
 * Sums for equal spans of the run. Times are in seconds, and the last span is still growing.
 * @typedef {{seconds: number, width: number} & Record<"moves" | "misses" | "capture" | "read" | "solve" | "act", number[]>} Plot
 */

/**
 * @typedef {object} Sheet A calibration in the making.
 * @property {number} shot Changes with the picture.
 * @property {Box} area The picture's place on the screen.
 * @property {string} source
 * @property {{id: string, name: string}[]} sources
 * @property {Box | null} region
 * @property {number} rows
 * @property {number} cols
 * @property {Board | null} board
 * @property {{a: string, b: string, margin: number, grade: string} | null} separation
 * @property {Fault | null} trouble
 * @property {boolean} canUndo
 * @property {boolean} saved
 */

/** @param {Fault} fault */
export function describe({ message, hint }) {
  return message.charAt(0).toUpperCase() + message.slice(1) + (hint ? `: ${hint}.` : ".");
}

/**
 * Posts a call and returns its answer. A refusal is thrown as an Error.
 * @param {string} name
 * @param {object} [args]
 */
export async function call(name, args = {}) {
  const response = await fetch(name, { method: "POST", body: JSON.stringify(args) }).catch(() => null);
  if (!response || response.status === 403) throw new Error("gridpilot has ended, or does not answer.");
  if (response.ok) return response.json();
  throw new Error(describe(await response.json()));
}

/**
 * Follows the run until it ends. A hidden page lets go, so that the run does no work for it.
 * @param {{state: (state: State) => void, plot: (plot: Plot) => void, cut: () => void}} on
 */
export function follow(on) {
  /** @type {EventSource | undefined} */
  let events;
  const connect = () => {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("events");
    events.onerror = on.cut;
    events.addEventListener("plot", (event) => on.plot(JSON.parse(event.data)));
    events.addEventListener("state", (event) => {
      /** @type {State} */
      const state = JSON.parse(event.data);
      if (state.end) {
        events?.close();
        document.removeEventListener("visibilitychange", connect);
      }
      on.state(state);
    });
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}
