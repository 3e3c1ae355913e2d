// Under the chart: what the draft would have made of past deploys, and the waivers.

import { call, coalesced } from "./api.js";
import { fill, find, make, rowBody, soft } from "./dom.js";
import { period } from "./history.js";
import { state, watch } from "./state.js";
import { count, messageOf, sentence } from "./words.js";

/** @import { Impact, Waived } from "./types.js" */

export function startHindsight() {
  watch(["history", "view"], coalesced(replay));
  watch(["history"], () => {
    const { all = [], problem } = state.history?.waivers ?? {};
    const none = problem ? sentence(problem) : "No rule is waived. `gatewright waive` grants an exception for a time.";
    fill(find("waivers"), all.length ? make("ul", { class: "rows" }, ...all.map(waiverRow)) : soft(none));
  });
}

async function replay() {
  const { written, rules } = state.view;
  if (!written?.gated.includes("deploy")) return fill(find("replay"), soft("Past deploys are decided again once a rule covers `deploy`."));
  try {
    const impact = state.history?.counts.length ? await call("replay", { ...period(), rules }) : null;
    fill(find("replay"), ...(impact?.deploys ? described(impact) : [soft("The log has no deploy in this period.")]));
  } catch (error) {
    fill(find("replay"), soft(sentence(messageOf(error))));
  }
}

/** @param {Impact} impact */
function described({ deploys, newly_stopped: stopped, newly_allowed: allowed, unknown, rules }) {
  const strong = (/** @type {string} */ text) => make("strong", {}, text);
  const open = unknown ? ` For ${unknown} it cannot be known, since the log does not keep all that a rule reads.` : "";
  const total = [`Of ${count(deploys, "deploy")}, it would have `, strong(`stopped ${stopped}`), " that went ahead, and ", strong(`let through ${allowed}`), " of those blocked."];
  const rows = rules.filter((rule) => rule.objects + rule.unknown).map(({ id, level, objects, unknown: undecided }) => {
    const parts = [objects > 0 && `${{ block: "blocks", ask: "asks about", warn: "warns about" }[level]} ${objects} of ${deploys}`, undecided > 0 && `cannot decide ${undecided}`];
    return make("li", {}, make("p", { class: "row-title" }, make("code", {}, id), parts.filter(Boolean).join(", and ")));
  });
  return [make("p", {}, ...total, `${open} Waivers are left out.`), make("ul", { class: "rows" }, ...rows)];
}

/** @param {Waived} waived */
function waiverRow({ waiver: { rule, reason, by, until, when, ticket }, fault, approver, limits }) {
  const badge = make("span", { class: `badge ${fault ? "plain" : "caution"}` }, fault ? "does not count" : "in force");
  const end = until.includes("T") ? new Date(until).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }) : until;
  const terms = [`Until ${end}`, `by ${by}`, approver && `approved by ${approver}`, ticket && `ticket ${ticket}`, when && `only when \`${when}\``];
  const title = make("p", { class: "row-title" }, make("code", {}, rule), badge);
  return make("li", {}, rowBody(title, make("p", {}, reason), soft(terms.filter(Boolean).join(", ")), fault && soft(sentence(fault)), ...limits.map(soft)));
}
