//! Runs git, and reads the addresses of its remotes.

use std::io;
use std::process::{Command, Stdio};

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("cannot run git: {0}")]
    Missing(#[from] io::Error),
    #[error("the project is not a git repository")]
    NoRepository,
    /// With the first line of its complaint.
    #[error("git failed: {0}")]
    Failed(String),
}

/// A remote's URL without its user and password. CI systems put a token there.
pub fn without_credentials(url: &str) -> String {
    match url.split_once("://").zip(url.rsplit_once('@')) {
        Some(((scheme, _), (_, address))) => format!("{scheme}://{address}"),
        None => url.to_owned(),
    }
}

/// The path in a remote's URL, which is the same over SSH and HTTPS.
pub fn repository_in(url: &str) -> String {
    let url = without_credentials(url);
    let path = match url.split_once("://") {
        Some((_, address)) => address.split_once('/').map_or("", |(_, path)| path),
        None => url.rsplit(':').next().unwrap_or(&url),
    };
    path.trim_end_matches(".git").trim_matches('/').to_lowercase()
}

/// What a git command printed.
pub fn output_of(git: &mut Command) -> Result<String, GitError> {
    let output = git.stdin(Stdio::null()).output()?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    match String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default() {
        line if line.contains("not a git repository") => Err(GitError::NoRepository),
        line => Err(GitError::Failed(line.to_owned())),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_repository_has_one_name_however_it_was_cloned() {
        for url in [
            "git@example.com:Acme/shop.git",
            "https://ci:a/b@example.com/acme/shop",
            "ssh://git@example.com:22/acme/shop.git",
        ] {
            assert_eq!(super::repository_in(url), "acme/shop");
        }
    }

    #[test]
    fn a_token_in_the_remote_is_left_out() {
        let told = super::without_credentials("https://ci:token@git.example.com/acme/shop.git\n");
        assert_eq!(told, "https://git.example.com/acme/shop.git\n");
    }
}
