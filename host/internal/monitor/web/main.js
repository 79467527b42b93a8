// Starts the page, and looks after its header.

import { call, follow } from "./api.js";
import { openCalibration, prepareCalibration, unsaved } from "./calibrate.js";
import { $, attempt, byId, say } from "./dom.js";
import { showRun } from "./live.js";
import { showPlot } from "./plots.js";

/** @import {About, State} from "./api.js" */

let paused = false;

/** @param {boolean} calibrating */
function showTab(calibrating) {
  $("watching").hidden = calibrating;
  $("calibrating").hidden = !calibrating;
  $("tab-run").ariaCurrent = calibrating ? null : "page";
  $("tab-calibrate").ariaCurrent = calibrating ? "page" : null;
  if (calibrating) openCalibration();
}

/** @param {string} why Empty while gridpilot answers. */
function showEnd(why) {
  say("ended", why);
  $("ended").hidden = !why;
  for (const id of ["pause", "step", "stop", "done"]) byId(id, HTMLButtonElement).disabled = Boolean(why);
  $("calibrating").inert = Boolean(why);
}

/** @param {State} state */
function showHeader(state) {
  const { end, waiting, onScreen, board } = state;
  paused = state.paused;
  if (end) say("phase", end.failed ? "failed" : "ended", end.failed ? "bad" : "faint");
  else if (paused) say("phase", "paused", "warn");
  else say("phase", waiting ? "waiting" : "playing", waiting ? "warn" : "good");
  say("pause", paused ? "Resume" : "Pause");
  $("pause").className = paused ? "primary" : "";
  $("tabs").hidden = $("calibrating").hidden && (end !== null || (board !== null && !onScreen));
  showEnd(end ? `The run has ${end.failed ? "failed" : "ended"}: ${end.reason || end.end}.` : "");
}

function watchRun() {
  $("controls").hidden = $("tabs").hidden = false;
  $("pause").onclick = () => attempt(() => call(paused ? "resume" : "pause"));
  for (const name of ["step", "stop"]) $(name).onclick = () => attempt(() => call(name));
  window.onhashchange = () => showTab(location.hash === "#calibrate");
  showTab(location.hash === "#calibrate");
  follow({
    state: (state) => {
      showHeader(state);
      showRun(state);
    },
    plot: showPlot,
    cut: () => {
      say("phase", "no answer", "bad");
      showEnd("gridpilot has ended, or does not answer.");
    },
  });
}

function calibrateOnly() {
  $("done").hidden = false;
  $("done").onclick = () => attempt(async () => {
    if (unsaved() && !confirm("Leave without saving?")) return;
    await call("stop");
    showEnd("Done. You can close this page.");
  });
  showTab(true);
}

await attempt(async () => {
  /** @type {About} */
  const about = await call("about");
  document.title = `${about.game} · gridpilot`;
  say("subject", `${about.game} · ${about.config}`);
  prepareCalibration(about);
  if (about.running) watchRun();
  else calibrateOnly();
});
