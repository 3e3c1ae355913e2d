//! Finds the files that a patch changes: a unified diff, or the format of Codex's `apply_patch`.

const CODEX_HEADERS: [&str; 4] =
    ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];

pub fn paths(patch: &str) -> Vec<&str> {
    let path = |line| {
        let line: &str = line;
        let in_diff = || {
            let named = ["+++ ", "--- ", "rename from ", "rename to "]
                .iter()
                .find_map(|start| line.strip_prefix(start))?;
            let path = named.split('\t').next()?;
            path.strip_prefix("a/").or(path.strip_prefix("b/")).or(Some(path))
        };
        CODEX_HEADERS
            .iter()
            .find_map(|header| line.trim_start().strip_prefix(header))
            .or_else(in_diff)
    };
    patch.lines().filter_map(path).map(str::trim).filter(|path| *path != "/dev/null").collect()
}
