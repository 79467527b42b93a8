// The run as it stands: its board, its best moves, and what it waits for.

import { call } from "./api.js";
import { chosenColor, doubtfulColor, drawChances, drawGrid, drawMove, drawReading, fit, layerStyles, sketch, trace, unknownColor } from "./board.js";
import { $, attempt, byId, chip, make, painter, rebuild, say } from "./dom.js";

/** @import {Cell, Move, State} from "./api.js" */

/** @type {State | undefined} */
let state;
/** @type {HTMLImageElement | undefined} */
let picture;
/** The place in the list of the move under the pointer, or -1. */
let pointed = -1;
/** @type {State | undefined} */
let queued;
let drawing = false;

const labels = byId("labels", HTMLInputElement);
const table = byId("choices", HTMLTableElement);
const number = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

const repaint = painter(byId("board", HTMLCanvasElement), (pen, width, height) => {
  const board = state?.board;
  if (!state || !board) return;
  const box = fit(picture ? picture.width / picture.height : board.cols / board.rows, width, height);
  trace(pen, box, 10);
  pen.clip();
  if (picture) pen.drawImage(picture, box.x, box.y, box.width, box.height);
  else sketch(pen, box, board);
  if (state.chances.length > 0 && labels.checked) {
    drawChances(pen, box, board, state.chances);
  } else if (state.onScreen && labels.checked) {
    drawGrid(pen, box, board);
    drawReading(pen, box, board, !state.moving);
  }
  pen.globalAlpha = state.moving ? 0.55 : 1;
  drawMove(pen, box, board, state.move, chosenColor);
  pen.globalAlpha = 1;
  drawMove(pen, box, board, state.choices[pointed]?.cells ?? [], "#fff");
});

labels.onchange = repaint;
for (const type of ["pointerover", "pointerleave", "focusin", "focusout"]) {
  table.addEventListener(type, ({ target }) => {
    const row = target instanceof Element && type !== "focusout" ? target.closest("tbody tr") : null;
    pointed = row instanceof HTMLTableRowElement ? row.sectionRowIndex : -1;
    repaint();
  });
}

/**
 * Shows a state's words at once, and the rest at the next frame. A slow device skips to the latest.
 * @param {State} next
 */
export function showRun(next) {
  showWords(next);
  queued = { ...next, picture: next.picture ?? queued?.picture ?? "" };
  if (!drawing) void drawQueued();
}

async function drawQueued() {
  drawing = true;
  while (queued) {
    await new Promise(requestAnimationFrame);
    const next = queued;
    queued = undefined;
    if (next.picture) {
      const image = make("img", { src: `data:image/jpeg;base64,${next.picture}` });
      await image.decode().then(() => (picture = image), () => {});
    }
    state = next;
    repaint();
    showLegend(next);
    showChoices(next);
    showOffers(next);
  }
  drawing = false;
}

/** @param {State} state */
function showWords({ board, onScreen, moves, misses, waiting, status, progress: [done, total], notes, end }) {
  $("no-board").hidden = board !== null;
  $("labels-switch").hidden = !onScreen;
  say("moves", number.format(moves));
  say("misses", number.format(misses), misses > 0 ? "warn" : "");
  if (waiting && !end) say("status", `Waiting: ${waiting}`, "warn");
  else say("status", status, "");
  Object.assign(byId("progress", HTMLProgressElement), { hidden: total <= 0, max: Math.max(total, 1), value: done });
  $("notes").hidden = notes.length === 0;
  rebuild($("notes"), notes, () => notes.map((note) => make("li", {}, note)));
}

/** @param {State} state */
function showLegend({ board, onScreen, score, readouts }) {
  const kinds = (board?.kinds ?? []).filter((kind) => kind.piece !== ".");
  for (const { layer, color } of layerStyles) {
    if (board?.layers[layer]) kinds.push({ piece: " ", name: layer, color });
  }
  if (onScreen) kinds.push({ piece: "", name: "doubtful", color: doubtfulColor }, { piece: "?", name: "unknown", color: unknownColor });
  rebuild($("legend"), kinds, () => kinds.map((kind) => make("li", {}, kind.piece ? chip(kind) : frame(kind.color), kind.name)));
  const figures = new Map(Object.entries(score ?? {}).map(([name, value]) => [name, number.format(value)]));
  for (const [name, { value, total }] of Object.entries(readouts ?? {})) {
    if (!figures.has(name)) figures.set(name, number.format(value) + (total ? `/${number.format(total)}` : ""));
  }
  $("score").hidden = figures.size === 0;
  rebuild($("score"), [...figures], () => [...figures].map(([name, value]) => make("li", {}, name, make("b", {}, value))));
}

/** @param {string} color */
function frame(color) {
  const element = make("span", { className: "chip" });
  element.style.boxShadow = `inset 0 0 0 2px ${color}`;
  return element;
}

/** @param {Cell[] | null} cells */
const spell = (cells) => ((cells?.length ?? 0) > 4 ? `${cells?.length} cells` : (cells ?? []).map((cell) => cell.join(",")).join(cells?.length === 2 ? " ↔ " : " "));

/** @param {State} state */
function showChoices({ choices, solver, thought, move }) {
  say("solver", solver ? `${solver}, in ${thought < 1 ? `${(thought * 1000).toFixed(1)} ms` : `${thought.toFixed(2)} s`}` : "no answer yet");
  rebuild(table, [choices, move], () => {
    const terms = [...new Set(choices.flatMap((choice) => Object.keys(choice.terms ?? {})))].sort();
    const head = ["Move", "Score", ...terms].map((name) => make("th", { scope: "col" }, name));
    const scores = choices.map((choice) => choice.score);
    const [best, worst] = [Math.max(...scores), Math.min(...scores)];
    const floor = Math.min(0, worst - (best - worst) / 4); // a solver's scale may lie below zero
    const rows = choices.map((choice) =>
      choiceRow(choice, terms, best > floor ? (choice.score - floor) / (best - floor) : 1, String(choice.cells) === String(move)));
    return [make("thead", {}, make("tr", {}, ...head)), make("tbody", {}, ...rows)];
  });
}

/**
 * @param {Move} choice
 * @param {string[]} names
 * @param {number} share The length of its bar, from 0 to 1.
 * @param {boolean} chosen
 */
function choiceRow({ cells, score, terms, line }, names, share, chosen) {
  const bar = make("td", {}, number.format(score));
  bar.style.setProperty("--share", `${100 * share}%`);
  const values = new Map(Object.entries(terms ?? {}).map(([name, value]) => [name, number.format(value)]));
  const title = line ? `Expects ${line.map((cell) => cell.join(",")).join(" ")}` : "";
  return make("tr", { className: chosen ? "chosen" : "", tabIndex: 0, title },
    make("td", {}, spell(cells)), bar, ...names.map((name) => make("td", {}, values.get(name) ?? "")));
}

/** @param {State} state */
function showOffers({ offers, end }) {
  const open = end ? [] : offers;
  rebuild($("offers"), open, () => open.map(({ piece, name, color }) =>
    make("p", { className: "banner" }, chip({ piece, color }), `A new kind of piece, “${name}”, is on the board, and is played until this run ends.`,
      make("button", { className: "primary", onclick: () => attempt(() => call("learn", { name })) }, "Keep it"))));
}
