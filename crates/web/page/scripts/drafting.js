// Keeps what the server makes of the draft in step with it.

import { call, coalesced } from "./api.js";
import { change } from "./document.js";
import { hasCli, state, update, watch } from "./state.js";

/** @import { View } from "./types.js" */

/** The read-back follows every key. The rest waits for a pause of this length. */
const PAUSE_MILLISECONDS = 250;

export function currentDocument() {
  return { file: state.file, ...state.text };
}

const reread = coalesced(async () => {
  if (hasCli() && state.name) update({ reading: await call("read", currentDocument()) });
});

export const redraft = coalesced(async () => {
  const document = currentDocument();
  if (hasCli() && state.name) update({ view: { ...(await call("draft", document)), document } });
});

export function startDrafting() {
  let latest = 0;
  /** @param {number} pause */
  const refresh = async (pause) => {
    const own = ++latest;
    await Promise.all([reread(), new Promise((resume) => setTimeout(resume, pause))]);
    if (own === latest) await redraft();
  };
  watch(["text"], () => refresh(PAUSE_MILLISECONDS));
  watch(["name", "status", "disk", "unkept"], () => refresh(0));
}

/**
 * Changes the rules file by work that takes time. Edits that are made meanwhile are kept.
 * @param {(view: View) => Promise<{ rules?: string }>} work
 * @param {(policy: string) => string} [reworded] A change to the policy, which is undone with it.
 */
export async function rewriteRules(work, reworded = (policy) => policy) {
  const { name } = state;
  await redraft();
  const { view } = state;
  let { rules } = await work(view);
  if (rules === undefined) return;
  let [base, known] = [view.rules, view.document?.rules];
  // More may be typed while a merge is under way.
  while (state.text.rules !== known) {
    known = state.text.rules;
    ({ rules } = await call("combine", { base, mine: known, theirs: rules }));
    base = known;
  }
  if (state.name === name) change({ rules, policy: reworded(state.text.policy) });
  await redraft();
}
