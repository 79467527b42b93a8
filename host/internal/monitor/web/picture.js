// The picture that a person calibrates on: its grid, numbers and buttons are dragged, and its cells are clicked.

import { cellBox, chosenColor, drawGrid, drawReading, fit, numberColor, outline, trace } from "./board.js";
import { byId, painter } from "./dom.js";

/** @import {Box, Cell, Draft} from "./api.js" */
/** @typedef {{x: number, y: number}} Point In the screen's pixels. */
/** @typedef {{across: number, down: number}} Grip An edge or a corner: -1, 0 or 1 each way. Both zero is the whole. */
/** @typedef {{box: Box | null, grip: Grip | null, number: string | null}} Hold A number by its name, something new by "", or the board by null. */

/** How near to an edge a press takes hold of it, and how far it must move to be a drag, in CSS pixels. */
const reach = 8;
/** How near a finger must be. */
const touchReach = 18;

/** @type {Record<string, Cell | undefined>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const canvas = byId("picture", HTMLCanvasElement);
const zoom = byId("zoom", HTMLInputElement);
/** While this is off, a finger on the picture scrolls the page. */
const touchMarks = byId("touch-marks", HTMLInputElement);

/** @type {{draft: Draft, picture: HTMLImageElement, selected: Cell | null} | undefined} */
let shown;
/** The box as it is dragged, until the host has answered. @type {Box | null} */
let dragged = null;
/** @type {Point | null} */
let pressedAt = null;
/** What the last press took hold of. @type {Hold} */
let held = { box: null, grip: null, number: null };
/** What the next drag marks anew, if anything. @type {"number" | "button" | null} */
let armed = null;
/** The box of a button that is not saved yet. @type {Box | null} */
let buttonBox = null;
/** Takes the screen's pixels to the canvas's. */
let view = { x: 0, y: 0, scale: 1 };

/** @param {Box} box */
const onCanvas = ({ x, y, width, height }) =>
  ({ x: view.x + x * view.scale, y: view.y + y * view.scale, width: width * view.scale, height: height * view.scale });

const repaint = painter(canvas, (pen, width, height) => {
  if (!shown) return;
  const { draft, picture, selected } = shown;
  const subject = (zoom.checked && draft.region) || draft.area;
  const pad = subject === draft.area ? 10 : Math.min(width, height) / 14;
  const room = fit(subject.width / subject.height, width - 2 * pad, height - 2 * pad);
  const scale = room.width / subject.width;
  view = { x: pad + room.x - subject.x * scale, y: pad + room.y - subject.y * scale, scale };
  const whole = onCanvas(draft.area);
  pen.drawImage(picture, whole.x, whole.y, whole.width, whole.height);

  const draggedBoard = held.number === null ? dragged : null;
  const region = draggedBoard ?? draft.region;
  if (region && armed !== "button") drawBoard(pen, draft, onCanvas(region), selected, !draggedBoard);
  for (const { name, region, value } of draft.readouts) {
    if (!dragged || held.number !== name) drawNumber(pen, onCanvas(region), `${name}: ${value || "?"}`);
  }
  if (dragged && !draggedBoard) drawNumber(pen, onCanvas(dragged), "");
  else if (buttonBox) drawNumber(pen, onCanvas(buttonBox), "");
});

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Box} box
 * @param {string} label
 */
function drawNumber(pen, box, label) {
  trace(pen, box, 3);
  outline(pen, numberColor, 2);
  Object.assign(pen, { font: "600 12px system-ui, sans-serif", textAlign: "left", textBaseline: "bottom", strokeStyle: "#0b0e1e", lineWidth: 3, fillStyle: numberColor });
  const y = box.y > 18 ? box.y - 3 : box.y + box.height + 17;
  pen.strokeText(label, box.x, y);
  pen.fillText(label, box.x, y);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Draft} draft
 * @param {Box} box
 * @param {Cell | null} selected
 * @param {boolean} read Whether the draft's reading is of this box.
 */
function drawBoard(pen, draft, box, selected, read) {
  trace(pen, onCanvas(draft.area), 0);
  for (const lit of [box, ...draft.readouts.map(({ region }) => onCanvas(region))]) pen.rect(lit.x, lit.y, lit.width, lit.height);
  pen.fillStyle = "#0b0e1e80";
  if (!armed) pen.fill("evenodd");
  if (draft.cols && draft.rows) drawGrid(pen, box, draft);
  if (draft.board && read) drawReading(pen, box, draft.board, true);
  trace(pen, box, 0);
  outline(pen, chosenColor, 2);
  for (const x of [0, 0.5, 1]) {
    for (const y of x === 0.5 ? [0, 1] : [0, 0.5, 1]) {
      trace(pen, { x: box.x + x * box.width - 4, y: box.y + y * box.height - 4, width: 8, height: 8 }, 2);
      outline(pen, chosenColor, 2);
      pen.fillStyle = "#fff";
      pen.fill();
    }
  }
  if (selected && read) {
    trace(pen, cellBox(box, draft, selected), 5);
    outline(pen, "#fff", 3);
  }
}

zoom.onchange = repaint;

/**
 * @param {"number" | "button"} what
 * @param {boolean} on Whether the next drag marks a new one, which may lie beside the board.
 */
export function markNext(what, on) {
  if (on || armed === what) armed = on ? what : null;
  if (on) zoom.checked = false;
  repaint();
}

/** @param {Box | null} box */
export function showButtonBox(box) {
  buttonBox = box;
  dragged = null;
  repaint();
}

