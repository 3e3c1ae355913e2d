// The form for a made-up case. It has a field for whatever the rules' examples vary.

import { waysToTry } from "./callers.js";
import { button, fill, find, make } from "./dom.js";
import { state, update, watch } from "./state.js";

/** @import { Example, Written } from "./types.js" */

/**
 * What the user changed, by field. It outlasts edits to the policy.
 * @type {Map<string, string>}
 */
const changes = new Map();

export function startCase() {
  let known = "";
  watch(["view"], () => {
    const { written } = state.view;
    const start = written ? startingCase(written) : null;
    if (JSON.stringify(start) !== known) build(start);
    known = JSON.stringify(start);
  });
}

/**
 * The starter files, and for the rest what the rules' allowed examples have.
 * @param {Written} written
 */
function startingCase(written) {
  const { rules, kept, example_files: shared } = written;
  const own = new Set(kept.map(({ example }) => JSON.stringify(example)));
  const all = (rules.rules ?? []).flatMap(({ examples = [] }) => examples);
  const byHand = (rules.rules ?? []).flatMap((rule) => (rule.drafted ? [] : (rule.examples ?? [])));
  const drafted = [...all.filter((example) => !own.has(JSON.stringify(example))), ...byHand];
  const examples = [...drafted.filter(({ expect }) => expect !== "allow"), ...drafted.filter(({ expect }) => expect === "allow").reverse()];
  /** @type {(part: "env" | "files" | "tools") => Record<string, string>} */
  const merged = (part) => Object.assign({}, ...examples.map((example) => example[part]));
  return {
    ways: waysToTry(written, drafted),
    git: examples.findLast(({ git }) => git)?.git,
    env: merged("env"),
    tools: merged("tools"),
    files: { ...merged("files"), ...shared, ...rules.data },
  };
}

/** @param {ReturnType<typeof startingCase> | null} start */
function build(start) {
  if (!start) return update({ case: null });
  const way = start.ways.find(({ name }) => name === changes.get("caller")) ?? start.ways[0];
  const isPerson = way.name === "cli" || way.name === "tool";
  const caller = make("select", { id: "case-caller" }, ...start.ways.map(({ name, title }) => new Option(title, name, false, name === way.name)));
  caller.addEventListener("change", () => {
    changes.set("caller", caller.value);
    build(start);
    find("case-caller").focus();
  });
  const run = control("input", `run ${way.name}`, way.runs[0]);
  const at = control("input", "at", localTime(new Date()), "datetime-local");
  const branch = start.git?.branch ?? (isPerson ? undefined : "main");
  const git = branch === undefined ? undefined : { branch: control("input", "branch", branch), dirty: control("input", "dirty", "", "checkbox") };
  const env = Object.entries(isPerson ? start.env : {}).map(([name, value]) => ({ name, input: control("input", `env ${name}`, value) }));
  const tools = Object.entries(isPerson ? start.tools : {}).map(([name, bash]) => ({ name, input: control("textarea", `tool ${name}`, bash) }));
  const files = Object.entries({ ...way.files, ...start.files }).map(([name, text]) => {
    return { name, input: control("textarea", `file ${name}`, text), missing: control("input", `missing ${name}`, "", "checkbox") };
  });
  const zone = make("span", { class: "soft" });

  const read = () => {
    const time = at.value && at.validity.valid ? new Date(at.value) : null;
    zone.textContent = time && `${time.toLocaleDateString("en", { weekday: "long" })}, ${Intl.DateTimeFormat().resolvedOptions().timeZone}`;
    for (const { input, missing } of files) input.disabled = missing.checked;
    /** @type {(fields: { name: string, input: { value: string } }[]) => Record<string, string>} */
    const values = (fields) => Object.fromEntries(fields.map(({ name, input }) => [name, input.value]));
    /** @type {Example} */
    const example = {
      expect: "allow",
      run: run.value,
      at: time?.toISOString(),
      git: git && { branch: git.branch.value, dirty: git.dirty.checked },
      env: values(env.filter(({ input }) => input.value)),
      tools: values(tools),
      files: values(files.filter(({ missing }) => !missing.checked)),
    };
    update({ case: { example, caller: way.name, problem: isPerson && !time ? "Finish the date and time" : "" } });
  };
  /** @param {string} line */
  const chip = (line) => button({}, () => Object.assign(run, { value: line }).dispatchEvent(new Event("input", { bubbles: true })), line);
  const reset = () => {
    changes.clear();
    build(start);
    find("case").querySelector("input")?.focus();
  };

  fill(
    find("case"),
    field("Who acts", caller, make("span")),
    field(way.label, run, make("span", { class: "soft" }, way.aside)),
    ...files.map(({ name, input, missing }) => field(name, input, toggle(missing, "Missing", `${name} is missing`))),
    git && field("Branch", git.branch, toggle(git.dirty, "Uncommitted changes")),
    ...env.map(({ name, input }) => field(name, input, make("span", { class: "soft" }, "a variable; unset if empty"))),
    ...tools.map(({ name, input }) => field(name, input, make("span", { class: "soft" }, "bash that stands in for this tool"))),
    isPerson && field("Date and time", at, zone),
    button({}, reset, "Reset the case"),
  );
  if (way.runs.length > 1) run.after(make("div", { class: "chips", role: "group", "aria-label": "Samples" }, ...way.runs.map(chip)));
  find("case").oninput = read;
  read();
}

/**
 * @template {"input" | "textarea"} Tag
 * @param {Tag} tag
 * @param {string} name
 * @param {string} value What it holds until the user changes it.
 * @param {string} [type]
 */
function control(tag, name, value, type) {
  const attributes = { id: `case-${encodeURIComponent(name)}`, class: "mono", spellcheck: "false", autocomplete: "off" };
  const element = make(tag, type ? { ...attributes, type, max: "9999-12-30T23:59" } : attributes);
  const box = element instanceof HTMLInputElement && type === "checkbox" ? element : null;
  if (box) box.checked = Boolean(changes.get(name));
  else element.value = changes.get(name) ?? value;
  element.addEventListener("input", () => changes.set(name, box && !box.checked ? "" : element.value));
  return element;
}

/**
 * @param {string} label
 * @param {HTMLElement} input
 * @param {HTMLElement} aside
 */
function field(label, input, aside) {
  return make("div", { class: "field" }, make("div", { class: "field-head" }, make("label", { for: input.id }, label), aside), input);
}

/**
 * @param {HTMLElement} box
 * @param {string} label
 * @param {string} [spoken]
 */
function toggle(box, label, spoken = label) {
  box.ariaLabel = spoken;
  return make("label", { class: "switch" }, box, label);
}

/** @param {Date} date */
function localTime(date) {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
