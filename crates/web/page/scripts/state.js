// What the parts of the page share. They speak to each other only through this.

/** @import { State } from "./types.js" */

/** @type {State} */
export const state = {
  status: null,
  policy: "",
  line: 0,
  rules: null,
  model: "",
  view: {},
  accepted: null,
  case: null,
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

/** The rules file for the text in the editor. */
export function rulesText() {
  return state.view.written?.files["policy.rules.yaml"];
}

export function hasCli() {
  return Boolean(state.status?.cli.version);
}

export function isAccepted() {
  return state.accepted === rulesText();
}
