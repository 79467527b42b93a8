// Turns keys into moves of the crosshair, stones and steps through the game.

/**
 * @typedef {object} KeyActions
 * @property {() => boolean} enabled
 * @property {(dx: number, dy: number) => void} aim
 * @property {() => void} place
 * @property {(id: string) => void} press Presses a button of the page.
 */

// Codes name places on the keyboard, so W, A, S and D keep their shape in any layout or input method.
/** @type {Record<string, [number, number] | undefined>} */
const DIRECTIONS = {
  ArrowUp: [0, -1], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowRight: [1, 0],
  KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0],
};
/** @type {Record<string, string | undefined>} */
const STEPS = { Home: "first", Comma: "back", Period: "forward", End: "last" };

/** @param {KeyActions} actions */
export function listenToKeys(actions) {
  // Ctrl places a stone when it comes up alone, so that Ctrl+R or a zoom places none.
  let loneCtrl = false;
  for (const type of ["blur", "pointerdown", "wheel"]) window.addEventListener(type, () => { loneCtrl = false; });
  window.addEventListener("keyup", (event) => {
    if (event.key === "Control" && loneCtrl) actions.place();
    loneCtrl = false;
  });

  window.addEventListener("keydown", (event) => {
    const active = actions.enabled() && !document.querySelector("dialog[open]") && !event.altKey;
    if (event.key === "Control") {
      if (!event.repeat) loneCtrl = active && !event.shiftKey;
      return;
    }
    loneCtrl = false;
    const action = active && actionFor(event, actions);
    if (action) {
      event.preventDefault();
      action();
    }
  });
}

/**
 * @param {KeyboardEvent} event
 * @param {KeyActions} actions
 * @returns {(() => void) | undefined}
 */
function actionFor(event, { aim, place, press }) {
  if (event.ctrlKey || event.metaKey) {
    const key = event.key.toLowerCase();
    return key === "z" || key === "y" ? () => press(key === "y" || event.shiftKey ? "redo" : "undo") : undefined;
  }
  const [direction, step] = [DIRECTIONS[event.code], STEPS[event.code]];
  if (direction) return () => aim(...direction);
  if (step) return () => press(step);
  const onControl = event.target instanceof HTMLButtonElement || event.target instanceof HTMLInputElement;
  if ((event.key === "Enter" || event.code === "Space") && !onControl) return () => event.repeat || place();
  return undefined;
}
