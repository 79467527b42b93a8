// Writes what stands beside the board: the seats, the news and the buttons.

/** @import {Cell, Move, Resumable, Side, State} from "./api.js" */
/** @import {Word} from "./words.js" */
import { button, element, find, setButtons, setText } from "./dom.js";
import { humanHere, humansHere, inPlay, seatOf, sideAt, SIDES, sideToAct } from "./game.js";
import { startsWith, trackOf } from "./lines.js";
import { language, name, say } from "./words.js";

/** @typedef {{word: Word, call?: string, args?: object}} Prompt A step that the moment suggests. */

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

/** @param {Resumable} saved */
export function describeSaved({ mode, address = "", number, moves, when }) {
  const date = new Date(when).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  return [say(`${mode}Saved`, address), ...(number > 1 ? [say("gameNumber", number)] : []), say("moveCount", moves), date].join(" · ");
}

/**
 * @param {State} state
 * @param {Side} side
 */
function drawSeat(state, side) {
  const card = element(`seat-${side}`);
  const seat = seatOf(state, side);
  const toAct = inPlay(state) && sideToAct(state) === side;
  const wins = side === state.side ? state.score.won : state.score.lost;
  const person = humansHere(state).length === 2 ? say("nth", side === state.side ? 1 : 2) : say(humanHere(state, side) ? "you" : "remote");
  const undecided = !state.ending && !!(state.turn.choices || state.turn.placing);
  let detail = seat.level && !state.names ? name(seat.level) : say(side);
  if (state.names && !state.names[side]) detail = "";
  if (undecided) detail = say(side === "black" ? "opener" : "responder");
  card.classList.toggle("to-move", toAct);
  card.classList.toggle("undecided", undecided);
  card.classList.toggle("thinking", toAct && !humanHere(state, side));
  setText(find("b", HTMLElement, card), state.names ? state.names[side] || say(side) : seat.solver ?? person);
  setText(find("span", HTMLElement, card), wins ? say("wins", detail, wins) : detail);
}

/** @type {Record<string, Word | undefined>} */
const ENDINGS = { resignation: "byResignation", time: "byTime", foul: "byFoul" };

/**
 * @param {State} state
 * @param {Cell[] | null} line
 */
function status(state, line) {
  /** @param {Side} side */
  const isYou = (side) => !state.names && humansHere(state).join() === side;
  const [side, { choices, placing }] = [sideToAct(state), state.turn];
  if (line) return say(startsWith(state.moves, line) ? "reviewing" : "inVariation", line.length);
  if (state.winner) {
    const result = isYou(state.winner) ? say("youWin") : say("sideWins", say(state.winner));
    const how = ENDINGS[state.ending];
    return how ? say(how, result) : result;
  }
  if (state.ending) return say("draw");
  if (state.resigning) return say("resigned");
  if (state.link?.phase === "waiting") return say("waiting");
  if (!inPlay(state)) return say("unfinished");
  if (choices) return say(humanHere(state, side) ? "choose" : "choosing");
  if (placing) return humanHere(state, side) ? say("place", say(sideAt(state.moves.length)), placing) : say("placing");
  return isYou(side) ? say("yourMove") : say(humanHere(state, side) ? "toMove" : "thinking", say(side));
}

