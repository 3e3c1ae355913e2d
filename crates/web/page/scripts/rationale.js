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
  const title = make(
    "p",
    { class: "row-title" },
    make("code", {}, id),
    make("span", { class: `badge ${level === "block" ? "bad" : "caution"}` }, `${level}s`),
    make("small", { class: "soft" }, `${author}, with ${count(examples.length, "example")}`),
  );
  /** @type {(label: string, code?: string) => HTMLElement | false} */
  const condition = (label, code) => Boolean(code) && make("p", { class: "soft" }, label, make("code", {}, code));
  const said = source && make("p", {}, "“", ...withCode(source), "”");
  return make("li", {}, rowBody(title, said, means && soft(means), condition("Applies when ", when), condition("Requires ", require)));
}

/** @param {AgentRule} rule */
function agentRow({ id, level, source, means, stops }) {
  const badge = make("span", { class: `badge ${level === "block" ? "bad" : "caution"}` }, `${level}s`);
  const title = make("p", { class: "row-title" }, make("code", {}, id), badge, make("small", { class: "soft" }, "For coding agents"));
  const said = source && make("p", {}, "“", ...withCode(source), "”");
  return make("li", {}, rowBody(title, said, soft(means), stops.length > 0 && soft(`Such as: \`${stops[0]}\``)));
}
