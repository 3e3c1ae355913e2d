// Keeps the draft in step with the editor, and the editor's text safe from a reload.

import { call, coalesced } from "./api.js";
import { STARTERS } from "./starters.js";
import { hasCli, state, update, watch } from "./state.js";

/** @import { Status } from "./types.js" */

const SAVED = "gatewright.document.1";

export const redraft = coalesced(async () => {
  const document = currentDocument();
  if (hasCli()) update({ view: { ...(await call("draft", document)), document } });
});

function currentDocument() {
  return { policy: state.policy, rules: state.rules };
}

/**
 * Opens what this tab had before, else the project's policy, else the first starter.
 * @param {Status["project"]} project
 */
export function openDocument(project) {
  const saved = JSON.parse(sessionStorage.getItem(SAVED) ?? "{}");
  const rulesOnDisk = project.rules ?? null;
  update({
    policy: state.policy || (saved.policy ?? project.policy ?? STARTERS[0].policy),
    // A file that has changed since is newer than this tab's copy of it.
    rules: saved.rulesOnDisk === rulesOnDisk ? saved.rules : rulesOnDisk,
  });
  watch(["policy", "rules", "status"], () => {
    redraft();
    sessionStorage.setItem(SAVED, JSON.stringify({ ...currentDocument(), rulesOnDisk }));
  });
}
