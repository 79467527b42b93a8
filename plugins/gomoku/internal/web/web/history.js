// Draws the game's course: the list of moves, a review's graph, comments and variations.

/** @import {Cell, Review, State} from "./api.js" */
import { button, draw, element, find, setButtons, setText } from "./dom.js";
import { pointName, sameCell, sideAt } from "./game.js";
import { noteAt, startsWith, trackOf, variationsAt } from "./lines.js";
import { say } from "./words.js";

const graph = find("#graph", SVGSVGElement);

/**
 * @param {State} state
 * @param {Cell[]} line
 */
function drawMoves(state, line) {
  const [list, track, ply] = [element("moves"), trackOf(state, line), line.length];
  const branch = track.findIndex((cell, i) => !sameCell(cell, state.moves[i]));
  while (list.children.length > track.length) list.lastElementChild?.remove();
  track.forEach((cell, i) => {
    const item = list.children[i] ?? list.appendChild(document.createElement("li"));
    const arrives = i === ply - 1 && !item.classList.contains("current");
    const aside = branch >= 0 && i >= branch;
    const erred = !aside && state.review?.positions[i - state.review.from]?.better;
    setText(item, pointName(cell, state.spec.size) + (erred ? "?" : ""));
    item.classList.toggle("current", i === ply - 1);
    item.classList.toggle("aside", aside);
    if (arrives && item instanceof HTMLElement) list.scrollTop = item.offsetTop - list.clientHeight / 2;
  });
  setText(element("ply"), `${ply} / ${track.length}`);
}

/**
 * Black's share of the height is black's chance. One unit across is one move.
 * @param {Review} review
 * @param {number} ply
 */
function drawGraph({ from, positions, decisive }, ply) {
  const last = from + positions.length - 1;
  const curve = positions.map(({ black }, i) => `L${from + i} ${1 - black}`).join("");
  graph.setAttribute("viewBox", `${from} 0 ${last - from} 1`);
  graph.replaceChildren(
    draw("path", { class: "share", d: `M${from} 1${curve}V1z` }),
    draw("path", { class: "even", d: `M${from} .5H${last}` }),
    ...(decisive ? [draw("rect", { class: "decisive", x: decisive - 1, width: 1, height: 1 })] : []),
    draw("path", { class: "now", d: `M${ply} 0V1` }),
  );
}

/**
 * @param {State} state
 * @param {Review} review
 * @param {Cell[]} line
 * @param {(line: Cell[]) => void} show
 */
function drawReview({ moves, spec, winner }, review, line, show) {
  const { from, positions, decisive } = review;
  const onGame = startsWith(moves, line);
  const here = onGame ? positions[line.length - from] : undefined;
  const better = positions[decisive - 1 - from]?.better;
  drawGraph(review, onGame ? line.length : line.findIndex((cell, i) => !sameCell(cell, moves[i])));
  graph.onclick = ({ clientX }) => {
    const { left, width } = graph.getBoundingClientRect();
    show(moves.slice(0, from + Math.round(((clientX - left) / width) * (positions.length - 1))));
  };
  setText(element("chance"), here ? say("chance", say("black"), Math.round(100 * here.black)) : "");
  setText(element("verdict"), decisive
    ? say(winner ? "lostBy" : "worstMove", decisive, say(sideAt(decisive - 1)), pointName(moves[decisive - 1], spec.size))
    : say("noLosingMove"));
  button("better").hidden = !better;
  button("better").onclick = () => better && show([...moves.slice(0, decisive - 1), better[0]]);
}

/**
 * @param {State} state
 * @param {Cell[]} line The moves on the board.
 * @param {(line: Cell[]) => void} show
 */
export function drawHistory(state, line, show) {
  element("report").hidden = !state.review;
  if (state.review) drawReview(state, state.review, line, show);
  setText(element("comment"), noteAt(state, line)?.comment ?? "");
  setButtons(element("variations"), variationsAt(state, line).map((move) => ({
    text: say("variation", pointName(move, state.spec.size)), act: () => show([...line, move]),
  })));
  drawMoves(state, line); // last, as it scrolls within the room that the rest has left
}
