// Draws boards, and what gridpilot makes of them, on a canvas.

import { inkOn } from "./dom.js";

/** @import {Board, Box, Cell} from "./api.js" */
/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {{cols: number, rows: number}} Size */

// These lie on the game's pixels, so they are the same in both colour schemes.
export const chosenColor = "#4fe0b5";
export const doubtfulColor = "#ffbe2e";
export const unknownColor = "#ff4d5e";
export const numberColor = "#62b6ff";
/** For a piece that is of no kind, such as a crate. */
export const otherColor = "#c9cede";
const shade = "#0b0e1ecc";

/** Each layer's colour, and the corner of a cell that its mark is written in. */
export const layerStyles = [
  { layer: "special", color: "#ffffff", across: 1, down: 0 },
  { layer: "cover", color: "#8fe3ff", across: 1, down: 1 },
  { layer: "under", color: "#f08ad8", across: 0, down: 1 },
];

/**
 * The largest box of some proportions in the middle of a canvas.
 * @param {number} aspect
 * @param {number} width
 * @param {number} height
 * @returns {Box}
 */
export function fit(aspect, width, height) {
  const w = Math.min(width, height * aspect);
  return { x: (width - w) / 2, y: (height - w / aspect) / 2, width: w, height: w / aspect };
}

/**
 * @param {Box} box
 * @param {Size} size
 * @param {Cell} cell
 * @returns {Box}
 */
export function cellBox(box, { cols, rows }, [x, y]) {
  const width = box.width / cols;
  const height = box.height / rows;
  return { x: box.x + x * width, y: box.y + y * height, width, height };
}

/**
 * @param {Size} size
 * @param {number} index
 * @returns {Cell}
 */
export const cellAt = ({ cols }, index) => [index % cols, Math.floor(index / cols)];

/**
 * @param {Pen} pen
 * @param {Box} box
 * @param {number} radius
 * @param {number} [inset]
 */
export function trace(pen, { x, y, width, height }, radius, inset = 0) {
  pen.beginPath();
  pen.roundRect(x + inset, y + inset, width - 2 * inset, height - 2 * inset, radius);
}

/**
 * Strokes the path with a dark edge, so that it shows on any game.
 * @param {Pen} pen
 * @param {string} color
 * @param {number} width
 */
export function outline(pen, color, width) {
  Object.assign(pen, { strokeStyle: shade, lineWidth: width + 2, lineCap: "round", lineJoin: "round" });
  pen.stroke();
  Object.assign(pen, { strokeStyle: color, lineWidth: width });
  pen.stroke();
}

/**
 * Traces lines between the cells, or with an offset of a half, through their middles.
 * @param {Pen} pen
 * @param {Box} box
 * @param {Size} size
 * @param {number} offset
 */
function traceLines(pen, box, { cols, rows }, offset) {
  const dx = box.width / cols;
  const dy = box.height / rows;
  pen.beginPath();
  for (let x = offset || 1; x < cols; x++) {
    pen.moveTo(Math.floor(box.x + x * dx) + 0.5, box.y + offset * dy);
    pen.lineTo(Math.floor(box.x + x * dx) + 0.5, box.y + box.height - offset * dy);
  }
  for (let y = offset || 1; y < rows; y++) {
    pen.moveTo(box.x + offset * dx, Math.floor(box.y + y * dy) + 0.5);
    pen.lineTo(box.x + box.width - offset * dx, Math.floor(box.y + y * dy) + 0.5);
  }
}

/**
 * @param {Pen} pen
 * @param {Box} box
 * @param {Size} size
 */
export function drawGrid(pen, box, size) {
  traceLines(pen, box, size, 0);
  Object.assign(pen, { strokeStyle: "#62b6ff80", lineWidth: 1 });
  pen.stroke();
}

/**
 * Draws a board of which there is no picture. One with a bare kind is ruled.
 * @param {Pen} pen
 * @param {Box} box
 * @param {Board} board
 */
export function sketch(pen, box, board) {
  const colors = new Map(board.kinds.map((kind) => [kind.piece, kind.color]));
  pen.fillStyle = colors.get(".") ?? "#222846";
  pen.fillRect(box.x, box.y, box.width, box.height);
  traceLines(pen, box, board, colors.has(".") ? 0.5 : 0);
  Object.assign(pen, { strokeStyle: "#00000066", lineWidth: 1 });
  pen.stroke();
  [...board.pieces].forEach((piece, i) => {
    const cell = cellBox(box, board, cellAt(board, i));
    if (piece === "#") {
      pen.clearRect(cell.x, cell.y, cell.width + 1, cell.height + 1);
      return;
    }
    if (piece === ".") return;
    if (piece !== "?" && !colors.has(piece)) {
      drawTag(pen, cell.x + cell.width / 8, cell.y + cell.height / 8, 0.75 * cell.width, piece, otherColor);
      return;
    }
    const [x, y, radius] = [cell.x + cell.width / 2, cell.y + cell.height / 2, 0.45 * cell.width];
    /** @type {(drop: number, color: string) => void} */
    const disc = (drop, color) => {
      pen.beginPath();
      pen.arc(x, y + drop, radius, 0, 2 * Math.PI);
      pen.fillStyle = color;
      pen.fill();
    };
    disc(radius / 8, "#0004");
    disc(0, colors.get(piece) ?? "#707070");
    const light = pen.createRadialGradient(x - radius / 3, y - radius / 3, 0, x, y, radius);
    light.addColorStop(0, "#ffffff55");
    light.addColorStop(1, "#00000014");
    pen.fillStyle = light;
    pen.fill();
  });
  drawMarks(pen, box, board);
}

