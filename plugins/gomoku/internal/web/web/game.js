// Questions about a state that several parts of the page ask.

/** @import {Cell, Seat, Side, State} from "./api.js" */

/** @type {(ply: number) => Side} */
export const sideAt = (ply) => (ply % 2 ? "white" : "black");

/** @type {(a: Cell | null, b: Cell | null) => boolean} */
export const sameCell = (a, b) => !!a && !!b && a[0] === b[0] && a[1] === b[1];

/** @type {(cell: Cell, size: number) => string} */
export const pointName = ([x, y], size) => String.fromCharCode(97 + x) + (size - y);

/**
 * Returns who plays a side, with the level that the config gives if the page has chosen none.
 * @param {State} state
 * @param {Side} side
 * @returns {Seat}
 */
export function seatOf({ spec, choices }, side) {
  const seat = side === spec.side ? spec.player : spec.opponent;
  const configured = choices?.find((choice) => seat.section && choice.seat.section === seat.section);
  return { ...seat, level: seat.level ?? configured?.seat.level };
}

/** @type {(state: State, side: Side) => boolean} */
export const humanHere = (state, side) => !seatOf(state, side).solver && (side === state.spec.side || !state.link);

/** @type {(state: State) => Side[]} */
export const humansHere = (state) => [sideAt(0), sideAt(1)].filter((side) => humanHere(state, side));

/** @type {(state: State) => boolean} */
export const inPlay = ({ over, ending, link }) => !over && !ending && (!link || link.phase === "up" || link.phase === "down");
