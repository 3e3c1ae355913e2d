// The project's decisions over time, by rule and outcome.

import { call, coalesced } from "./api.js";
import { button, empty, fill, find, make, soft } from "./dom.js";
import { state, update, watch } from "./state.js";
import { count } from "./words.js";

/** @import { Count } from "./types.js" */

/** From the bottom of a bar to its top. */
const OUTCOMES = { deny: "Blocked", ask: "Asked", warn: "Warned", allow: "Allowed" };
const picker = /** @type {HTMLSelectElement} */ (find("period"));

/**
 * The rule that the chart shows, or none for whole decisions.
 * @type {string | null}
 */
let chosen = null;

export function period() {
  return { days: Number(picker.value), zone: Intl.DateTimeFormat().resolvedOptions().timeZone };
}

export function startHistory() {
  const refresh = coalesced(async () => {
    if (state.workbench) update({ history: await call("history", period()) });
  });
  watch(["workbench"], refresh);
  picker.addEventListener("change", refresh);
  addEventListener("focus", refresh);
  watch(["history"], show);
}

/** @param {Count[]} counts */
function total(counts) {
  return counts.reduce((sum, { number }) => sum + number, 0);
}

/** @param {Count[]} counts */
function byOutcome(counts) {
  return Object.entries(OUTCOMES).map(([outcome, word]) => ({ outcome, word, number: total(counts.filter((one) => one.outcome === outcome)) }));
}

function show() {
  const { days = [], counts = [], unreadable = 0 } = state.history ?? {};
  const skipped = unreadable > 0 && soft(`${count(unreadable, "line")} of the log could not be read.`);
  if (!counts.length) {
    return fill(find("decisions"), empty("No decisions in this period", "Each gate, `check` and hook in this project adds one to the log on this machine."), skipped);
  }
  const rules = [...new Set(counts.map(({ rule }) => rule))];
  if (!rules.includes(chosen)) chosen = null;
  fill(find("decisions"), chart(days, counts.filter(({ rule }) => rule === chosen)), table(rules, counts), skipped);
}

/** @param {string} day */
function short(day) {
  return new Date(`${day}T12:00`).toLocaleDateString([], { month: "short", day: "numeric" });
}

/**
 * @param {string[]} days
 * @param {Count[]} counts
 */
function chart(days, counts) {
  const ofDays = days.map((day) => counts.filter((one) => one.day === day));
  const most = Math.max(...ofDays.map(total));
  const bars = ofDays.map((own, place) => {
    const parts = byOutcome(own).filter(({ number }) => number);
    const pieces = parts.map(({ outcome, number }) => {
      const piece = make("span", { class: outcome });
      piece.style.height = `${(100 * number) / most}%`;
      return piece;
    });
    const label = `${short(days[place])}: ${parts.map(({ word, number }) => `${number} ${word.toLowerCase()}`).join(", ")}`;
    return make("div", parts.length ? { role: "img", "aria-label": label, title: label } : {}, ...pieces);
  });
  const keys = Object.entries(OUTCOMES).map(([outcome, word]) => make("span", { class: "key" }, make("span", { class: outcome }), word));
  const marks = [days[0], days[days.length >> 1], days[days.length - 1]].map((day) => make("span", {}, short(day)));
  return make(
    "figure",
    { class: "chart" },
    make("figcaption", {}, make("strong", {}, `${chosen ?? "All decisions"}, by day`), make("span", { class: "keys" }, ...keys)),
    make("div", { class: "scale", "aria-hidden": "true" }, make("span", {}, String(most)), make("span", {}, "0")),
    make("div", { class: "bars" }, ...bars),
    make("div", { class: "days", "aria-hidden": "true" }, ...marks),
  );
}

/**
 * @param {(string | null)[]} rules
 * @param {Count[]} counts
 */
function table(rules, counts) {
  const tallies = rules.map((rule) => ({ rule, parts: byOutcome(counts.filter((one) => one.rule === rule)) }));
  // The rules that stop the most come first, under the whole.
  tallies.sort((a, b) => Number(b.rule === null) - Number(a.rule === null) || b.parts[0].number - a.parts[0].number);
  const rows = tallies.map(({ rule, parts }) => {
    const choose = () => {
      chosen = rule;
      show();
      /** @type {HTMLElement | null} */ (find("decisions").querySelector('[aria-pressed="true"]'))?.focus();
    };
    const name = button({ class: "quiet", "aria-pressed": String(rule === chosen) }, choose, rule ?? "All decisions");
    return make("tr", {}, make("th", { scope: "row" }, name), ...parts.map(({ number }) => make("td", { class: number ? "" : "soft" }, String(number))));
  });
  const head = make("tr", {}, ...["Rule", ...Object.values(OUTCOMES)].map((name) => make("th", { scope: "col" }, name)));
  return make("div", { class: "table" }, make("table", {}, make("thead", {}, head), make("tbody", {}, ...rows)));
}
