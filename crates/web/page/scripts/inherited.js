// The rules that come from the policies that this one extends. They are only shown.

import { call } from "./api.js";
import { button, disable, find, make, mark, patch, rowBody, soft } from "./dom.js";
import { currentDocument, rewriteRules } from "./drafting.js";
import { state, watch } from "./state.js";

/** @import { Layer } from "./types.js" */

/** @param {string} id */
export function isInherited(id) {
  return id.includes("/");
}

export function startInherited() {
  watch(["reading"], () => {
    const { layers = [], unfetched } = state.reading;
    patch(find("inherited"), unfetched ? [null] : layers, (layer) => (layer ? section(layer) : offer()));
  });
}

/** @param {Layer} layer */
function section({ name, source, commit, rules }) {
  const title = make("h3", { class: "strip" }, `Inherited from ${name}, and read-only: ${source}${commit ? ` at ${commit.slice(0, 7)}` : ""}`);
  const rows = rules.map(({ id, means }) => make("li", {}, mark("good", "Inherited:"), rowBody(make("p", { class: "sentence" }, make("code", {}, id)), soft(means))));
  return make("div", {}, title, make("ul", { class: "rows" }, ...rows));
}

function offer() {
  const fetchLayers = async () => {
    disable(action, "It is being fetched");
    await rewriteRules(() => call("inherit", currentDocument())).finally(() => disable(action, false));
  };
  /** @type {HTMLElement} */
  const action = button({}, fetchLayers, "Fetch it");
  const why = soft("The rules do not hold a true copy of what `extends` names. A git source is fetched with your own credentials.");
  return make("ul", { class: "rows" }, make("li", {}, mark("caution"), rowBody(make("p", { class: "sentence" }, "This policy extends another."), why), action));
}