/**
 * Writes a character on a square of some colour.
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {number} side
 * @param {string} text
 * @param {string} color
 */
function drawTag(pen, x, y, side, text, color) {
  trace(pen, { x, y, width: side, height: side }, side / 3.5);
  Object.assign(pen, { fillStyle: color, strokeStyle: shade, lineWidth: 2 });
  pen.stroke();
  pen.fill();
  Object.assign(pen, { fillStyle: inkOn(color), font: `700 ${side * 0.7}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
  pen.fillText(text, x + side / 2, y + side * 0.55);
}

/**
 * Writes a character in a corner of a cell.
 * @param {Pen} pen
 * @param {Box} cell
 * @param {string} text
 * @param {{color: string, across: number, down: number}} style The corner is 0 or 1 each way.
 */
function drawCorner(pen, cell, text, { color, across, down }) {
  const pitch = Math.min(cell.width, cell.height);
  const side = Math.min(18, Math.max(11, pitch * 0.27), pitch * 0.6);
  const inset = pitch / 24 + 0.5;
  drawTag(pen, cell.x + inset + across * (cell.width - side - 2 * inset), cell.y + inset + down * (cell.height - side - 2 * inset), side, text, color);
}

/**
 * @param {Pen} pen
 * @param {Box} box
 * @param {Board} board
 */
function drawMarks(pen, box, board) {
  for (const style of layerStyles) {
    [...(board.layers[style.layer] ?? "")].forEach((mark, i) => {
      if (mark !== ".") drawCorner(pen, cellBox(box, board, cellAt(board, i)), mark, style);
    });
  }
}

/**
 * Labels each piece and its marks, shades the walls, and frames the cells that are unknown or doubtful.
 * @param {Pen} pen
 * @param {Box} box
 * @param {Board} board
 * @param {boolean} framed False while pieces fall, when most cells are unknown for a moment.
 */
export function drawReading(pen, box, board, framed) {
  const colors = new Map(board.kinds.map((kind) => [kind.piece, kind.color]));
  const doubtful = new Set(board.doubtful);
  const pitch = Math.min(box.width / board.cols, box.height / board.rows);
  [...board.pieces].forEach((piece, i) => {
    const cell = cellBox(box, board, cellAt(board, i));
    if (framed && (piece === "?" || doubtful.has(i))) {
      trace(pen, cell, pitch / 8, 2);
      outline(pen, piece === "?" ? unknownColor : doubtfulColor, 2);
    }
    if (piece === "#") {
      pen.fillStyle = "#0b0e1e80";
      pen.fillRect(cell.x, cell.y, cell.width, cell.height);
    } else if (piece !== "." && (piece !== "?" || framed)) {
      drawCorner(pen, cell, piece, { color: colors.get(piece) ?? (piece === "?" ? unknownColor : otherColor), across: 0, down: 0 });
    }
  });
  drawMarks(pen, box, board);
}

/**
 * Tints cells by their chances, from green to red, and writes those as percentages where there is room.
 * @param {Pen} pen
 * @param {Box} box
 * @param {Size} size
 * @param {[number, number, number][]} chances
 */
export function drawChances(pen, box, size, chances) {
  const pitch = Math.min(box.width / size.cols, box.height / size.rows);
  Object.assign(pen, { font: `600 ${pitch * 0.42}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
  for (const [x, y, chance] of chances) {
    const cell = cellBox(box, size, [x, y]);
    const certain = chance === 0 || chance === 1;
    trace(pen, cell, pitch / 8, pitch / 16);
    pen.fillStyle = `hsl(${140 * (1 - Math.sqrt(chance))} 70% ${certain ? 36 : 22}% / 80%)`;
    pen.fill();
    pen.fillStyle = "#fff";
    // Only a certainty is written as 0 or 100.
    const percent = certain ? 100 * chance : Math.min(99, Math.max(1, Math.round(100 * chance)));
    if (pitch >= 14) pen.fillText(String(percent), cell.x + cell.width / 2, cell.y + cell.height * 0.54);
  }
}

/**
 * Marks a move: a frame on each cell, or one around two neighbours, with an arrow between them.
 * @param {Pen} pen
 * @param {Box} box
 * @param {Size} size
 * @param {Cell[]} cells
 * @param {string} color
 */
export function drawMove(pen, box, size, cells, color) {
  const pitch = Math.min(box.width / size.cols, box.height / size.rows);
  const width = Math.min(4, Math.max(2, pitch / 14));
  const [first, second] = cells;
  if (!first || !second || cells.length > 2 || Math.abs(first[0] - second[0]) + Math.abs(first[1] - second[1]) !== 1) {
    for (const cell of cells) {
      trace(pen, cellBox(box, size, cell), pitch / 4, width / 2);
      outline(pen, color, width);
    }
    return;
  }
  const both = cellBox(box, size, [Math.min(first[0], second[0]), Math.min(first[1], second[1])]);
  const across = first[1] === second[1];
  both[across ? "width" : "height"] *= 2;
  trace(pen, both, pitch / 4, width / 2);
  outline(pen, color, width);

  pen.save();
  pen.translate(both.x + both.width / 2, both.y + both.height / 2);
  pen.rotate(across ? 0 : Math.PI / 2);
  pen.beginPath();
  for (const tip of [-pitch / 4.5, pitch / 4.5]) {
    pen.moveTo(0, 0);
    pen.lineTo(tip, 0);
    pen.moveTo(tip / 2, -tip / 2);
    pen.lineTo(tip, 0);
    pen.lineTo(tip / 2, tip / 2);
  }
  outline(pen, color, width * 0.75);
  pen.restore();
}
