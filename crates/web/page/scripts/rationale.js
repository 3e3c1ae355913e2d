// The tab that says why each rule is there, and what was left out.

import { fill, find, make, rowBody, soft, withCode } from "./dom.js";
import { nothingWritten } from "./files.js";
import { state, watch } from "./state.js";
import { count, sentence } from "./words.js";

/** @import { AgentRule, Rule } from "./types.js" */

export function startRationale() {
  watch(["view"], () => {
    const { written, draft } = state.view;
    if (!written) return fill(find("rationale"), nothingWritten());
    const { rationale, rules = [], not_enforced: gaps = [] } = written.rules;
    const flips = (draft?.flips ?? []).map(({ rule, run, now_objects: objects }) => {
      return `${rule}: \`${run}\` was ${objects ? "allowed, and is now blocked" : "blocked, and is now allowed"}.`;
    });
    const remarks = [rationale, ...flips, ...(draft?.notes ?? [])].map((text) => text && make("p", { class: "remark" }, ...withCode(text)));
    const leftOut = gaps.map(({ source, reason }) => {
      const title = make("p", { class: "row-title" }, make("span", { class: "badge caution" }, "not enforced"));
      return make("li", {}, rowBody(title, make("p", {}, ...withCode(source)), soft(sentence(reason))));
    });
    // A rule's own `means` still describes it as it was drafted, whatever was edited since.
    const meanings = new Map(written.read_backs.map(({ id, means }) => [id, means]));
    const rows = rules.map((rule) => row({ ...rule, means: meanings.get(rule.id) }));
    fill(find("rationale"), ...remarks, make("ul", { class: "rows" }, ...rows, ...written.agent_rules.map(agentRow), ...leftOut));
  });
}

/** @param {Rule} rule */
function row({ id, level, source, means, when, require, examples = [], drafted }) {
  const author = drafted ? `Drafted by the ${drafted.split(" ")[0]}` : "Written by hand";
  /** @type {(label: string, code?: string) => HTMLElement | false} */
  const condition = (label, code) => Boolean(code) && make("p", { class: "soft" }, label, make("code", {}, code));
  const opening = heading({ id, level, source }, `${author}, with ${count(examples.length, "example")}`);
  return make("li", {}, rowBody(...opening, means && soft(means), condition("Applies when ", when), condition("Requires ", require)));
}

/** @param {AgentRule} rule */
function agentRow(rule) {
  const { means, stops } = rule;
  return make("li", {}, rowBody(...heading(rule, "For coding agents"), soft(means), stops.length > 0 && soft(`Such as: \`${stops[0]}\``)));
}

/**
 * A rule's title, and the sentence that it came from.
 * @param {{ id: string, level: string, source?: string | null }} rule
 * @param {string} aside
 */
function heading({ id, level, source }, aside) {
  const badge = make("span", { class: `badge ${level === "block" ? "bad" : "caution"}` }, `${level}s`);
  const title = make("p", { class: "row-title" }, make("code", {}, id), badge, make("small", { class: "soft" }, aside));
  return [title, source && make("p", {}, "“", ...withCode(source), "”")];
}
