// The run over time: its pace, and where its time goes.

import { $, byId, make, painter, rebuild, say } from "./dom.js";

/** @import {Box, Plot} from "./api.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

/** Each has its colour in page.css. Waiting is the rest of the time. */
const tasks = /** @type {const} */ ([["capture", "capture"], ["read", "reading"], ["solve", "solving"], ["act", "pointer"]]);

/** @type {Plot | undefined} */
let plot;

/** @param {string} name */
const color = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** @param {number[]} values */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {number} seconds */
function clock(seconds) {
  const [h, m, s] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map((part) => String(Math.floor(part)));
  return `${h === "0" ? m : `${h}:${m?.padStart(2, "0")}`}:${s?.padStart(2, "0")}`;
}

/**
 * For each span, the amount a second over the last few, since a single span holds too few moves.
 * @param {Plot} plot
 * @param {number[]} values
 * @param {number} seconds How far back to look, at least.
 */
function rates({ width, seconds: elapsed }, values, seconds) {
  const reach = Math.max(2, Math.ceil(seconds / width));
  return values.map((_, i) => {
    const first = Math.max(0, i + 1 - reach);
    return sum(values.slice(first, i + 1)) / Math.max(1, Math.min(elapsed, (i + 1) * width) - first * width);
  });
}

/** @param {Plot} plot */
const pace = (plot) => rates(plot, plot.moves, 15).map((rate) => 60 * rate);

/**
 * Draws the scales, and returns the box that is left for the data.
 * @param {Pen} pen
 * @param {Box} canvas
 * @param {Plot} plot
 * @param {string[]} marks From the bottom to the top.
 * @returns {Box}
 */
function drawAxes(pen, canvas, plot, marks) {
  const box = { x: 38, y: 7, width: canvas.width - 39, height: canvas.height - 25 };
  Object.assign(pen, { font: "11px system-ui, sans-serif", textAlign: "right", textBaseline: "middle" });
  marks.forEach((mark, i) => {
    const y = Math.round(box.y + box.height * (1 - i / (marks.length - 1)));
    pen.fillStyle = color("edge");
    pen.fillRect(box.x, y, box.width, 1);
    pen.fillStyle = color("faint");
    pen.fillText(mark, box.x - 6, y);
  });
  pen.fillText(clock(plot.seconds), canvas.width, canvas.height - 6);
  pen.textAlign = "left";
  pen.fillText("0:00", box.x, canvas.height - 6);
  return box;
}

/**
 * Traces one height from 0 to 1 for each span, and returns the area below as well.
 * @param {Box} box
 * @param {Plot} plot
 * @param {number[]} heights
 */
function curve(box, plot, heights) {
  const line = new Path2D();
  [heights[0] ?? 0, ...heights].forEach((height, i) => {
    line.lineTo(box.x + box.width * Math.min(1, (i * plot.width) / plot.seconds), box.y + box.height * (1 - Math.min(1, height)));
  });
  const area = new Path2D(line);
  area.lineTo(box.x + box.width, box.y + box.height);
  area.lineTo(box.x, box.y + box.height);
  return { line, area };
}

const paintPace = painter(byId("pace", HTMLCanvasElement), (pen, width, height) => {
  if (!plot) return;
  const { width: span, seconds } = plot;
  const moves = pace(plot);
  const most = Math.max(...moves, 10);
  const unit = 2 * 10 ** Math.floor(Math.log10(most / 2));
  const top = unit * Math.ceil(most / unit);
  const box = drawAxes(pen, { x: 0, y: 0, width, height }, plot, [0, top / 2, top].map(String));
  const { line, area } = curve(box, plot, moves.map((rate) => rate / top));
  Object.assign(pen, { fillStyle: color("solve"), strokeStyle: color("solve"), lineWidth: 2, lineJoin: "round", globalAlpha: 0.18 });
  pen.fill(area);
  pen.globalAlpha = 1;
  pen.stroke(line);
  pen.fillStyle = color("bad");
  plot.misses.forEach((misses, i) => {
    const tall = misses && Math.min(box.height, Math.max(8, (box.height * 60 * misses) / Math.max(span, 15) / top));
    pen.fillRect(box.x + box.width * Math.min(1, ((i + 0.5) * span) / seconds) - 2, box.y + box.height - tall, 3, tall);
  });
});

const paintTime = painter(byId("time", HTMLCanvasElement), (pen, width, height) => {
  const shown = plot;
  if (!shown) return;
  const box = drawAxes(pen, { x: 0, y: 0, width, height }, shown, ["0", "50%", "100%"]);
  pen.fillStyle = color("wait");
  pen.fillRect(box.x, box.y, box.width, box.height);
  for (const [n, [task]] of [...tasks.entries()].reverse()) {
    const stacked = shown.moves.map((_, i) => sum(tasks.slice(0, n + 1).map(([below]) => shown[below][i] ?? 0)));
    pen.fillStyle = color(task);
    pen.fill(curve(box, shown, rates(shown, stacked, 3)).area);
  }
});

/**
 * @param {string} id
 * @param {string[][]} items Each has the name of a colour, a label and a figure.
 */
function showLegend(id, items) {
  rebuild($(id), items, () => items.map(([name, label = "", figure = ""]) => {
    const dot = make("span", { className: "dot" });
    dot.style.background = `var(--${name})`;
    return make("li", {}, dot, label, make("b", {}, figure));
  }));
}

/** @param {Plot} next */
export function showPlot(next) {
  plot = next;
  paintPace();
  paintTime();
  const seconds = Math.max(1, next.seconds);
  /** @param {number} spent */
  const share = (spent) => `${((100 * spent) / seconds).toFixed(spent < seconds / 10 ? 1 : 0)}%`;
  const busy = sum(tasks.map(([task]) => sum(next[task])));
  say("rate", (pace(next).at(-1) ?? 0).toFixed(0));
  say("elapsed", clock(next.seconds));
  showLegend("pace-legend", [["solve", "on average", ((60 * sum(next.moves)) / seconds).toFixed(1)], ["bad", "misses", String(sum(next.misses))]]);
  showLegend("time-legend", [...tasks.map(([task, label]) => [task, label, share(sum(next[task]))]), ["wait", "waiting", share(Math.max(0, seconds - busy))]]);
}
