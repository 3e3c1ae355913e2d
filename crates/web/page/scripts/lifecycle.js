// The strip that shows where in an agent's life the gates stand.

import { fill, find, icon, make } from "./dom.js";
import { state, watch } from "./state.js";
import { count, typed } from "./words.js";

const STAGES = ["scaffold", "run", "eval", "infra", "deploy", "publish"];

export function startLifecycle() {
  watch(["view"], () => {
    const gated = state.view.written?.gated ?? [];
    fill(find("lifecycle"), ...[...new Set([...STAGES, ...gated.map(stageOf)])].map((stage) => stop(stage, gated)));
  });
}

/** @param {string} command */
function stageOf(command) {
  const [first] = command.split(/[. ]/);
  return first === "create" ? "scaffold" : first;
}

/**
 * @param {string} stage
 * @param {string[]} gated
 */
function stop(stage, gated) {
  const own = gated.filter((command) => stageOf(command) === stage);
  const rules = state.view.written?.rules.rules?.filter(({ commands }) => commands.map(stageOf).includes(stage)) ?? [];
  return make(
    "li",
    own.length ? { class: "gated", title: `Gated: ${own.map(typed).join(", ")}` } : {},
    make("span", { class: "stop" }, own.length > 0 && icon("gate")),
    make("code", {}, stage),
    make("small", {}, own.length ? count(rules.length, "rule") : "open"),
  );
}
