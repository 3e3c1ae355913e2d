//! Tells what one part of a remark is: an aside, advice, a permission, or none that is safe.

use gatewright_guard::agent_rules::{example_file, try_example};
use gatewright_rules::agents::AgentRule;

use super::AgentReader;
use super::remarks::{Remark, Side};
use crate::phrasebook::agents::shapes;
use crate::phrasebook::wording::after;
use crate::reader::asides::Joint;
use crate::signs::{has_any, is_any};
use crate::tokens::{Quoting, Token};

const CONDITIONS: &str = "if when whenever while where once after before";
const PLACES: &str =
    "in on for during inside within at from to with without via under outside only or and nor plus";
const NEGATIONS: &str = "never not don't dont no nor cannot can't mustn't shouldn't avoid neither";
const HEDGES: &str = "sometimes probably hardly rarely twice once";
const PULL_REQUESTS: &str = "pr prs pull merge mr mrs review reviews reviewed branch branches";
const PLACES_FOR_SECRETS: &str = "environment env secret secrets vault gitignore .gitignore .env .env.example .env.local \
    placeholders placeholder credentials";
/// "No exceptions", "nothing else": they repeat what the rule has said.
const EMPHASIS: &str = "no not never nothing else exception exceptions excuses period full stop seriously really this that it is 's a hard \
    rule requirement mandatory required critical important non-negotiable negotiable optional there are , do don't skip step them these \
    ignore failures errors warnings always even once whatever the reason admins everyone included ever";

/// What a remark that is safe does.
#[derive(PartialEq)]
pub enum Role {
    Aside,
    /// It tells the agent what to do instead.
    Advice,
    /// It says that some things are allowed.
    Permission,
}

/// One part of a remark, beside the rules.
pub struct Part<'a> {
    pub reader: &'a AgentReader<'a>,
    pub remark: Remark<'a>,
    pub words: Vec<Token>,
    /// The commands, paths and other values that the rule's own words lack.
    pub new_values: Vec<Token>,
    /// As in "Never commit: phone numbers".
    pub may_be_the_object: bool,
    pub rules: &'a [AgentRule],
}

pub fn is_a_ban(rule: &AgentRule) -> bool {
    rule.needs.is_empty() && rule.message.is_none()
}

fn is_a_sample(file: &Token) -> bool {
    ["example", "sample", "template"].iter().any(|word| file.lower.contains(word))
}

fn is_about_branches(rule: &AgentRule) -> bool {
    [&rule.push_to, &rule.force_push_to, &rule.on_branch, &rule.pr_into]
        .iter()
        .any(|names| !names.is_empty())
}

