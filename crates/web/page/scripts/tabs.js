// Tabs that work by keyboard: arrows move between them, and Tab goes on to the pane.

import { find, make } from "./dom.js";

/** @param {string} id The list's. */
export function startTabs(id) {
  const tabs = [...find(id).querySelectorAll("button")];
  /** @param {HTMLElement} chosen */
  const select = (chosen) => {
    for (const tab of tabs) {
      const pane = find(tab.getAttribute("aria-controls") ?? "");
      Object.assign(tab, { ariaSelected: String(tab === chosen), tabIndex: tab === chosen ? 0 : -1 });
      Object.assign(pane, { hidden: tab !== chosen, role: "tabpanel", tabIndex: 0 });
      pane.setAttribute("aria-labelledby", tab.id);
    }
  };
  tabs.forEach((tab, place) => {
    /** @type {Record<string, number | undefined>} */
    const moves = { ArrowLeft: place - 1, ArrowRight: (place + 1) % tabs.length, Home: 0, End: -1 };
    tab.addEventListener("click", () => select(tab));
    tab.addEventListener("keydown", (event) => {
      const next = tabs.at(moves[event.key] ?? tabs.length);
      if (!next) return;
      event.preventDefault();
      select(next);
      next.focus();
    });
  });
  select(tabs[0]);
}

/**
 * Shows on a pane's tab how many things it holds.
 * @param {string} pane
 * @param {number} number
 */
export function setCount(pane, number) {
  const tab = find(`tab-${pane}`);
  tab.querySelector(".count")?.remove();
  if (number) tab.append(make("span", { class: "count" }, String(number)));
}
