// What the page has to say about itself. Each stays until it is dismissed, or its cause is gone.

import { Unanswered } from "./api.js";
import { button, fill, find, make, withCode } from "./dom.js";
import { state, update, watch } from "./state.js";
import { messageOf, sentence } from "./words.js";

export function startNotices() {
  addEventListener("unhandledrejection", (event) => {
    if (event.reason instanceof Unanswered) event.preventDefault();
    showFault(event.reason);
  });
  watch(["unkept"], () => lasting("unkept", state.unkept && `Your edits are not being kept. ${sentence(state.unkept)} Until then, Download still gives you the text.`));
  watch(["unreadable"], () => lasting("unreadable", state.unreadable && `${sentence(state.unreadable)} Nothing can be saved over it until that is mended.`));
}

/**
 * @param {string} id
 * @param {string | null} text
 */
function lasting(id, text) {
  fill(find(id), text && make("p", {}, ...withCode(text)));
  find(id).hidden = !text;
}

/** @param {unknown} error */
export function showFault(error) {
  if (error instanceof Unanswered) return update({ unkept: error.message });
  const dismiss = button({ class: "quiet" }, () => (find("fault").hidden = true), "Dismiss");
  fill(find("fault"), make("p", {}, ...withCode(sentence(messageOf(error)))), dismiss);
  find("fault").hidden = false;
}

/** @param {string} text */
export function notify(text) {
  for (const old of find("news").querySelectorAll("div")) if (old.dataset.text === text) old.remove();
  /** @type {HTMLElement} */
  const notice = make("div", { class: "notice busy", "data-text": text }, make("p", {}, ...withCode(text)));
  notice.append(button({ class: "quiet" }, () => notice.remove(), "Dismiss"));
  find("news").append(notice);
}
