// What the page offers when there is no CLI.

import { call, follow } from "./api.js";
import { copies, disable, find, onPress } from "./dom.js";
import { hasCli, state, update, watch } from "./state.js";
import { sentence } from "./words.js";

export function startSetup() {
  copies(find("copy-pip"), () => state.status?.pip ?? "");
  onPress(find("look-again"), lookAgain);
  onPress(find("install"), install);
  watch(["status"], () => {
    find("setup").hidden = !state.status || hasCli();
    find("pip").textContent = state.status?.pip ?? "";
    find("setup-reason").textContent =
      `${sentence(state.status?.cli.problem ?? "")} Install it yourself, or let Gatewright put a copy of its own in its home folder (up to 1 GB).`;
  });
}

async function lookAgain() {
  find("looked").textContent = "Looking…";
  update({ status: await call("status") });
  find("looked").textContent = hasCli() ? "" : `Looked at ${new Date().toLocaleTimeString()}, and it is still not there.`;
}

async function install() {
  const [log, cancel, controller] = [find("install-log"), find("cancel-install"), new AbortController()];
  /** @param {string} line */
  const say = (line) => {
    log.append(`${line}\n`);
    log.scrollTop = log.scrollHeight;
  };
  log.replaceChildren();
  log.hidden = cancel.hidden = false;
  cancel.onclick = () => controller.abort();
  disable(find("install"), "It is being installed");
  const done = await follow("install", {}, controller.signal, (event) => event.type === "note" && say(event.message));
  cancel.hidden = true;
  if (done.verdict === "INSTALLED") {
    say("Asking agents-cli for its commands…");
    await lookAgain();
  } else {
    say(sentence(done.error ?? "cancelled"));
  }
  disable(find("install"), false);
}
