import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";

import { comeBack, isAccessible, pageTest, press, sees } from "./browser.mjs";
import { folder, gatewright, withFiles } from "./server.mjs";

const POLICY = "- Deploys must not use more than 10 max instances.\n- Only deploy to us-east1.\n";

function rows(page) {
  return page.locator("#decisions tbody tr").evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent).join(" ")));
}

pageTest("history charts this project's decisions by rule and outcome", async (page) => {
  await sees(page, "#decisions", "No decisions in this period");
  assert.equal(gatewright("draft").status, 0);
  for (const instances of ["2", "8", "11"]) gatewright("check", "--", "deploy", "--region", "us-east1", "--max-instances", instances);
  const cwd = folder();
  fs.copyFileSync("policy.rules.yaml", `${cwd}/policy.rules.yaml`);
  assert.equal(spawnSync("gatewright", ["check", "--", "deploy", "--region", "asia-east1"], { cwd }).status, 1);
  await comeBack(page);
  await sees(page, "#decisions", "All decisions, by day");
  assert.deepEqual(await rows(page), ["All decisions 1 0 0 2", "max-instances 1 0 0 2", "region 0 0 0 3"]);
  assert.match(await page.locator(".bars [role=img]").last().getAttribute("aria-label"), /1 blocked, 2 allowed/);
  await press(page, /^region$/);
  assert.match(await page.locator(".bars [role=img]").last().getAttribute("aria-label"), /: 3 allowed/);
  await isAccessible(page);
}, withFiles({ "policy.md": POLICY }));