/**
 * @param {Draft} draft
 * @param {HTMLImageElement} picture
 * @param {Cell | null} selected
 */
export function showPicture(draft, picture, selected) {
  shown = { draft, picture, selected };
  if (!pressedAt) dragged = null;
  repaint();
}

/**
 * @param {MouseEvent} event
 * @returns {Point}
 */
function pointOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return { x: (event.clientX - left - view.x) / view.scale, y: (event.clientY - top - view.y) / view.scale };
}

/**
 * What a press there takes hold of. Outside every box, it starts a new one for the board.
 * @param {PointerEvent} event
 * @returns {Hold}
 */
function holdAt(event) {
  if (armed) return { box: null, grip: null, number: "" };
  for (const { name, region } of shown?.draft.marksReadouts ? shown.draft.readouts : []) {
    const grip = gripAt(event, region);
    if (grip) return { box: region, grip, number: name };
  }
  const box = shown?.draft.region ?? null;
  return { box, grip: box && gripAt(event, box), number: null };
}

/**
 * @param {PointerEvent} event
 * @param {Box} box
 * @returns {Grip | null}
 */
function gripAt(event, box) {
  const at = pointOf(event);
  const near = Math.min((event.pointerType === "touch" ? touchReach : reach) / view.scale, box.width / 3, box.height / 3);
  if (Math.abs(at.x - box.x - box.width / 2) > box.width / 2 + near || Math.abs(at.y - box.y - box.height / 2) > box.height / 2 + near) return null;
  /** @type {(offset: number, length: number) => number} */
  const edge = (offset, length) => Number(offset > length - near) - Number(offset < near);
  return { across: edge(at.x - box.x, box.width), down: edge(at.y - box.y, box.height) };
}

/** @param {Grip | null} grip */
function cursorFor(grip) {
  if (!grip) return "crosshair";
  if (grip.across && grip.down) return grip.across === grip.down ? "nwse-resize" : "nesw-resize";
  if (grip.across || grip.down) return grip.across ? "ew-resize" : "ns-resize";
  return "move";
}

/**
 * The box after a drag, in whole pixels.
 * @param {Box | null} box
 * @param {Grip | null} grip
 * @param {Point} from
 * @param {Point} to
 * @returns {Box}
 */
function drag(box, grip, from, to) {
  let [left, top, right, bottom] = [from.x, from.y, to.x, to.y];
  if (box && grip) {
    const whole = !grip.across && !grip.down;
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    left = box.x + (whole || grip.across < 0 ? dx : 0);
    right = box.x + box.width + (whole || grip.across > 0 ? dx : 0);
    top = box.y + (whole || grip.down < 0 ? dy : 0);
    bottom = box.y + box.height + (whole || grip.down > 0 ? dy : 0);
  }
  return {
    x: Math.round(Math.min(left, right)), y: Math.round(Math.min(top, bottom)),
    width: Math.round(Math.abs(right - left)), height: Math.round(Math.abs(bottom - top)),
  };
}

/**
 * @param {Draft} draft
 * @param {Point} at
 * @returns {Cell | null}
 */
function cellUnder({ region, board }, at) {
  if (!region || !board) return null;
  const x = Math.floor(((at.x - region.x) / region.width) * board.cols);
  const y = Math.floor(((at.y - region.y) / region.height) * board.rows);
  return x >= 0 && x < board.cols && y >= 0 && y < board.rows ? [x, y] : null;
}

/** @param {{place: (region: Box) => void, placeNumber: (name: string, region: Box) => void, placeButton: (box: Box) => void, select: (cell: Cell | null) => void}} on */
export function listenToPicture(on) {
  let wasDrag = false;
  canvas.onpointerdown = (event) => {
    wasDrag = false;
    if (event.button !== 0 || !event.isPrimary || (event.pointerType === "touch" && !touchMarks.checked)) return;
    canvas.setPointerCapture(event.pointerId);
    pressedAt = pointOf(event);
    held = holdAt(event);
    dragged = null;
  };
  canvas.onpointermove = (event) => {
    const at = pointOf(event);
    if (!pressedAt || !shown) {
      canvas.style.cursor = cursorFor(holdAt(event).grip);
    } else if (dragged || Math.hypot(at.x - pressedAt.x, at.y - pressedAt.y) * view.scale > reach / 2) {
      dragged = drag(held.box, held.grip, pressedAt, at);
      repaint();
    }
  };
  canvas.onpointerup = () => {
    if (pressedAt && dragged) {
      wasDrag = true;
      if (held.number === null) on.place(dragged);
      else if (armed === "button") on.placeButton(dragged);
      else if (armed || held.number) on.placeNumber(held.number, dragged);
      else showButtonBox(null); // Escape was pressed during the drag
    }
    pressedAt = null;
  };
  // On the click and not before it, which would land on the form that a selection opens.
  canvas.onclick = (event) => {
    if (shown && !wasDrag) on.select(cellUnder(shown.draft, pointOf(event)));
  };
  canvas.onkeydown = (event) => {
    const [arrow, board, from] = [arrows[event.key], shown?.draft.board, shown?.selected];
    if (!arrow || !board || event.altKey) return;
    event.preventDefault();
    on.select(from ? [(from[0] + arrow[0] + board.cols) % board.cols, (from[1] + arrow[1] + board.rows) % board.rows] : [0, 0]);
  };
  canvas.onpointercancel = () => {
    pressedAt = dragged = null;
    repaint();
  };
}
