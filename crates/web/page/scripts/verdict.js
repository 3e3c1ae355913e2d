// Compiling: the model's turn if it has one, then the real CLI's.

import { button, disable, fill, find, make, onPress } from "./dom.js";
import { redraft } from "./drafting.js";
import { Run, banner, unfinished } from "./run.js";
import { hasCli, rulesText, state, update, watch } from "./state.js";
import { count, typed } from "./words.js";

/** @import { Outcome } from "./run.js" */
/** @import { Draft, Step } from "./types.js" */

const FOR_AGENTS = "Rules about agents are judged by the agents' own hosts: save the policy, and run `gatewright compile --target claude,gemini,codex`.";
const stale = make("p", { class: "stale", hidden: "" }, "The rules have changed since this verdict. Compile again to judge them.");
/** What the verdict on show is about. */
let judged = "";

export function startVerdict() {
  const lines = ["Compile, and the installed agents-cli judges the extension in a throwaway project. Every line of output here will be its own."];
  fill(find("verdict"), banner({ tone: "plain", word: "No verdict yet", lines }));
  onPress(find("compile"), () => compile(false));
  if (navigator.userAgent.includes("Mac")) find("shortcut").textContent = "⌘ ↵";
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    find("compile").click();
  });
  watch(["status", "policy", "running"], () => disable(find("compile"), obstacle() || (!state.policy.trim() && "Write a policy first")));
  watch(["view", "running"], () => (stale.hidden = state.running || judged === subject()));
}

/** Why no run can start now, if so. */
export function obstacle() {
  return (!hasCli() && "Install agents-cli first") || (state.running && "A run is under way");
}

function subject() {
  return rulesText() ?? JSON.stringify(state.view.draft?.sentences.map(({ text }) => text));
}

/** @param {boolean} allowPartial */
async function compile(allowPartial) {
  if (obstacle()) return;
  find("extra").hidden = true;
  const run = new Run(find("verdict"), `agents-cli ${state.status?.cli.version} is judging the extension in a throwaway project.`);
  find("verdict").prepend(stale);
  find("verdict-panel").focus({ preventScroll: true });
  find("verdict-panel").scrollIntoView({ block: "start" });
  try {
    run.end(await judge(run, allowPartial));
  } catch (error) {
    run.end(unfinished({ type: "done", verdict: "ERROR", error: /** @type {Error} */ (error).message }));
  }
}

/**
 * @param {Run} run
 * @param {boolean} allowPartial
 * @returns {Promise<Outcome>}
 */
async function judge(run, allowPartial) {
  await redraft();
  judged = subject();
  let consulted;
  if (state.model && !allowPartial && leftOut(state.view.draft).some((sentence) => !sentence.reserved_command)) {
    consulted = await run.follow("consult", { ...state.view.document, model: state.model });
    if (!consulted.rules) return unfinished(consulted);
    update({ rules: consulted.rules });
    await redraft();
  }
  const { draft, written } = state.view;
  judged = subject();
  const done = await run.follow("verify", { ...state.view.document, no_model: true, allow_partial: allowPartial });
  const gaps = leftOut(consulted?.draft ?? draft);
  if (done.verdict === "NOT_ENFORCED") {
    const named = gaps.slice(0, 3).map(({ line, reason }) => `Line ${line}: ${reason}`);
    const action = written ? button({}, () => compile(true), `Compile without ${gaps.length === 1 ? "it" : "them"}`) : undefined;
    return { tone: "caution", word: "NOT ENFORCED", lines: [`${count(gaps.length, "sentence")} would be left without a rule, so no extension was written.`, ...named], action };
  }
  if (done.verdict === "NOT_JUDGED") {
    return { tone: "caution", word: "NOT JUDGED", lines: ["No sentence is about agents-cli, so it has nothing to judge.", FOR_AGENTS] };
  }
  if (done.verdict !== "ACCEPTED") return unfinished(done);
  update({ accepted: judged });
  const partial = gaps.length ? [`Partial: it leaves out ${count(gaps.length, "sentence")}.`] : [];
  return { tone: "good", word: done.verdict, lines: [proved(written?.gated ?? [], run.steps), ...partial, ...(written?.agent_rules.length ? [FOR_AGENTS] : [])] };
}

/** @param {Draft | undefined} draft */
function leftOut(draft) {
  return draft?.sentences.filter(({ status }) => status === "not_enforced") ?? [];
}

/**
 * @param {string[]} gated
 * @param {Step[]} steps
 */
function proved(gated, steps) {
  const commands = new Intl.ListFormat("en-GB").format(gated.map((command) => `\`${typed(command)}\``));
  const examples = steps.filter(({ kind }) => kind === "example").length;
  const taken = gated.length ? `hands ${commands} to the extension` : "takes the extension";
  return `agents-cli ${state.status?.cli.version} ${taken}${examples ? `, and ${count(examples, "example")} came out right` : ""}.`;
}
