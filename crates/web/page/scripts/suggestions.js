// The sentences that the project's own files call for.

import { call, coalesced } from "./api.js";
import { button, empty, fill, find, icon, make, rowBody, soft, withCode } from "./dom.js";
import { addSentence } from "./editor.js";
import { hasCli, isForAgents, state, watch } from "./state.js";
import { setCount } from "./tabs.js";
import { sentence as asSentence } from "./words.js";

/** @import { Suggestion } from "./types.js" */

export function startSuggestions() {
  const refresh = coalesced(show);
  let known = "";
  watch(["view", "status"], () => {
    // Looking through the project is worth repeating only when the policy's rules change.
    const now = JSON.stringify([state.status, state.file, state.view.written?.rules.rules?.map(({ id }) => id)]);
    if (now !== known) refresh();
    known = now;
  });
}

async function show() {
  const root = state.status?.project.root;
  const { suggestions } = root && hasCli() && !isForAgents() ? await call("suggest", { policy: state.text.policy }) : { suggestions: [] };
  const none = isForAgents()
    ? empty("Suggestions are for policy.md", "Open it above to see what the project's files call for.")
    : root
      ? empty("Nothing to suggest", "The project's files show no need that this policy does not cover.")
      : empty("This is not an agents-cli project", "Start `gatewright ui` inside one, and its files will show which policies it needs most.");
  fill(find("suggestions"), suggestions.length ? make("ul", { class: "rows" }, ...suggestions.map(row)) : none);
  setCount("suggestions", suggestions.length);
}

/** @param {Suggestion} suggestion */
function row({ sentence, why, evidence, passes_today: passes, today }) {
  const standing = make("strong", { class: `toned ${passes ? "good" : "caution"}` }, passes ? "Passes today: " : "Would not pass today: ");
  const body = rowBody(
    make("p", { class: "sentence" }, ...withCode(sentence)),
    soft(asSentence(why)),
    ...evidence.map(({ file, line, note }) => make("p", { class: "soft" }, make("code", {}, `${file}:${line}`), ` ${note}`)),
    make("p", { class: "soft" }, standing, today),
  );
  return make("li", {}, body, button({ "aria-label": `Add: ${sentence}` }, () => addSentence(sentence), icon("plus"), "Add"));
}
