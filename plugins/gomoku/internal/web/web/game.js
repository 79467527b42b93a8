// Questions about a state that several parts of the page ask.

/** @import {Cell, Role, Seat, Side, State} from "./api.js" */
import { say } from "./words.js";

/** @type {Side[]} */
export const SIDES = ["black", "white"];

/** @type {(ply: number) => Side} */
export const sideAt = (ply) => SIDES[ply % 2];

/** @type {(a: Cell | null, b: Cell | null) => boolean} */
export const sameCell = (a, b) => !!a && !!b && a[0] === b[0] && a[1] === b[1];

/** @type {(cell: Cell) => boolean} */
export const isPass = ([x]) => x < 0;

/** @type {(cell: Cell, size: number) => string} */
export const pointName = (cell, size) => (isPass(cell) ? say("pass") : String.fromCharCode(97 + cell[0]) + (size - cell[1]));

/** @type {(state: State, side: Side) => Role} */
export const roleOf = (state, side) => (side === state.side ? "player" : "opponent");

/** @type {(state: State, side: Side) => Seat} */
export const seatOf = (state, side) => state.spec[roleOf(state, side)];

/**
 * Returns the side of the seat whose turn it is. In a Swap2 opening it may place the other colour.
 * @type {(state: State) => Side}
 */
export const sideToAct = (state) => (roleOf(state, "black") === state.turn.role ? "black" : "white");

/** @type {(state: State, side: Side) => boolean} */
export const humanHere = (state, side) => !seatOf(state, side).solver && (side === state.side || !state.link);

/** @type {(state: State) => Side[]} */
export const humansHere = (state) => SIDES.filter((side) => humanHere(state, side));

/** @type {(state: State) => boolean} */
export const inPlay = ({ over, ending, resigning, link }) => !over && !ending && !resigning && (!link || link.phase === "up" || link.phase === "down");
