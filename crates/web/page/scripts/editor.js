// The policy's text: typing, undoing, and the edits that other parts of the page offer.

import { canTravel, change, travel } from "./document.js";
import { disable, find, onPress } from "./dom.js";
import { difference, locate } from "./places.js";
import { state, update, watch } from "./state.js";

const input = /** @type {HTMLTextAreaElement} */ (find("policy"));

export function startEditor() {
  input.addEventListener("input", () => change({ policy: input.value }, "policy"));
  for (const type of ["input", "keyup", "click"]) input.addEventListener(type, () => update({ line: lineAt(input.selectionStart) }));
  watch(["name"], () => {
    input.value = state.text.policy;
    input.setSelectionRange(0, 0);
    find("editor").scrollTo(0, 0);
    update({ line: 0 });
  });
  watch(["text"], () => {
    if (input.value === state.text.policy) return;
    const { start, oldEnd, end } = difference(input.value, state.text.policy);
    input.setRangeText(state.text.policy.slice(start, end), start, oldEnd, "preserve");
  });
  watch(["name", "opening"], () => (input.readOnly = !state.name || state.opening));
  startUndoing();
}

/** One history covers the text and the rules, so the browser's own is never used for the text. */
function startUndoing() {
  onPress(find("undo"), () => step("past"));
  onPress(find("redo"), () => step("future"));
  watch(["text"], () => {
    disable(find("undo"), !canTravel("past") && "There is nothing to undo");
    disable(find("redo"), !canTravel("future") && "There is nothing to redo");
  });
  input.addEventListener("beforeinput", (event) => {
    if (!event.inputType.startsWith("history")) return;
    event.preventDefault();
    step(event.inputType === "historyUndo" ? "past" : "future");
  });
  addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
    const isElsewhere = event.target !== input && event.target instanceof Element && event.target.closest("input, textarea, dialog");
    if ((key !== "z" && key !== "y") || isElsewhere) return;
    event.preventDefault();
    step(key === "y" || event.shiftKey ? "future" : "past");
  });
}

/** @param {"past" | "future"} direction */
function step(direction) {
  const old = input.value;
  travel(direction);
  const { end } = difference(old, input.value);
  if (old !== input.value) reveal(end, end);
}

/** @param {number} place */
function lineAt(place) {
  return input.value.slice(0, place).split("\n").length;
}

/**
 * @param {number} start
 * @param {number} end
 */
function reveal(start, end) {
  input.focus({ preventScroll: true });
  input.setSelectionRange(start, end);
  update({ line: lineAt(start) });
  find("mirror").children[state.line - 1]?.scrollIntoView({ block: "nearest", behavior: "instant" });
}

/** @param {{ text: string, line: number }} sentence */
export function goTo(sentence) {
  const lineStart = input.value.split("\n", sentence.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
  const { start } = locate(input.value, sentence) ?? { start: lineStart };
  reveal(start, start);
}

/**
 * The policy with one more paragraph.
 * @param {string} paragraph
 */
export function withParagraph(paragraph) {
  const text = input.value.trimEnd();
  const gap = !text ? "" : paragraph.startsWith("- ") && /(^|\n)- .*$/.test(text) ? "\n" : "\n\n";
  return `${text}${gap}${paragraph}\n`;
}

/** @param {string} paragraph */
export function append(paragraph) {
  change({ policy: withParagraph(paragraph) });
  reveal(input.value.length - 1, input.value.length - 1);
}

/** @param {string} sentence */
export function addSentence(sentence) {
  append(`- ${sentence}`);
}

/**
 * Does nothing if the sentence is no longer there.
 * @param {{ text: string, line: number }} sentence
 * @param {(typed: string) => string} reworded
 */
export function reword(sentence, reworded) {
  const [text, place] = [input.value, locate(input.value, sentence)];
  if (!place) return;
  const words = reworded(text.slice(place.start, place.end));
  change({ policy: text.slice(0, place.start) + words + text.slice(place.end) });
  reveal(place.start, place.start + words.length);
}
