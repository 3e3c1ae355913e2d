// The hosts that judge a policy too, and the table of which sentence holds where.

import { call } from "./api.js";
import { fill, find, make, rowBody, soft, withCode } from "./dom.js";
import { state, update, watch } from "./state.js";
import { sentence as asSentence } from "./words.js";

/** @import { Coverage } from "./types.js" */

/** @type {Record<string, string[] | undefined>} */
const CELLS = { yes: ["holds", "good"], no: ["–", "plain"], not_judged: ["not judged", "plain"], rejected: ["rejected", "bad"] };
/** @type {Record<string, string | undefined>} */
const TONES = { ACCEPTED: "good", REJECTED: "bad" };

export function startHosts() {
  watch(["status", "workbench"], () => {
    const boxes = (state.status?.hosts ?? []).map(({ name, installed }) => {
      const box = make("input", { type: "checkbox" });
      box.checked = state.hosts.includes(name);
      box.addEventListener("change", () => {
        update({ hosts: [...state.hosts.filter((other) => other !== name), ...(box.checked ? [name] : [])] });
        call("choose", { hosts: state.hosts });
      });
      return make("label", installed ? { class: "switch installed" } : { class: "switch", title: "It is not installed, so it cannot judge" }, box, name);
    });
    fill(find("hosts"), make("span", { class: "soft" }, "Judge in agents' hosts too"), ...boxes);
  });
}

/** @param {Coverage} coverage */
export function coverageOf({ hosts, rows, legend }) {
  const targets = Object.keys(rows[0]?.holds ?? {});
  /** @param {string} holds */
  const cell = (holds) => {
    const [word, tone] = CELLS[holds] ?? [legend.find((entry) => entry.holds === holds)?.word, "caution"];
    return make("td", { class: `toned ${tone}` }, word);
  };
  const head = make("tr", {}, ...["Sentence", ...targets].map((name) => make("th", { scope: "col" }, name)));
  const body = rows.map(({ sentence, holds }) => make("tr", {}, make("th", { scope: "row" }, ...withCode(sentence)), ...Object.values(holds).map(cell)));
  const used = legend.filter((entry) => rows.some(({ holds }) => Object.values(holds).includes(entry.holds)));
  const table = make("table", {}, make("thead", {}, head), make("tbody", {}, ...body));
  return make(
    "div",
    { class: "coverage" },
    make("div", { class: "table", role: "group", "aria-label": "Which sentence holds where", tabindex: "0" }, table),
    ...used.map(({ word, meaning }) => soft(`${word}: ${meaning}.`)),
    hosts.length > 0 && make("ul", { class: "rows" }, ...hosts.map(hostRow)),
  );
}

/** @param {Coverage["hosts"][number]} judged */
function hostRow({ host, verdict, reasons, install }) {
  const badge = make("span", { class: `badge ${TONES[verdict] ?? "plain"}` }, verdict.replace("_", " ").toLowerCase());
  const lines = install.length > 0 && [soft("To install its package:"), make("pre", { class: "output" }, install.join("\n"))];
  return make("li", {}, rowBody(make("p", { class: "row-title" }, make("strong", {}, host), badge), ...reasons.map((reason) => soft(asSentence(reason))), ...(lines || [])));
}
