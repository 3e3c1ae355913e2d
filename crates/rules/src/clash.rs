//! Finds rules of different layers that no command could meet together.

use indexmap::{IndexMap, IndexSet};

use crate::cel::Node;
use crate::format::{Example, Level, Rule, RulesFile};
use crate::inherit::layer_of;
use crate::options::OptionKind;
use crate::policy::Policy;
use crate::validate::Compiled;
use crate::value::Value;
use crate::world::{Git, ScriptRun};
use crate::{Outcome, words};

const BRANCH: &str = "branch";

impl Policy {
    /// A sentence for each setting of which the layers together allow no value. Only rules about
    /// one setting are looked at, and each is tried on every value that any of them names.
    pub fn clashes(&self) -> Vec<String> {
        let mut by_setting: IndexMap<(&str, String), Vec<(&Rule, &Compiled)>> = IndexMap::new();
        for (rule, compiled) in self.rules().filter(|(rule, _)| rule.level == Level::Block) {
            for command in &compiled.commands {
                if let Some(setting) = self.setting_of(command, compiled) {
                    by_setting.entry((command, setting)).or_default().push((rule, compiled));
                }
            }
        }
        let mut clashes = Vec::new();
        for ((command, setting), all) in &by_setting {
            let scopes: IndexSet<_> =
                [&None].into_iter().chain(all.iter().map(|(rule, _)| &rule.when)).collect();
            let clash = scopes.into_iter().find_map(|scope| {
                let rules: Vec<_> = all
                    .iter()
                    .filter(|(rule, _)| rule.when.is_none() || rule.when == *scope)
                    .copied()
                    .collect();
                let layers: IndexSet<_> =
                    rules.iter().map(|(rule, _)| layer_of(&rule.id)).collect();
                (layers.len() > 1 && !self.can_meet(command, setting, &rules)).then_some(rules)
            });
            clashes.extend(clash.map(|rules| {
                let ids: Vec<&str> = rules.iter().map(|(rule, _)| rule.id.as_str()).collect();
                let (ids, command) = (words::listing(&ids, "and"), words::typed(command));
                format!("{ids} together allow nothing: no {setting} meets them all, so every {command} that they cover is blocked")
            }));
        }
        clashes
    }

    /// The option, or the branch, that is all that a rule requires something of.
    fn setting_of(&self, command: &str, compiled: &Compiled) -> Option<String> {
        let (_, spec) = self.file().cli.command(command)?;
        let mut nodes = Vec::new();
        compiled.require.as_ref()?.list(&mut nodes);
        let mut settings = IndexSet::new();
        for node in nodes {
            match node {
                Node::Flag(name) | Node::HasFlag(name) => {
                    let (_, option) = spec.option(name)?;
                    let is_plain = matches!(
                        option.kind,
                        OptionKind::Text
                            | OptionKind::Name
                            | OptionKind::Number
                            | OptionKind::Quantity
                    );
                    settings.insert(option.flag().filter(|_| is_plain)?);
                }
                Node::Fact(fact) if fact.name == "git.branch" => drop(settings.insert(BRANCH)),
                Node::Fact(_) | Node::Variable(_) => return None,
                _ if node.file().is_some() || node.flag().is_some() => return None,
                _ => {}
            }
        }
        settings.pop().filter(|_| settings.is_empty()).map(str::to_owned)
    }

    fn can_meet(&self, command: &str, setting: &str, rules: &[(&Rule, &Compiled)]) -> bool {
        let unscoped = rules.iter().map(|(rule, _)| Rule {
            id: rule.id.replace('/', "."),
            when: None,
            ..(*rule).clone()
        });
        let file = RulesFile {
            rules: unscoped.collect(),
            cli: self.file().cli.clone(),
            ..RulesFile::default()
        };
        let Ok(together) = Self::from_draft(file) else { return true };
        let named =
            rules.iter().flat_map(|(_, compiled)| compiled.nodes()).filter_map(|node| match node {
                Node::Literal(Value::Text(text)) => Some(text.replace('*', "a")),
                Node::Literal(value) => Some(value.to_string()),
                _ => None,
            });
        let trying = |value: String| match setting {
            BRANCH => Example {
                run: words::typed(command),
                git: Some(Git { branch: value, ..Git::default() }),
                ..Example::default()
            },
            _ => Example {
                run: format!("{} {}", words::typed(command), words::shell_line(&[setting, &value])),
                ..Example::default()
            },
        };
        let mut trials = named
            .chain(["other".to_owned()])
            .map(trying)
            .chain(rules.iter().flat_map(|(rule, _)| rule.examples.clone()));
        let no_script = |_: &_, _: &_, _: &_| ScriptRun { passed: false, summary: String::new() };
        trials.any(|trial| {
            together
                .decide_example(None, &trial, &no_script)
                .is_ok_and(|it| it.outcome == Outcome::Allow)
        })
    }
}
