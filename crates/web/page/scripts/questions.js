// A definition that sentences wait for, answered where it is asked.

import { call } from "./api.js";
import { button, fill, make, mark, rowBody, withCode } from "./dom.js";
import { currentDocument } from "./drafting.js";
import { append, withParagraph } from "./editor.js";

/** @import { Question } from "./types.js" */

/** @param {Question} question */
export function questionRow({ about, line, example }) {
  const place = line.lastIndexOf(example);
  const [before, after] = [line.slice(0, place), line.slice(place + example.length)];
  const input = make("input", { class: "mono", placeholder: example, "aria-label": `Answer: ${about}`, spellcheck: "false", autocomplete: "off" });
  const refusal = make("p", { class: "bad toned", role: "alert" });
  /** An answer goes into the policy only if it settles its question. */
  const answer = async () => {
    if (!input.value.trim() || input.readOnly) return input.focus();
    const definition = before + input.value.trim() + after;
    input.readOnly = true;
    try {
      const { draft } = await call("read", { ...currentDocument(), policy: withParagraph(definition) });
      if (draft?.sentences.some(({ question }) => question?.about === about)) {
        return fill(refusal, "“", ...withCode(definition), `” does not settle it. Try something like ${example}.`);
      }
      append(definition);
      input.value = "";
    } finally {
      input.readOnly = false;
    }
  };
  input.addEventListener("keydown", (event) => event.key === "Enter" && !event.ctrlKey && !event.metaKey && answer());
  const form = make("div", { class: "answering" }, make("span", {}, before.replaceAll("`", "")), input, button({}, answer, "Add to the policy"));
  return make("li", {}, mark("caution"), rowBody(make("p", { class: "sentence" }, `Some sentences wait for ${about}.`), form, refusal));
}
