// The dialogs: a new game, opening and saving records, and asking before a step that is final.

/** @import {Cell, Resumable, Seat, Spec, State} from "./api.js" */
/** @import {Word} from "./words.js" */
import { call } from "./api.js";
import { element, find, input, select } from "./dom.js";
import { describeSaved } from "./panel.js";
import { name, say } from "./words.js";

const RULES = /** @type {const} */ (["freestyle", "standard", "renju"]);
const [MIN_SIZE, MAX_SIZE] = [5, 26];
const MAX_RECORD_MIB = 2;

/** @type {(seat: Seat) => string} */
const seatName = ({ solver, level }) => (solver ? solver + (level ? ` · ${name(level)}` : "") : say("person"));

/**
 * Shows a dialog. If submitting it fails, it stays open and says why.
 * @param {string} id
 * @param {() => Promise<unknown>} [submit] Resolves to false to keep the dialog open.
 */
function show(id, submit) {
  const dialog = find(`#${id}`, HTMLDialogElement);
  const problem = dialog.querySelector(".problem");
  problem?.replaceChildren();
  find(".cancel", HTMLElement, dialog).onclick = () => dialog.close();
  find("form", HTMLFormElement, dialog).onsubmit = async (event) => {
    event.preventDefault();
    problem?.replaceChildren();
    try {
      if ((await submit?.()) !== false) dialog.close();
    } catch (error) {
      problem?.replaceChildren(say("failed", error instanceof Error ? error.message : ""));
    }
  };
  dialog.showModal();
}

/**
 * Fills a dialog's lists of rules and sizes.
 * @param {string} prefix
 * @param {Spec} spec
 */
function offerBoards(prefix, spec) {
  select(`${prefix}-rule`).replaceChildren(...RULES.map((rule) => new Option(`${say(rule)} · ${say(`${rule}About`)}`, rule, false, rule === spec.rule)));
  const sizes = Array.from({ length: MAX_SIZE - MIN_SIZE + 1 }, (_, i) => MIN_SIZE + i);
  select(`${prefix}-size`).replaceChildren(...sizes.map((n) => new Option(`${n} × ${n}`, String(n), false, n === spec.size)));
}

/**
 * Fills a list with a person and every solver at each of its levels, and returns a reader of the choice.
 * @param {string} id
 * @param {State} state
 * @param {Seat} present
 */
function offerSeats(id, { choices = [] }, present) {
  /** @type {Seat[]} */
  const seats = [{}, ...choices.flatMap(({ seat, levels }) => levels?.map((level) => ({ ...seat, level })) ?? [seat])];
  /** @param {Seat} seat */
  const same = (seat) => seat.solver === present.solver && seat.section === present.section;
  const level = present.level ?? choices.find(({ seat }) => same(seat))?.seat.level;
  /** @param {Seat} seat */
  const key = (seat) => [seat.solver ?? "human", seat.level].filter(Boolean).join(" ");
  select(id).replaceChildren(...seats.map((seat) => new Option(seatName(seat), key(seat), false, same(seat) && seat.level === level)));
  return () => seats[select(id).selectedIndex];
}

/**
 * Fills in the settings of the last link, so that the same match can be set up again.
 * @param {Spec} spec
 */
function offerLink({ mode, address = "", secret = "" }) {
  input("new-secret").value = secret;
  if (mode === "client") {
    input("new-address").value = address;
    return;
  }
  input("new-port").value = address.slice(address.lastIndexOf(":") + 1);
  select("new-reach").value = address.startsWith("0.0.0.0:") ? "0.0.0.0" : "127.0.0.1";
}

/** @param {State} state */
export function showNewGame(state) {
  const { spec } = state;
  const mode = select("new-mode");
  mode.value = spec.mode;
  mode.onchange = () => {
    for (const row of element("new-dialog").querySelectorAll("label")) {
      row.hidden = !(row.dataset.modes ?? mode.value).includes(mode.value);
      row.control?.toggleAttribute("disabled", row.hidden); // so that a hidden field is not required
    }
  };
  mode.dispatchEvent(new Event("change"));
  offerBoards("new", spec);
  select("new-side").value = spec.side;
  select("new-opening").value = spec.swap2 ? "swap2" : "";
  input("new-clock").value = spec.clock ?? "";
  if (spec.address) offerLink(spec);
  const player = offerSeats("new-player", state, spec.player);
  const opponent = offerSeats("new-opponent", state, state.link ? (state.choices?.[0].seat ?? {}) : spec.opponent);

  show("new-dialog", () => {
    /** @type {Spec} */
    const chosen = {
      mode: mode.value, rule: select("new-rule").value, size: Number(select("new-size").value),
      swap2: mode.value !== "client" && !!select("new-opening").value, clock: mode.value === "client" ? "" : input("new-clock").value,
      side: select("new-side").value, player: player(), opponent: mode.value === "local" ? opponent() : {},
    };
    if (mode.value !== "local") {
      chosen.address = mode.value === "server" ? `${select("new-reach").value}:${input("new-port").value}` : input("new-address").value;
      chosen.secret = input("new-secret").value;
    }
    return call("start", { spec: chosen });
  });
}

