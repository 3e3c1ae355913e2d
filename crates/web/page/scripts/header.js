// The installed CLI, and the choice of model.

import { call } from "./api.js";
import { fill, find, make } from "./dom.js";
import { state, update, watch } from "./state.js";
import { count, sentence } from "./words.js";

const picker = /** @type {HTMLSelectElement} */ (find("model"));

export function startHeader() {
  picker.addEventListener("change", () => update({ model: picker.value }));
  watch(["status"], showCli);
  watch(["status", "model"], () => (find("model-note").textContent = modelNote()));
}

function showCli() {
  if (!state.status) return;
  const { version, commands, program } = state.status.cli;
  find("version").textContent = state.status.version;
  find("cli").title = program ?? "";
  fill(
    find("cli"),
    make("span", { class: `dot ${version ? "good" : "bad"}` }),
    make("strong", {}, version ? `agents-cli ${version}` : "No agents-cli"),
    version && make("span", { class: "soft" }, count(commands ?? 0, "command")),
  );
}

function modelNote() {
  if (!state.status) return "";
  const { name, problem } = state.status.model;
  if (problem) return `${sentence(problem)} The phrasebook still works.`;
  if (state.model) return `Sentences that the phrasebook cannot read go to ${state.model}.`;
  return name ? "The model is off. The phrasebook still works." : "No model is set. The phrasebook works without one.";
}

/** Offers the model from the settings, and then the others that its endpoint lists. */
export async function offerModels() {
  const name = state.status?.model.name;
  if (!name) {
    picker.append(make("option", { disabled: "" }, "Set GATEWRIGHT_BASE_URL and GATEWRIGHT_MODEL to add one"));
    return;
  }
  picker.append(new Option(name, name, true, true));
  update({ model: name });
  const { models, problem } = await call("models");
  picker.append(...models.filter((other) => other !== name).map((other) => new Option(other)));
  if (problem) picker.append(make("option", { disabled: "" }, `No others: ${problem}`));
}
