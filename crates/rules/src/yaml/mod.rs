//! YAML with the same limits and style everywhere.

mod tree;

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
pub use serde_saphyr::{Error as ReadError, SerializeError as WriteError};
pub use tree::{Shape, Tree};

/// The most values in one document. Each takes up to a few hundred bytes once it is read.
pub(crate) const MAX_VALUES: usize = 2_000_000;

/// Reads one document. Only `true` and `false` are booleans, so a branch may be called `no`.
pub fn read<T: DeserializeOwned>(text: &str) -> Result<T, Box<ReadError>> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        budget: serde_saphyr::budget! {
            max_depth: 64,
            max_nodes: MAX_VALUES,
            max_events: 4 * MAX_VALUES,
            // One anchor may serve every entry of a file. What aliases expand to is still bounded.
            enforce_alias_anchor_ratio: false,
            max_aliases: MAX_VALUES,
            max_merge_keys: MAX_VALUES,
        },
    };
    serde_saphyr::from_str_with_options(text, options).map_err(Box::new)
}

/// Like [`read`], for a document of any shape. Each type that is read adds a copy of the reader to
/// the program, and all callers share this one.
pub fn value(text: &str) -> Result<serde_json::Value, Box<ReadError>> {
    read(text)
}

/// Writes one document, with lists indented and long lines left whole so that diffs stay small.
pub fn write(value: &impl Serialize) -> Result<String, WriteError> {
    let options = serde_saphyr::ser_options! {
        compact_list_indent: false,
        folded_wrap_chars: 1 << 20,
    };
    serde_saphyr::to_string_with_options(value, options)
}

/// For `serialize_with`: a list on one line.
pub fn inline_list<S: Serializer>(list: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serde_saphyr::FlowSeq(list).serialize(serializer)
}

/// For `serialize_with`: a map on one line.
pub fn inline_map<S: Serializer>(map: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serde_saphyr::FlowMap(map).serialize(serializer)
}