/** @param {State} state */
export function showOpen({ spec, resumable = [] }) {
  const saved = select("open-saved");
  const [file, text, index] = [input("open-file"), find("#open-text", HTMLTextAreaElement), select("open-index")];
  /** @param {number} games */
  const offerGames = (games) => {
    index.replaceChildren(...Array.from({ length: games }, (_, i) => new Option(`${i + 1} / ${games}`, String(i))));
    index.parentElement?.toggleAttribute("hidden", games < 2);
  };
  /** @param {Resumable[]} matches */
  const offerSaved = (matches) => {
    const chosen = saved.value;
    saved.replaceChildren(new Option(), ...matches.map((match) => new Option(describeSaved(match), match.name, false, match.name === chosen)));
    saved.parentElement?.toggleAttribute("hidden", !matches.length);
  };
  file.value = text.value = saved.value = "";
  file.onchange = () => { text.value = saved.value = ""; offerGames(1); };
  text.oninput = () => { file.value = saved.value = ""; offerGames(1); };
  saved.onchange = () => { file.value = text.value = ""; offerGames(1); };
  offerSaved(resumable);
  call("resumable").then((latest) => offerSaved(latest ?? []), () => {}); // the page tells of a plugin that does not answer
  offerGames(1);
  offerBoards("open", spec);

  show("open-dialog", async () => {
    if (saved.value) return call("resume", { name: saved.value });
    const query = new URLSearchParams({ rule: select("open-rule").value, size: select("open-size").value, index: index.value });
    const record = file.files?.[0] ?? new Blob([text.value]);
    if (record.size > MAX_RECORD_MIB * 2 ** 20) throw new Error(say("tooLarge", MAX_RECORD_MIB));
    if (index.length === 1) {
      const { games } = await call(`count?${query}`, record);
      offerGames(games);
      if (games > 1) return false;
    }
    return call(`load?${query}`, record);
  });
}

/**
 * @param {State} state
 * @param {Cell[] | null} line The moves on the board, unless they are the game's latest.
 */
export function showSave(state, line) {
  const place = line ? `GPSHOWN[${JSON.stringify(line).replaceAll("]", "\\]")}]` : "";
  const records = { ...state.records, sgf: state.records.sgf.replace(/SZ\[\d+\]/, (size) => size + place) };
  const now = new Date();
  const stamp = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", "-").replace(":", "");
  for (const format of /** @type {const} */ (["sgf", "psq"])) {
    const link = find(`#save-${format}`, HTMLAnchorElement);
    link.href = `data:application/octet-stream,${encodeURIComponent(records[format])}`;
    link.hidden = !records[format]; // .psq cannot hold a pass
    link.download = `gomoku-${stamp}.${format}`;
  }
  const text = find("#save-text", HTMLTextAreaElement);
  text.value = records.moves;
  show("save-dialog");
  text.select();
}

/**
 * Makes a call if the person confirms it.
 * @param {Word} question
 * @param {"resign" | "leave" | "quit"} action
 */
export function ask(question, action) {
  element("ask-text").textContent = say(question);
  element("ask-yes").textContent = say(action);
  show("ask-dialog", () => call(action));
}

/**
 * Says what quitting does to this match.
 * @param {State} state
 */
export function askQuit({ spec, link, number, settled, saved, moves }) {
  const suspends = spec.mode === "client" && link?.phase !== "up" && !settled;
  if (link && link.phase !== "closed" && number > 0 && !suspends) ask("askQuitLink", "quit");
  else if (saved) ask("askQuitSaved", "quit");
  else ask(moves.length ? "askQuitUnsaved" : "askQuit", "quit");
}
