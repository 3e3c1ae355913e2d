//! The newest results that `agents-cli eval grade` wrote.

use serde_json::Value as Json;

use super::data;
use crate::words;
use crate::world::World;

pub const FOLDER: &str = "artifacts/grade_results";

pub struct Results {
    pub path: String,
    document: Json,
}

/// The CLI puts the time in the name, which unlike a file's date survives a clone.
pub fn latest(world: &dyn World) -> Result<Results, String> {
    let is_result = |name: &String| {
        name.ends_with(".json")
            && name
                .strip_prefix("results_")
                .is_some_and(|time| time.starts_with(|c: char| c.is_ascii_digit()))
    };
    let none = || format!("there are no eval results in {FOLDER}");
    let path = format!(
        "{FOLDER}/{}",
        world.list(FOLDER).into_iter().filter(is_result).max().ok_or_else(none)?
    );
    let document = data::json(&path, &world.read(&path)?.ok_or_else(none)?)?;
    Ok(Results { path, document })
}

impl Results {
    fn summaries(&self) -> impl Iterator<Item = (&str, &Json)> {
        let all =
            self.document.get("summary_metrics").and_then(Json::as_array).into_iter().flatten();
        all.filter_map(|summary| Some((summary.get("metric_name")?.as_str()?, summary)))
    }

    pub fn metrics(&self) -> Vec<&str> {
        self.summaries().map(|(name, _)| name).collect()
    }

    /// One figure of a metric's summary, such as `mean_score`.
    pub fn figure(&self, metric: &str, figure: &str) -> Result<Json, String> {
        let Some((_, summary)) = self.summaries().find(|(name, _)| *name == metric) else {
            return Err(format!(
                "{} has no metric {metric}; {}",
                self.path,
                words::suggestion(metric, self.metrics())
            ));
        };
        let found = summary.get(figure).filter(|value| value.is_number()).cloned();
        found.ok_or_else(|| format!("{} has no {figure} for {metric}", self.path))
    }

    pub fn created(&self) -> Result<&str, String> {
        let time = self.document.pointer("/metadata/creation_timestamp").and_then(Json::as_str);
        time.ok_or_else(|| format!("{} does not say when it was made", self.path))
    }
}
