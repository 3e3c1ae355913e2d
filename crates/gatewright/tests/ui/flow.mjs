import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";

import { download, ends, isAccessible, pageTest, press, sees, write } from "./browser.mjs";
import { CARD_POLICY } from "./server.mjs";

pageTest("a newcomer compiles the first example, and tries cases", async (page) => {
  await sees(page, "#cli", /agents-cli 1\.11\.0\s*17 commands/);
  await sees(page, "#readings", "Blocks deploy when --max-instances is more than 10.");
  await sees(page, "#lifecycle .gated", "4 rules");
  assert.deepEqual(await page.locator("#lifecycle .gated code").allInnerTexts(), ["deploy"]);
  const tabs = { Manifest: "agents-cli-extension/v1alpha1", Scripts: "No scripts", "Data files": "612.4", Rationale: "Requires flags.max_instances <= 10" };
  for (const [name, text] of Object.entries(tabs)) {
    await page.getByRole("tab", { name }).click();
    await sees(page, "#written-panel .pane:visible", text);
  }

  await sees(page, "#outcome", "deploy is blocked by 1 rule");
  await page.getByLabel("budget.json", { exact: true }).fill('{"projected_spend": 123, "monthly_budget": 500}');
  await sees(page, "#outcome", "ALLOWED");
  await page.getByLabel("Command", { exact: true }).fill("deploy --max-instances 77");
  await sees(page, "#results li:has(.badge.bad) .values", /flags\.max_instances\s*77/);
  await press(page, "Keep as example of max-instances");
  await sees(page, "#kept", "max-instances must object to deploy --max-instances 77");
  // Neither the file nor the time bears on this rule, so neither is kept.
  assert.match(await page.textContent("#rules"), /run: deploy --max-instances 77\s*drafted:/);

  await press(page, "Compile and judge");
  assert.match(await ends(page, "#verdict", "ACCEPTED"), /hands deploy to the extension, and 12 examples/);
  await sees(page, "#verdict .step", /--max-instances 77\s*exit 1\s*\d+\.\d\d s.*BLOCK/s);
  await sees(page, "#verdict .step:last-child", /claims 'login', which cannot be overridden/);
  await isAccessible(page);

  await press(page, "Run the gated command");
  await ends(page, "#extra", "BLOCKED");
  await sees(page, "#extra .output", /projected_spend is 123.*max-instances is 77/s);

  await press(page, "Remove this example");
  await sees(page, ".stale:visible", "The rules have changed");
  assert.ok(await page.isDisabled("#copy-install"));
  assert.deepEqual(fs.readdirSync("."), ["Dockerfile", "agents-cli-manifest.yaml"]);
});

pageTest("the download is in step, and the bypass is shown", async (page) => {
  await write(page, CARD_POLICY, "1 of 1");
  assert.ok(await page.isDisabled("#copy-install"));
  await press(page, "Compile and judge");
  await ends(page, "#verdict", "ACCEPTED");

  await sees(page, "#install-line", "gatewright apply");
  const cwd = await download(page);
  execFileSync("gatewright", ["compile", "--locked"], { cwd, stdio: "pipe" });

  await page.getByLabel("CARD.md is missing").check();
  await sees(page, "#outcome", "BLOCKED");
  await press(page, "Show the bypass");
  await ends(page, "#extra", "BYPASSED");
  await sees(page, "#extra .step", "AGENTS_CLI_DISABLE_OVERRIDES=1 agents-cli publish");
  assert.doesNotMatch(await page.innerText("#extra .output"), /via extension|BLOCK/);
});

pageTest("the CLI's rejection is shown in its own words", async (page) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await sees(page, "#tally", "4 of 4");
  await press(page, "A rejection");
  await sees(page, "#readings", "agents-cli reserves login");
  await press(page, "Compile and judge");
  await ends(page, "#verdict", "REJECTED");
  await sees(page, "#verdict .step:has(.mark.bad)", /exit 1.*cannot be overridden/s);
  await sees(page, "#standing", "Rejected");
  assert.deepEqual(fs.readdirSync(await download(page)), ["policy.md"]);
  await isAccessible(page);
});

pageTest("a policy that is only about agents is judged by their hosts, and by nothing else", async (page) => {
  await write(page, "Agents must ask before running git push.", "1 of 1");
  await sees(page, "#rules", "agent_rules");
  assert.match(await page.textContent("#rationale"), /Makes agents ask before running git push/);
  await press(page, "Compile and judge");
  assert.match(await ends(page, "#verdict", "NOT JUDGED"), /Tick one above/);
  assert.ok(await page.isDisabled("#apply"));

  await page.getByLabel("claude").check();
  await press(page, "Compile and judge");
  assert.match(await ends(page, "#verdict", "ACCEPTED"), /claude ran a harmless call/);
  await sees(page, "#verdict .step", /claude stops this.*git push/s);
  assert.deepEqual(await page.locator(".coverage :is(th, td)").allInnerTexts(), ["Sentence", "agents-cli", "claude", "Agents must ask before running git push.", "–", "holds"]);
  await sees(page, ".coverage", "claude plugin");
  await isAccessible(page);
  assert.deepEqual(fs.readdirSync(`${await download(page)}/out`), ["policy-claude"]);
});
