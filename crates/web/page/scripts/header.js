// The installed CLI, and the choice of model.

import { call } from "./api.js";
import { fill, find, make } from "./dom.js";
import { state, update, watch } from "./state.js";
import { count, sentence } from "./words.js";

const picker = /** @type {HTMLSelectElement} */ (find("model"));

export function startHeader() {
  picker.addEventListener("change", () => {
    update({ model: picker.value });
    call("choose", { model: picker.value });
  });
  watch(["status"], showCli);
  watch(["status", "model"], showModelNote);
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
  if (state.model) return `${state.model} drafts what the phrasebook cannot read.`;
  if (picker.querySelectorAll("option:enabled").length > 1) return "No model is chosen. The phrasebook works without one.";
  return `${sentence(state.status.model.problem ?? "no model is set")} The phrasebook works without one.`;
}

function showModelNote() {
  find("model-note").textContent = modelNote();
}

/** Offers the model from the settings and the one chosen last, and then the others that the endpoint lists. */
export async function offerModels() {
  const { name, problem } = state.status?.model ?? {};
  const model = name || problem ? (state.workbench?.choices.model ?? name ?? "") : "";
  const known = new Set([name ?? "", model].filter(Boolean));
  picker.append(...[...known].map((one) => new Option(one)));
  picker.value = model;
  update({ model });
  // One such problem is an endpoint with no model named, which the picker can settle.
  const listed = name || problem ? await call("models") : { models: [], problem: "Set GATEWRIGHT_BASE_URL to add models" };
  picker.append(...listed.models.filter((other) => !known.has(other)).map((other) => new Option(other)));
  if (listed.problem) picker.append(make("option", { disabled: "" }, listed.problem));
  showModelNote();
}
