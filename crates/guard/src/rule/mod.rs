//! The one kind of rule about what a call does, and its matcher.
//!
//! A policy's rules about agents, block lists and the built-in safeguards are all lowered to a
//! [`Rule`], and held against a call's [`Effects`].

mod branches;
mod call;
mod command;
mod commands;
mod commits;
mod files;
mod generated;
mod git;
mod git_hooks;
mod messages;
mod needed;
mod needs;
mod place;
mod pushes;
mod scope;
mod secrets;
mod surroundings;
mod texts;
mod tools;
mod web;

use gatewright_rules::Outcome;
use gatewright_rules::agents::{Message, SecretPlace};

pub use self::branches::{BranchUse, Branches};
use self::call::Call;
pub use self::command::CommandPattern;
pub use self::commands::Commands;
pub use self::files::{FileUse, Files};
pub use self::needs::{Earned, Needs};
pub use self::place::Place;
use self::place::Reach;
pub use self::scope::Scope;
pub use self::surroundings::{Change, Delta, Receipt, Since, Surroundings, Unseen, Version};
pub use self::tools::{Tools, is_built_in_tool, is_same_tool, watched_tools};
pub use self::web::Hosts;
use crate::effects::{Effects, Run, Touch, Usage};

/// Whether something is so. Ordered, so that `max` finds the strongest of several answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    No,
    /// It depends on what is only known at run time, or finding out took too much work.
    Maybe,
    Yes,
}

#[derive(Debug)]
pub struct Rule {
    /// Any one of these is enough.
    pub applies_to: Vec<Selector>,
    /// The answer to a certain match. A doubtful one asks, at most.
    pub level: Outcome,
    /// Continues "`rm x` changes x, …", as in "which is on the block list".
    pub because: String,
}

/// Picks out some of a call's effects.
#[derive(Debug)]
#[non_exhaustive]
pub enum Selector {
    Command(CommandPattern),
    File(Usage, Place),
    /// Making or removing the file, and no other change to it.
    Presence(Place),
    /// Giving the variable a value.
    Variable(String),
    /// Commands, with exceptions.
    Commands(Commands),
    /// Files, with exceptions.
    Files(FileUse, Files),
    /// A secret that is put somewhere, unless in a file that is left out.
    Secret(SecretPlace, Files),
    Branch(BranchUse, Branches),
    /// A text that is not as required.
    Message(Box<Message>),
    Tool(Tools),
    Host(Hosts),
    /// A step that is taken before some commands have ended well.
    Unchecked(Box<Needs>),
    /// What any of these picks out, where it is in scope.
    Scoped(Vec<Selector>, Scope),
}

/// The effect that a selector picked out.
#[derive(Debug)]
pub struct Hit {
    pub certainty: Match,
    /// As in "`rm x` changes x".
    pub description: String,
    /// The place of the command among the runs.
    run: Option<usize>,
    /// What a condition may read of it, by the names under `request`.
    facts: Vec<(&'static str, serde_json::Value)>,
}

type Hits<'a> = Box<dyn Iterator<Item = Hit> + 'a>;

impl Hit {
    fn new(certainty: Match, description: String) -> Self {
        Self { certainty, description, run: None, facts: Vec::new() }
    }

    fn by(self, run: &Run) -> Self {
        Self { run: Some(run.place()), ..self }
    }

    fn with(mut self, name: &'static str, value: impl Into<serde_json::Value>) -> Self {
        self.facts.push((name, value.into()));
        self
    }

    /// A doubtful hit, where a fact could not be had.
    fn unknown(subject: &str, cause: &str) -> Self {
        Self::new(Match::Maybe, format!("{subject} cannot be checked ({cause})"))
    }
}

impl Rule {
    /// The rule's answer and the reason for it, if it has anything against the call.
    pub fn check(&self, effects: &Effects) -> Option<(Outcome, String)> {
        self.check_in(effects, &Unseen)
    }

