// Calibration by hand. The host keeps the draft; each change is a call that answers with all of it.

import { call, describe } from "./api.js";
import { cellAt, cellBox } from "./board.js";
import { $, attempt, byId, chip, make, rebuild, say } from "./dom.js";
import { listenToSheet, showSheet } from "./sheet.js";

/** @import {About, Board, Cell, Kind, Sheet} from "./api.js" */

/** How long "In 5 s" waits, in seconds. */
const delay = 5;

/** @param {string} id */
const field = (id) => byId(id, HTMLInputElement);
/** @param {string} id */
const button = (id) => byId(id, HTMLButtonElement);
const source = byId("source", HTMLSelectElement);
const edges = /** @type {const} */ (["x", "y", "width", "height"]);

/** @type {About} */
let about;
/** @type {Sheet | undefined} */
let sheet;
let picture = new Image();
/** @type {Cell | null} */
let selected = null;
/** Calls take turns, and are counted so that only the last answer overwrites what is typed. */
let turn = Promise.resolve();
let pending = 0;

/**
 * @param {string} name
 * @param {object} [args]
 */
function change(name, args) {
  pending++;
  $("calibrating").ariaBusy = "true";
  turn = turn.then(async () => {
    await attempt(async () => {
      /** @type {Sheet} */
      const next = await call(`draft/${name}`, args);
      if (next.shot !== sheet?.shot) {
        const image = make("img", { src: `draft/picture?shot=${next.shot}` });
        await image.decode();
        picture = image;
      }
      sheet = next;
      selected = null;
    });
    if (--pending > 0) return;
    show();
    $("calibrating").ariaBusy = "false";
  });
}

/** @param {string} id */
const typed = (id) => Math.round(field(id).valueAsNumber) || 0;
const size = () => ({ rows: typed("rows"), cols: typed("cols") });

/** @param {About} known */
export function prepareCalibration(known) {
  about = known;
  listenToSheet({
    place: (region) => change("place", { region, ...size(), snap: field("snap").checked }),
    select: (cell) => {
      selected = cell;
      show();
    },
  });
  $("grid").onchange = () => {
    const region = Object.fromEntries(edges.map((edge) => [edge, typed(edge)]));
    if (sheet?.region || edges.every((edge) => field(edge).value)) change("place", { region, ...size() });
  };
  $("find").onclick = () => change("snap");
  $("clear").onclick = () => change("place");
  for (const name of ["relearn", "undo", "save"]) $(name).onclick = () => change(name);
  $("teach").onsubmit = (event) => {
    event.preventDefault();
    change("teach", { cell: selected, name: field("teach-name").value });
    field("teach-name").value = "";
  };
  const retake = () => change(sheet ? "retake" : "open", { source: source.value });
  source.onchange = $("retake").onclick = retake;
  $("retake-later").onclick = () => {
    button("retake-later").disabled = true;
    setTimeout(() => {
      button("retake-later").disabled = false;
      retake();
    }, delay * 1000);
  };
}

export function openCalibration() {
  if (!sheet) say("verdict", "Taking a picture…", "faint");
  change("open");
}

/** Whether there is work that has not been saved. */
export const unsaved = () => Boolean(sheet?.canUndo && !sheet.saved);

function show() {
  if (!sheet) {
    say("verdict", "There is no picture to calibrate on.", "warn");
    return;
  }
  const { sources, region, board, separation } = sheet;
  showSheet(sheet, picture, selected);
  $("camera").hidden = sources.length === 0;
  rebuild(source, sources, () => sources.map(({ id, name }) => new Option(name, id)));
  source.value = sheet.source;
  field("rows").value = String(sheet.rows || "");
  field("cols").value = String(sheet.cols || "");
  for (const edge of edges) field(edge).value = String(region?.[edge] ?? "");
  showVerdict(sheet);
  showKinds(sheet);
  showTeaching(board);
  const apart = separation && `The kinds’ separation is ${separation.grade}; the closest are ${separation.a} and ${separation.b}.`;
  say("separation", apart ?? "", separation && separation.grade !== "good" ? "warn" : "faint");

  button("undo").disabled = !sheet.canUndo;
  button("relearn").disabled = !region;
  button("save").disabled = !about.canSave || !board || sheet.saved;
  if (!about.canSave) say("save-note", "The demo has no file to save to, so this is only to try out. “gridpilot init” writes a config.", "warn");
  else if (sheet.saved) say("save-note", `Saved in ${about.config}.${about.running ? " The run takes it up when you resume." : ""}`, "good");
  else say("save-note", `Replaces the board and palette in ${about.config}, and keeps your comments.`, "faint");
}

