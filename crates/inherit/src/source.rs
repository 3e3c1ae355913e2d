//! Where an inherited policy is, as `extends` spells it: `PLACE//INSIDE#REF`.

use std::path::Path;

/// The names of the other layers, which no inherited one may take.
const RESERVED: [&str; 5] = ["machine", "user", "plugin", "repository", "project"];

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// A git URL, or a folder.
    pub place: String,
    /// A folder or a document within that.
    pub inside: String,
    /// A branch, a tag or a commit.
    pub reference: Option<String>,
}

impl Source {
    pub fn parse(written: &str) -> Result<Self, String> {
        let (whole, reference) = written
            .rsplit_once('#')
            .map_or((written, None), |(whole, reference)| (whole, Some(reference)));
        let start = whole.find("://").map_or(0, |scheme| scheme + "://".len() + 1);
        let cut = whole
            .get(start..)
            .and_then(|rest| rest.find("//"))
            .map_or(whole.len(), |place| start + place);
        let (place, inside) = whole.split_at(cut);
        let login =
            place.split_once("://").and_then(|(_, rest)| rest.split('/').next()?.rsplit_once('@'));
        if login.is_some_and(|(login, _)| {
            login.contains(':') || place.starts_with("http") && login.len() > 30
        }) {
            return Err("the URL holds a password, which would be committed; leave that to git's credential helper".to_owned());
        }
        let is_unusable = |part: &str| {
            part.is_empty() || part.starts_with(['-', '+']) || part.contains(char::is_control)
        };
        if is_unusable(place)
            || reference.is_some_and(|it| is_unusable(it) || it.contains([':', ' ']))
            || inside.split('/').any(|part| part == "..")
        {
            return Err("write it as URL#REF, URL//FOLDER#REF or FOLDER".to_owned());
        }
        Ok(Self {
            place: place.to_owned(),
            inside: inside.trim_matches('/').to_owned(),
            reference: reference.map(str::to_owned),
        })
    }

    /// As git tells them apart: a URL has a colon before any slash.
    pub fn is_a_url(&self) -> bool {
        self.place.split('/').next().is_some_and(|start| start.contains(':'))
            && !Path::new(&self.place).is_absolute()
    }

    /// The name of its layer: `given`, else the last part of `path` that says more than "policy".
    pub fn layer(&self, given: Option<&str>, path: &str) -> String {
        let whole = format!("{path}/{}", self.inside).to_lowercase();
        let parts = whole
            .rsplit(['/', '\\', ':'])
            .map(|part| part.trim_end_matches(".git"))
            .filter(|part| !part.ends_with(".md"));
        let slug = |name: &str| {
            let words = name.split(|it: char| !it.is_ascii_alphanumeric()).map(str::to_lowercase);
            words
                .filter(|word| !["", "policy", "policies"].contains(&word.as_str()))
                .collect::<Vec<_>>()
                .join("-")
        };
        match given.into_iter().chain(parts).map(slug).find(|name| !name.is_empty()) {
            Some(name) if RESERVED.contains(&name.as_str()) => format!("{name}-policy"),
            Some(name) => format!("{name:.60}"),
            None => "inherited".to_owned(),
        }
    }
}

/// The same source at another ref.
pub fn moved(written: &str, reference: &str) -> String {
    format!("{}#{reference}", written.rsplit_once('#').map_or(written, |(whole, _)| whole))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_gives_its_parts_and_its_layer() {
        for (written, is_a_url, inside, layer) in [
            ("https://git.example.com/acme/policy.git#v3", true, "", "acme"),
            ("git@git.example.com:acme/Platform-Policy.git", true, "", "platform"),
            ("file:///srv/rules.git//teams/pay/AGENTS.md#main", true, "teams/pay/AGENTS.md", "pay"),
            ("../user", false, "", "user-policy"),
        ] {
            let source = Source::parse(written).unwrap();
            assert_eq!(
                (source.is_a_url(), &*source.inside, &*source.layer(None, &source.place)),
                (is_a_url, inside, layer)
            );
        }
        for bad in [
            "--upload-pack=x#main",
            "../a#-x",
            "../a#",
            "https://me:secret@example.com/a",
            "../a//../b",
        ] {
            assert!(Source::parse(bad).is_err_and(|cause| !cause.contains("secret")), "{bad}");
        }
    }
}
