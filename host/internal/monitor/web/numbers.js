// The draft's numbers: naming them, and saying what one shows.

import { fit } from "./board.js";
import { $, byId, fill, make, reconcile, say } from "./dom.js";
import { change } from "./draft.js";
import { markNext } from "./picture.js";

/** @import {Box, Draft, Readout} from "./api.js" */

const add = byId("number-add", HTMLButtonElement);

/** The names in the order of their rows, which a renaming must not change. @type {string[]} */
let order = [];
let marksReadouts = true;
/** A new number is on its way, and is to be named. */
let adding = false;

/** @param {boolean} armed Whether the next drag on the picture marks a new number. */
function arm(armed) {
  add.ariaPressed = String(armed);
  markNext("number", armed);
  if (!marksReadouts) say("number-help", "Numbers count from the config’s window, and this picture does not say where that is. A board of the size of board.region would.", "warn");
  else if (armed) say("number-help", "Now drag a box around the number, with room for it to grow.", "good");
  else if (order.length) say("number-help", "Type over a value that is wrong or unknown to teach it. Drag a box to move it.", "faint");
  else say("number-help", "A score, a move counter, a goal’s count or a clock. This step may be left out.", "faint");
}

add.onclick = () => {
  arm(add.ariaPressed !== "true");
  $("picture").scrollIntoView({ block: "nearest" });
};
$("calibrating").addEventListener("keydown", ({ key }) => key === "Escape" && arm(false));
$("button-add").addEventListener("click", () => arm(false));
$("number-forget").onclick = () => change("forget-digits");

/**
 * Moves a number's box, or with no name adds one and asks for its name.
 * @param {string} name
 * @param {Box} region
 */
export function placeNumber(name, region) {
  adding = !name;
  arm(false);
  change("mark-readout", { name, region });
}

/** Makes a row of the list, whose parts are also its properties. */
function numberRow() {
  const parts = {
    sample: make("canvas", { className: "sample", width: 168, height: 60 }),
    field: make("input", { maxLength: 32, className: "name", autocapitalize: "off", spellcheck: false }),
    shows: make("input", { maxLength: 24, className: "value", placeholder: "unknown" }),
    drop: make("button", {}, "✕"),
  };
  parts.field.setAttribute("list", "number-names");
  return Object.assign(make("li", {}, ...Object.values(parts)), parts);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLImageElement} picture
 * @param {Box} area The picture's place on the screen.
 * @param {Box} region
 */
function drawSample(canvas, picture, area, { x, y, width, height }) {
  const pen = canvas.getContext("2d");
  const to = fit(width / height, canvas.width, canvas.height);
  pen?.reset();
  pen?.drawImage(picture, x - area.x, y - area.y, width, height, to.x, to.y, to.width, to.height);
}

/**
 * @param {Draft} draft
 * @param {HTMLImageElement} picture
 */
export function showNumbers(draft, picture) {
  // A name that is new takes the row of one that has gone, or else the last.
  const vacant = [...order, ""].findIndex((old) => !draft.readouts.some(({ name }) => name === old));
  /** @param {Readout} readout */
  const place = ({ name }) => (order.includes(name) ? order.indexOf(name) : vacant);
  const readouts = [...draft.readouts].sort((a, b) => place(a) - place(b));
  const rows = order.length;
  order = readouts.map(({ name }) => name);
  marksReadouts = draft.marksReadouts;
  reconcile($("numbers"), readouts, numberRow, ({ sample, field, shows, drop }, { name, region, value }) => {
    const row = order.indexOf(name);
    drawSample(sample, picture, draft.area, region);
    Object.assign(field, { ariaLabel: `Name of the number ${name}`, disabled: !marksReadouts });
    Object.assign(drop, { ariaLabel: `Remove ${name}`, disabled: !marksReadouts });
    shows.ariaLabel = `Value of ${name}`;
    fill(field, name);
    fill(shows, value);
    field.onchange = () => {
      change("rename-readout", { name: order[row], to: field.value });
      order[row] = field.value.trim();
    };
    shows.onchange = () => change("teach-readout", { name: order[row], text: shows.value });
    drop.onclick = () => change("remove-readout", { name: order[row] });
  });
  const fresh = adding ? $("numbers").children[rows]?.querySelector("input") : null;
  fresh?.focus();
  fresh?.select();
  adding = false;
  add.disabled = !marksReadouts;
  $("number-forget").hidden = !draft.taughtDigits;
  arm(marksReadouts && add.ariaPressed === "true");
}
