// Lines of moves through the game and its variations.

/** @import {Cell, Note, State} from "./api.js" */
import { sameCell } from "./game.js";

/** @type {(line: Cell[], start: Cell[]) => boolean} */
export const startsWith = (line, start) => start.every((cell, i) => sameCell(cell, line[i]));

/**
 * Returns what is noted at the end of a line, if anything is.
 * @param {State} state
 * @param {Cell[]} line
 */
export function noteAt(state, line) {
  /** @type {Note | undefined} */
  let note = state.notes;
  for (const cell of line) note = note?.children?.find((child) => sameCell(child.move, cell));
  return note;
}

/**
 * Returns the whole line that stepping on follows: the game, or the variation that has been entered.
 * @param {State} state
 * @param {Cell[]} line
 */
export function trackOf(state, line) {
  if (startsWith(state.moves, line)) return state.moves;
  const track = [...line];
  for (let note = noteAt(state, line)?.children?.[0]; note; note = note.children?.[0]) track.push(note.move);
  return track;
}

/**
 * Returns the moves from a position that leave its track.
 * @param {State} state
 * @param {Cell[]} line
 */
export function variationsAt(state, line) {
  const next = trackOf(state, line)[line.length];
  return (noteAt(state, line)?.children ?? []).map((child) => child.move).filter((move) => !sameCell(move, next));
}
