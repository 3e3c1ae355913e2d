//! Whether a command is a whole run of the one that a rule needs. This errs on the narrow side.

use std::path::Path;

use gatewright_rules::glob;

use super::call::FOLDER_OPTIONS;
use crate::effects::Run;
use crate::knowledge::{self, Arguments};
use crate::{lists, unknown};

/// With these, a command checks nothing or passes whatever it finds.
const IDLE: &str = "--help|-h|--version|--dry-run|--list*|--collect-only|--co|--no-run|\
    --exit-zero|--if-present|--print-config|--showConfig|--init|--ignore-errors|--just-print";
/// With these, a test runner runs only some of the tests.
const NARROWING: &str = "-k|-t|-g|-run|--grep|--filter|--testNamePattern|--testPathPattern*|\
    --test|--tests|--example|--lf|--last-failed|--deselect|--onlyChanged|--changed";
const TESTS: &str = "*test*|*spec*|jest|mocha|ava|tox|nox|phpunit";
/// Words that only say where to find the program that follows.
const LAUNCHERS: [&[&str]; 4] = [&["npx"], &["bunx"], &["pnpm", "exec"], &["python", "-m"]];

#[derive(Debug)]
pub struct Needed {
    words: Vec<String>,
}

impl Needed {
    pub fn new(command: &str) -> Self {
        let mut words = lists::words(command).into_iter();
        let (name, leading) =
            knowledge::usual_name(&knowledge::program_name(&words.next().unwrap_or_default()));
        Self { words: usual(name, leading.into_iter().chain(words).collect()) }
    }

    pub fn is_met_by(&self, run: &Run, folder: &Path) -> bool {
        let Some((program, wanted)) = self.words.split_first() else { return false };
        let given = usual(run.name.clone(), run.arguments.clone());
        let Some((_, given)) = given.split_first().filter(|(name, _)| *name == program) else {
            return false;
        };
        let (wanted, given) = (sort(wanted), sort(given));
        let has_option = |name: &str, value: Option<&str>| {
            given
                .options
                .iter()
                .any(|it| it.name == name && (value.is_none() || given.value_of(it) == value))
        };
        let is_cluster = |name: &str| name.len() > 2 && !name.starts_with("--");
        let has_options =
            wanted.options.iter().all(|it| has_option(&it.name, it.value) || is_cluster(&it.name));
        let added = |names: &str| {
            let typed = given.words.iter().filter(|word| !wanted.words.contains(word));
            typed.filter_map(|word| word.split('=').next()).any(|it| glob::matches_any(names, it))
        };
        let Some(further) = further_operands(&wanted, &given, program == "make") else {
            return false;
        };
        let is_test = self.words.iter().take(3).any(|word| glob::matches_any(TESTS, word));
        let is_everything = |word: &&str| {
            matches!(*word, "." | "./..." | "run")
                || folder.join(word).is_dir() && !word.trim_matches(['.', '/']).contains('/')
        };
        let is_part = is_test
            && program != "make"
            && (added(NARROWING) || !further.iter().all(is_everything));
        let is_idle = added(IDLE) || program == "make" && added("-n|-i|-q|-t");
        has_options && !is_part && !is_idle && !given.words.concat().contains(unknown::is_open)
    }
}

/// The words of a command, with `npm run test` as `npm test` and `npx eslint` as `eslint`.
fn usual(name: String, arguments: Vec<String>) -> Vec<String> {
    let mut words: Vec<String> =
        [name].into_iter().chain(arguments).filter(|it| it != "--").collect();
    let is_start = |start: &&&[&str]| {
        words.len() > start.len() && words.iter().zip(**start).all(|(a, b)| a == b)
    };
    let is_shell = |word: &String| matches!(word.as_str(), "sh" | "bash");
    let skipped = LAUNCHERS.iter().find(is_start).map(|start| start.len());
    let skipped = skipped.or(words.first().is_some_and(is_shell).then_some(1));
    if let Some(count) =
        skipped.filter(|count| words.get(*count).is_some_and(|it| !it.starts_with('-')))
    {
        words.drain(..count);
        words.iter_mut().take(1).for_each(|program| *program = knowledge::program_name(program));
    }
    if words.first().is_some_and(|name| glob::matches_any("npm|pnpm|yarn|bun", name)) {
        let is_npm = words.first().is_some_and(|name| name == "npm");
        // `bun test` is Bun's own runner, and not the project's script.
        let is_own = words.starts_with(&["bun".into(), "run".into(), "test".into()]);
        if !is_own
            && let Some(place) = words.iter().position(|word| word == "run" || word == "run-script")
        {
            words.remove(place);
        }
        if let Some(word) = words.get_mut(1).filter(|word| is_npm && *word == "t") {
            "test".clone_into(word);
        }
    }
    words
}

fn sort(words: &[String]) -> Arguments<'_> {
    Arguments::taking(words, &FOLDER_OPTIONS)
}

/// The operands that were given beyond the wanted ones, if all of those were.
fn further_operands<'a>(
    wanted: &Arguments,
    given: &Arguments<'a>,
    in_any_order: bool,
) -> Option<Vec<&'a str>> {
    let same = |a: &str, b: &str| Path::new(".").join(a) == Path::new(".").join(b);
    let mut rest: Vec<_> = given.operands.iter().collect();
    for operand in &wanted.operands {
        let place = rest.iter().position(|it| same(it.text, operand.text))?;
        if !in_any_order
            && !operand.doubtful
            && !rest.iter().take(place).all(|it| it.doubtful || it.text.starts_with('+'))
        {
            return None;
        }
        rest.remove(place);
    }
    // After an option, a word is most likely its value, unless it looks like a file.
    let is_operand = |text: &str, is_doubtful: bool| {
        !text.starts_with('+')
            && (!is_doubtful || text.contains("::") || text.contains('/') && text.contains('.'))
    };
    Some(rest.into_iter().filter(|it| is_operand(it.text, it.doubtful)).map(|it| it.text).collect())
}
