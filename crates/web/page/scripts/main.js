// Starts each part of the page, and opens the draft that was open last.

import { call } from "./api.js";
import { startCase } from "./case.js";
import { startHosts } from "./coverage.js";
import { startDecision } from "./decision.js";
import { load, startDocument } from "./document.js";
import { find } from "./dom.js";
import { startDrafting } from "./drafting.js";
import { startEditor } from "./editor.js";
import { startExtras } from "./extras.js";
import { startFiles } from "./files.js";
import { startHandover } from "./handover.js";
import { offerModels, startHeader } from "./header.js";
import { startHindsight } from "./hindsight.js";
import { startHistory } from "./history.js";
import { startInherited } from "./inherited.js";
import { startLifecycle } from "./lifecycle.js";
import { startMargin } from "./margin.js";
import { notify, showFault, startNotices } from "./notices.js";
import { startPhrasebook } from "./phrasebook.js";
import { startRationale } from "./rationale.js";
import { startReadings } from "./readings.js";
import { startRules } from "./rules.js";
import { startSetup } from "./setup.js";
import { startShelf } from "./shelf.js";
import { update } from "./state.js";
import { startSuggestions } from "./suggestions.js";
import { startTabs } from "./tabs.js";
import { startVerdict } from "./verdict.js";

startNotices();
startTabs("policy-tabs");
startTabs("written-tabs");
startHeader();
startSetup();
startDocument();
startDrafting();
startShelf();
startEditor();
startMargin();
startReadings();
startInherited();
startSuggestions();
startLifecycle();
startRules();
startFiles();
startRationale();
startHandover();
startVerdict();
startHosts();
startExtras();
startCase();
startDecision();
startHistory();
startHindsight();

try {
  const workbench = await call("workbench");
  const { documents, starters, choices, notices } = workbench;
  notices.forEach(notify);
  update({ workbench, hosts: choices.hosts ?? [] });
  await load([...documents, ...starters].find((name) => name === choices.open) ?? documents[0]);
  update({ status: await call("status") });
  await Promise.all([startPhrasebook(), offerModels()]);
} catch (error) {
  find("cli").hidden = true;
  showFault(error);
}
