// Draws the board. The point x, y lies at x, y in the SVG's own units.

/** @import {Analysis, Cell, Move, Side} from "./api.js" */
import { draw, find } from "./dom.js";
import { isPass, sameCell, sideAt } from "./game.js";

/**
 * @typedef {object} Scene
 * @property {number} size
 * @property {Cell[]} moves
 * @property {boolean} numbers
 * @property {Cell[]} line The winning line.
 * @property {Cell[]} forbidden
 * @property {Analysis} [heatmap]
 * @property {Move} [hint]
 */

const MARGIN = 1.12;
const RADIUS = 0.47;

export const board = find("#board", SVGSVGElement);
/** @param {string} id */
const layer = (id) => find(`#${id}`, SVGGElement);

let size = 0;
/** @type {Cell[]} */
let stones = [];

/** @type {(cell: Cell, r: number, classes: string) => SVGElement} */
const disc = ([cx, cy], r, classes) => draw("circle", { cx, cy, r, class: classes });

/** @type {(cell: Cell, text: string | number, classes: string) => SVGElement} */
const label = ([x, y], text, classes) => draw("text", { x, y, class: classes }, String(text));

function drawLines() {
  const last = size - 1;
  const each = [...Array(size).keys()];
  const [middle, inset, out] = [last / 2, size < 12 ? 2 : 3, 0.76];
  /** @type {Cell[]} */
  const stars = size % 2 ? [[middle, middle]] : [];
  if (size > 8) stars.push([inset, inset], [inset, last - inset], [last - inset, inset], [last - inset, last - inset]);
  board.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${last + 2 * MARGIN} ${last + 2 * MARGIN}`);
  board.dataset.size = String(size);
  layer("lines").replaceChildren(
    draw("path", { class: "grid", d: each.map((i) => `M0 ${i}H${last}M${i} 0V${last}`).join("") }),
    draw("rect", { class: "grid border", width: last, height: last }),
    ...stars.map((cell) => disc(cell, 0.095, "star")),
    ...each.flatMap((i) => [
      label([i, last + out], String.fromCharCode(97 + i), "coordinate"),
      label([-out, i], size - i, "coordinate"),
    ]),
  );
}

/**
 * Keeps the stones that stay, so that only a new one is seen to land.
 * @param {Cell[]} moves
 */
function drawStones(moves) {
  const placed = layer("stones");
  let kept = 0;
  while (sameCell(stones[kept], moves[kept])) kept++;
  while (placed.children.length > kept) placed.lastElementChild?.remove();
  const landing = moves.length === kept + 1 ? "landing" : "";
  moves.slice(kept).forEach(([x, y], i) => {
    placed.append(isPass([x, y]) ? draw("g", {}) : draw("g", {}, disc([x + 0.04, y + 0.07], 0.54, "shade"), disc([x, y], RADIUS, `stone ${sideAt(kept + i)} ${landing}`)));
  });
  stones = moves;
}

/**
 * Colours by rank, as solvers' scales differ and one five would outshine all else.
 * @param {Move[]} moves
 * @param {number} coldest
 * @param {number} hottest
 */
function drawHeat(moves, coldest, hottest) {
  const scores = [...new Set(moves.map((m) => m.score))].sort((a, b) => a - b);
  return moves.map(({ cells: [[x, y]], score }) => {
    const heat = coldest + (hottest - coldest) * ((scores.indexOf(score) + 1) / scores.length) ** 2;
    const fill = `hsl(${30 - 45 * heat} 90% ${55 - 12 * heat}% / ${0.16 + 0.68 * heat})`;
    return draw("rect", { x: x - 0.46, y: y - 0.46, width: 0.92, height: 0.92, rx: 0.16, fill });
  });
}

/**
 * @param {Move} hint
 * @param {number} ply
 */
function drawHint({ cells: [best], line }, ply) {
  const sequel = (line ?? []).filter((cell) => !sameCell(cell, best)).slice(0, 8);
  return [disc(best, 0.4, "advice"), ...sequel.map((cell, i) => {
    const side = sideAt(ply + i + 1);
    return draw("g", { class: "ghost" }, disc(cell, 0.38, `stone ${side}`), label(cell, i + 2, `number ${side}`));
  })];
}

/** @param {Scene} scene */
export function drawBoard(scene) {
  const { moves, line } = scene;
  if (scene.size !== size) {
    size = scene.size;
    drawLines();
  }
  drawStones(moves);
  const { moves: scored, rest } = scene.heatmap ?? {};
  const floor = rest?.length ? 0.45 : 0;
  layer("heat").replaceChildren(...drawHeat(rest ?? [], 0, floor), ...drawHeat(scored ?? [], floor, 1));
  const marks = scene.forbidden.map(([x, y]) => draw("path", { class: "forbidden", d: `M${x - 0.2} ${y - 0.2}l.4 .4m0-.4l-.4 .4` }));
  marks.push(...line.map((cell) => disc(cell, RADIUS, "five")));
  if (line.length && !scene.numbers) marks.push(draw("path", { class: "five", d: `M${line[0]}L${line.at(-1)}` }));
  if (scene.numbers) {
    marks.push(...moves.flatMap((cell, i) => isPass(cell) ? [] : label(cell, i + 1, `number ${sideAt(i)} ${i === moves.length - 1 ? "latest" : ""}`)));
  } else if (moves.length && !isPass(moves[moves.length - 1])) {
    marks.push(disc(moves[moves.length - 1], 0.13, "dot"));
  }
  if (scene.hint) marks.push(...drawHint(scene.hint, moves.length));
  layer("marks").replaceChildren(...marks);
}

/**
 * Draws the crosshair in the colour of the side to move, or takes it away.
 * @param {Cell | null} cell
 * @param {Side} side
 * @param {boolean} open Whether a stone could go there now.
 */
export function drawCursor(cell, side, open) {
  layer("aim").replaceChildren();
  layer("cursor").replaceChildren();
  if (!cell) return;
  const [x, y] = cell;
  const d = [[-1, -1], [1, -1], [1, 1], [-1, 1]]
    .map(([i, j]) => `M${x + 0.52 * i} ${y + 0.26 * j}v${0.26 * j}h${-0.26 * i}`).join("");
  layer("aim").append(draw("path", { class: `crosshair guide ${side}`, d: `M0 ${y}H${size - 1}M${x} 0V${size - 1}` }));
  if (open) layer("aim").append(disc(cell, RADIUS, `stone ghost ${side}`));
  layer("cursor").append(draw("path", { class: "crosshair rim", d }), draw("path", { class: `crosshair ${side}`, d }));
}

/**
 * Returns the point nearest the pointer, or null beyond the outer lines.
 * @param {MouseEvent} event
 * @returns {Cell | null}
 */
export function cellAt(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM()?.inverse());
  const [column, row] = [Math.floor(x + 0.5), Math.floor(y + 0.5)];
  return Math.min(column, row) >= 0 && Math.max(column, row) < size ? [column, row] : null;
}
