// Saying what a cell of the draft shows: its piece and its marks. Unknown cells are listed in groups.

import { cellAt } from "./board.js";
import { $, byId, chip, make, reconcile, say } from "./dom.js";
import { change } from "./draft.js";
import { drawSample, nameOf } from "./kinds.js";

/** @import {Board, Cell, Draft} from "./api.js" */

const newName = byId("teach-name", HTMLInputElement);
const other = byId("teach-other", HTMLSelectElement);
const marks = ["special", "cover", "under"].map((layer) => ({ layer, list: byId(`teach-${layer}`, HTMLSelectElement) }));

for (let blows = 1; blows <= 9; blows++) {
  const words = `${blows} blow${blows > 1 ? "s" : ""}`;
  other.add(new Option(`Blocker, ${words}`, String(blows)));
  for (const { list } of marks.slice(1)) list.add(new Option(words, String(blows)));
}

/** The cell that the lists of marks were last set for, and how it read. */
let marksShown = "";

/**
 * @param {Board} board
 * @param {string} piece
 */
function describe(board, piece) {
  const known = board.kinds.find((kind) => kind.piece === piece)?.name ?? [...other.options].find(({ value }) => value === piece)?.text.toLowerCase();
  return known ?? (piece === "?" ? "unknown" : `“${piece}”`);
}

/**
 * Shows the form that corrects a cell, or hides it.
 * @param {Draft} draft
 * @param {HTMLImageElement} picture
 * @param {Cell | null} cell
 * @param {() => void} close
 */
export function showCorrection(draft, picture, cell, close) {
  const { board } = draft;
  $("teach").hidden = !cell;
  if (!cell || !board) {
    marksShown = "";
    return;
  }
  const index = cell[1] * board.cols + cell[0];
  const read = board.pieces[index] ?? "?";
  /** @type {(layer: string) => string} */
  const markOf = (layer) => board.layers[layer]?.[index] ?? ".";
  const state = JSON.stringify([index, marks.map(({ layer }) => markOf(layer))]);
  if (state !== marksShown) for (const { layer, list } of marks) list.value = markOf(layer);
  marksShown = state;

  /** A list that was left as it read says nothing. @param {{name?: string, piece?: string}} what */
  const teach = (what) => {
    const changed = marks.filter(({ layer, list }) => list.value && list.value !== markOf(layer));
    change("teach", { cell, ...what, marks: Object.fromEntries(changed.map(({ layer, list }) => [layer, list.value])) });
    newName.value = other.value = "";
    close();
  };
  const fellows = (draft.unknown.find((group) => group.includes(index))?.length ?? 1) - 1;
  drawSample(byId("teach-sample", HTMLCanvasElement), draft, picture, cell);
  say("teach-cell", `Cell ${cell.join(",")} reads as ${describe(board, read)}${fellows ? `, with ${fellows} like it` : ""}. It is:`);
  reconcile($("teach-kinds"), board.kinds, () => make("button", { type: "button" }), (button, kind) => {
    button.replaceChildren(chip(kind), kind.name);
    button.onclick = () => teach({ name: nameOf(kind.piece) });
  });
  $("teach-level").hidden = board.kinds.some((kind) => kind.piece === ".");
  $("teach-apply").onclick = () => teach(other.value ? { piece: other.value } : { name: nameOf(read) });
  $("teach-close").onclick = close;
  $("teach").onsubmit = (event) => {
    event.preventDefault();
    teach({ name: newName.value });
  };
}

/**
 * Lists the unknown cells, one button for each group that looks alike.
 * @param {Draft} draft
 * @param {HTMLImageElement} picture
 * @param {(cell: Cell) => void} select
 */
export function showUnknown(draft, picture, select) {
  const { board, unknown } = draft;
  $("unknown").hidden = unknown.length === 0;
  const makeGroup = () => {
    const parts = { sample: make("canvas", { className: "sample", width: 60, height: 60 }), tally: make("span") };
    return Object.assign(make("button", { type: "button" }, parts.sample, parts.tally), parts);
  };
  reconcile($("unknown-groups"), unknown, makeGroup, (button, group) => {
    if (!board) return;
    const cell = cellAt(board, group[0] ?? 0);
    drawSample(button.sample, draft, picture, cell);
    button.tally.textContent = `×${group.length}`;
    button.ariaLabel = `${group.length} unknown like cell ${cell.join(",")}`;
    button.onclick = () => select(cell);
  });
}
