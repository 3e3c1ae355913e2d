import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";

import { comeBack, isAccessible, pageTest, press, sees, write } from "./browser.mjs";
import { folder, gatewright, withFiles } from "./server.mjs";

const POLICY = "- Deploys must not use more than 10 max instances.\n- Only deploy to us-east1.\n";

function rows(page) {
  return page.locator("#decisions tbody tr").evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent).join(" ")));
}

pageTest("history charts this project's decisions, lists its waivers, and is decided again by the draft", async (page) => {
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

  await sees(page, "#replay", "Of 3 deploys, it would have stopped 0 that went ahead, and let through 0");
  await write(page, POLICY.replace("10", "5"), "2 of 2");
  await sees(page, "#replay", /stopped 1 that went ahead, and let through 0.*max-instances.*2 of 3/s);
  await write(page, POLICY.replace("10", "20"), "2 of 2");
  await sees(page, "#replay", "stopped 0 that went ahead, and let through 1");

  await sees(page, "#waivers", "No rule is waived");
  assert.equal(gatewright("waive", "region", "--for", "24h", "--reason", "<b>Moving</b> house", "--by", "Ada").status, 0);
  const entry = (rule, until) => `  - {rule: ${rule}, reason: Old, by: Bo, granted: "2020-01-01", until: "${until}"}\n`;
  fs.appendFileSync("policy.waivers.yaml", entry("max-instances", "2020-01-02") + entry("gone", "2999-01-01"));
  await comeBack(page);
  await sees(page, "#waivers li", /region.*in force.*<b>Moving<\/b> house.*Ada/s);
  await sees(page, "#waivers li", /gone.*does not count.*no rule gone/s);
  assert.equal(await page.locator("#waivers li").count(), 2);
  await isAccessible(page);
}, withFiles({ "policy.md": POLICY }));
