// Joins the plugin's states and the person's input to the board and the panel.

/** @import {Cell, Move, State} from "./api.js" */
/** @import {Prompt} from "./panel.js" */
import { Advice } from "./advice.js";
import { call, watch } from "./api.js";
import { board, cellAt, drawBoard, drawCursor } from "./board.js";
import { drawClocks } from "./clocks.js";
import { ask, askQuit, showNewGame, showOpen, showSave } from "./dialogs.js";
import { button, element, input, setText } from "./dom.js";
import { humanHere, inPlay, pointName, sameCell, sideAt, sideToAct } from "./game.js";
import { drawHistory } from "./history.js";
import { listenToKeys } from "./keyboard.js";
import { noteAt, startsWith, trackOf } from "./lines.js";
import { describe, drawLink, drawPanel, nextStep, remark } from "./panel.js";
import { playStone } from "./sound.js";
import { say, translatePage } from "./words.js";

/** The switches that are remembered, with their defaults. */
const SWITCHES = { numbers: false, heatmap: false, sound: true, keyboard: true, twice: false };

/** @type {State} */
let state;
let receivedAt = 0;
/** The moves on the board while the person looks at another position than the latest. @type {Cell[] | null} */
let line = null;
/** @type {Cell | null} */
let cursor = null;
let byMouse = false;
let cut = false;

/** What belongs to the position that is shown, and goes with it. */
let shown = { key: "", problem: "", advice: new Advice([], draw, complain) };

const onBoard = () => line ?? state.moves;
const ply = () => onBoard().length;
const marks = () => (line ? shown.advice.answers.marks : state);
/** @param {keyof typeof SWITCHES | "analysis"} id */
const isOn = (id) => input(id).checked;
const mayMove = () => !line && !cut && inPlay(state) && !state.turn.choices && humanHere(state, sideToAct(state));
/** @type {(cells: Cell[] | undefined, cell: Cell | null) => boolean} */
const among = (cells, cell) => !!cells?.some((c) => sameCell(c, cell));

function draw() {
  const { spec } = state;
  const moves = onBoard();
  const key = JSON.stringify([spec.rule, spec.size, moves, state.ending, !line && state.turn.choices]);
  if (key !== shown.key) {
    shown.advice.close();
    shown = { key, problem: "", advice: new Advice(moves, draw, complain) };
  }
  askAboutPosition();
  const { hint, heatmap, analysis } = shown.advice.answers;
  drawPanel(state, line, follow);
  drawHistory(state, moves, show);
  drawTimes();
  drawBoard({
    size: spec.size, moves, numbers: isOn("numbers"), line: marks()?.line ?? [], forbidden: marks()?.forbidden ?? [],
    heatmap: isOn("heatmap") ? heatmap : undefined, hint: (analysis ?? (hint?.choice === "black" ? undefined : hint))?.moves?.[0],
  });
  drawAim();
}

function askAboutPosition() {
  const { advice } = shown;
  const alive = !state.over && !cut;
  // While the computer thinks, the board is about to change and the processor has better to do.
  const open = alive && !marks()?.decided && (!!line || !state.thinking);
  if (alive && line) advice.ask("marks");
  if (open && isOn("heatmap")) advice.ask("heatmap");
  advice.analyse(open && isOn("analysis") && !state.reviewing);
}

function drawTimes() {
  drawLink(state, cut);
  drawClocks(state, cut ? 0 : performance.now() - receivedAt);
}

function drawAim() {
  const open = mayMove() && !among(state.moves, cursor) && !among(state.forbidden, cursor);
  board.classList.toggle("playable", open && !!cursor);
  drawCursor(!line && inPlay(state) ? cursor : null, sideAt(ply()), open);
  setText(element("problem"), cut ? say("cut") : shown.problem);
  setText(element("remark"), cut ? "" : opinion() || remark(state, line));
}

/** Words the hint for a Swap2 choice, or else the heat map under the crosshair, or else the analysis or the hint. */
function opinion() {
  const { hint, heatmap, analysis } = shown.advice.answers;
  /** @type {(word: "scored" | "advice" | "analysed", who: string, move?: Move) => string | undefined} */
  const tell = (word, who, move) => move && say(word, who, pointName(move.cells[0], state.spec.size), describe(move));
  /** @param {Move[] | null} [moves] */
  const aimed = (moves) => (isOn("heatmap") ? moves?.find((m) => among(m.cells, cursor)) : undefined);
  if (hint?.choice) return say("adviceChoice", hint.solver, say(`${hint.choice}Choice`));
  const told = (heatmap && (tell("scored", heatmap.solver, aimed(heatmap.moves)) ?? tell("scored", "classic", aimed(heatmap.rest))))
    ?? (analysis && tell("analysed", say("chance", say(sideAt(ply())), Math.round(100 * (analysis.chance ?? 0))), analysis.moves?.[0]))
    ?? (hint && tell("advice", hint.solver, hint.moves?.[0]));
  if (told) return told;
  return shown.advice.asked.has("hint") && !hint ? say("asking") : "";
}

/** @param {unknown} error */
function complain(error) {
  if (error instanceof Error && error.name !== "AbortError") {
    shown.problem = say("failed", error.message);
    draw();
  }
}

function place() {
  if (!cursor || !mayMove() || among(state.moves, cursor)) return;
  if (among(state.forbidden, cursor)) {
    shown.problem = say("forbiddenPoint");
    draw();
    return;
  }
  call("play", { ply: ply(), cell: cursor }).catch(complain);
}

