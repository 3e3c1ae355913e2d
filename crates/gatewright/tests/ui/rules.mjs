import assert from "node:assert/strict";
import fs from "node:fs";

import { editRule, holds, isAccessible, pageTest, press, save, sees, write } from "./browser.mjs";
import { gatewright } from "./server.mjs";

const POLICY = "- Deploys must not use more than 10 max instances.\n- Only deploy to us-east1.\n";

pageTest("a rule is edited in place, with the checker's errors under it", async (page) => {
  await write(page, POLICY, "2 of 2");
  await editRule(page, "max-instances", "flags.max_instances <=", "flags.max_instanses <=");
  await sees(page, ".editing .notice", /max_instanses.*max_instances/s);
  await sees(page, "#tally", "The rules have a mistake");
  assert.ok(await page.isDisabled("#save"));
  await isAccessible(page);
  await press(page, "Done");
  await sees(page, "[data-rule=max-instances] .notice", "max_instanses");

  await editRule(page, "max-instances", "level: block", "level: [");
  await sees(page, ".editing .notice", "not a valid rules file");
  await press(page, "Done");
  await editRule(page, "max-instances", /level: \[(.*)max_instanses/s, "level: warn$1max_instances");
  await sees(page, "#readings", "Warns about deploy");
  await page.getByRole("tab", { name: "Rationale" }).click();
  await sees(page, "#rationale li", "Warns about deploy unless");
  assert.doesNotMatch(await page.locator("#rationale li").first().innerText(), /blocks/i);
});

pageTest("an edited rule that outlives its sentence is read back, and rules can be deleted and brought back", async (page) => {
  await write(page, POLICY, "2 of 2");
  await editRule(page, "max-instances", "<= 10", "<= 5");
  await press(page, "Done");
  await write(page, POLICY.replace("10", "20"), "2 of 2 sentences enforced, and 1 rule with no sentence");
  await sees(page, "#unlisted", "flags.max_instances <= 5");
  await press(page, "Delete the rule max-instances");
  await sees(page, "#tally", /2 of 2 sentences enforced$/);
  assert.doesNotMatch(await page.textContent("#rules"), /<= 5/);

  await press(page, "Delete region");
  await sees(page, "#tally", "1 of 1");
  await holds(page, "- Deploys must not use more than 20 max instances.\n");
  await press(page, "Undo");
  await press(page, "Undo");
  await sees(page, "#tally", "2 of 2 sentences enforced, and 1 rule");
  await press(page, "Redo");
  await sees(page, "#tally", /2 of 2 sentences enforced$/);
});

pageTest("inherited rules are fetched on a click, shown and tried, and cannot be edited", async (page) => {
  fs.mkdirSync("acme");
  fs.writeFileSync("acme/policy.md", "Only deploy to us-east1.\n");
  await write(page, "---\nextends: ./acme\n---\n\nDeploys must not use more than 10 max instances.\n", "not fetched");
  await press(page, "Fetch it");
  await sees(page, "#tally", "1 of 1 sentence enforced, beside 1 inherited rule");
  await sees(page, "#inherited", /Inherited from acme.*acme\/region.*--region is not us-east1/s);
  await page.getByLabel("Command", { exact: true }).fill("deploy --region asia-east1");
  await sees(page, "#results li:has(.badge.bad)", "acme/region");
  await sees(page, '[data-rule="acme/region"]', "Inherited");
  assert.equal(await page.getByRole("button", { name: /acme\/region/ }).count(), 0);
  await isAccessible(page);
  await save(page);
  assert.match(gatewright("check", "--", "deploy", "--region", "asia-east1").stdout, /BLOCK +acme\/region/);

  await press(page, "Edit the whole file");
  const file = page.getByLabel("The rules file");
  await file.fill((await file.inputValue()).replace("level: block", "level: warn"));
  await sees(page, ".editing .notice", "a project can only add to it");
  assert.ok(await page.isDisabled("#save"));
});
