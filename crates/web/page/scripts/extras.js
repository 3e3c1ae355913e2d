// The runs that follow a verdict: the gated command, the bypass, a rehearsal, and applying.

import { button, disable, find, onPress } from "./dom.js";
import { Run, unfinished } from "./run.js";
import { isAccepted, state, watch } from "./state.js";
import { obstacle } from "./verdict.js";
import { count, listed, sentence, setting, typed } from "./words.js";

/** @import { Outcome } from "./run.js" */

/** The case that the run on show is about, if it is about one. */
let tried = "";

export function startExtras() {
  onPress(find("run-gated"), runGated);
  onPress(find("run-bypass"), runBypassed);
  onPress(find("rehearse"), rehearse);
  watch(["view", "text", "judged", "running", "status", "case"], () => {
    const reason = obstacle() || (!isAccepted() && "Compile the policy first");
    for (const id of ["run-gated", "run-bypass"]) disable(find(id), reason || (state.case?.caller !== "cli" && "Try a command of agents-cli first") || state.case?.problem || false);
    disable(find("rehearse"), reason || (!state.view.written?.gated.includes("deploy") && "No rule covers deploy"));
    const isStale = !isAccepted() || (tried && tried !== JSON.stringify(state.case));
    if (isStale && !state.running) find("extra").hidden = true;
  });
}

/**
 * @param {string} purpose
 * @param {boolean} isAboutTheCase
 */
function begin(purpose, isAboutTheCase) {
  tried = isAboutTheCase ? JSON.stringify(state.case) : "";
  return new Run(find("extra"), purpose);
}

export async function apply() {
  const run = begin("agents-cli judges the saved policy once more, and installs it in the project.", false);
  find("verdict-panel").scrollIntoView({ block: "start" });
  const done = await run.follow("apply", { ...state.view.document });
  const { verdict, applied, reasons = [], warnings = [] } = done;
  if (!applied) return end(run, unfinished(done));
  const lines = [
    `In this project, the gate now stands before ${listed(applied.commands.map((command) => `\`${typed(command)}\``))}.`,
    ...applied.copied.map((path) => `The starter \`${path}\` was copied in. Put your own figures in it.`),
    ...[...reasons, ...warnings].map(sentence),
    `Commit the policy, its rules, \`extensions/${applied.extension}\` and \`agents-cli-extensions.yaml\`, so that it holds in every clone.`,
  ];
  end(run, { tone: verdict === "LIVE" ? "good" : "caution", word: verdict, lines });
}

async function runGated() {
  const run = begin("The case under Try it goes through the real CLI.", true);
  const done = await run.follow("run", { ...state.view.document, case: state.case?.example });
  if (done.verdict !== "ACCEPTED") return end(run, unfinished(done));
  const hint = "Change the case under Try it, and run it again.";
  end(
    run,
    run.steps.at(-1)?.exit_code
      ? { tone: "bad", word: "BLOCKED", lines: [`The gate stopped the command, and the built-in never ran. ${hint}`] }
      : { tone: "good", word: "ALLOWED", lines: [`In a real project the built-in command would run next. ${hint}`] },
  );
}

async function runBypassed() {
  const run = begin("The same command, with the CLI's own variable that turns extensions off.", true);
  const done = await run.follow("run", { ...state.view.document, case: state.case?.example, bypass: true });
  if (done.verdict !== "ACCEPTED") return end(run, unfinished(done));
  const lines = [
    "A gate is a guardrail, not a lock: with one variable, no rule ran.",
    "The output is the built-in command's, which can get no further in an empty project with no network.",
  ];
  end(run, { tone: "caution", word: "BYPASSED", lines });
}

async function rehearse() {
  const run = begin("A deploy that the policy allows goes through the gate and the real built-in, with the cloud faked.", false);
  const done = await run.follow("rehearse", { ...state.view.document });
  const { verdict, command, output = "", cli_exit_code: code = 0, seconds = 0, calls = [], confinement } = done;
  const ok = verdict === "REHEARSED";
  if (command) run.add({ type: "step", kind: "rehearsal", title: "the whole deploy, against fakes", command, exit_code: code, seconds, output, ok });
  const reach = confinement?.network ? "Nothing left this machine." : "The system did not confine its network.";
  const lines = [`The gate allowed the deploy, which made ${count(calls.length, "call")} to the fakes. ${reach}`];
  const used = run.case ? [`The case, made from the rules' examples: ${[`\`${run.case.run}\``, ...setting(run.case)].join("; ")}.`] : [];
  /** @type {Outcome} */
  const outcome = ok ? { tone: "good", word: verdict, lines } : unfinished(done);
  end(run, { ...outcome, lines: [...outcome.lines, ...used] });
}

/**
 * @param {Run} run
 * @param {Outcome} outcome
 */
function end(run, outcome) {
  const back = () => {
    find("extra").hidden = true;
    find("verdict-panel").focus({ preventScroll: true });
  };
  run.end({ ...outcome, action: button({}, back, "Back to the steps") });
}
