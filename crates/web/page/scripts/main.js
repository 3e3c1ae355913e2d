// Starts each part of the page, and shows any failure that none of them dealt with.

import { call } from "./api.js";
import { startCase } from "./case.js";
import { startDecision } from "./decision.js";
import { fill, find, withCode } from "./dom.js";
import { openDocument } from "./drafting.js";
import { startEditor } from "./editor.js";
import { startExtras } from "./extras.js";
import { startFiles } from "./files.js";
import { startHandover } from "./handover.js";
import { offerModels, startHeader } from "./header.js";
import { startLifecycle } from "./lifecycle.js";
import { startPhrasebook } from "./phrasebook.js";
import { startRationale } from "./rationale.js";
import { startReadings } from "./readings.js";
import { startSetup } from "./setup.js";
import { update, watch } from "./state.js";
import { startSuggestions } from "./suggestions.js";
import { startTabs } from "./tabs.js";
import { startVerdict } from "./verdict.js";
import { messageOf, sentence } from "./words.js";

/** @param {unknown} error */
function showFault(error) {
  fill(find("fault"), ...withCode(sentence(messageOf(error))));
  find("fault").hidden = false;
}

addEventListener("unhandledrejection", (event) => showFault(event.reason));
watch(["view"], () => (find("fault").hidden = true));

startTabs("policy-tabs");
startTabs("written-tabs");
startHeader();
startSetup();
startEditor();
startReadings();
startSuggestions();
startLifecycle();
startFiles();
startRationale();
startHandover();
startVerdict();
startExtras();
startCase();
startDecision();

try {
  const status = await call("status");
  update({ status });
  openDocument(status.project);
  await Promise.all([startPhrasebook(), offerModels()]);
  if (status.project.problem) showFault(status.project.problem);
} catch (error) {
  find("cli").hidden = true;
  showFault(error);
}
