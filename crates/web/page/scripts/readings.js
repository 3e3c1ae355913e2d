// What became of each sentence: its read-back, or why it has none. Every rule in force is listed.

import { button, empty, fill, find, make, mark, patch, rowBody, soft, withCode } from "./dom.js";
import { goTo, reword } from "./editor.js";
import { locate } from "./places.js";
import { questionRow } from "./questions.js";
import { deleteRule } from "./rules.js";
import { hasCli, standingOf, state, watch } from "./state.js";
import { setCount } from "./tabs.js";
import { count, sentence as asSentence } from "./words.js";

/** @import { ReadBack, Sentence, Standing } from "./types.js" */

export function startReadings() {
  watch(["reading", "view", "model", "status"], show);
  watch(["reading", "model", "status", "line"], followCursor);
}

/** Brings the rows for the cursor's line into sight. */
function followCursor() {
  const pane = find("readings");
  const rows = [...pane.querySelectorAll("li")];
  const [first] = rows.filter((row) => row.classList.toggle("current", row.dataset.line === String(state.line)));
  if (first) pane.scrollTop = Math.min(first.offsetTop, Math.max(pane.scrollTop, first.offsetTop + first.offsetHeight - pane.clientHeight));
}

function show() {
  const { draft, problem, unlisted = [], layers = [], unfetched } = state.reading;
  const sentences = draft?.sentences ?? [];
  /** @param {Standing} standing */
  const having = (standing) => sentences.filter((sentence) => standingOf(sentence) === standing);
  const [open, enforced, definitions] = [having("open"), having("enforced"), having("definition")];
  const questions = new Map(open.flatMap(({ question }) => (question ? [[question.about, question]] : [])));

  // What needs attention comes first, where it is seen without scrolling.
  patch(find("questions"), [...questions.values()], questionRow);
  patch(find("unlisted"), unlisted, unlistedRow);
  const listed = [...open, ...enforced, ...definitions];
  // A row does not depend on its line, so that a new line above does not draw it again.
  const rows = listed.map((sentence) => {
    const isOpen = sentence.status === "not_enforced";
    return { ...sentence, line: 0, new: false, model: isOpen && state.model, isPlaced: isOpen && Boolean(locate(state.text.policy, sentence)) };
  });
  patch(find("sentences"), rows, sentenceRow).forEach((row, place) => (row.dataset.line = String(listed[place].line)));
  const isEmpty = !listed.length && !unlisted.length && !layers.length;
  fill(find("no-readings"), problem ? !unfetched && make("pre", { class: "notice bad" }, problem) : isEmpty && nothingYet());

  const total = open.length + enforced.length;
  setCount("readings", total + unlisted.length);
  const more = unlisted.length ? `, and ${count(unlisted.length, "rule")} with no sentence` : "";
  const inherited = layers.length ? `, beside ${count(layers.flatMap(({ rules }) => rules).length, "inherited rule")}` : "";
  const tally = (total ? `${enforced.length} of ${count(total, "sentence")} enforced` : "No sentences yet") + inherited + more;
  // Conditions are checked after the sentences are read, and with one mistake no rule can be used.
  const isFaulty = problem || (total > 0 && state.view.problem && state.view.document?.rules === state.text.rules);
  const text = unfetched ? "What it extends is not fetched" : isFaulty ? "The rules have a mistake" : draft ? tally : "Not read yet";
  // Setting the same text again would have a screen reader repeat it at every key.
  if (find("tally").textContent !== text) find("tally").textContent = text;
  find("tally").className = isFaulty ? "bad" : open.length + unlisted.length ? "caution" : total ? "good" : "plain";
}

function nothingYet() {
  return hasCli()
    ? empty("Each sentence is read back here as you type", "Write one, open an example above, or take one from the phrasebook.")
    : empty("Waiting for agents-cli", "Sentences are read against its real commands and flags.");
}

/** @param {ReadBack} rule */
function explained({ means, by, logic, script }) {
  return [
    soft(by === "phrasebook" ? means : `${means} (by ${by})`),
    logic && soft(`That is: ${logic}`),
    script && make("p", { class: "caution toned" }, "Review its script, which will run with each user's own rights."),
  ];
}

/** @param {ReadBack} rule */
function unlistedRow(rule) {
  const title = make("p", { class: "sentence" }, make("code", {}, rule.id), " is enforced too, and no sentence says so.");
  const remove = button({ class: "quiet", "aria-label": `Delete the rule ${rule.id}` }, () => deleteRule(rule.id), "Delete");
  return make("li", {}, mark("caution"), rowBody(title, ...explained(rule)), remove);
}

/** @param {Sentence & { model: string | false, isPlaced: boolean }} sentence */
function sentenceRow(sentence) {
  const { text, status, scope, defines = "", rules, set_aside: setAside = [] } = sentence;
  const row = make("li");
  const here = () => ({ text, line: Number(row.dataset.line) });
  const title = make("p", { class: "sentence" }, ...withCode(text), scope && make("small", { class: "scope" }, scope));
  title.addEventListener("click", () => goTo(here()));
  if (status === "definition") fill(row, mark("defining", "Definition:"), rowBody(title, soft(defines)));
  else if (status === "enforced") fill(row, mark("good", "Enforced:"), rowBody(title, ...rules.flatMap(explained), ...setAside.map((words) => soft(`Set aside: "${words}"`))));
  else fill(row, mark("caution"), rowBody(title, ...remedies(sentence, here)));
  return row;
}

/**
 * @param {Sentence & { model: string | false, isPlaced: boolean }} sentence
 * @param {() => { text: string, line: number }} here
 */
function remedies({ reason = "", nearest = [], reserved_command: reserved, question, model, isPlaced }, here) {
  const why = question ? `It waits for ${question.about}.` : asSentence(reason);
  const ways = nearest.map((phrasing) => (isPlaced ? button({ class: "quiet" }, () => reword(here(), () => phrasing), phrasing) : make("p", {}, phrasing)));
  if (!reserved && !question && isPlaced) {
    ways.push(button({ class: "quiet" }, () => reword(here(), (typed) => `${typed} <!-- prose -->`), "It is not a rule: mark it as prose"));
  }
  return [
    make("p", { class: "soft" }, make("strong", { class: "caution toned" }, "Not enforced. "), ...withCode(why)),
    !reserved && !question && model && soft(`${model} will try it when you compile.`),
    nearest.length > 0 && soft("This would compile:"),
    ways.length > 0 && make("div", { class: "ways" }, ...ways),
  ];
}
