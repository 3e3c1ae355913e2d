// One line of a run: a step of the CLI or a host, a call to the fake cloud, or a note.

import { button, fill, make, mark, rowBody, withCode } from "./dom.js";
import { count } from "./words.js";

/** @import { CloudCall, HostStep, Progress, Step } from "./types.js" */

/** A help page runs to hundreds of lines, and its start shows whose it is. */
const FIRST_LINES = 4;
const MOST_LINES = 14;
/** @type {Record<string, string | undefined>} */
const STATUS_TONES = { BLOCK: "bad", WARN: "caution", WAIVED: "caution", FORCED: "caution", pass: "good" };

/** @param {Progress} event */
export function rowOf(event) {
  if (event.type === "step") return stepRow(event);
  if (event.type === "call") return callRow(event);
  if (event.type === "host_step") return hostRow(event);
  if (event.type !== "note" && event.type !== "warning") return null;
  return make("li", { class: event.type === "warning" ? "note caution" : "note" }, ...withCode(event.message));
}

/** @param {Step} step */
function stepRow({ kind, title, command, exit_code: code, seconds, output, ok, problem }) {
  const about = rowBody(
    make("p", { class: "sentence" }, title),
    make("code", {}, command),
    make("p", { class: "facts" }, make("span", {}, `exit ${code}`), make("span", {}, `${seconds.toFixed(2)} s`)),
    problem && make("p", { class: "bad toned" }, problem),
  );
  const head = make("div", { class: "step-head" }, mark(ok ? "good" : "bad", ok ? "As expected:" : "Failed:"), about);
  const isLong = ok && (["help", "info"].includes(kind) || command.endsWith(" --help"));
  return make("li", { class: "step" }, head, said(output, isLong ? FIRST_LINES : MOST_LINES));
}

/** @param {HostStep} step */
function hostRow({ host, command, rule, exit_code: code, output, ok }) {
  const title = code !== undefined ? `${host} ended with exit ${code}` : rule ? `${host} stops this, by ${rule}` : `${host} lets this through`;
  const about = rowBody(make("p", { class: "sentence" }, title), make("code", {}, command));
  const head = make("div", { class: "step-head" }, mark(ok ? "good" : "bad", ok ? "As expected:" : "Failed:"), about);
  return make("li", { class: "step" }, head, said(output, ok ? FIRST_LINES : MOST_LINES));
}

/** @param {CloudCall} call */
function callRow({ argv, method = "gRPC", url, known }) {
  const line = make("code", {}, argv ? argv.join(" ") : `${method} ${url}`);
  return make("li", { class: known ? "note" : "note caution" }, known ? "Faked: " : "Unknown to the fakes: ", line);
}

/**
 * The CLI's own words.
 * @param {string} output
 * @param {number} limit The lines shown at first.
 */
function said(output, limit) {
  const lines = output.split("\n").filter((line) => line.trim());
  const text = make("pre", { class: "output" });
  const rest = `Show ${count(lines.length - limit, "more line")}`;
  /** @param {boolean} whole */
  const show = (whole) => {
    fill(text, ...(whole ? lines : lines.slice(0, limit)).flatMap(coloured), !lines.length && "(no output)");
    Object.assign(toggle, { ariaExpanded: String(whole), textContent: whole ? "Show less" : rest });
  };
  /** @type {HTMLElement} */
  const toggle = button({ class: "quiet" }, () => show(toggle.ariaExpanded !== "true"));
  show(false);
  return make("div", { class: "said" }, text, lines.length > limit && toggle);
}

/** @param {string} line */
function coloured(line) {
  const [word] = line.split(" ", 1);
  const tone = Object.hasOwn(STATUS_TONES, word) && STATUS_TONES[word];
  return tone ? [make("span", { class: `toned ${tone}` }, word), `${line.slice(word.length)}\n`] : [`${line}\n`];
}