    /// The same, for a rule that may need the repository.
    pub fn check_in(
        &self,
        effects: &Effects,
        around: &dyn Surroundings,
    ) -> Option<(Outcome, String)> {
        let call = Call { effects, around };
        let hit = surest(self.applies_to.iter().flat_map(|selector| selector.hits(call)))?;
        let outcome =
            if hit.certainty == Match::Yes { self.level } else { self.level.min(Outcome::Ask) };
        Some((outcome, format!("{}, {}", hit.description, self.because)))
    }
}

/// It looks no further than the first that is certain, since looking may start git.
fn surest(hits: impl Iterator<Item = Hit>) -> Option<Hit> {
    let mut doubtful = None;
    for hit in hits {
        match hit.certainty {
            Match::Yes => return Some(hit),
            Match::Maybe => doubtful = doubtful.or(Some(hit)),
            Match::No => {}
        }
    }
    doubtful
}

impl Selector {
    /// The most certain of the effects that match.
    pub fn find(&self, effects: &Effects) -> Option<Hit> {
        surest(self.hits(Call { effects, around: &Unseen }))
    }

    fn hits<'a>(&'a self, call: Call<'a>) -> Hits<'a> {
        let effects = call.effects;
        let found = match self {
            Self::Command(pattern) => Vec::from_iter(pattern.find(effects)),
            Self::File(usage, place) => {
                Vec::from_iter(find_use(effects, *usage, place, place.name()))
            }
            Self::Presence(place) => {
                let counts = |touch: &&Touch| {
                    touch.usage == Usage::Change && (touch.removes || !place.exists())
                };
                let touches = effects.touches.iter().filter(counts);
                Vec::from_iter(find_touch(touches, place, place.name()))
            }
            Self::Variable(name) if effects.assigned.contains(name) => {
                vec![Hit::new(Match::Yes, format!("The command sets {name}"))]
            }
            Self::Variable(_) => Vec::new(),
            Self::Commands(commands) => return commands.hits(effects),
            Self::Files(usage, files) => return files.hits(*usage, call),
            Self::Secret(place, files) => secrets::hits(*place, files, call),
            Self::Branch(usage, branches) => branches.hits(*usage, call),
            Self::Message(required) => messages::hits(required, call),
            Self::Tool(tools) => Vec::from_iter(tools.hit(effects)),
            Self::Host(hosts) => hosts.hits(effects),
            Self::Unchecked(needs) => needs.hits(call),
            Self::Scoped(selectors, scope) => {
                let hits = selectors.iter().flat_map(move |selector| selector.hits(call));
                return Box::new(hits.map(move |hit| scope.narrow(hit, call)));
            }
        };
        Box::new(found.into_iter())
    }
}

/// `name` is what the description calls the place.
pub(crate) fn find_use(effects: &Effects, usage: Usage, place: &Place, name: &str) -> Option<Hit> {
    find_touch(effects.touches.iter().filter(|touch| touch.usage == usage), place, name)
}

fn find_touch<'a>(
    touches: impl Iterator<Item = &'a Touch>,
    place: &Place,
    name: &str,
) -> Option<Hit> {
    let mut best: Option<(Reach, &Touch)> = None;
    for touch in touches {
        let reach = place.reach(touch);
        if reach > best.map_or(Reach::No, |(reach, _)| reach) {
            best = Some((reach, touch));
        }
        if reach == Reach::Yes {
            break;
        }
    }
    let (reach, touch) = best?;
    Some(touch_hit(touch, reach, name))
}

fn touch_hit(touch: &Touch, reach: Reach, name: &str) -> Hit {
    let (subject, verb) =
        (touch.subject(), if touch.usage == Usage::Read { "read" } else { "change" });
    let (certainty, description) = match reach {
        Reach::Yes => (Match::Yes, format!("{subject} {verb}s {name}")),
        Reach::GaveUp(why) => {
            (Match::Maybe, format!("{subject} may {verb} {name} (the check gave up: {why})"))
        }
        _ => (Match::Maybe, format!("{subject} may {verb} {name}")),
    };
    Hit::new(certainty, description).with("path", touch.path.as_str())
}
