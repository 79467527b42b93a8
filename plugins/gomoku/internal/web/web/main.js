// Joins the plugin's states and the person's input to the board and the panel.

/** @import {Analysis, Cell, Move, State} from "./api.js" */
import { call, watch } from "./api.js";
import { board, cellAt, drawBoard, drawCursor } from "./board.js";
import { ask, showNewGame, showOpen, showSave } from "./dialogs.js";
import { button, element, input, setText } from "./dom.js";
import { humanHere, inPlay, pointName, sameCell, sideAt } from "./game.js";
import { listenToKeys } from "./keyboard.js";
import { describe, drawPanel, nextStep, remark } from "./panel.js";
import { playStone } from "./sound.js";
import { say, translatePage } from "./words.js";

const SWITCHES = { numbers: false, heatmap: false, sound: true, keyboard: true, twice: false };

/** @type {State} */
let state;
/** How many moves are shown while the person looks back, and otherwise null. @type {number | null} */
let review = null;
/** @type {Cell | null} */
let cursor = null;
let byMouse = false;
let cut = false;

/** What belongs to the position that is shown, and goes with it. */
let shown = freshPosition("");

/** @param {string} key */
function freshPosition(key) {
  return {
    key, problem: "", asked: new Set(), requests: new AbortController(),
    /** @type {{hint?: Analysis, survey?: Analysis}} */
    answers: {},
  };
}

const ply = () => review ?? state.moves.length;
/** @param {keyof typeof SWITCHES} id */
const isOn = (id) => input(id).checked;
const mayMove = () => review === null && !cut && inPlay(state) && humanHere(state, sideAt(ply()));
/** @type {(cells: Cell[] | undefined, cell: Cell | null) => boolean} */
const among = (cells, cell) => !!cells?.some((c) => sameCell(c, cell));

function draw() {
  const { spec } = state;
  const moves = state.moves.slice(0, ply());
  const key = JSON.stringify([spec.rule, spec.size, moves, state.ending]);
  if (key !== shown.key) {
    shown.requests.abort();
    shown = freshPosition(key);
  }
  drawPanel(state, ply());
  // While the computer thinks, the board is about to change and its solver has better to do.
  if (isOn("heatmap") && !button("hint").disabled && (review !== null || !state.thinking)) analyse("survey");
  drawBoard({
    size: spec.size, moves, numbers: isOn("numbers"),
    line: (review === null && state.line) || [], forbidden: (review === null && state.forbidden) || [],
    survey: isOn("heatmap") ? shown.answers.survey : undefined, hint: shown.answers.hint?.moves?.[0],
  });
  drawAim();
}

function drawAim() {
  const open = mayMove() && !among(state.moves, cursor) && !among(state.forbidden, cursor);
  board.classList.toggle("playable", open && !!cursor);
  drawCursor(review === null && inPlay(state) ? cursor : null, sideAt(ply()), open);
  const problem = cut ? say("cut") : shown.problem;
  element("remark").classList.toggle("problem", !!problem);
  setText(element("remark"), problem || opinion() || remark(state, ply()));
}

/** Words the heat map under the crosshair, or else the hint. */
function opinion() {
  const { hint, survey } = shown.answers;
  /** @type {(word: "scored" | "advice", solver: string, move?: Move) => string | undefined} */
  const tell = (word, solver, move) => move && say(word, solver, pointName(move.cells[0], state.spec.size), describe(move));
  /** @param {Move[] | null} [moves] */
  const aimed = (moves) => (isOn("heatmap") ? moves?.find((m) => among(m.cells, cursor)) : undefined);
  const told = (survey && (tell("scored", survey.solver, aimed(survey.moves)) ?? tell("scored", "classic", aimed(survey.rest))))
    ?? (hint && tell("advice", hint.solver, hint.moves?.[0]));
  if (told) return told;
  return shown.asked.has("hint") && !hint ? say("asking") : "";
}

/** @param {unknown} error */
function complain(error) {
  if (error instanceof Error && error.name !== "AbortError") {
    shown.problem = say("failed", error.message);
    draw();
  }
}

/** @param {"hint" | "survey"} kind */
function analyse(kind) {
  const { asked, answers, requests } = shown;
  if (asked.has(kind)) return;
  asked.add(kind);
  call(kind, { ply: ply() }, requests.signal).then((answer) => {
    answers[kind] = answer;
    draw();
  }, complain);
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

/** @param {number} to */
function step(to) {
  review = to < state.moves.length ? Math.max(to, 0) : null;
  draw();
}

/** @param {string} name */
function act(name) {
  call(name, { ply: ply() }).then(() => step(Infinity), complain);
}

/** @param {State} next */
function receive(next) {
  const before = state?.moves;
  const continues = !!before && before.every((cell, i) => sameCell(cell, next.moves[i]));
  if (!before) listen();
  if (!continues) review = null;
  if (cursor && Math.max(...cursor) >= next.spec.size) cursor = null;
  [state, cut] = [next, false];
  draw();
  const count = next.moves.length;
  if (continues && count > before.length) {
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
    undo: () => act("undo"), redo: () => act("redo"), next: () => act(nextStep(state, ply())?.call ?? ""),
    hint: () => { analyse("hint"); draw(); },
    first: () => step(0), back: () => step(ply() - 1), forward: () => step(ply() + 1), last: () => step(Infinity),
    new: () => showNewGame(state), open: () => showOpen(state), save: () => showSave(state),
    resign: () => ask("askResign", "resign"), leave: () => ask("askLeave", "leave"), quit: () => ask("askQuit", "quit"),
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
  setInterval(() => state.link?.phase === "down" && drawPanel(state, ply()), 1000);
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
