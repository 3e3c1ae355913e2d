// The copy of the text under the editor: each sentence's status beside it, its scope, and background dimmed.

import { find, make, mark, patch } from "./dom.js";
import { locate } from "./places.js";
import { standingOf, state, watch } from "./state.js";

/** @import { Standing } from "./types.js" */
/** @typedef {{ text: string, standing?: Standing, scope?: string, spans: [number, number, Standing][] }} Line */

/**
 * A line with several sentences shows the one that comes first here.
 * @type {Standing[]}
 */
const URGENCY = ["open", "enforced", "definition", "background"];

export function startMargin() {
  watch(["text", "reading"], paint);
}

function paint() {
  const { policy } = state.text;
  /** @type {Line[]} */
  const lines = policy.split("\n").map((text) => ({ text, spans: [] }));
  const starts = [0];
  for (const { text } of lines.slice(0, -1)) starts.push(starts[starts.length - 1] + text.length + 1);
  for (const sentence of state.reading.draft?.sentences ?? []) {
    const [line, standing] = [lines[sentence.line - 1], standingOf(sentence)];
    if (!line?.text.trim()) continue;
    line.standing = URGENCY.find((first) => first === standing || first === line.standing);
    line.scope ??= sentence.scope;
    const place = (standing === "open" || standing === "background") && locate(policy, sentence);
    for (let at = sentence.line - 1; place && starts[at] < place.end; at++) {
      lines[at].spans.push([Math.max(place.start - starts[at], 0), place.end - starts[at], standing]);
    }
  }
  find("editor").classList.toggle("scoped", lines.some(({ scope }) => scope));
  patch(find("mirror"), lines, drawn);
}

/** @param {Line} line */
function drawn({ text, standing, scope, spans }) {
  const parts = [];
  let done = 0;
  for (const [start, end, own] of spans.toSorted(([a], [b]) => a - b)) {
    if (start < done) continue;
    parts.push(...styled(text.slice(done, start)), make("span", { class: own }, ...styled(text.slice(start, end))));
    done = end;
  }
  const sign = (standing === "open" && mark("caution")) || (standing === "enforced" && mark("good")) || (standing === "definition" && mark("defining"));
  const attributes = { class: /^#+ /.test(text) ? "heading" : "", "data-standing": standing ?? "" };
  return make("div", attributes, sign, scope && make("small", { class: "scope" }, scope), ...parts, ...styled(text.slice(done)));
}

/** @param {string} text */
function styled(text) {
  return text.split(/(`[^`]+`|<!--.*?-->)/).map((part, index) => {
    return index % 2 ? make("span", { class: part.startsWith("`") ? "span" : "soft" }, part) : part;
  });
}
