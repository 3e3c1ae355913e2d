// The tests run one after another and share a server, because warming its judge takes seconds.

import "./ndjson.mjs";
import "./admission.mjs";
import "./api.mjs";
import "./flow.mjs";
import "./editing.mjs";
import "./layout.mjs";
import "./surroundings.mjs";
import "./cancelling.mjs";
