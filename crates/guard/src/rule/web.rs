//! The web hosts that a call fetches from.

use gatewright_rules::glob;

use super::{Hit, Match, tools};
use crate::effects::{Effects, Run};
use crate::knowledge::Arguments;
use crate::unknown;

const FETCHERS: &str = "curl|wget|http|https|xh|aria2c|lynx|w3m";
/// The options of curl and wget whose value is no address to fetch.
const CURL_VALUES: &str = "-o --output -H --header -d --data --data-raw --data-binary --json \
    --data-urlencode -F --form -X --request -u --user -A --user-agent -e --referer -b --cookie -c \
    --cookie-jar -T --upload-file -w --write-out -m --max-time -D --dump-header --cacert --cert \
    --key --retry --connect-timeout";
const WGET_VALUES: &str = "-O --output-document -o -P --directory-prefix -U --user-agent --header \
    --referer --post-data -t -T";

#[derive(Debug)]
pub struct Hosts {
    pub named: Vec<String>,
    pub except: Vec<String>,
}

impl Hosts {
    pub(super) fn hits(&self, effects: &Effects) -> Vec<Hit> {
        let mut hits = Vec::new();
        for run in effects.runs.iter().filter(|run| glob::matches_any(FETCHERS, &run.name)) {
            hits.extend(addresses(run).iter().map(|url| self.hit(&run.subject(), url).by(run)));
        }
        let input = tools::input_of(effects, "*");
        let urls = ["url", "urls", "uri"].iter().filter_map(|field| input?.get(field));
        let urls =
            urls.flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
        // Gemini CLI takes the addresses from its prompt.
        let prompt = tools::field(effects, "web_fetch", "prompt").unwrap_or_default();
        let in_prompt = prompt.split_whitespace().filter(|word| word.contains("://"));
        let in_prompt = in_prompt.map(|word| word.trim_matches(|it| "()<>\"',.".contains(it)));
        let all = urls.filter_map(|url| url.as_str()).chain(in_prompt);
        hits.extend(all.map(|url| self.hit("The call", url)));
        hits
    }

    fn hit(&self, subject: &str, url: &str) -> Hit {
        let host = host_of(url);
        let is_among = |patterns: &[String]| {
            let mut patterns = patterns.iter().map(|pattern| pattern.to_lowercase());
            patterns.any(|it| glob::matches(&it, &host) || glob::matches(&format!("*.{it}"), &host))
        };
        let is_loopback = glob::matches_any("localhost|*.localhost|0.0.0.0|[::1]", &host)
            || host.parse::<std::net::Ipv4Addr>().is_ok_and(|address| address.is_loopback());
        let is_local = host.is_empty() || is_loopback && !self.named.contains(&host);
        let certainty = if is_local || is_among(&self.except) {
            Match::No
        } else if host.contains(unknown::is_mark) {
            Match::Maybe
        } else if is_among(&self.named) {
            Match::Yes
        } else {
            Match::No
        };
        let verb = if certainty == Match::Yes { "fetches" } else { "may fetch" };
        let host = unknown::shown(&host);
        Hit::new(certainty, format!("{subject} {verb} from {host}")).with("host", host)
    }
}

fn addresses(run: &Run) -> Vec<String> {
    let values = if run.name == "wget" { WGET_VALUES } else { CURL_VALUES };
    let arguments =
        Arguments::taking(&run.arguments, &values.split_whitespace().collect::<Vec<_>>());
    let is_address = |word: &str, is_doubtful: bool| {
        let is_bare_host =
            !word.starts_with(['.', '/']) && !word.contains('=') && host_of(word).contains('.');
        word.contains("://") || is_bare_host || !is_doubtful && word.starts_with(unknown::is_open)
    };
    let given = arguments.values("--url");
    let is_last = |place| arguments.operands.last().is_some_and(|last| last.position == place);
    let operands = arguments.operands.iter();
    let operands = operands.filter(|it| is_address(it.text, it.doubtful && !is_last(it.position)));
    operands.map(|operand| operand.text).chain(given).map(str::to_owned).collect()
}

/// As a browser reads it: a backslash ends the host, and a user's name comes before the last `@`.
fn host_of(url: &str) -> String {
    let is_scheme = |start: &str| start.chars().all(|it| it.is_ascii_alphanumeric() || it == '+');
    let rest = url.trim().split_once("://").filter(|(start, _)| is_scheme(start));
    let rest = rest.map_or(url.trim(), |(_, rest)| rest);
    let authority = rest.split(['/', '\\', '?', '#']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    let host = match host.find(']') {
        Some(end) => host.get(..=end),
        None => host.split(':').next(),
    };
    host.unwrap_or_default().trim_end_matches('.').to_lowercase()
}
