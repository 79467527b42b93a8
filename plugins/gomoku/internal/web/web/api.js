// The calls to the plugin, and the shapes that they carry. view.go is the other side.

/**
 * @typedef {[number, number]} Cell
 * @typedef {"black" | "white"} Side
 * @typedef {{solver?: string, section?: string, level?: string}} Seat A person if it is empty.
 * @typedef {{seat: Seat, levels?: string[]}} Choice
 * @typedef {{cells: Cell[], score: number, terms?: Record<string, number> | null, line?: Cell[]}} Move
 * @typedef {{solver: string, moves: Move[] | null, choice?: "black" | "white" | "two", rest?: Move[], chance?: number}} Analysis The rest is classic's.
 * @typedef {"player" | "opponent"} Role
 * @typedef {{role: Role, choices?: ("black" | "white" | "two")[], placing?: number}} Turn
 * @typedef {{line?: Cell[], forbidden?: Cell[], decided: boolean}} Marks The line is the winning one.
 * @typedef {{move: Cell, comment?: string, children?: Note[]}} Note
 * @typedef {{from: number, positions: {black: number, better?: Cell[]}[], decisive: number}} Review
 * @typedef {{name: string, mode: "local" | "server" | "client", address?: string, number: number, moves: number, when: string}} Resumable
 */

/**
 * @typedef {object} Spec
 * @property {string} mode
 * @property {string} rule
 * @property {number} size
 * @property {boolean} [swap2]
 * @property {string} [clock]
 * @property {string} side With which the player begins.
 * @property {Seat} player
 * @property {Seat} opponent
 * @property {string} [address]
 * @property {string} [secret]
 */

/**
 * @typedef {object} Link
 * @property {"waiting" | "up" | "down" | "leaving" | "closed"} phase
 * @property {string[]} addresses
 * @property {string} [deadline]
 * @property {boolean} theyAgain
 * @property {string} [lacks]
 */

/**
 * @typedef {object} State
 * @property {Spec} spec
 * @property {number} number Of the game, or 0 until a peer has joined.
 * @property {{won: number, lost: number, drawn: number}} score The player's.
 * @property {boolean} attended
 * @property {Side} side The player's.
 * @property {Cell[]} moves A pass is [-1, -1].
 * @property {Turn} turn
 * @property {Cell[]} [line]
 * @property {Cell[]} [forbidden]
 * @property {boolean} decided
 * @property {Side | ""} winner
 * @property {string} ending Empty while the game goes on.
 * @property {boolean} settled
 * @property {boolean} resigning
 * @property {boolean} again The player has asked for a rematch.
 * @property {boolean} thinking
 * @property {Record<Role, number>} [clocks] In milliseconds.
 * @property {boolean} running
 * @property {{kind: "draw" | "takeback", by: Role, declined?: boolean}} [offer]
 * @property {Record<"undo" | "redo" | "draw" | "takeback", boolean>} can
 * @property {Record<Side, string>} [names]
 * @property {Cell[]} [shown] The line that an opened file was saved at.
 * @property {Note} notes
 * @property {Review} [review]
 * @property {{done: number, total: number}} [reviewing]
 * @property {Choice[]} [choices]
 * @property {Resumable[]} [resumable]
 * @property {Link} [link]
 * @property {{kind: "parted" | "abandoned" | "lost" | "suspended" | "refused" | "dropped", reason: string}} [linkEnding]
 * @property {{sgf: string, psq: string, moves: string}} records
 * @property {string} folder
 * @property {boolean} saved
 * @property {boolean} over The run has ended.
 */

/**
 * Posts a call and returns its answer. A refusal is thrown as an Error.
 * @param {string} name
 * @param {object} [args] Sent as JSON, unless it is a Blob.
 * @param {AbortSignal} [signal]
 */
export async function call(name, args = {}, signal) {
  const body = args instanceof Blob ? args : JSON.stringify(args);
  const response = await fetch(name, { method: "POST", body, signal });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/**
 * Follows the session until the run ends.
 * @param {(state: State) => void} onState
 * @param {() => void} onCut Called when the plugin stops answering. The browser keeps trying.
 */
export function watch(onState, onCut) {
  const events = new EventSource("events");
  events.onerror = onCut;
  events.onmessage = (event) => {
    /** @type {State} */
    const state = JSON.parse(event.data);
    if (state.over) events.close();
    onState(state);
  };
}
