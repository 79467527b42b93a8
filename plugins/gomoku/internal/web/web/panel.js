// Writes everything beside the board: the seats, the news, the buttons and the list of moves.

/** @import {Move, Side, State} from "./api.js" */
/** @import {Word} from "./words.js" */
import { button, element, find, setText } from "./dom.js";
import { humanHere, humansHere, inPlay, pointName, seatOf, sideAt } from "./game.js";
import { language, name, say } from "./words.js";

/**
 * Words a solver's opinion of one move.
 * @param {Move} move
 */
export function describe({ score, terms }) {
  /** @param {number} n */
  const figure = (n) => n.toLocaleString(language, { maximumFractionDigits: 1 });
  const { win_in: winIn, loss_in: lossIn, ...others } = terms ?? {};
  const parts = Object.entries(others).filter(([key]) => key !== "nodes" && key !== "ms")
    .sort(([, a], [, b]) => b - a).map(([key, value]) => `${name(key)} ${figure(value)}`);
  // The terms count both sides' stones, and a player counts their own.
  const forced = winIn ? say("winIn", Math.ceil(winIn / 2)) : lossIn ? say("lossIn", Math.ceil(lossIn / 2)) : "";
  return [forced || say("score", figure(score)), ...parts].join(" · ");
}

/**
 * @param {State} state
 * @param {Side} side
 */
function drawSeat(state, side) {
  const card = element(`seat-${side}`);
  const seat = seatOf(state, side);
  const toMove = inPlay(state) && sideAt(state.moves.length) === side;
  const wins = side === state.spec.side ? state.score.won : state.score.lost;
  const person = humansHere(state).length === 2 ? say("nth", side === state.spec.side ? 1 : 2) : say(humanHere(state, side) ? "you" : "remote");
  const detail = seat.level ? name(seat.level) : say(side);
  card.classList.toggle("to-move", toMove);
  card.classList.toggle("thinking", toMove && !humanHere(state, side));
  setText(find("b", HTMLElement, card), seat.solver ?? person);
  setText(find("span", HTMLElement, card), wins ? say("wins", detail, wins) : detail);
}

/**
 * @param {State} state
 * @param {number} ply
 */
function status(state, ply) {
  /** @param {Side} side */
  const isYou = (side) => humansHere(state).join() === side;
  const side = sideAt(ply);
  if (ply < state.moves.length) return say("reviewing", ply);
  if (state.winner) {
    const result = isYou(state.winner) ? say("youWin") : say("sideWins", say(state.winner));
    return state.ending === "resignation" ? say("byResignation", result) : result;
  }
  if (state.ending) return say("draw");
  if (state.link?.phase === "waiting") return say("waiting");
  if (!inPlay(state)) return say("unfinished");
  return isYou(side) ? say("yourMove") : say(humanHere(state, side) ? "toMove" : "thinking", say(side));
}

/** @param {State} state */
function linkNews({ link, parting, spec }) {
  if (parting) return say(parting.kind, parting.reason);
  switch (link?.phase) {
    case "waiting":
      return say(spec.mode === "server" ? "listening" : "dialling", link.addresses.join(", "));
    case "down":
      return say("down", Math.max(0, Math.round((Date.parse(link.deadline ?? "") - Date.now()) / 1000)));
    case "up":
    case "leaving":
      return say(link.phase);
    default:
      return "";
  }
}

/**
 * Returns the one step that the moment suggests, if there is one.
 * @param {State} state
 * @param {number} ply
 * @returns {{call: string, word: Word} | undefined}
 */
export function nextStep(state, ply) {
  const { link } = state;
  if (state.over) return undefined;
  if (ply < state.moves.length) return link ? undefined : { call: "rewind", word: "rewind" };
  if (state.offer && state.number === 1 && ply < 2 && !state.ending) return { call: "resume", word: "resume" };
  if (!state.settled || link?.phase === "closed" || link?.phase === "leaving") return undefined;
  if (link?.weOffer) return { call: "", word: "offered" };
  return { call: "rematch", word: link?.theyOffer ? "accept" : "rematch" };
}

/**
 * Returns what to say when the person has asked for nothing.
 * @param {State} state
 * @param {number} ply
 */
export function remark(state, ply) {
  if (state.over) return say("runOver");
  if (state.offer && nextStep(state, ply)?.call === "resume") {
    return say("offer", state.offer.moves, new Date(state.offer.when).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" }));
  }
  const computer = [sideAt(0), sideAt(1)].filter((side) => seatOf(state, side).solver);
  if (!state.ending || ply < state.moves.length || computer.length !== 1 || state.ending === "resignation") return "";
  const quips = say(!state.winner ? "quipDrew" : state.winner === computer[0] ? "quipWon" : "quipLost").split("|");
  // The game itself picks the line, so that it varies from game to game and survives a reload.
  const lot = state.moves.reduce((sum, [x, y]) => sum + x + 2 * y, state.number);
  return `${seatOf(state, computer[0]).solver}: ${quips[lot % quips.length]}`;
}

/**
 * @param {State} state
 * @param {number} ply
 */
function drawButtons(state, ply) {
  const { link, moves, over } = state;
  const online = !!link && link.phase !== "closed";
  const humans = humansHere(state);
  const editable = !over && !link && humans.length > 0;
  const step = nextStep(state, ply);
  const enabled = {
    undo: editable && (moves.length > (humanHere(state, "black") ? 0 : 1) || state.ending === "resignation"),
    redo: editable && state.undone > 0,
    hint: !over && (ply < moves.length || inPlay(state)),
    resign: inPlay(state) && humans.length > 0,
    next: !!step?.call,
    first: ply > 0, back: ply > 0, forward: ply < moves.length, last: ply < moves.length,
    new: !over, open: !over && !online, quit: !over, leave: !over,
  };
  for (const [id, on] of Object.entries(enabled)) button(id).disabled = !on;
  button("new").hidden = online;
  button("leave").hidden = !online;
  button("next").hidden = !step;
  if (step) setText(button("next"), say(step.word));
}

/**
 * @param {State} state
 * @param {number} ply
 */
function drawMoves({ moves, spec }, ply) {
  const list = element("moves");
  while (list.children.length > moves.length) list.lastElementChild?.remove();
  moves.forEach((cell, i) => {
    const item = list.children[i] ?? list.appendChild(document.createElement("li"));
    const arrives = i === ply - 1 && !item.classList.contains("current");
    setText(item, pointName(cell, spec.size));
    item.classList.toggle("current", i === ply - 1);
    if (arrives && item instanceof HTMLElement) list.scrollTop = item.offsetTop - list.clientHeight / 2;
  });
  setText(element("ply"), `${ply} / ${moves.length}`);
}

/**
 * @param {State} state
 * @param {number} ply How many moves are on the board that is shown.
 */
export function drawPanel(state, ply) {
  const { spec, link } = state;
  const terms = [say(/** @type {Word} */ (spec.rule)), `${spec.size}×${spec.size}`];
  if (state.number > 1) terms.push(say("gameNumber", state.number));
  setText(element("terms"), terms.join(" · "));
  drawSeat(state, "black");
  drawSeat(state, "white");
  setText(element("status"), status(state, ply));
  element("link").hidden = !linkNews(state);
  element("link").dataset.phase = link?.phase ?? "";
  setText(find("#link span", HTMLElement), linkNews(state));
  drawButtons(state, ply);
  drawMoves(state, ply);
}
