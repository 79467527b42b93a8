// The Screen tab: all that a display out of sight shows, and the person's clicks and keys for it.

import { call } from "./api.js";
import { $, attempt, byId, painter, say } from "./dom.js";

/** @typedef {[number, number]} Point In the screen's pixels. */
/** @typedef {{path?: Point[], notches?: number, chord?: string, text?: string}} Steering */

/** The least time between two pictures, in milliseconds. */
const FRAME_TIME = 100;
/** A pointer that strays less, in the page's pixels, makes a click. */
const CLICK_REACH = 5;
/** How many points of a drag are passed on. */
const DRAG_POINTS = 12;
/** How far a wheel scrolls in one notch, in the page's pixels. */
const NOTCH = 100;
/** The keys that are passed on, other than characters. */
const NAMED_KEY = /^(Enter|Escape|Tab|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow(Left|Right|Up|Down)|F\d+)$/;

const canvas = byId("whole", HTMLCanvasElement);

/** @type {{picture: ImageBitmap, corner: Point} | undefined} */
let shown;
/** The drag that is being drawn. @type {Point[]} */
let path = [];
/** What has yet to be sent. @type {Steering[]} */
const queue = [];
let sending = false;
let fetching = false;

/**
 * Where the picture lies in the canvas: in the middle, and no larger than life.
 * @param {ImageBitmap} picture
 */
function placeOf({ width, height }) {
  const scale = Math.min(1, canvas.clientWidth / width, canvas.clientHeight / height);
  return { scale, left: (canvas.clientWidth - scale * width) / 2, top: (canvas.clientHeight - scale * height) / 2 };
}

const repaint = painter(canvas, (pen) => {
  if (!shown) return;
  const { scale, left, top } = placeOf(shown.picture);
  pen.transform(scale, 0, 0, scale, left, top);
  pen.drawImage(shown.picture, 0, 0);
  pen.translate(-shown.corner[0], -shown.corner[1]);
  Object.assign(pen, { strokeStyle: "#4fe0b5", lineWidth: 4 / scale, lineCap: "round", lineJoin: "round" });
  for (const point of path) pen.lineTo(...point);
  pen.stroke();
});

/**
 * Returns the screen's pixel under the pointer, if the picture is there.
 * @param {MouseEvent} event
 * @returns {Point | undefined}
 */
function pointOf(event) {
  if (!shown) return undefined;
  const { scale, left, top } = placeOf(shown.picture);
  const box = canvas.getBoundingClientRect();
  const x = Math.floor((event.clientX - box.left - left) / scale);
  const y = Math.floor((event.clientY - box.top - top) / scale);
  return x >= 0 && y >= 0 && x < shown.picture.width && y < shown.picture.height ? [x + shown.corner[0], y + shown.corner[1]] : undefined;
}

/**
 * Sends things one at a time, in order. Text and scrolling that pile up go together, and after a
 * refusal the rest is dropped, as it would land in the wrong place.
 * @param {Steering} next
 */
async function steer(next) {
  const last = queue.at(-1);
  if (last?.text && next.text) last.text += next.text;
  else if (last?.notches && next.notches && last.notches * next.notches > 0) last.notches += next.notches;
  else queue.push(next);
  if (sending) return;
  sending = true;
  await attempt(async () => {
    while (queue.length > 0) await call("steer", queue.shift());
  });
  queue.length = 0;
  sending = false;
}

/** Keeps the picture fresh for as long as the tab is in sight. */
export async function showScreen() {
  if (fetching) return;
  fetching = true;
  while (!$("steering").hidden && !$("steering").inert && !document.hidden) {
    const pause = new Promise((resolve) => setTimeout(resolve, FRAME_TIME));
    try {
      const response = await fetch("screen");
      if (!response.ok) throw new Error(`No picture: ${(await response.text()).trim()}.`);
      const picture = await createImageBitmap(await response.blob());
      shown?.picture.close();
      shown = { picture, corner: JSON.parse(response.headers.get("Corner") ?? "[0, 0]") };
      canvas.dataset["size"] = `${picture.width}x${picture.height}`;
      say("screen-fault", "");
    } catch (error) {
      shown = undefined;
      say("screen-fault", error instanceof Error ? error.message : String(error));
    }
    repaint();
    await pause;
  }
  fetching = false;
}

function listenToPointer() {
  canvas.onpointerdown = (event) => {
    const point = pointOf(event);
    if (event.button !== 0 || !point) return;
    canvas.setPointerCapture(event.pointerId);
    path = [point];
  };
  canvas.onpointermove = (event) => {
    const [point, last] = [pointOf(event), path.at(-1)];
    if (shown && point && last && Math.hypot(point[0] - last[0], point[1] - last[1]) * placeOf(shown.picture).scale > CLICK_REACH) {
      path.push(point);
      repaint();
    }
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    const every = Math.ceil(path.length / DRAG_POINTS);
    if (event.type === "pointerup" && path.length > 0) steer({ path: path.filter((_, i) => i % every === 0 || i === path.length - 1) });
    path = [];
    repaint();
  };
  let turned = 0;
  canvas.onwheel = (event) => {
    const point = pointOf(event);
    if (!point || event.ctrlKey) return;
    event.preventDefault();
    turned += event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY / NOTCH : Math.sign(event.deltaY);
    const notches = Math.trunc(turned);
    turned -= notches;
    if (notches) steer({ path: [point], notches });
  };
}

function listenToKeys() {
  canvas.onkeydown = (event) => {
    const { key, ctrlKey, altKey, shiftKey, metaKey } = event;
    const isCharacter = [...key].length === 1;
    // Pasting is left to the browser, and Shift+Tab is the way out for a keyboard.
    if (((ctrlKey || metaKey) && key === "v") || (shiftKey && key === "Tab") || (!isCharacter && !NAMED_KEY.test(key))) return;
    event.preventDefault();
    if (isCharacter && (event.getModifierState("AltGraph") || !(ctrlKey || metaKey || (altKey && /[a-z]/i.test(key))))) steer({ text: key });
    else steer({ chord: [ctrlKey && "ctrl", altKey && "alt", shiftKey && "shift", metaKey && "super", key === " " ? "space" : key].filter(Boolean).join("+") });
  };
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text");
    if (text && document.activeElement === canvas) steer({ text });
  });
  const field = byId("screen-text", HTMLInputElement);
  $("screen-typing").onsubmit = (event) => {
    event.preventDefault();
    steer(field.value ? { text: field.value } : { chord: "enter" });
    field.value = "";
  };
  $("screen-back").onclick = () => steer({ chord: "alt+left" });
}

listenToPointer();
listenToKeys();
document.addEventListener("visibilitychange", showScreen);
