// What the rules make of the case, and the cases that were kept as examples.

import { call, coalesced } from "./api.js";
import { button, empty, fill, find, make, rowBody, soft, withCode } from "./dom.js";
import { rewriteRules } from "./drafting.js";
import { isInherited } from "./inherited.js";
import { banner } from "./run.js";
import { state, watch } from "./state.js";
import { count, messageOf, sentence, setting, typed } from "./words.js";

/** @import { Outcome } from "./run.js" */
/** @import { Answer, Calls, Decision, Example, RuleResult } from "./types.js" */

const TONES = { pass: "good", skip: "plain", warn: "caution", ask: "caution", block: "bad", waived: "caution", overridden: "caution" };

export function startDecision() {
  fill(find("trial-empty"), empty("No rule to try yet", "Once a sentence is enforced, you can put cases to it here."));
  const refresh = coalesced(decide);
  watch(["view", "case", "unkept"], () => {
    find("trial").hidden = !state.case;
    find("trial-empty").hidden = Boolean(state.case);
    refresh();
  });
  watch(["view"], showKept);
}

async function decide() {
  if (!state.view.written || !state.case) return;
  const { example, caller, problem: unfit } = state.case;
  const request = { rules: state.view.rules, case: example, by_tool: caller === "tool", agent: ["cli", "tool"].includes(caller) ? null : caller };
  /** @type {Calls["check"]} */
  const { decision, answer, problem = "" } = unfit ? { problem: unfit } : await call("check", request).catch((error) => ({ problem: messageOf(error) }));
  const shown = banner(decision ? outcomeOf(decision) : answer ? outcomeForAgent(answer) : { tone: "plain", word: "No decision", lines: [sentence(problem)] });
  // The same words again would have a screen reader repeat them at every key.
  if (shown.textContent !== find("outcome").textContent) fill(find("outcome"), shown);
  fill(find("results"), ...(decision?.rules ?? []).map((result) => row(result, caller === "cli" && !isInherited(result.id) && example)), ...(answer?.findings ?? []).map(findingRow));
}

/**
 * @param {Decision} decision
 * @returns {Outcome}
 */
function outcomeOf({ command, outcome, rules, notes }) {
  const [name, remarks] = [`\`${typed(command)}\``, notes.map(sentence)];
  /** @param {string} tone */
  const tally = (tone) => rules.filter(({ status }) => TONES[status] === tone).length;
  if (outcome === "allow") return { tone: "good", word: "ALLOWED", lines: remarks.length ? remarks : [`No rule objects to this ${name}.`] };
  if (outcome === "warn") return { tone: "caution", word: "ALLOWED", lines: [`${name} goes ahead, with ${count(tally("caution"), "warning")}.`, ...remarks] };
  if (outcome === "ask") return { tone: "caution", word: "ASKS", lines: [`${name} needs a person's approval.`, ...remarks] };
  return { tone: "bad", word: "BLOCKED", lines: [`${name} is blocked by ${count(tally("bad"), "rule")}.`, ...remarks] };
}

/**
 * @param {Answer} answer
 * @returns {Outcome}
 */
function outcomeForAgent({ outcome, safer }) {
  const instead = safer ? [`It is told to try \`${safer}\`.`] : [];
  if (outcome === "deny") return { tone: "bad", word: "BLOCKED", lines: ["The agent is refused.", ...instead] };
  if (outcome === "ask") return { tone: "caution", word: "ASKS", lines: ["The agent needs a person's approval.", ...instead] };
  return { tone: outcome === "warn" ? "caution" : "good", word: "ALLOWED", lines: ["Neither the policy nor the guard stops the agent."] };
}

/** @param {Answer["findings"][number]} finding */
function findingRow({ id, outcome, message }) {
  const status = outcome === "deny" ? "block" : outcome;
  const title = make("p", { class: "row-title" }, make("code", {}, id));
  return make("li", {}, make("span", { class: `badge ${TONES[status]}` }, status), rowBody(title, make("p", {}, ...withCode(sentence(message)))));
}

/**
 * @param {RuleResult} result
 * @param {Example | false} example The case, if a rule can have it as an example.
 */
function row({ id, status, message, values, fix }, example) {
  const facts = Object.entries(values).map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value)));
  const body = rowBody(
    make("p", { class: "row-title" }, make("code", {}, id), make("span", {}, message)),
    fix && soft(`Fix: ${fix}`),
    facts.length > 0 && make("dl", { class: "values" }, ...facts),
  );
  const keep = example && button({ class: "quiet", "aria-label": `Keep as example of ${id}` }, () => change("keep", id, example), "Keep as example");
  // A command line that could not be read shows nothing about any rule.
  return make("li", {}, make("span", { class: `badge ${TONES[status]}` }, status), body, !message.startsWith("not checked:") && keep);
}

function showKept() {
  const rows = (state.view.written?.kept ?? []).map(({ rule, example }) => {
    const text = make("p", {}, make("strong", {}, rule), example.expect === "allow" ? " must allow " : " must object to ", make("code", {}, example.run));
    const forget = button({ class: "quiet", "aria-label": `Remove this example of ${rule}` }, () => change("forget", rule, example), "Remove");
    return make("li", {}, rowBody(text, ...setting(example).map(soft)), forget);
  });
  const title = make("h3", { class: "strip" }, "Your examples. They are in the rules file, and every compile proves them.");
  const hadFocus = find("kept").contains(document.activeElement);
  fill(find("kept"), ...(rows.length ? [title, make("ul", { class: "rows", tabindex: "-1", "aria-label": "Your examples" }, ...rows)] : []));
  if (hadFocus) find("kept").querySelector("ul")?.focus({ preventScroll: true });
}

/**
 * @param {"keep" | "forget"} action
 * @param {string} rule
 * @param {Example} example
 */
async function change(action, rule, example) {
  await rewriteRules(({ rules }) => call(action, { rules, rule, case: example }));
  // The button that had the focus is gone.
  (find("kept").querySelector("ul") ?? find("case").querySelector("input"))?.focus();
}
