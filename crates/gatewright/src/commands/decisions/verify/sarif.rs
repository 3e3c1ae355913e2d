//! The findings as a SARIF 2.1.0 log.

use std::path::Path;

use gatewright_agents_cli::verify::{CHECKS, Finding, Verified};
use gatewright_rules::facts::manifest;
use serde_json::{Value, json};

pub fn log(projects: &[Verified], here: &Path) -> Value {
    let rules = CHECKS.iter().map(|check| {
        json!({
            "id": check.id,
            "shortDescription": {"text": check.summary},
            "defaultConfiguration": {"level": check.severity},
        })
    });
    let results = projects.iter().flat_map(|verified| {
        verified.findings.iter().map(|finding| result(finding, &verified.project, here))
    });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "gatewright",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Value::from_iter(rules),
            }},
            "results": Value::from_iter(results),
        }],
    })
}

fn result(finding: &Finding, project: &Path, here: &Path) -> Value {
    // Code scanning drops a result that has no place.
    let file = project.join(finding.file.as_deref().unwrap_or(Path::new(manifest::FILE)));
    json!({
        "ruleId": finding.check.id,
        "level": finding.check.severity,
        "message": {"text": format!("{}. Fix: {}.", finding.cause, finding.fix)},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri(super::shortened(&file, here))},
            "region": {"startLine": finding.line.unwrap_or(1)},
        }}],
    })
}

fn uri(path: &Path) -> String {
    let escape = |byte: &u8| match char::from(*byte) {
        c if std::path::is_separator(c) => "/".to_owned(),
        c if c.is_ascii_alphanumeric() || "-._~".contains(c) => c.to_string(),
        _ => format!("%{byte:02X}"),
    };
    let escaped: String = path.as_os_str().as_encoded_bytes().iter().map(escape).collect();
    if path.is_absolute() {
        format!("file:///{}", escaped.trim_start_matches('/'))
    } else {
        escaped
    }
}