impl Part<'_> {
    fn has(&self, words: &str) -> bool {
        has_any(&self.words, words)
    }

    /// Without the words that only link it to the rule.
    fn body(&self) -> &[Token] {
        let linking = self
            .words
            .iter()
            .take_while(|word| is_any(word, "always then instead and so otherwise rather , →"))
            .count();
        self.words.get(linking..).unwrap_or_default()
    }

    fn opens_with(&self, words: &str) -> bool {
        self.body().first().is_some_and(|first| is_any(first, words))
    }

    pub fn role(&self) -> Option<Role> {
        let (vocabulary, joint) = (self.reader.vocabulary(), self.remark.joint);
        if self.words.is_empty()
            || self.is_emphasis()
            || self.says_how_to_check()
            || self.is_a_slogan()
        {
            return Some(Role::Aside);
        }
        let is_concession = joint == Joint::Concession
            || self.opens_with("even including regardless")
            || after(&self.words, "not even").is_some();
        let excepts = |word: &Token| {
            vocabulary.excepting.has(word)
                && !(is_concession && word.is_word("though"))
                && !self.is_a_verb_of_its_own(word)
        };
        if joint == Joint::Condition
            || self.words.iter().any(excepts)
            || self.orders_more()
            || self.ends_with_a_condition()
        {
            return None;
        }
        if is_concession {
            return self
                .new_values
                .iter()
                .all(|value| self.is_covered(value))
                .then_some(Role::Aside);
        }
        if self.is_a_permission() {
            return self.permits_something_else().then_some(Role::Permission);
        }
        if self.has("must should shall required") {
            return self.repeats_the_rule().then_some(Role::Aside);
        }
        let is_a_reason = matches!(joint, Joint::Reason | Joint::Purpose)
            && !self.opens_with("if when whenever only");
        if is_a_reason || self.opens_with("because since as") {
            return Some(Role::Aside);
        }
        if let Some(advice) = self.advice() {
            return self.is_sound_advice(advice).then_some(Role::Advice);
        }
        if self.opens_with(CONDITIONS) || self.opens_with(PLACES) && !self.is_a_reason() {
            return None;
        }
        // "…, giving the model used" says what a trailer holds.
        if self.opens_with("giving indicating naming identifying stating")
            && self
                .rules
                .iter()
                .all(|rule| rule.message.as_ref().is_some_and(|it| !it.trailers.is_empty()))
        {
            return self.new_values.is_empty().then_some(Role::Aside);
        }
        let is_loose = matches!(joint, Joint::And | Joint::Comma);
        let is_safe = if self.is_a_statement() {
            !is_loose
                || self.remark.side != Side::After
                || self.opens_with("it they this that these we you all everything ci it's they're")
        } else {
            // "`out.json` - pinned values, do not edit".
            (!is_loose || self.remark.side == Side::Describing) && self.is_a_harmless_name()
        };
        is_safe.then_some(Role::Aside)
    }

    fn is_emphasis(&self) -> bool {
        let denies = self.has("no not never nothing don't");
        self.words.iter().all(|word| is_any(word, EMPHASIS))
            && (denies || !self.has("exception exceptions optional negotiable skip ignore"))
            && !(self.has("not") && (self.has("required mandatory") || self.words.len() == 1))
    }

    /// The label in "No Unattended Changes: never run …".
    fn is_a_slogan(&self) -> bool {
        self.remark.side == Side::Before
            && self.remark.joint == Joint::Break
            && self.opens_with("no")
            && self.words.len() <= 4
            && self.words.iter().all(|word| word.text.starts_with(char::is_uppercase))
            && self.new_values.is_empty()
    }

    /// "No need to ask first", "read the whole output, no tail": the check is needed all the same.
    fn says_how_to_check(&self) -> bool {
        self.rules.iter().all(|rule| !rule.needs.is_empty())
            && self.reader.is_phrase("how_to_check", self.remark.text)
    }

    /// "(applies `--write`)", "the developer applies them".
    fn is_a_verb_of_its_own(&self, word: &Token) -> bool {
        word.is_word("applies")
            && (self.opens_with("applies") || self.has("developer user maintainer ci"))
            && !self.has("to only when if")
    }

    /// In "…; it is slow (if the change is large)", the condition may be the rule's.
    fn ends_with_a_condition(&self) -> bool {
        let sets_off = |pair: &[Token]| matches!(pair, [mark, word] if is_any(mark, ", « - ;") && is_any(word, "if when whenever only"));
        self.remark.side == Side::After && self.words.windows(2).any(sets_off)
    }

    /// A further ban, which was not understood.
    fn orders_more(&self) -> bool {
        let clauses = self.words.split(|word| is_any(word, ", and or « so"));
        let forbids = |clause: &[Token]| match clause {
            [not, even, ..] if not.is_word("not") && even.is_word("even") => false,
            // "Edit the schema, not the output" only points at the rule again.
            [first, rest @ ..] if first.is_word("not") => {
                rest.iter().any(|word| self.new_values.iter().any(|new| new.lower == word.lower))
                    || self.opens_with("not")
            }
            [first, ..] if is_any(first, NEGATIONS) => true,
            [first, second, ..] => {
                is_any(first, "do you agents must should") && is_any(second, NEGATIONS)
            }
            _ => false,
        };
        clauses.into_iter().any(forbids) || self.has("forbidden prohibited banned disallowed")
    }

    fn is_a_permission(&self) -> bool {
        let may = self.words.windows(2).any(|pair| match pair {
            [who, modal] => {
                is_any(who, "you agent agents we") && is_any(modal, "may can")
                    || is_any(who, "may can")
                        && is_any(modal, "be skip")
                        && self
                            .has("skip skipped edited used run committed changed bypassed modified")
            }
            _ => false,
        });
        let allows = self.words.iter().enumerate().any(|(place, word)| {
            let is_denied = place > 0
                && self
                    .words
                    .get(place - 1)
                    .is_some_and(|before| is_any(before, "not never isn't aren't"));
            self.reader.vocabulary().allowing.has(word) && !is_denied
        });
        may || allows || self.has("needed necessary") && self.has("not only if when")
    }

    /// What it names becomes an exception. With nothing named, it must be about another deed.
    fn permits_something_else(&self) -> bool {
        let is_other_deed = |rule: &AgentRule| {
            let is_only_edits =
                !rule.edit.is_empty() && rule.read.is_empty() && rule.run.is_empty();
            let is_forced = rule.run == ["git push --force"] || !rule.force_push_to.is_empty();
            is_about_branches(rule)
                && self.has("feature topic own other")
                && self.has("branch branches")
                || is_only_edits
                    && self.has("read reading view viewing inspect")
                    && !self.has("edit editing change modify")
                || is_forced && self.has("ordinary normal regular") && !self.has("force force-push")
                || rule.run == ["git push"]
                    && self.has("commit commits committing")
                    && !self.has("push pushing pushes")
                || rule.run == ["git commit"]
                    && self.has("stage staging")
                    && !self.has("commit commits committing")
        };
        let has_no_condition = !self.has(CONDITIONS) && !self.has("for on in during");
        let names_things =
            !self.new_values.is_empty() && has_no_condition && self.rules.iter().all(is_a_ban);
        names_things || self.rules.iter().all(is_other_deed)
    }

    /// "All changes must go through a pull request", "they must pass".
    fn repeats_the_rule(&self) -> bool {
        let is_needed = self.rules.iter().all(|rule| !rule.needs.is_empty());
        self.new_values.is_empty()
            && (self.rules.iter().any(is_about_branches)
                && self.has(PULL_REQUESTS)
                && !self.has("approvals named prefix start")
                || self.rules.iter().all(|rule| !rule.commit.is_empty())
                    && self.has("untracked ignored gitignored local")
                || self.opens_with("it they this these")
                    && self.has("contains contain holds hold")
                    && self.has("sensitive secret secrets credentials")
                || self.rules.iter().all(is_a_ban)
                    && self.has("manually by")
                    && self.has("user developer human humans maintainer maintainers me")
                    && self.opens_with("it they this that these all")
                || is_needed
                    && self.has("pass green clean succeed")
                    && self.opens_with("it they all both everything each every"))
    }

    /// Its words from the verb that tells the agent to do something.
    fn advice(&self) -> Option<&[Token]> {
        let advising = &self.reader.vocabulary().advising;
        let body = match self.opens_with("if when to for") {
            true => self.body().splitn(2, |word| is_any(word, ", : then")).nth(1)?,
            false => self.body(),
        };
        let body =
            body.get(body.iter().take_while(|word| is_any(word, "always then")).count()..)?;
        let is_a_noun = body.get(1).is_some_and(|next| {
            is_any(next, "is are lands goes happens messages history output »")
        });
        let is_a_label = self.remark.side != Side::After
            && self.remark.joint == Joint::Break
            && body.len() <= 3
            && self.new_values.is_empty()
            && !self.opens_with("if when");
        // "`cd` to the folder first".
        let is_a_verb = advising.has(body.first()?)
            || body.first()?.span.is_some()
                && body.last().is_some_and(|last| is_any(last, "first instead"));
        (is_a_verb && !is_a_noun && !is_a_label && body.len() > 1).then_some(body)
    }

    fn is_sound_advice(&self, advice: &[Token]) -> bool {
        let vocabulary = self.reader.vocabulary();
        let opens_with = |verbs: &str| advice.first().is_some_and(|verb| is_any(verb, verbs));
        let is_command = |word: &Token| vocabulary.sure_line(&word.text).is_some();
        let names_a_command = self.new_values.iter().any(is_command);
        let has_a_number = advice.iter().any(|word| word.lower.starts_with(char::is_numeric));
        if opens_with("see assume") {
            return true;
        }
        if !self.rules.iter().all(is_a_ban) {
            let is_a_way_to_mend = self.opens_with("if when to")
                && self.has("fail fails failing failure failures fix errors");
            return is_a_way_to_mend
                || opens_with(
                    "fix address resolve keep make commit review report be write describe explain stage",
                ) && self.new_values.is_empty()
                    && !has_a_number
                    && !self.has("sure before after");
        }
        // "If you must, …" allows it after all, and "run X before Y" is another rule.
        let lifts = self.opens_with("if when")
            && (self.has("must unavoidable") || opens_with("commit push make be explain document"));
        let is_an_order = names_a_command && self.has("before after");
        let is_set_off = self.remark.joint == Joint::Break && self.remark.side == Side::After;
        let is_listed = self.remark.side == Side::After
            && !is_set_off
            && self.has("or nor")
            && !opens_with("use");
        !lifts
            && !is_an_order
            && !is_listed
            && (is_set_off || self.has("instead") || self.is_to_the_point(advice))
    }

    /// Whether advice that only stands near a ban is about it.
    fn is_to_the_point(&self, advice: &[Token]) -> bool {
        let opens_with = |verbs: &str| advice.first().is_some_and(|verb| is_any(verb, verbs));
        let names_a_place_for_secrets = self.has(PLACES_FOR_SECRETS)
            || self
                .new_values
                .iter()
                .any(|value| value.lower.contains(".env") || value.lower.contains("gitignore"));
        let goes_to_the_source =
            opens_with("edit change modify update regenerate generate rebuild create add use")
                || self.has("regenerate generate rebuild update");
        let makes_a_new_commit =
            opens_with("add make create") && self.has("new") && self.has("commit commits");
        let is_about = |rule: &AgentRule| {
            let keeps_secrets =
                !rule.secrets.is_empty() || !rule.commit.is_empty() || !rule.read.is_empty();
            is_about_branches(rule) && self.has(PULL_REQUESTS) && !self.has("named name prefix")
                || !rule.edit.is_empty() && goes_to_the_source
                || !rule.run.is_empty() && opens_with("use stage prefer fix rely investigate")
                || rule.run.iter().any(|line| line.starts_with("git ")) && makes_a_new_commit
                || !rule.commit.is_empty() && self.new_values.iter().any(is_a_sample)
                || keeps_secrets && names_a_place_for_secrets
        };
        opens_with("ask tell let leave suggest propose report stop explain describe say")
            || self.rules.iter().any(is_about)
    }

    /// "For security reasons".
    fn is_a_reason(&self) -> bool {
        self.opens_with("to") && self.has("avoid prevent keep ensure catch save")
            || self.opens_with("for")
                && self.words.len() <= 4
                && self.has("reasons safety security consistency")
            || self.opens_with("only")
                && self.has("maintainer maintainers humans human people user ci")
                && self.is_a_statement()
    }

    /// It has a verb of its own, so that what it says of times and places is said of that.
    fn is_a_statement(&self) -> bool {
        let signs = &self.reader.book.signs;
        let is_verb = |(place, word): (usize, &Token)| {
            let is_inflected = word.quoting == Quoting::Bare
                && (word.lower.ends_with("ed")
                    || word.lower.ends_with('s') && !word.lower.ends_with("ss"));
            let has_an_object = self.words.get(place + 1).is_some_and(|next| {
                next.quoting != Quoting::Bare || is_any(next, "the a an it them this that these those all every by from in on to up via with through automatically only and too")
            });
            let is_auxiliary = is_any(
                word,
                "is are was were 's 're has have had do does will would can may might won't doesn't isn't aren't can't cannot",
            );
            is_auxiliary
                || place > 0
                    && signs.finite_verbs.has(word)
                    && !is_any(word, "check checks change changes")
                || is_inflected && has_an_object
        };
        let narrows = self.words.last().is_some_and(|last| is_any(last, "only too"));
        !narrows
            && (self.opens_with("it they this that these those we") && self.words.len() > 1
                || self.words.iter().enumerate().any(is_verb))
    }

    /// "Cost control", "section 4". Not "frontend", and not a further path or command.
    fn is_a_harmless_name(&self) -> bool {
        let vocabulary = self.reader.vocabulary();
        if self.remark.side == Side::Describing {
            let is_for_one_part =
                self.has("frontend backend mobile ios android") && !self.rules.iter().all(is_a_ban);
            return !self.has("if when only") && !is_for_one_part;
        }
        let goes_on = self.words.first().is_some_and(|first| is_any(first, "and or not"));
        if goes_on || self.has(HEDGES) || self.may_be_the_object && self.rules.iter().any(is_a_ban)
        {
            return false;
        }
        // "Hooks under `.githooks/`" says whose hooks may not be skipped.
        let is_about_hooks =
            self.has("hook hooks") && self.rules.iter().all(|rule| rule.run == ["* --no-verify"]);
        let is_a_title = self.remark.side == Side::Before
            && self.has("access safety security rule rules policy protection browsing");
        let narrows = |word: &Token| {
            vocabulary.narrowing.has(word)
                || vocabulary.parts.has(word) && !is_a_title
                || is_any(word, "too before after when")
                || word.is_word("ask") && self.remark.side == Side::Before
        };
        let is_harmless =
            |value: &Token| is_about_hooks || self.is_covered(value) || self.is_an_illustration();
        !self.words.iter().any(narrows)
            && self.new_values.iter().all(is_harmless)
            && self.remark.side != Side::Beside
    }

    /// "(e.g. `feat: add login`)" after a rule that says what is wanted, and not what is forbidden.
    fn is_an_illustration(&self) -> bool {
        let is_a_form = |rule: &AgentRule| {
            !rule.new_branch.is_empty()
                || rule
                    .message
                    .as_ref()
                    .is_some_and(|it| it.conventional || !it.starts_with.is_empty())
        };
        self.rules.iter().all(is_a_form)
            && (self.opens_with("e.g. eg e.g like such") || self.words.len() == 1)
    }

    fn is_covered(&self, value: &Token) -> bool {
        self.rules.iter().any(|rule| self.collision(rule, value).is_some())
    }

    /// The entry for `except` that would let this value through, if the rule stops it.
    fn collision(&self, rule: &AgentRule, value: &Token) -> Option<String> {
        let vocabulary = self.reader.vocabulary();
        let stops = |line: &str| try_example(rule, line).is_some();
        if !rule.run.is_empty() {
            let line = vocabulary.sure_line(&value.text).filter(|line| stops(line));
            let is_option = shapes::is_option(&value.text)
                && !rule.run.iter().any(|line| line.starts_with('*'));
            return line.or(is_option.then(|| value.text.clone()));
        }
        let path = vocabulary.path(&value.text)?;
        let file = example_file(&path);
        let uses = [
            format!("cat {file}"),
            format!("echo text >> {file}"),
            format!("git add {file} && git commit -m 'chore: tidy up'"),
        ];
        uses.iter().any(|line| stops(line)).then_some(path)
    }

    /// What the remark itself offers must not be stopped.
    pub fn spared(&self, rule: &AgentRule, role: &Role) -> Vec<String> {
        let is_offered = |value: &&Token| match role {
            Role::Permission => true,
            Role::Advice => rule.commit.is_empty() && rule.secrets.is_empty() || is_a_sample(value),
            Role::Aside => false,
        };
        let offered = self.new_values.iter().filter(is_offered);
        if is_a_ban(rule) {
            offered.filter_map(|value| self.collision(rule, value)).collect()
        } else {
            Vec::new()
        }
    }
}
