// Starts the page, and looks after its header.

import { call, follow } from "./api.js";
import { askForButton } from "./buttons.js";
import { prepareCalibration } from "./calibrate.js";
import { $, attempt, byId, say } from "./dom.js";
import { change, receive, settledDraft } from "./draft.js";
import { showRun } from "./live.js";
import { showPlot } from "./plots.js";
import { showScreen } from "./screen.js";

/** @import {About, State} from "./api.js" */

let paused = false;

/** The part of the page that each tab shows. */
const TABS = { run: "watching", screen: "steering", calibrate: "calibrating" };

/** @param {string} name Any but a tab's stands for the first. */
function showTab(name) {
  const chosen = Object.hasOwn(TABS, name) ? name : "run";
  for (const [tab, part] of Object.entries(TABS)) {
    $(part).hidden = tab !== chosen;
    $(`tab-${tab}`).ariaCurrent = tab === chosen ? "page" : null;
  }
  if (chosen === "calibrate") change("open");
  showScreen();
}

/** @param {string} why Empty while gridpilot answers. */
function showEnd(why) {
  say("ended", why);
  $("ended").hidden = !why;
  for (const id of ["pause", "step", "stop", "done"]) byId(id, HTMLButtonElement).disabled = Boolean(why);
  $("calibrating").inert = $("steering").inert = Boolean(why);
  showScreen();
}

/** @param {State} state */
function showHeader(state) {
  const { end, waiting, onScreen, board } = state;
  paused = state.paused;
  if (end) say("phase", end.failed ? "failed" : "ended", end.failed ? "bad" : "faint");
  else if (paused) say("phase", "paused", "warn");
  else say("phase", waiting ? "waiting" : "playing", waiting ? "warn" : "good");
  $("stranded").hidden = !state.unknown || end !== null;
  say("pause", paused ? "Resume" : "Pause");
  $("pause").className = paused ? "primary" : "";
  $("tab-screen").hidden = !state.steerable;
  say("screen-status", waiting && !paused ? `Waiting: ${waiting}.` : "");
  $("tabs").hidden = !$("watching").hidden && (end !== null || (board !== null && !onScreen));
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
  $("stranded-teach").onclick = $("screen-teach").onclick = () => {
    location.hash = "#calibrate";
    askForButton();
  };
  window.onhashchange = () => showTab(location.hash.slice(1));
  showTab(location.hash.slice(1));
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
  showTab("calibrate");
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