/** @param {State} state */
function linkNews({ link, linkEnding, spec }) {
  if (linkEnding) return linkEnding.kind === "dropped" ? "" : say(linkEnding.kind, linkEnding.reason);
  switch (link?.phase) {
    case "waiting":
      return link.lacks ? say("lacks", link.lacks) : say(spec.mode === "server" ? "listening" : "dialling", link.addresses.join(", "));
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
 * Returns the saved match to offer, while nothing has happened in this one or its link is lost.
 * @param {State} state
 */
function savedToOffer({ resumable, attended, link, number, linkEnding, ending }) {
  const fresh = link ? !linkEnding && number === 0 : !attended && !ending;
  return fresh || linkEnding?.kind === "lost" ? resumable?.[0] : undefined;
}

/**
 * Returns the one step that the moment suggests, if there is one.
 * @param {State} state
 * @param {Cell[] | null} line
 * @returns {Prompt | undefined}
 */
export function nextStep(state, line) {
  const { link } = state;
  if (line && !startsWith(state.moves, line)) return { word: "backToGame" };
  if (state.over) return undefined;
  if (line) return link ? undefined : { call: "rewind", word: "rewind", args: { ply: line.length } };
  const saved = savedToOffer(state);
  if (saved) return { call: "resume", word: "resume", args: { name: saved.name } };
  if (!state.settled || link?.phase === "closed" || link?.phase === "leaving") return undefined;
  if (state.again) return { word: "offered" };
  return { call: "rematch", word: link?.theyAgain ? "acceptRematch" : "rematch" };
}

/**
 * Returns the answers to a question that the person has been put: a Swap2 choice, or an offer.
 * @param {State} state
 * @param {Cell[] | null} line
 * @returns {Prompt[]}
 */
function answers(state, line) {
  const { offer, turn, moves } = state;
  if (!inPlay(state) || !humansHere(state).length) return [];
  if (offer?.by === "opponent" && !offer.declined) return [{ word: "accept", call: "accept" }, { word: "decline", call: "decline" }];
  if (line || !humanHere(state, sideToAct(state))) return [];
  return (turn.choices ?? []).map((choice) => ({ word: `${choice}Choice`, call: "play", args: { ply: moves.length, choice } }));
}

/**
 * Returns what to say when the person has asked for nothing.
 * @param {State} state
 * @param {Cell[] | null} line
 */
export function remark(state, line) {
  const saved = savedToOffer(state);
  if (state.over) return say("runOver");
  if (state.reviewing) return say("reviewProgress", state.reviewing.done, state.reviewing.total);
  if (state.resigning) return say("resignPending");
  if (line) return "";
  if (saved) return say("offer", describeSaved(saved));
  const computer = SIDES.filter((side) => seatOf(state, side).solver);
  if (!["five", "full"].includes(state.ending) || computer.length !== 1 || state.names) return "";
  const quips = say(!state.winner ? "quipDrew" : state.winner === computer[0] ? "quipWon" : "quipLost").split("|");
  // The game itself picks the line, so that it varies from game to game and survives a reload.
  const lot = state.moves.reduce((sum, [x, y]) => sum + Math.abs(x + 2 * y), state.number);
  return `${seatOf(state, computer[0]).solver}: ${quips[lot % quips.length]}`;
}

/** @param {State} state */
function offerNews(state) {
  const { offer } = state;
  if (!offer || !inPlay(state)) return "";
  if (offer.by === "player") return say(offer.declined ? "offerDeclined" : "offerMade");
  return offer.declined ? "" : say(`${offer.kind}Offered`);
}

/**
 * @param {State} state
 * @param {Cell[] | null} line
 * @param {(prompt: Prompt) => void} follow
 */
function drawButtons(state, line, follow) {
  const { link, moves, over, can } = state;
  const online = !!link && link.phase !== "closed";
  const plays = humansHere(state).length > 0;
  const editable = !over && !link && plays;
  const mayOffer = plays && inPlay(state) && link?.phase === "up";
  const [step, questions, ply] = [nextStep(state, line), answers(state, line), (line ?? moves).length];
  const enabled = {
    undo: editable && can.undo, redo: editable && can.redo,
    takeback: mayOffer && can.takeback, draw: mayOffer && can.draw,
    hint: !over && (!!line || (inPlay(state) && !state.turn.placing)),
    review: !over && moves.length > 0 && !state.reviewing,
    resign: inPlay(state) && plays,
    next: step?.word !== "offered",
    first: ply > 0, back: ply > 0, forward: !!line && ply < trackOf(state, line).length, last: !!line,
    new: !over, open: !over && (!online || link.phase === "waiting"), quit: !over, leave: !over,
  };
  for (const [id, on] of Object.entries(enabled)) button(id).disabled = !on;
  for (const id of ["new", "undo", "redo"]) button(id).hidden = online;
  for (const id of ["leave", "takeback", "draw"]) button(id).hidden = !online;
  button("next").hidden = !step || questions.length > 0;
  if (step) setText(button("next"), say(step.word));
  setButtons(element("answers"), questions.map((prompt) => ({ text: say(prompt.word), act: () => follow(prompt) })));
}

/**
 * @param {State} state
 * @param {boolean} cut Whether the plugin has stopped answering, so that nothing is known of the link.
 */
export function drawLink(state, cut) {
  const news = cut ? "" : linkNews(state);
  element("link").hidden = !news;
  element("link").dataset.phase = state.link?.phase ?? "";
  setText(find("#link span", HTMLElement), [news, offerNews(state)].filter(Boolean).join(" · "));
}

/**
 * @param {State} state
 * @param {Cell[] | null} line The moves on the board, unless they are the game's latest.
 * @param {(prompt: Prompt) => void} follow
 */
export function drawPanel(state, line, follow) {
  const { spec } = state;
  const terms = [say(/** @type {Word} */ (spec.rule)), `${spec.size}×${spec.size}`, spec.swap2 && "Swap2", spec.clock, state.number > 1 && say("gameNumber", state.number)];
  setText(element("terms"), terms.filter(Boolean).join(" · "));
  for (const side of SIDES) drawSeat(state, side);
  setText(element("status"), status(state, line));
  drawButtons(state, line, follow);
}
