// How a draft leaves the page: saved, applied or downloaded.

import { Unanswered, post } from "./api.js";
import { sync } from "./document.js";
import { copies, disable, find, make, onPress } from "./dom.js";
import { currentDocument } from "./drafting.js";
import { apply } from "./extras.js";
import { offerSaving } from "./saving.js";
import { hasCli, isAccepted, isForAgents, isJudged, state, watch } from "./state.js";
import { obstacle } from "./verdict.js";

export function startHandover() {
  copies(find("copy-install"), () => state.view.written?.install ?? "");
  onPress(find("download"), download);
  onPress(find("save"), () => offerSaving());
  onPress(find("apply"), apply);
  watch(["view", "text", "judged", "running", "status", "unreadable", "unkept"], show);
}

function show() {
  const { written, saved, unstarted, problem } = state.view;
  const unready = (!written?.gated.length && "No command is gated") || (!isAccepted() && "Compile the policy first");
  // A gate with other rules than the project's files would be stale from the start.
  const unsaved = !saved && "Save to the project first";
  const noLine = unready || (!unstarted && unsaved);
  const line = noLine ? "" : (written?.install ?? "");
  const hint = unready ? "Compile to get the install line" : "Save to get the install line";
  const forAgents = "Once saved, these rules hold for each agent that has Gatewright's hook";
  Object.assign(find("install-line"), { textContent: line || (isForAgents() ? forAgents : hint), title: line, className: line ? "" : "soft" });
  disable(find("copy-install"), noLine);
  disable(find("apply"), obstacle() || (!state.status?.project.root && "This is not an agents-cli project") || unready || unsaved);
  disable(
    find("save"),
    (!hasCli() && "Install agents-cli first") ||
      (state.unreadable && "The file on disk cannot be read") ||
      (!state.text.policy.trim() && "Write a policy first") ||
      (Boolean(problem) && "Mend the rules first"),
  );

  const [kept, tone] = state.unkept ? ["Not being kept", "bad"] : saved ? ["Saved in the project", "good"] : ["Kept as a draft, not saved", "plain"];
  Object.assign(find("kept-as"), { textContent: state.name ? kept : "", className: `toned ${tone}` });
  const { badge, tone: badgeTone } = (isJudged() && state.judged) || { badge: "Not judged yet", tone: "plain" };
  Object.assign(find("standing"), { hidden: !written && !isJudged(), textContent: badge, className: `badge ${badgeTone}` });
}

async function download() {
  await sync();
  try {
    offer("policy.zip", await (await post("download", currentDocument())).blob());
  } catch (error) {
    if (!(error instanceof Unanswered || state.unkept)) throw error;
    offer(state.file, new Blob([state.text.policy]));
    if (state.text.rules) offer(state.file.replace(/md$/, "rules.yaml"), new Blob([state.text.rules]));
  }
}

/**
 * @param {string} name
 * @param {Blob} content
 */
function offer(name, content) {
  const href = URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
