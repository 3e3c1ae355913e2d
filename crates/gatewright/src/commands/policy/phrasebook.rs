//! `gatewright phrasebook`. Its text is Markdown, and is also the manual's reference page.

use anyhow::Result;
use serde_json::json;

use crate::exit::Exit;
use crate::{drafting, output};

pub fn run(json: bool) -> Result<Exit> {
    let book = drafting::phrasebook()?;
    let facts = gatewright_rules::vocabulary();
    if json {
        let facts = facts.iter().map(|(usage, about)| json!({"usage": usage, "about": about}));
        output::json(&json!({"kinds": book.topics(), "facts": facts.collect::<Vec<_>>()}));
        return Ok(Exit::DONE);
    }
    say!(
        "# Reference: sentences and facts\n\nThis is the output of `gatewright phrasebook`.\n\n## Sentences that need no model"
    );
    for kind in book.topics() {
        say!("\n**{}.** {}\n", kind.kind, kind.about);
        kind.samples.iter().for_each(|sample| say!("- {sample}"));
    }
    say!("\n## Facts and functions for rules\n");
    for (usage, about) in facts {
        say!("{}", format!("- `{usage}` {about}").trim_end());
    }
    Ok(Exit::DONE)
}
