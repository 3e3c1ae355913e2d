import assert from "node:assert/strict";

import { ends, isAccessible, pageTest, press, sees, write } from "./browser.mjs";
import { server } from "./server.mjs";

pageTest("rules that share a file are all met in Try it, and in a rehearsal that names its case", async (page) => {
  const sentences = [
    "Deploys require the latest eval score for `quality` to be at least 0.8.",
    "Deploys require the latest eval score for `safety` to be at least 0.9.",
    "Deploys require CARD.md to mention `owner`.",
    "Deploys require CARD.md to mention `risks`.",
  ];
  await write(page, sentences.join("\n\n"), "4 of 4");
  await sees(page, "#results", "eval-safety");
  await sees(page, "#outcome", "No rule objects");
  await press(page, "Compile and judge");
  await ends(page, "#verdict", "ACCEPTED");
  await sees(page, ".coverage thead", /agents-cli.*gcloud.*terraform/);
  await press(page, "Rehearse the deploy");
  const banner = await ends(page, "#extra", "REHEARSED");
  for (const part of [/The case.*deploy --deployment-target/, /quality/, /safety/, /CARD\.md holds About \w+\. About \w+\./]) assert.match(banner, part);
  await sees(page, "#extra .note", "Faked: gcloud run deploy");
});

pageTest("kept cases show their values, and a case that cannot be made is refused", async (page) => {
  await write(page, "Only deploy from the main branch.\n\nRefuse deploys when `spent` in `costs.json` exceeds 900.\n", "2 of 2");
  for (const spent of [901, 902]) {
    await page.getByLabel("costs.json", { exact: true }).fill(`{"spent": ${spent}}`);
    await sees(page, "#results", String(spent));
    await page.locator("#results li", { hasText: String(spent) }).getByRole("button").click();
    await sees(page, "#kept li", `costs.json holds {"spent": ${spent}}`);
  }
  await page.getByLabel("Branch", { exact: true }).fill("main ");
  await sees(page, "#outcome", '"main " cannot name a branch');
  assert.equal(await page.locator("#results li").count(), 0);
  const { rules } = await server.call("draft", { policy: "Only deploy from the main branch." });
  const kept = await server.call("keep", { rules, rule: "branch", case: { expect: "allow", run: "deploy", git: { branch: "main " } } });
  assert.match(kept.error, /cannot name a branch/);

  await page.getByLabel("Branch", { exact: true }).fill("main");
  await sees(page, "#outcome", "BLOCKED");
  await page.getByLabel("Date and time").press("Backspace");
  await sees(page, "#outcome", "Finish the date and time");
});

pageTest("another tool's deploy and an agent's calls are decided by the rules in the editor", async (page) => {
  const policy = "Deploys must not use more than 10 max instances.\n\nAgents may not read `notes/private.txt`.\n\nAgents must never commit on the main branch.\n";
  await write(page, policy, "3 of 3");
  await sees(page, "#rules", "private.txt");
  const command = page.getByLabel("Command", { exact: true });
  await page.getByLabel("Who acts").selectOption("tool");
  await sees(page, "#outcome", "gcloud run deploy is blocked by 1 rule");
  await press(page, "terraform apply plan.json");
  await sees(page, "#results", /google_cloud_run_v2_service\.shop.*20/);
  await command.fill("gcloud run deploy shop --source . --max-instances 3");
  await sees(page, "#outcome", "ALLOWED");

  await page.getByLabel("Who acts").selectOption("runs");
  await command.fill("git commit -m change");
  await sees(page, "#outcome", "The agent is refused");
  await page.getByLabel("Branch", { exact: true }).fill("work");
  await sees(page, "#outcome", "ALLOWED");
  await command.fill("agents-cli deploy --max-instances 11");
  await sees(page, "#results", /max-instances.*11/);

  await page.getByLabel("Who acts").selectOption("reads");
  await sees(page, "#results", /reads notes\/private\.txt/);
  await isAccessible(page);
  await page.getByLabel("Who acts").selectOption("edits");
  await sees(page, "#outcome", "ALLOWED");
  await page.getByLabel("Path").fill("policy.rules.yaml");
  await sees(page, "#results", "safeguard");
});
