// A sample of every kind of sentence that needs no model.

import { call } from "./api.js";
import { button, empty, fill, find, icon, make } from "./dom.js";
import { addSentence } from "./editor.js";

export async function startPhrasebook() {
  const filter = /** @type {HTMLInputElement} */ (find("phrase-filter"));
  const { kinds } = await call("phrasebook");
  const show = () => {
    const wanted = filter.value.trim().toLowerCase();
    const groups = kinds.flatMap(({ about, samples }) => {
      const found = samples.filter((sample) => `${about} ${sample}`.toLowerCase().includes(wanted));
      const adders = found.map((sample) => button({ class: "quiet" }, () => addSentence(sample), icon("plus"), sample));
      return found.length ? [make("div", { class: "kind" }, make("h3", {}, about), make("div", { class: "ways" }, ...adders))] : [];
    });
    fill(find("phrases"), ...groups, !groups.length && empty("No sample has that", "A model can draft sentences that the phrasebook cannot read."));
  };
  filter.addEventListener("input", show);
  show();
}
