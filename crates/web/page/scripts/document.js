// The open draft: a policy with its rules. Every change goes through here, and so can be undone and is kept.

import { call, coalesced } from "./api.js";
import { notify } from "./notices.js";
import { state, update } from "./state.js";
import { messageOf } from "./words.js";

/** @import { Text } from "./types.js" */

/** Keys that follow each other this closely are undone together. */
const BURST_MILLISECONDS = 1000;
const MOST_UNDONE = 500;

/** What the server last had from this tab. */
let agreed = state.text;
/**
 * The text on its way there.
 * @type {Text | null}
 */
let sending = null;
/** @type {{ past: Text[], future: Text[] }} */
const steps = { past: [], future: [] };
let lastKey = { place: "", time: 0 };

export function startDocument() {
  // Whoever comes back to the tab may have edited the files meanwhile.
  addEventListener("focus", sync);
  document.addEventListener("visibilitychange", () => document.hidden || sync());
  addEventListener("pagehide", () => state.text !== agreed && stash());
  addEventListener("beforeunload", (event) => state.unkept && state.text !== agreed && event.preventDefault());
}

/**
 * @param {Partial<Text>} parts
 * @param {string} [typedIn] The field, if this is one key of many.
 */
export function change(parts, typedIn = "") {
  const text = { ...state.text, ...parts };
  if (text.policy === state.text.policy && text.rules === state.text.rules) return;
  const time = performance.now();
  const goesOn = typedIn && typedIn === lastKey.place && time - lastKey.time < BURST_MILLISECONDS;
  if (!goesOn) steps.past = [...steps.past.slice(-MOST_UNDONE), state.text];
  steps.future = [];
  lastKey = { place: typedIn, time };
  show(text);
}

/** @param {"past" | "future"} direction */
export function travel(direction) {
  const text = steps[direction].pop();
  if (!text) return;
  steps[direction === "past" ? "future" : "past"].push(state.text);
  lastKey.place = "";
  show(text);
}

/** @param {"past" | "future"} direction */
export function canTravel(direction) {
  return steps[direction].length > 0;
}

/** @param {Text} text */
function show(text) {
  update({ text });
  sync();
}

/** Sends the tab's edits, and takes in any from the disk or another tab. A failure is shown, and not thrown. */
export const sync = coalesced(async () => {
  if (!state.name || state.opening) return;
  const to = (sending = state.text);
  try {
    const { text, disk, unreadable, notices } = await call("sync", { name: state.name, edit: { from: agreed, to } });
    agreed = to;
    // If more was typed meanwhile, the next turn brings the same news, merged with that.
    if (text && state.text === to) {
      change(text);
      agreed = state.text;
    }
    notices.forEach(notify);
    if (state.unkept) localStorage.removeItem(stashKey(state.name));
    update({ disk, unreadable, unkept: "" });
  } catch (error) {
    update({ unkept: messageOf(error) });
  }
  sending = null;
  if (state.unkept && state.text !== agreed) stash();
});

/** @param {string} name */
function stashKey(name) {
  return `gatewright.unsent.1 ${state.workbench?.folder} ${name}`;
}

/** Holds an edit that the server has not got, until this project is next opened on this port. */
function stash() {
  const from = sending && sending !== state.text ? sending : agreed;
  localStorage.setItem(stashKey(state.name), JSON.stringify({ from, to: state.text }));
}

/**
 * Opens another draft, once the present one is safe.
 * @param {string} name
 */
export async function open(name) {
  do await sync();
  while (state.text !== agreed && !state.unkept);
  if (state.unkept) throw new Error(state.unkept);
  await load(name);
  // Opening goes ahead even where nothing can be stored.
  await call("choose", { open: name }).catch(() => {});
}

/**
 * Shows a draft as the server has it.
 * @param {string} name
 */
export async function load(name) {
  update({ opening: true });
  try {
    const edit = JSON.parse(localStorage.getItem(stashKey(name)) ?? "null");
    const { file, text, disk, unreadable, notices } = await call("sync", { name, edit });
    localStorage.removeItem(stashKey(name));
    if (name !== state.name) Object.assign(steps, { past: [], future: [] });
    lastKey.place = "";
    agreed = text ?? edit.to;
    notices.forEach(notify);
    update({ name, file, text: agreed, disk, unreadable });
  } finally {
    update({ opening: false });
  }
}
