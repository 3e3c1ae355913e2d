// Compiling: the model's turn if it has one, then the real CLI's and the hosts'.

import { coverageOf } from "./coverage.js";
import { sync } from "./document.js";
import { button, disable, fill, find, make, onPress } from "./dom.js";
import { redraft, rewriteRules } from "./drafting.js";
import { Run, banner, unfinished } from "./run.js";
import { hasCli, isForAgents, isJudged, standingOf, state, update, watch } from "./state.js";
import { count, listed, messageOf, sentence, typed } from "./words.js";

/** @import { Outcome } from "./run.js" */
/** @import { Done, Draft, View } from "./types.js" */

const FOR_AGENTS = "Rules about agents are judged by the agents' own hosts. Tick one above, and compile again.";
const stale = make("p", { class: "stale", hidden: "" }, "The rules have changed since this verdict. Compile again to judge them.");

export function startVerdict() {
  const lines = ["Compile, and the installed agents-cli judges the extension in a throwaway project. Every line of output here will be its own."];
  fill(find("verdict"), banner({ tone: "plain", word: "No verdict yet", lines }));
  onPress(find("compile"), () => compile(isForAgents()));
  if (navigator.userAgent.includes("Mac")) find("shortcut").textContent = "⌘ ↵";
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    find("compile").click();
  });
  watch(["status", "text", "running"], () => disable(find("compile"), obstacle() || (!state.text.policy.trim() && "Write a policy first")));
  watch(["view", "text", "judged"], () => {
    stale.hidden = !state.judged || isJudged();
    find("verdict").classList.toggle("outdated", !stale.hidden);
  });
}

/** Why no run can start now, if so. */
export function obstacle() {
  return (!hasCli() && "Install agents-cli first") || (state.running && "A run is under way");
}

/**
 * @param {boolean} allowPartial
 * @param {boolean} [mayConsult]
 */
async function compile(allowPartial, mayConsult = true) {
  if (obstacle()) return;
  find("extra").hidden = true;
  update({ judged: null });
  const run = new Run(find("verdict"), "The policy is being read.");
  find("verdict").prepend(stale);
  find("verdict-panel").focus({ preventScroll: true });
  find("verdict-panel").scrollIntoView({ block: "start" });
  try {
    await sync();
    await redraft();
    const consulted = mayConsult ? await consult(run) : undefined;
    run.end(consulted && !consulted.rules ? unfinished(consulted) : await judge(run, allowPartial, consulted?.draft));
  } catch (error) {
    run.end(unfinished({ type: "done", verdict: "ERROR", error: messageOf(error) }));
  }
}

/** @param {Run} run */
async function consult(run) {
  const { model } = state;
  const waiting = leftOut(state.view.draft).filter((one) => !one.reserved_command && !one.question);
  if (!model || !waiting.length) return undefined;
  run.announce(`Waiting for the model ${model}, which is drafting ${count(waiting.length, "sentence")}.`);
  /** @type {Done | undefined} */
  let done;
  await rewriteRules(async ({ document }) => (done = await run.follow("consult", { ...document, model })));
  return done;
}

/**
 * @param {Run} run
 * @param {boolean} allowPartial
 * @param {Draft} [consulted] The model's own draft, which knows why it gave up on a sentence.
 * @returns {Promise<Outcome>}
 */
async function judge(run, allowPartial, consulted) {
  const { view, hosts } = state;
  const judges = [...(view.written?.gated.length || !hosts.length ? [`agents-cli ${state.status?.cli.version}`] : []), ...hosts];
  run.announce(`${listed(judges)} ${judges.length > 1 ? "are" : "is"} judging the policy in a throwaway project.`);
  const done = await run.follow("verify", { ...view.document, no_model: true, allow_partial: allowPartial, targets: ["agents-cli", ...hosts] });
  if (!["ACCEPTED", "REJECTED", "NOT_ENFORCED", "NOT_JUDGED"].includes(done.verdict)) return unfinished(done);

  const gaps = leftOut(view.draft).map((gap) => consulted?.sentences.find(({ text, reason }) => reason && text === gap.text) ?? gap);
  const outcome = outcomeOf(done, view, run, gaps);
  const isPartial = done.verdict === "ACCEPTED" && gaps.length > 0;
  const badge = isPartial ? "Accepted in part" : outcome.word[0] + outcome.word.slice(1).toLowerCase();
  const tone = isPartial ? "caution" : outcome.tone;
  update({ judged: { policy: view.document?.policy, rules: view.rules, hasExtension: Boolean(done.extension), badge, tone } });
  const isUsable = ["ACCEPTED", "NOT_JUDGED"].includes(done.verdict);
  if (run.coverage && (isUsable || run.coverage.hosts.length)) run.attach(coverageOf(run.coverage));
  return outcome;
}

/**
 * @param {Done} done
 * @param {View} view
 * @param {Run} run
 * @param {Draft["sentences"]} gaps
 * @returns {Outcome}
 */
function outcomeOf(done, { written }, run, gaps) {
  if (done.verdict === "REJECTED") return unfinished(done);
  if (done.verdict === "NOT_ENFORCED") {
    const named = gaps.slice(0, 3).map(({ line, reason }) => `Line ${line}: ${reason}`);
    const action = written ? button({}, () => compile(true, false), `Compile without ${gaps.length === 1 ? "it" : "them"}`) : undefined;
    const cause = gaps.length ? `${count(gaps.length, "sentence")} would be left without a rule` : "No sentence gives a rule";
    return { tone: "caution", word: "NOT ENFORCED", lines: [`${cause}, so no extension was written.`, ...named], action };
  }
  const hosts = run.coverage?.hosts ?? [];
  const accepting = hosts.filter(({ verdict }) => verdict === "ACCEPTED").map(({ host }) => host);
  const lines = [
    done.extension ? proved(written?.gated ?? [], run) : !hosts.length && "No sentence is about agents-cli, so it has nothing to judge.",
    accepting.length > 0 && `${listed(accepting)} ran a harmless call, and stopped the forbidden ones.`,
    ...(done.reasons ?? []).map(sentence),
    gaps.length > 0 && `Partial: it leaves out ${count(gaps.length, "sentence")}.`,
    Boolean(written?.agent_rules.length) && !hosts.length && FOR_AGENTS,
  ];
  return { tone: done.verdict === "ACCEPTED" ? "good" : "caution", word: done.verdict.replace("_", " "), lines: lines.flatMap((line) => line || []) };
}

/** @param {Draft | undefined} draft */
function leftOut(draft) {
  return draft?.sentences.filter((one) => standingOf(one) === "open") ?? [];
}

/**
 * @param {string[]} gated
 * @param {Run} run
 */
function proved(gated, { steps }) {
  const examples = steps.filter(({ kind }) => kind === "example").length;
  const taken = gated.length ? `hands ${listed(gated.map((command) => `\`${typed(command)}\``))} to the extension` : "takes the extension";
  return `agents-cli ${state.status?.cli.version} ${taken}${examples ? `, and ${count(examples, "example")} came out right` : ""}.`;
}
