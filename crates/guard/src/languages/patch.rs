//! Finds the files that a patch changes: a unified diff, or the format of Codex's `apply_patch`.

const CODEX_HEADERS: [&str; 4] =
    ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];
const DIFF_HEADERS: [&str; 4] = ["+++ ", "--- ", "rename from ", "rename to "];

pub fn paths(patch: &str) -> Vec<&str> {
    patch.lines().filter_map(path_in).map(str::trim).filter(|path| *path != "/dev/null").collect()
}

fn path_in(line: &str) -> Option<&str> {
    if let Some(path) =
        CODEX_HEADERS.iter().find_map(|header| line.trim_start().strip_prefix(header))
    {
        return Some(path);
    }
    let named = DIFF_HEADERS.iter().find_map(|header| line.strip_prefix(header))?;
    let path = named.split('\t').next()?;
    Some(path.strip_prefix("a/").or(path.strip_prefix("b/")).unwrap_or(path))
}
