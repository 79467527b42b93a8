// The draft's kinds: renaming and merging them.

import { cellAt, cellBox } from "./board.js";
import { $, byId, chip, fill, make, reconcile, say } from "./dom.js";
import { change } from "./draft.js";

/** @import {Board, Cell, Draft, Kind} from "./api.js" */

const mergeFrom = byId("merge-from", HTMLSelectElement);
const mergeInto = byId("merge-into", HTMLSelectElement);

/** Each kind's name by its letter, once the renamings that are on their way are made. @type {Map<string, string>} */
let names = new Map();

/** @param {string} piece */
export const nameOf = (piece) => names.get(piece);

/**
 * @param {Board} board
 * @param {string} piece
 */
export const count = (board, piece) => board.pieces.split(piece).length - 1;

$("merging").onsubmit = (event) => {
  event.preventDefault();
  change("merge", { name: names.get(mergeFrom.value), to: names.get(mergeInto.value) });
  mergeFrom.value = mergeInto.value = "";
};

/**
 * Draws one cell of the picture on a canvas, or clears it.
 * @param {HTMLCanvasElement} canvas
 * @param {Draft} draft
 * @param {HTMLImageElement} picture
 * @param {Cell | null} cell
 */
export function drawSample(canvas, { board, region, area }, picture, cell) {
  const pen = canvas.getContext("2d");
  pen?.reset();
  if (!board || !region || !cell) return;
  const { x, y, width, height } = cellBox(region, board, cell);
  pen?.drawImage(picture, x - area.x, y - area.y, width, height, 0, 0, canvas.width, canvas.height);
}

/** Makes a row of the list, whose parts are also its properties. */
function kindRow() {
  const parts = {
    sample: make("canvas", { className: "sample", width: 60, height: 60 }),
    letter: make("span"),
    field: make("input", { maxLength: 64 }),
    tally: make("span", { className: "faint" }),
  };
  return Object.assign(make("li", {}, ...Object.values(parts)), parts);
}

/**
 * @param {Draft} draft
 * @param {HTMLImageElement} picture
 */
export function showKinds(draft, picture) {
  const { board, separation: { A: a, B: b, Grade: grade } } = draft;
  const kinds = board?.kinds ?? [];
  const lettersMoved = kinds.length !== names.size;
  names = new Map(kinds.map(({ piece, name }) => [piece, name]));
  reconcile($("kinds"), kinds, kindRow, ({ sample, letter, field, tally }, kind) => {
    const { piece, name } = kind;
    if (!board) return;
    drawSample(sample, draft, picture, board.pieces.includes(piece) ? cellAt(board, board.pieces.indexOf(piece)) : null);
    letter.replaceChildren(chip(kind));
    tally.textContent = `×${count(board, piece)}`;
    Object.assign(field, { disabled: piece === ".", ariaLabel: `Name of ${name}` });
    if (lettersMoved) field.value = name; // what was being typed was meant for another kind
    fill(field, name);
    field.onchange = () => {
      change("rename", { name: names.get(piece), to: field.value });
      names.set(piece, field.value.trim());
    };
  });

  const pieces = kinds.filter((kind) => kind.piece !== ".");
  $("merging").hidden = pieces.length < 2;
  showChoices(mergeFrom, "Kind…", pieces);
  showChoices(mergeInto, "into…", pieces);
  if (lettersMoved) mergeFrom.value = mergeInto.value = "";
  say("separation", a ? `The kinds’ separation is ${grade}; the closest are ${a} and ${b}.` : "", grade === "good" ? "faint" : "warn");
}

/**
 * @param {HTMLSelectElement} list
 * @param {string} prompt
 * @param {Kind[]} kinds
 */
function showChoices(list, prompt, kinds) {
  reconcile(list, [{ piece: "", name: prompt }, ...kinds], () => new Option(), (option, { piece, name }) => Object.assign(option, { value: piece, text: name }));
}