/** @param {Sheet} sheet */
function showVerdict({ region, rows, cols, board, trouble }) {
  if (!region) say("verdict", "Drag a box around the board.", "");
  else if (!rows || !cols) say("verdict", "Give the number of rows and columns.", "warn");
  else if (!board) say("verdict", trouble ? describe(trouble) : "The box does not lie within the picture.", "bad");
  else if (board.unsettled) say("verdict", `A run would not play on this: ${board.unsettled}. Move the grid, or learn afresh.`, "bad");
  else {
    const unknown = count(board, "?");
    const doubts = board.doubtful.length ? `, ${board.doubtful.length} of them doubtfully` : "";
    say("verdict", `${board.pieces.length - unknown} of ${board.pieces.length} cells are named${doubts}.`, unknown || doubts ? "warn" : "good");
  }
}

/**
 * @param {Board} board
 * @param {string} piece
 */
const count = (board, piece) => board.pieces.split(piece).length - 1;

/** @param {Sheet} sheet */
function showKinds(sheet) {
  const { board, region, shot } = sheet;
  rebuild($("kinds"), [board, region, shot], () => (board ? board.kinds.map((kind) => kindRow(sheet, board, kind)) : []));
  for (const name of $("kinds").querySelectorAll("input")) {
    if (name !== document.activeElement) name.value = name.defaultValue; // the host may have refused it
  }
}

/**
 * @param {Sheet} sheet
 * @param {Board} board
 * @param {Kind} kind
 */
function kindRow(sheet, board, kind) {
  const bare = kind.piece === ".";
  const name = make("input", { defaultValue: kind.name, maxLength: 64, disabled: bare, ariaLabel: `Name of ${kind.name}` });
  name.onchange = () => change("rename", { name: kind.name, to: name.value });
  const others = board.kinds.filter((other) => other !== kind && other.piece !== ".");
  const merge = make("select", { hidden: bare, ariaLabel: `Merge ${kind.name} into` }, new Option("Merge into…", ""));
  merge.append(...others.map((other) => new Option(other.name, other.name)));
  merge.onchange = () => change("merge", { name: kind.name, to: merge.value });
  return make("li", {}, sample(sheet, kind), chip(kind), name, make("span", { className: "faint" }, `×${count(board, kind.piece)}`), merge);
}

/**
 * A picture of the first cell that shows a kind.
 * @param {Sheet} sheet
 * @param {Kind} kind
 */
function sample({ board, region, area }, kind) {
  const canvas = make("canvas", { width: 60, height: 60 });
  if (board?.pieces.includes(kind.piece) && region) {
    const { x, y, width, height } = cellBox(region, board, cellAt(board, board.pieces.indexOf(kind.piece)));
    canvas.getContext("2d")?.drawImage(picture, x - area.x, y - area.y, width, height, 0, 0, canvas.width, canvas.height);
  }
  return canvas;
}

/** @param {Board | null} board */
function showTeaching(board) {
  const cell = selected;
  $("teach").hidden = !cell;
  $("cell-help").hidden = Boolean(cell);
  if (!cell || !board) return;
  const piece = board.pieces[cell[1] * board.cols + cell[0]];
  say("teach-cell", `Cell ${cell.join(",")} reads as ${board.kinds.find((kind) => kind.piece === piece)?.name ?? "unknown"}. It is:`);
  $("teach-kinds").replaceChildren(...board.kinds.map((kind) =>
    make("button", { type: "button", value: kind.name, onclick: () => change("teach", { cell, name: kind.name }) }, chip(kind), kind.name)));
}
