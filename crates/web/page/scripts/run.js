// A run on the page: RUNNING, its steps as they end, and then its outcome.

import { follow } from "./api.js";
import { button, fill, make, mark, withCode } from "./dom.js";
import { update } from "./state.js";
import { rowOf } from "./steps.js";
import { count, sentence } from "./words.js";

/** @import { Coverage, Done, Example, Progress, Step, Tone } from "./types.js" */
/** @typedef {{ tone: Tone, word: string, lines: string[], action?: HTMLElement }} Outcome */

/**
 * @param {Outcome} outcome
 * @param {HTMLElement} [aside]
 */
export function banner({ tone, word, lines, action }, aside) {
  const words = [make("p", { class: "word" }, word), ...lines.map((line) => make("p", {}, ...withCode(line)))];
  return make("div", { class: `banner ${tone}` }, mark(tone), make("div", { class: "banner-text" }, ...words), aside, action);
}

/**
 * The outcome of a run that did not reach a verdict of its own.
 * @param {Done} done
 * @returns {Outcome}
 */
export function unfinished({ verdict, error, reasons = [] }) {
  if (verdict === "CANCELLED") return { tone: "plain", word: verdict, lines: ["The run was stopped, so it proves nothing."] };
  return { tone: "bad", word: verdict, lines: (error ? [error] : reasons).map(sentence) };
}

export class Run {
  /** @type {Step[]} */
  steps = [];
  /** @type {Coverage | null} */
  coverage = null;
  /**
   * The case that a rehearsal chose.
   * @type {Example | null}
   */
  case = null;
  #controller = new AbortController();
  #started = performance.now();
  #head = make("div", { role: "status" });
  #list = make("ol", { class: "steps", tabindex: "0", "aria-label": "Steps" });
  // Read out with the outcome, and not ten times a second.
  #clock = make("p", { class: "mono", "aria-hidden": "true" });
  #ticker = setInterval(() => this.#tick(), 100);

  /**
   * @param {HTMLElement} place
   * @param {string} purpose
   */
  constructor(place, purpose) {
    const { signal } = this.#controller;
    const isCancelling = (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && !document.querySelector("dialog[open]");
    addEventListener("keydown", (event) => isCancelling(event) && this.#controller.abort(), { signal });
    place.hidden = false;
    fill(place, this.#head, this.#list);
    this.announce(purpose);
    update({ running: true });
  }

  /** @param {string} purpose What the run now waits for. */
  announce(purpose) {
    const action = button({ "aria-keyshortcuts": "Escape" }, () => this.#controller.abort(), "Cancel");
    fill(this.#head, banner({ tone: "busy", word: "RUNNING", lines: [purpose], action }, this.#clock));
  }

  /** @param {HTMLElement} summary It goes between the outcome and the steps. */
  attach(summary) {
    this.#head.after(summary);
  }

  /**
   * @param {string} route
   * @param {object} body
   */
  follow(route, body) {
    return follow(route, body, this.#controller.signal, (event) => this.add(event));
  }

  /** @param {Progress} event */
  add(event) {
    const list = this.#list;
    // Someone who has scrolled up to read is left there.
    const isFollowing = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
    if (event.type === "step") this.steps.push(event);
    if (event.type === "coverage") this.coverage = event;
    if (event.type === "case") this.case = event.case;
    const row = rowOf(event);
    if (row) list.append(row);
    if (isFollowing) list.scrollTop = list.scrollHeight;
  }

  /** @param {Outcome} outcome */
  end(outcome) {
    clearInterval(this.#ticker);
    this.#controller.abort();
    this.#tick();
    this.#clock.ariaHidden = null;
    if (this.#head.contains(document.activeElement)) this.#head.closest("section")?.focus({ preventScroll: true });
    fill(this.#head, banner(outcome, this.#clock));
    const failed = this.#list.querySelector(".mark.bad")?.closest("li");
    if (failed) this.#list.scrollTop = failed.offsetTop;
    update({ running: false });
  }

  #tick() {
    const seconds = `${((performance.now() - this.#started) / 1000).toFixed(1)} s`;
    this.#clock.textContent = this.steps.length > 1 ? `${count(this.steps.length, "step")} · ${seconds}` : seconds;
  }
}
