// The tabs that show the extension's files.

import { empty, fill, find, make } from "./dom.js";
import { state, watch } from "./state.js";
import { setCount } from "./tabs.js";

export function startFiles() {
  watch(["view"], show);
}

export function nothingWritten() {
  return empty("Nothing is written yet", "Each enforced sentence becomes a rule with examples, in an extension for agents-cli.");
}

function show() {
  const { written } = state.view;
  const files = Object.entries(written?.files ?? {});
  /** @param {string} start */
  const under = (start) => files.filter(([path]) => path.startsWith(start));
  const ruleScripts = (written?.rules.rules ?? []).flatMap(({ id, script }) => (script ? [[`the rule ${id}`, script.bash]] : []));
  const scripts = [...under("scripts/"), ...ruleScripts];

  pane("manifest", under("agents-cli-extension.yaml"), empty("No manifest", "No sentence is about agents-cli, so it gets no extension."));
  pane("scripts", scripts, empty("No scripts to review", "Every rule here is a condition that `gatewright gate` works out, so no generated code will run."));
  pane("data", under("data/"), empty("No data files", "A rule that reads its limit from a file, such as `budget.json`, comes with a starter for it."));
  setCount("scripts", scripts.length);
  setCount("data", under("data/").length);
}

/**
 * @param {string} id
 * @param {string[][]} files Each one's name and text.
 * @param {HTMLElement} [none]
 */
function pane(id, files, none) {
  const shown = files.map(([name, text]) => make("div", { class: "file" }, make("h3", {}, name), listing(text)));
  fill(find(id), ...shown, !files.length && (state.view.written ? none : nothingWritten()));
}

/** @param {string} text */
export function listing(text) {
  return make("pre", {}, ...text.trimEnd().split("\n").map(line));
}

/** @param {string} text */
function line(text) {
  const [, start = "", key = "", rest = ""] = /^( *(?:- )?)("?[\w./-]+"?(?=:(?: |$)))?(.*)$/s.exec(text) ?? [];
  const element = make("span", { class: rest.startsWith("#") ? "comment" : "" }, start, key && make("span", { class: "key" }, key), rest);
  element.style.setProperty("--indent", `${Math.min(start.length, 16)}ch`);
  return element;
}
