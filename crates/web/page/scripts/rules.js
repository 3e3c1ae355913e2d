// The rules file, rule by rule. Each can be edited or deleted, and the checker's errors show at their rule.

import { call } from "./api.js";
import { change } from "./document.js";
import { button, fill, find, make, onPress, patch } from "./dom.js";
import { redraft, rewriteRules } from "./drafting.js";
import { listing, nothingWritten } from "./files.js";
import { isInherited } from "./inherited.js";
import { notify } from "./notices.js";
import { locate, without } from "./places.js";
import { state, watch } from "./state.js";
import { setCount } from "./tabs.js";

/** @typedef {{ id: string, text: string }} Part */

/**
 * The passage being typed in, with the rest of the file around it. Each key goes into the draft.
 * @type {{ id: string, rules: string, element: HTMLElement, problem: HTMLElement } | null}
 */
let editing = null;

export function startRules() {
  onPress(find("edit-rules"), () => edit(""));
  watch(["text", "name"], () => {
    // Something else has changed the rules, so the rest of the file is no longer as it was.
    if (editing && editing.rules !== state.text.rules) finish();
  });
  watch(["view"], show);
}

/** The file as drafted, or as typed if it cannot be read. */
function rulesFile() {
  return state.view.rules ?? state.view.document?.rules ?? "";
}

/**
 * Cuts the file into its rules and what lies between them, which has no id.
 * @param {string} file
 */
function partsOf(file) {
  /** @type {Part[]} */
  const parts = [];
  for (const text of file.split(/^(?= {0,4}- id: |[^\s-])/m)) {
    const id = /^ *- id: *["']?([\w./-]+)/.exec(text)?.[1] ?? "";
    const last = parts.at(-1);
    if (!id && last && !last.id) last.text += text;
    else if (text) parts.push({ id, text });
  }
  return parts;
}

function show() {
  const { problem, written } = state.view;
  setCount("rules", (written?.rules.rules?.length ?? 0) + (written?.agent_rules.length ?? 0));
  find("rules-name").textContent = state.file.replace(/md$/, "rules.yaml");
  find("tab-rules").classList.toggle("faulty", Boolean(problem));
  if (editing) return tell(editing.problem, problem);

  const parts = partsOf(rulesFile());
  const problems = problem ? problem.split(/\n\n(?=rule [\w./-]+: )/) : [];
  /** @type {(text: string, id: string) => boolean} */
  const isAbout = (text, id) => text.startsWith(`rule ${id}: `);
  tell(find("rules-problem"), problems.filter((text) => !parts.some(({ id }) => isAbout(text, id))).join("\n\n"));
  const shown = parts.map((part) => ({ ...part, problem: problems.filter((text) => isAbout(text, part.id)).join("\n\n") }));
  patch(find("rule-parts"), shown, drawn);
  fill(find("no-rules"), !parts.length && !problem && nothingWritten());
}

/**
 * @param {HTMLElement} place
 * @param {string | null} [problem]
 */
function tell(place, problem) {
  if (place.textContent !== (problem ?? "")) place.textContent = problem ?? "";
  place.hidden = !problem;
}

/** @param {Part & { problem: string }} part */
function drawn({ id, text, problem }) {
  const own = [
    button({ class: "quiet", "aria-label": `Edit the rule ${id}` }, () => edit(id), "Edit"),
    button({ class: "quiet", "aria-label": `Delete ${id}` }, () => deleteRule(id), "Delete"),
  ];
  const actions = make("div", { class: "rule-actions" }, ...(isInherited(id) ? [make("span", { class: "badge plain" }, "Inherited")] : own));
  return make("div", { class: id ? "rule" : "", "data-rule": id }, id && actions, listing(text), problem && make("pre", { class: "notice bad" }, problem));
}

/** @param {string} id Empty for the whole file. */
async function edit(id) {
  await redraft();
  finish();
  const parts = id ? partsOf(rulesFile()) : [{ id, text: rulesFile() || "version: 1\n\nrules:\n" }];
  const place = parts.findIndex((part) => part.id === id);
  if (place < 0) return;
  const [before, after] = [parts.slice(0, place), parts.slice(place + 1)].map((some) => some.map(({ text }) => text).join(""));
  const input = make("textarea", { class: "mono", "aria-label": id ? `The rule ${id}` : "The rules file", spellcheck: "false", autocapitalize: "off" });
  input.value = parts[place].text.trimEnd();
  const gap = parts[place].text.slice(input.value.length) || "\n";
  const problem = make("pre", { class: "notice bad", role: "status" });
  const done = async () => {
    await redraft();
    finish();
    find("rules").focus({ preventScroll: true });
  };
  const foot = make("div", { class: "editing-foot" }, problem, button({}, done, "Done"));
  const own = { id, rules: state.text.rules, element: make("div", { class: "editing" }, input, foot), problem };
  input.addEventListener("input", () => {
    own.rules = before + input.value + gap + after;
    change({ rules: own.rules }, "rules");
  });
  editing = own;
  find("rules-problem").hidden = true;
  find("no-rules").replaceChildren();
  if (id) find("rule-parts").children[place].replaceWith(own.element);
  else fill(find("rule-parts"), own.element);
  tell(problem, state.view.problem);
  input.setSelectionRange(0, 0);
  input.focus();
}

function finish() {
  editing?.element.remove();
  editing = null;
  show();
}

/**
 * A sentence would only give its rule again, so it goes too, with any other rule that it gave.
 * @param {string} id
 */
export async function deleteRule(id) {
  await redraft();
  const sentence = state.view.draft?.sentences.find(({ rules }) => rules.some((rule) => rule.id === id));
  if (sentence && !locate(state.text.policy, sentence)) {
    return notify(`The rule \`${id}\` comes from line ${sentence.line} of the policy. Delete it there.`);
  }
  const ids = sentence?.rules.map((rule) => rule.id) ?? [id];
  await rewriteRules(
    ({ rules = state.text.rules }) => call("remove", { rules, ids }),
    (policy) => (sentence ? without(policy, sentence) : policy),
  );
  if (sentence) notify(`The rule \`${id}\` is deleted, and so is its sentence: “${sentence.text}” Undo brings both back.`);
}
