// Shows the clocks. The plugin keeps them; between its states the page only counts down.

/** @import {State} from "./api.js" */
import { find, setText } from "./dom.js";
import { roleOf, SIDES } from "./game.js";

const LOW_MS = 10_000;

/** @param {number} ms */
function format(ms) {
  if (ms < LOW_MS) return (Math.floor(ms / 100) / 10).toFixed(1);
  const seconds = Math.floor(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  /** @param {number} n */
  const two = (n) => String(n).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

/**
 * @param {State} state
 * @param {number} elapsed Milliseconds since the state arrived.
 */
export function drawClocks(state, elapsed) {
  for (const side of SIDES) {
    const clock = find(`#seat-${side} time`, HTMLElement);
    const role = roleOf(state, side);
    const runs = state.running && state.turn.role === role;
    const left = Math.max(0, (state.clocks?.[role] ?? 0) - (runs ? elapsed : 0));
    clock.hidden = !state.clocks;
    clock.classList.toggle("runs", runs);
    clock.classList.toggle("low", left < LOW_MS);
    setText(clock, format(left));
  }
}
