//! The page's files, which are part of the binary.

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embedded![
    "icon.svg",
    "index.html",
    "scripts/api.js",
    "scripts/callers.js",
    "scripts/case.js",
    "scripts/coverage.js",
    "scripts/decision.js",
    "scripts/dialog.js",
    "scripts/document.js",
    "scripts/dom.js",
    "scripts/drafting.js",
    "scripts/editor.js",
    "scripts/extras.js",
    "scripts/files.js",
    "scripts/handover.js",
    "scripts/header.js",
    "scripts/hindsight.js",
    "scripts/history.js",
    "scripts/inherited.js",
    "scripts/lifecycle.js",
    "scripts/main.js",
    "scripts/margin.js",
    "scripts/ndjson.js",
    "scripts/notices.js",
    "scripts/phrasebook.js",
    "scripts/places.js",
    "scripts/questions.js",
    "scripts/rationale.js",
    "scripts/readings.js",
    "scripts/rules.js",
    "scripts/run.js",
    "scripts/saving.js",
    "scripts/setup.js",
    "scripts/shelf.js",
    "scripts/state.js",
    "scripts/steps.js",
    "scripts/suggestions.js",
    "scripts/tabs.js",
    "scripts/verdict.js",
    "scripts/words.js",
    "styles/base.css",
    "styles/history.css",
    "styles/layout.css",
    "styles/policy.css",
    "styles/trial.css",
    "styles/verdict.css",
    "styles/written.css",
];

/// The media type and text of the file at a URL's path.
pub fn file(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let kind = match name.rsplit_once('.')?.1 {
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    Some((kind, text))
}
