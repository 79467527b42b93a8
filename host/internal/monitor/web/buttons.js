// The config's buttons: teaching one from the picture, and removing one.

import { $, byId, make, rebuild, say } from "./dom.js";
import { change } from "./draft.js";
import { markNext, showButtonBox } from "./picture.js";

/** @import {Box, Draft} from "./api.js" */

const add = byId("button-add", HTMLButtonElement);
const name = byId("button-name", HTMLInputElement);
const means = byId("button-means", HTMLSelectElement);

/** The box that is dragged, but not saved yet. @type {Box | null} */
let marked = null;
/** @type {Draft | undefined} */
let shown;

/**
 * @param {boolean} armed Whether the next drag on the picture marks a button.
 * @param {Box | null} [box]
 */
function enter(armed, box = null) {
  marked = box;
  add.ariaPressed = String(armed);
  markNext("button", armed);
  showButtonBox(box);
  $("button-form").hidden = !box;
  if (box) say("button-help", "Name it, and say whether it shows that a game is over.", "good");
  else if (armed) say("button-help", "Now drag a box around the button, close to its edge. Leave out any part that changes, such as a level’s number.", "good");
  else say("button-help", "A button such as “Next” is clicked wherever it shows. Each is saved at once.", "faint");
}

/** Makes the next drag on the picture mark a button. */
export function askForButton() {
  enter(true);
  $("picture").scrollIntoView({ block: "nearest" });
}

add.onclick = () => (add.ariaPressed === "true" ? enter(false) : askForButton());
$("number-add").addEventListener("click", () => enter(false));
$("calibrating").addEventListener("keydown", ({ key }) => key === "Escape" && enter(false));
$("button-form").onsubmit = (event) => {
  event.preventDefault();
  change("add-button", { name: name.value, means: means.value, region: marked });
};
enter(false);

/**
 * Asks for the name of the button in a box. Another drag replaces the box.
 * @param {Box} box
 */
export function placeButton(box) {
  enter(true, box);
  name.focus();
  name.select();
}

/** @param {Draft} draft */
export function showButtons(draft) {
  const added = shown && draft.buttons.length > shown.buttons.length;
  if (added || (marked && draft.shot !== shown?.shot)) enter(false);
  if (added) {
    name.value = means.value = "";
    say("button-help", `Saved as ${draft.buttons.at(-1)?.name}.`, "good");
  }
  shown = draft;
  rebuild($("buttons"), draft.buttons, () => draft.buttons.map((button) => make("li", {},
    make("img", { src: `draft/button?name=${encodeURIComponent(button.name)}`, alt: "" }),
    make("span", {}, button.name, make("span", { className: "faint" }, button.means && ` · ${button.means}`)),
    make("button", { ariaLabel: `Remove ${button.name}`, onclick: () => change("remove-button", { name: button.name }) }, "✕"))));
}
