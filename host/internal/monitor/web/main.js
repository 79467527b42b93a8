// Starts the page, and looks after its header.

import { call, follow } from "./api.js";
import { askForButton } from "./buttons.js";
import { prepareCalibration } from "./calibrate.js";
import { $, attempt, byId, say } from "./dom.js";
import { change, receive, settledDraft } from "./draft.js";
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
  if (calibrating) change("open");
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
  $("stranded").hidden = !state.unknown || end !== null || !$("calibrating").hidden;
  say("pause", paused ? "Resume" : "Pause");
  $("pause").className = paused ? "primary" : "";
  $("tabs").hidden = $("calibrating").hidden && (end !== null || (board !== null && !onScreen));
  showEnd(end ? `The run has ${end.failed ? "failed" : "ended"}: ${end.reason || end.end}.` : "");
}

/**
 * Ends gridpilot, and asks first if that would lose work.
 * @param {string} question
 */
async function stop(question) {
  if (!(await settledDraft())?.unsaved || confirm(`The calibration is not saved. ${question}`)) await attempt(() => call("stop"));
}

function showSilence() {
  say("phase", "no answer", "bad");
  showEnd("gridpilot has ended, or does not answer.");
}

function watchRun() {
  $("controls").hidden = $("tabs").hidden = false;
  $("pause").onclick = () => attempt(() => call(paused ? "resume" : "pause"));
  $("step").onclick = () => attempt(() => call("step"));
  $("stop").onclick = () => stop("Stop the run, and lose it?");
  $("stranded-teach").onclick = () => {
    location.hash = "#calibrate";
    $("stranded").hidden = true;
    askForButton();
  };
  window.onhashchange = () => showTab(location.hash === "#calibrate");
  showTab(location.hash === "#calibrate");
  follow({
    state: (state) => {
      showHeader(state);
      showRun(state);
    },
    plot: showPlot,
    draft: receive,
    cut: showSilence,
  });
}

function calibrateOnly() {
  $("done").hidden = false;
  $("done").onclick = () => stop("Leave without it?");
  showTab(true);
  follow({ state: ({ end }) => showEnd(end ? "Done. You can close this page." : ""), plot: () => {}, draft: receive, cut: showSilence });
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
