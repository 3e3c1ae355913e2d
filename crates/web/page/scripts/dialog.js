// The page's one dialog.

import { button, fill, find, make, soft } from "./dom.js";

const dialog = /** @type {HTMLDialogElement} */ (find("dialog"));

/**
 * @param {string} title
 * @param {string} about
 * @param {HTMLElement[]} content
 * @param {HTMLElement} [action]
 */
export function showDialog(title, about, content, action) {
  const close = button({}, closeDialog, action ? "Cancel" : "Close");
  fill(
    dialog,
    make("div", { class: "dialog-head" }, make("h2", { id: "dialog-title" }, title), soft(about)),
    make("div", { class: "dialog-body", role: "group", "aria-label": title, tabindex: "0" }, ...content),
    make("div", { class: "dialog-foot" }, close, action),
  );
  if (!dialog.open) dialog.showModal();
  close.focus();
}

export function closeDialog() {
  dialog.close();
}
