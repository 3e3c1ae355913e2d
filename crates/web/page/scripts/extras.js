// The runs that follow a verdict: the gated command, the bypass, and a rehearsal.

import { button, disable, find, onPress } from "./dom.js";
import { Run, unfinished } from "./run.js";
import { isAccepted, state, watch } from "./state.js";
import { obstacle } from "./verdict.js";
import { count } from "./words.js";

/** @import { Outcome } from "./run.js" */

export function startExtras() {
  onPress(find("run-gated"), runGated);
  onPress(find("run-bypass"), runBypassed);
  onPress(find("rehearse"), rehearse);
  watch(["view", "accepted", "running", "status", "case"], () => {
    const reason = obstacle() || (!isAccepted() && "Compile the policy first");
    for (const id of ["run-gated", "run-bypass"]) disable(find(id), reason || (!state.case && "No command is gated"));
    disable(find("rehearse"), reason || (!state.view.written?.gated.includes("deploy") && "No rule covers deploy"));
    if (!isAccepted() && !state.running) find("extra").hidden = true;
  });
}

async function runGated() {
  const run = new Run(find("extra"), "The case under Try it goes through the real CLI.");
  const done = await run.follow("run", { ...state.view.document, case: state.case });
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
  const run = new Run(find("extra"), "The same command, with the CLI's own variable that turns extensions off.");
  const done = await run.follow("run", { ...state.view.document, case: state.case, bypass: true });
  if (done.verdict !== "ACCEPTED") return end(run, unfinished(done));
  const lines = [
    "A gate is a guardrail, not a lock: with one variable, no rule ran.",
    "The output is the built-in command's, which can get no further in an empty project with no network.",
  ];
  end(run, { tone: "caution", word: "BYPASSED", lines });
}

async function rehearse() {
  const run = new Run(find("extra"), "A deploy that the policy allows goes through the gate and the real built-in, with the cloud faked.");
  const done = await run.follow("rehearse", { ...state.view.document });
  const { verdict, command, output = "", cli_exit_code: code = 0, seconds = 0, calls = [], confinement } = done;
  const ok = verdict === "REHEARSED";
  if (command) run.add({ type: "step", kind: "rehearsal", title: "the whole deploy, against fakes", command, exit_code: code, seconds, output, ok });
  const reach = confinement?.network ? "Nothing left this machine." : "The system did not confine its network.";
  const lines = [`The gate allowed the deploy, which made ${count(calls.length, "call")} to the fakes. ${reach}`];
  end(run, ok ? { tone: "good", word: verdict, lines } : unfinished(done));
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
