//! A package's permission policy, as it is written.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Policy {
    pub allow_list: Vec<String>,
    pub deny_list: Vec<String>,
    pub whitelist: Vec<String>,
    pub blacklist: Vec<String>,
    pub rules: Vec<PolicyRule>,
    pub allow_patterns: Vec<ToolPattern>,
    pub deny_patterns: Vec<ToolPattern>,
    pub available_tools: Vec<ToolPattern>,
    pub excluded_tools: Vec<ToolPattern>,
    pub all_paths_allowed: Option<bool>,
    /// Checked and unused: no tool takes a URL.
    pub all_urls_allowed: Option<bool>,
    #[serde(rename = "mode", deserialize_with = "forbidden")]
    _mode: (),
    #[serde(rename = "rememberSession", deserialize_with = "forbidden")]
    _remember_session: (),
}

#[derive(Debug, Deserialize)]
#[non_exhaustive]
pub struct PolicyRule {
    pub tool: String,
    pub pattern: Option<String>,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Allow,
    Deny,
    /// Has no effect, as in Autohand.
    Prompt,
}

#[derive(Debug, Deserialize)]
#[non_exhaustive]
pub struct ToolPattern {
    #[serde(deserialize_with = "super::text::filled")]
    pub kind: String,
    pub argument: Option<String>,
}

fn forbidden<'de, D: Deserializer<'de>>(_: D) -> Result<(), D::Error> {
    Err(D::Error::custom(
        "a package cannot set the permission mode or how decisions are remembered",
    ))
}
