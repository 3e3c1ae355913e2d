// The tests run one after another and share a server, because warming its judge takes seconds.

import "./ndjson.mjs";
import "./admission.mjs";
import "./api.mjs";
import "./flow.mjs";
import "./editing.mjs";
import "./rules.mjs";
import "./keeping.mjs";
import "./saving.mjs";
import "./trying.mjs";
import "./history.mjs";
import "./layout.mjs";
import "./surroundings.mjs";
import "./cancelling.mjs";
