// The Calibrate view: its picture, its grid, and saving.

import { placeButton, showButtons } from "./buttons.js";
import { $, byId, fill, reconcile, say } from "./dom.js";
import { change, onDraft, save } from "./draft.js";
import { count, showKinds } from "./kinds.js";
import { placeNumber, showNumbers } from "./numbers.js";
import { listenToPicture, showPicture } from "./picture.js";
import { showCorrection, showUnknown } from "./teach.js";

/** @import {About, Cell, Draft} from "./api.js" */

/** How long "In 5 s" waits, in seconds. */
const delay = 5;

/** @param {string} id */
const field = (id) => byId(id, HTMLInputElement);
/** @param {string} id */
const button = (id) => byId(id, HTMLButtonElement);
const source = byId("source", HTMLSelectElement);
const edges = /** @type {const} */ (["x", "y", "width", "height"]);

/** @type {About} */
let about;
/** @type {{draft: Draft, picture: HTMLImageElement} | undefined} */
let shown;
/** @type {Cell | null} */
let selected = null;

/** @param {string} id */
const typed = (id) => Math.round(field(id).valueAsNumber) || 0;
const size = () => ({ rows: typed("rows"), cols: typed("cols") });

/** @param {About} known */
export function prepareCalibration(known) {
  about = known;
  onDraft(show);
  listenToPicture({ place: (region) => change("place", { region, ...size(), snap: field("snap").checked }), placeNumber, placeButton, select });
  $("grid").onchange = () => {
    const region = Object.fromEntries(edges.map((edge) => [edge, typed(edge)]));
    if (shown?.draft.region || edges.every((edge) => field(edge).value)) change("place", { region, ...size() });
  };
  $("clear").onclick = () => change("place");
  for (const name of ["find", "relearn", "undo"]) $(name).onclick = () => change(name);
  $("save").onclick = save;
  // The click that ends the typing must find these enabled.
  $("grid").oninput = $("kinds").oninput = $("numbers").oninput = () => {
    button("undo").disabled = false;
    button("save").disabled = !about.canSave;
  };
  $("calibrating").onkeydown = (event) => {
    if (selected && event.key === "Escape") deselect();
    if (selected && event.key === "Enter" && event.target === $("picture")) {
      event.preventDefault();
      $("teach-kinds").querySelector("button")?.focus();
    }
  };

  const retake = () => change(shown ? "retake" : "open", { source: source.value });
  source.onchange = showSourceChoice;
  $("retake").onclick = retake;
  $("retake-later").onclick = () => {
    button("retake-later").disabled = true;
    setTimeout(() => {
      button("retake-later").disabled = false;
      retake();
    }, delay * 1000);
  };
}

/** Points to the button that takes a picture of another source. Arrow keys go through the list, so choosing takes none. */
function showSourceChoice() {
  $("retake").className = source.value === shown?.draft.source ? "" : "primary";
}

/** @param {Cell | null} cell */
function select(cell) {
  selected = cell;
  showSelection();
  if (cell) $("teach").scrollIntoView({ block: "nearest" });
}

function deselect() {
  select(null);
  $("picture").focus({ preventScroll: true });
}

function showSelection() {
  if (!shown) return;
  showPicture(shown.draft, shown.picture, selected);
  showCorrection(shown.draft, shown.picture, selected, deselect);
}

/** What a selected cell depends on. @param {Draft} draft */
const gridOf = ({ shot, region, rows, cols, board }) => JSON.stringify([shot, region, rows, cols, !board]);

/**
 * @param {Draft | undefined} draft
 * @param {HTMLImageElement} picture
 */
function show(draft, picture) {
  if (!draft) {
    say("verdict", "There is no picture to calibrate on.", "warn");
    return;
  }
  const before = shown?.draft;
  shown = { draft, picture };
  if (before && gridOf(before) !== gridOf(draft)) selected = null;
  $("sources").hidden = draft.sources.length === 0;
  reconcile(source, draft.sources, () => new Option(), (option, { id, name }) => Object.assign(option, { value: id, text: name }));
  if (draft.shot !== before?.shot) source.value = draft.source;
  showSourceChoice();
  fill(field("rows"), String(draft.rows || ""));
  fill(field("cols"), String(draft.cols || ""));
  for (const edge of edges) fill(field(edge), String(draft.region?.[edge] ?? ""));
  $("region-note").hidden = draft.savesRegion;
  showSelection();
  showKinds(draft, picture);
  showUnknown(draft, picture, select);
  showNumbers(draft, picture);
  showButtons(draft);
  showVerdict(draft);
  showSaving(draft);
  button("relearn").disabled = !draft.region;
}

/** @param {Draft} draft */
function showVerdict({ region, rows, cols, board, refusal, doubt }) {
  if (!region) say("verdict", "Drag a box around the board.", "");
  else if (!rows || !cols) say("verdict", "Give the number of rows and columns.", "warn");
  else if (!board) say("verdict", `Nothing is read: ${refusal}.`, "bad");
  else if (doubt) say("verdict", `Check the grid: ${doubt}.`, "bad");
  else {
    const unknown = count(board, "?");
    const doubtful = board.doubtful.length ? `, ${board.doubtful.length} of them doubtfully` : "";
    const cells = board.pieces.length - count(board, "#");
    say("verdict", `${cells - unknown} of ${cells} cells are named${doubtful}.`, unknown || doubtful || refusal ? "warn" : "good");
  }
}

/** @param {Draft} draft */
function showSaving({ board, refusal, doubt, savesRegion, readouts, canUndo, unsaved, saved }) {
  const receipt = unsaved ? null : saved;
  const typing = document.activeElement?.matches("#grid input, #kinds input, #numbers input");
  button("undo").disabled = !canUndo && !typing;
  button("save").disabled = !about.canSave || (Boolean(refusal || receipt) && !typing);
  $("tab-calibrate").classList.toggle("unsaved", unsaved);
  if (!about.canSave) {
    say("save-note", "The demo has no file to save to, so this is only to try out. “gridpilot init” writes a config.", "warn");
  } else if (board && refusal) {
    say("save-note", `Cannot be saved: ${refusal}.`, "bad");
  } else if (receipt) {
    const running = about.running && !receipt.late;
    const caveats = [
      doubt && `But ${doubt}.`,
      !savesRegion && "The region is not saved.",
      ...receipt.overrides.map((override) => `${override} overrides the file${running ? " in this run" : ", wherever it is given"}.`),
      running && !receipt.reloaded && "The run could not take it up; its log says why.",
    ].filter(Boolean);
    const rest = caveats.join(" ") || (running ? "The run has taken it up." : "");
    say("save-note", `Saved in ${about.config}. ${rest}`, caveats.length ? "warn" : "good");
  } else {
    say("save-note", `Replaces the ${savesRegion ? "board" : "rows, columns"}${readouts.length ? ", readouts" : ""} and palette in ${about.config}, and keeps your comments.`, "faint");
  }
}
