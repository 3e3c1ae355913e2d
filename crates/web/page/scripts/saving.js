// Saving to the project: what would change is shown first, and only that is written.

import { call } from "./api.js";
import { closeDialog, showDialog } from "./dialog.js";
import { load, open, sync } from "./document.js";
import { button, disable, make } from "./dom.js";
import { currentDocument } from "./drafting.js";
import { state } from "./state.js";

/** @import { FileChange } from "./types.js" */

/** @param {boolean} [isAgain] Whether a file changed while the last preview was open. */
export async function offerSaving(isAgain = false) {
  await sync();
  const request = { name: state.name, ...currentDocument() };
  const { files, seen } = await call("changes", request);
  const warning = isAgain ? [make("p", { class: "stale", role: "alert" }, "A file changed on disk just now, so nothing was written. This is what would change now.")] : [];
  const save = async () => {
    disable(action, "It is being saved");
    try {
      if (!(await call("save", { ...request, seen })).saved) return await offerSaving(true);
      await (request.name === request.file ? load(request.file) : open(request.file));
      closeDialog();
    } catch (error) {
      closeDialog();
      throw error;
    }
  };
  /** @type {HTMLElement} */
  const action = button({ class: "primary" }, save, "Save these changes");
  const about = files.length ? `These files in \`${state.workbench?.folder}\` will change.` : "The project's files hold this already.";
  showDialog("Save to the project", about, [...warning, ...files.map(changed)], files.length ? action : undefined);
}

/** @param {FileChange} file */
function changed({ name, new: isNew, hunks }) {
  /** @param {string} text */
  const line = (text) => make(text.startsWith("+") ? "ins" : text.startsWith("-") ? "del" : "span", {}, `${text[0]} ${text.slice(1)}`);
  const parts = hunks.flatMap((hunk) => [!isNew && make("span", { class: "comment" }, `From line ${hunk.line}`), ...hunk.lines.map(line)]);
  return make("div", { class: "file" }, make("h3", {}, isNew ? `${name} (new)` : name), make("pre", { class: "diff" }, ...parts));
}
