use gatewright_testkit::Scratch;
use serde_json::json;

use crate::{output, scratch};

fn tree() -> Scratch {
    let scratch = scratch();
    for file in ["src/deep/c.ts", "src/b.ts", "charts.js", "z.ts", ".git/x.ts"] {
        scratch.write(file, "12345");
    }
    std::os::unix::fs::symlink("src", scratch.path("link")).unwrap();
    scratch
}

#[test]
fn listings_are_ordered_filtered_and_capped() {
    let scratch = tree();
    for (mut input, names, truncated, unopened) in [
        (json!({"recursive": false}), "charts.js link src z.ts", false, 0),
        (json!({"recursive": true}), "charts.js link src b.ts deep c.ts z.ts", false, 0),
        (json!({"recursive": true, "maxDepth": 1}), "charts.js link src b.ts deep z.ts", false, 1),
        (
            json!({"recursive": true, "pattern": "*.ts", "maxEntries": 3}),
            "b.ts c.ts z.ts",
            false,
            0,
        ),
        (json!({"recursive": true, "pattern": "*.ts", "maxEntries": 2}), "b.ts c.ts", true, 0),
        (json!({"recursive": true, "pattern": "src/*.ts"}), "b.ts", false, 0),
        (json!({"recursive": true, "pattern": "x.*", "showHidden": true}), "x.ts", false, 0),
    ] {
        input["path"] = ".".into();
        let listing = output(&scratch, "list_directory", input);
        let entries = listing["entries"].as_array().unwrap();
        let found: Vec<_> = entries.iter().map(|entry| entry["name"].as_str().unwrap()).collect();
        assert_eq!(found.join(" "), names);
        let summary = json!([listing["count"], listing["truncated"], listing["unopened"]]);
        assert_eq!(summary, json!([found.len(), truncated, unopened]), "{names}");
    }
}

#[test]
fn entries_have_a_kind_and_on_request_stats() {
    let scratch = tree();
    let entries = output(&scratch, "list_directory", json!({"path": "."}))["entries"].take();
    assert_eq!(
        entries[0],
        json!({"name": "charts.js", "path": scratch.path("charts.js"), "type": "file", "extension": ".js"})
    );
    assert_eq!(
        entries[1],
        json!({"name": "link", "path": scratch.path("link"), "type": "symlink"})
    );

    let listing = output(&scratch, "list_directory", json!({"path": "src", "includeStats": true}));
    assert_eq!(listing["entries"][0]["size"], 5);
    listing["entries"][0]["modifiedAt"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
}
