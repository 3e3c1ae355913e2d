// Who makes the call in "Try it", and what each starts with.

import { typed } from "./words.js";

/** @import { Caller, Example, Written } from "./types.js" */
/** @typedef {{ name: Caller, title: string, label: string, aside: string, runs: string[], files?: Record<string, string> }} Way */

const MOST_CHIPS = 4;
const SERVICE = { name: "shop", project: "shop-prod", location: "us-east1", template: [{ scaling: [{ max_instance_count: 20 }], containers: [{ image: "shop:1" }] }] };
const PLAN = {
  format_version: "1.2",
  resource_changes: [
    { address: "google_cloud_run_v2_service.shop", mode: "managed", type: "google_cloud_run_v2_service", change: { actions: ["create"], after: SERVICE } },
  ],
};

/**
 * @param {Written} written
 * @param {Example[]} drafted The examples that came with the rules.
 * @returns {Way[]}
 */
export function waysToTry({ gated, rules, agent_rules: aboutAgents }, drafted) {
  /** @param {string[]} runs */
  const some = (runs) => [...new Set(runs)].slice(0, MOST_CHIPS);
  /** @param {"read" | "edit"} deed */
  const paths = (deed) => (rules.agent_rules ?? []).flatMap((rule) => rule[deed] ?? []).map((path) => path.replace(/\/$/, "/*").replace(/\*+/g, "example"));
  const first = gated.includes("deploy") ? "deploy" : (drafted[0]?.run ?? typed(gated[0] ?? ""));
  // Those that a rule objects to come first, since they change the answer.
  const runs = drafted.toSorted((a, b) => b.expect.localeCompare(a.expect)).map(({ run }) => run);
  /** @type {(Way | false)[]} */
  const ways = [
    gated.length > 0 && { name: "cli", title: "A person runs agents-cli", label: "Command", aside: "what follows agents-cli", runs: some([first, ...runs]) },
    gated.includes("deploy") && {
      name: "tool",
      title: "A person deploys with another tool",
      label: "Command",
      aside: "gcloud or terraform",
      runs: ["gcloud run deploy shop --source . --region us-east1 --max-instances 20", "terraform apply plan.json"],
      files: { "plan.json": JSON.stringify(PLAN, null, 1) },
    },
    { name: "runs", title: "An agent runs a command", label: "Command", aside: "it is only rated", runs: some([...aboutAgents.flatMap(({ stops }) => stops.slice(0, 1)), "git status"]) },
    { name: "reads", title: "An agent reads a file", label: "Path", aside: "from the project's root", runs: some([...paths("read"), "README.md"]) },
    { name: "edits", title: "An agent edits a file", label: "Path", aside: "from the project's root", runs: some([...paths("edit"), "README.md"]) },
  ];
  return ways.flatMap((way) => way || []);
}
