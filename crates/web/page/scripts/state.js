// What the parts of the page share. They speak to each other only through this.

/** @import { Sentence, Standing, State } from "./types.js" */

/** @type {State} */
export const state = {
  status: null,
  workbench: null,
  name: "",
  file: "policy.md",
  text: { policy: "", rules: "" },
  opening: false,
  unkept: "",
  disk: null,
  unreadable: null,
  line: 0,
  model: "",
  hosts: [],
  reading: {},
  view: {},
  judged: null,
  case: null,
  history: null,
  running: false,
};

/** @type {{ keys: (keyof State)[], listener: () => void }[]} */
const watchers = [];

/** @param {Partial<State>} change */
export function update(change) {
  const changed = /** @type {(keyof State)[]} */ (Object.keys(change)).filter((key) => change[key] !== state[key]);
  Object.assign(state, change);
  for (const { keys, listener } of watchers) if (keys.some((key) => changed.includes(key))) listener();
}

/**
 * Calls `listener` now, and whenever one of `keys` changes.
 * @param {(keyof State)[]} keys
 * @param {() => void} listener
 */
export function watch(keys, listener) {
  watchers.push({ keys, listener });
  listener();
}

export function isForAgents() {
  return state.file !== "policy.md";
}

/**
 * A file for agents is mostly advice, so there only what looks checkable needs attention.
 * @param {Sentence} sentence
 * @returns {Standing}
 */
export function standingOf({ status, checkable, keeps }) {
  if (status === "not_enforced") return isForAgents() && !checkable && !keeps ? "background" : "open";
  return status === "prose" ? "background" : status;
}

export function hasCli() {
  return Boolean(state.status?.cli.version);
}

/** Whether the last verdict is about the draft as it is now. */
export function isJudged() {
  return state.judged?.policy === state.text.policy && state.judged.rules === state.view.rules;
}

export function isAccepted() {
  return isJudged() && Boolean(state.judged?.hasExtension);
}
