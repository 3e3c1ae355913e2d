// The install line and the download, which only accepted rules get.

import { post } from "./api.js";
import { copies, disable, find, make, onPress } from "./dom.js";
import { isAccepted, state, watch } from "./state.js";

export function startHandover() {
  copies(find("copy-install"), () => state.view.written?.install ?? "");
  onPress(find("download"), download);
  watch(["view", "accepted"], () => {
    const line = isAccepted() && state.view.written?.install;
    Object.assign(find("install-line"), {
      textContent: line || "Compile to get the install line",
      title: line || "",
      className: line ? "" : "soft",
    });
    Object.assign(find("standing"), {
      hidden: !state.view.written,
      textContent: line ? "Accepted" : "Not judged yet",
      className: `badge ${line ? "good" : "plain"}`,
    });
    for (const id of ["copy-install", "download"]) disable(find(id), !line && "Compile the policy first");
  });
}

async function download() {
  const href = URL.createObjectURL(await (await post("download", { ...state.view.document })).blob());
  make("a", { href, download: "policy.zip" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