/** @param {Cell[]} moves */
function show(moves) {
  line = moves.length === state.moves.length && startsWith(state.moves, moves) ? null : moves;
  draw();
}

/** @param {number} to */
const step = (to) => show(trackOf(state, onBoard()).slice(0, Math.max(to, 0)));

/** @param {Omit<Prompt, "word">} [prompt] One with no call only goes back to the latest position. */
async function follow({ call: name, args } = {}) {
  try {
    shown.problem = "";
    if (name) await call(name, args);
    show(state.moves);
  } catch (error) {
    complain(error);
  }
}

/** @param {State} next */
function receive(next) {
  const before = state;
  const continues = !!before && before.number === next.number && startsWith(next.moves, before.moves);
  const switched = !before || (!!before.folder && before.folder !== next.folder) || (!before.shown && !!next.shown);
  if (!before) listen();
  if (cursor && Math.max(...cursor) >= next.spec.size) cursor = null;
  [state, cut, receivedAt] = [next, false, performance.now()];
  const stays = continues && line && (startsWith(next.moves, line) || noteAt(next, line));
  show((switched ? next.shown : stays && line) || next.moves);
  const count = next.moves.length;
  if (continues && count > before.moves.length) {
    setText(element("spoken"), say("played", say(sideAt(count - 1)), pointName(next.moves[count - 1], next.spec.size)));
    if (isOn("sound")) playStone();
  }
}

function listenToPointer() {
  board.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch" || sameCell(cursor, cellAt(event))) return;
    [cursor, byMouse] = [cellAt(event), true];
    drawAim();
  });
  board.addEventListener("pointerleave", (event) => {
    if (event.pointerType === "touch" || !byMouse) return;
    cursor = null;
    drawAim();
  });
  let touched = false; // not every browser's click says what made it
  board.addEventListener("pointerdown", (event) => { touched = event.pointerType === "touch"; });
  board.addEventListener("click", (event) => {
    const aimsOnly = touched && isOn("twice") && !sameCell(cursor, cellAt(event));
    cursor = cellAt(event);
    if (!aimsOnly) place();
    if (!aimsOnly && touched) cursor = null;
    drawAim();
  });
}

/** @type {(dx: number, dy: number) => void} */
function aim(dx, dy) {
  const { size } = state.spec;
  const [x, y] = cursor ?? home();
  /** @param {number} n */
  const clamp = (n) => Math.min(Math.max(n, 0), size - 1);
  [cursor, byMouse] = [[clamp(x + dx), clamp(y + dy)], false];
  board.focus({ preventScroll: true });
  setText(element("spoken"), pointName(cursor, size));
  drawAim();
}

/** Where the keys' crosshair starts. @returns {Cell} */
const home = () => [state.spec.size >> 1, state.spec.size >> 1];

function listen() {
  listenToPointer();
  listenToKeys({
    enabled: () => isOn("keyboard"), aim, press: (id) => button(id).click(),
    place: () => {
      // With no crosshair in sight, only the first stone of a game has an obvious place.
      const blind = !cursor && state.moves.length > 0;
      aim(0, 0);
      if (!blind) place();
    },
  });
  const actions = {
    undo: () => follow({ call: "undo" }), redo: () => follow({ call: "redo" }), next: () => follow(nextStep(state, line)),
    takeback: () => follow({ call: "offer", args: { offer: "takeback" } }), draw: () => follow({ call: "offer", args: { offer: "draw" } }),
    hint: () => { shown.problem = ""; shown.advice.ask("hint"); draw(); },
    review: () => call("review").catch(complain),
    first: () => step(0), back: () => step(ply() - 1), forward: () => step(ply() + 1), last: () => show(state.moves),
    new: () => showNewGame(state), open: () => showOpen(state), save: () => showSave(state, line),
    resign: () => ask("askResign", "resign"), leave: () => ask("askLeave", "leave"), quit: () => askQuit(state),
  };
  for (const [id, action] of Object.entries(actions)) button(id).addEventListener("click", action);
  element("moves").addEventListener("click", ({ target }) => {
    if (target instanceof HTMLLIElement) step([...element("moves").children].indexOf(target) + 1);
  });
  // A control that kept the focus after a click would take the next Enter or Space for itself.
  document.querySelector("aside")?.addEventListener("click", ({ detail }) => {
    if (detail > 0) board.focus({ preventScroll: true });
  }, { capture: true });
  for (const id of Object.keys(SWITCHES)) input(id).addEventListener("change", () => { saveSwitches(); draw(); });
  input("analysis").addEventListener("change", draw);
  setInterval(drawTimes, 100);
}

// A cookie, unlike local storage, is shared among ports, and each run has a port of its own.
function saveSwitches() {
  const on = Object.keys(SWITCHES).filter((id) => input(id).checked);
  document.cookie = `gridpilot-gomoku=${on.join(".")}; path=/; max-age=31536000; samesite=strict`;
}

function loadSwitches() {
  const saved = document.cookie.match(/\bgridpilot-gomoku=([\w.]*)/)?.[1].split(".");
  for (const [id, byDefault] of Object.entries(SWITCHES)) input(id).checked = saved?.includes(id) ?? byDefault;
}

translatePage();
loadSwitches();
watch(receive, () => {
  cut = true;
  if (state) draw();
});
