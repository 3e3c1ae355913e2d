// Runs on a thread of its own, so that even code stuck in a loop does not outlive Gatewright.

import { workerData as parent } from "node:worker_threads";

setInterval(() => process.ppid !== parent && process.kill(0, "SIGKILL"), 1000);
