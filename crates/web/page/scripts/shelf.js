// The drafts that can be opened, and the earlier versions of the open one.

import { call } from "./api.js";
import { closeDialog, showDialog } from "./dialog.js";
import { change, open, sync } from "./document.js";
import { button, disable, fill, find, make, onPress } from "./dom.js";
import { state, watch } from "./state.js";

/** @import { Version } from "./types.js" */

export function startShelf() {
  watch(["workbench"], () => {
    /** @param {string} name */
    const chip = (name) => button({}, () => name !== state.name && open(name), name);
    fill(find("documents"), ...(state.workbench?.documents ?? []).map(chip));
    fill(find("starters"), ...(state.workbench?.starters ?? []).map(chip));
  });
  watch(["workbench", "name", "running", "opening"], () => {
    for (const chip of ["documents", "starters"].flatMap((id) => [...find(id).querySelectorAll("button")])) {
      chip.ariaPressed = String(chip.textContent === state.name);
      disable(chip, (state.running && "A run is under way") || (state.opening && "A draft is being opened"));
    }
  });
  onPress(find("earlier"), showEarlier);
}

async function showEarlier() {
  await sync();
  const { versions } = await call("earlier", { name: state.name });
  const about = "Restoring one can be undone, and changes no file until you save.";
  showDialog(`Earlier versions of ${state.name}`, about, [make("ul", { class: "rows" }, ...versions.map(row))]);
}

/** @param {Version} version */
function row({ time, why, policy, rules }) {
  const when = time && make("span", { class: "soft" }, ` · ${new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" })}`);
  const text = make("details", { class: "row-body" }, make("summary", {}, why, when), make("pre", { class: "output" }, policy || "(no text)"));
  const restore = () => {
    change({ policy, rules });
    closeDialog();
  };
  return make("li", {}, text, button({ "aria-label": `Restore: ${why}` }, restore, "Restore"));
}
