// Asks the plugin about the position that is shown: its marks, a hint, a heat map and an analysis.

/** @import {Analysis, Cell, Marks} from "./api.js" */
import { call } from "./api.js";

/** The first search of an analysis takes so many milliseconds, and each next one twice as many. */
const FIRST_MS = 250;
const LONGEST_MS = 3_600_000;

/** The questions and answers about one position. Closing it cancels what is still being worked out. */
export class Advice {
  /** @type {{hint?: Analysis, heatmap?: Analysis, analysis?: Analysis, marks?: Marks}} */
  answers = {};
  /** @type {Set<string>} */
  asked = new Set();
  #requests = new AbortController();
  /** @type {AbortController | undefined} */
  #analysis;
  #line;
  #onAnswer;
  #onError;

  /**
   * @param {Cell[]} line
   * @param {() => void} onAnswer
   * @param {(error: unknown) => void} onError
   */
  constructor(line, onAnswer, onError) {
    this.#line = line;
    this.#onAnswer = onAnswer;
    this.#onError = onError;
  }

  /**
   * Asks once.
   * @param {"hint" | "heatmap" | "marks"} kind
   */
  ask(kind) {
    if (this.asked.has(kind)) return;
    this.asked.add(kind);
    call(kind, { line: this.#line }, this.#requests.signal).then((answer) => {
      this.answers[kind] = answer;
      this.#onAnswer();
    }, this.#onError);
  }

  /**
   * Starts or stops searching ever deeper.
   * @param {boolean} on
   */
  analyse(on) {
    if (on && !this.#analysis) {
      this.#analysis = new AbortController();
      this.#deepen(this.#analysis.signal).catch(this.#onError);
    } else if (!on) {
      this.#analysis?.abort();
      this.#analysis = this.answers.analysis = undefined;
    }
  }

  /** @param {AbortSignal} signal */
  async #deepen(signal) {
    for (let ms = FIRST_MS; ; ms = Math.min(2 * ms, LONGEST_MS)) {
      /** @type {Analysis} */
      const found = await call("analyse", { line: this.#line, ms }, signal);
      this.answers.analysis = found;
      this.#onAnswer();
      if ((found.moves?.[0]?.terms?.ms ?? 0) < ms / 2) return; // it ended early, with no more to learn
    }
  }

  close() {
    this.#requests.abort();
    this.analyse(false);
  }
}
