//! From goals to the recipe lines that make would run for them.

use std::collections::HashMap;
use std::fs;
use std::rc::Rc;

use super::{MAX_WORK, Makefile, stem};
use crate::languages::recipe::{self, Line, Step};
use crate::syntax::is_name;
use crate::unknown;

const MAX_DEPTH: usize = 64;
/// A pattern rule does much the same for every file, so only its first uses are followed.
const MAX_USES: usize = 8;

#[derive(Default)]
struct Plan {
    steps: Vec<Step>,
    /// Whether each target that has been looked at would be made.
    visited: HashMap<String, bool>,
    uses: HashMap<usize, usize>,
    remakes_all: bool,
    only_prints: bool,
}

impl Makefile<'_> {
    /// `remakes_all` is `make -B`, and `only_prints` is `make -n`.
    pub fn plan(mut self, goals: &[String], remakes_all: bool, only_prints: bool) -> Vec<Step> {
        let mut plan = Plan { remakes_all, only_prints, ..Plan::default() };
        let default = self.variables.contains_key(".DEFAULT_GOAL") && goals.is_empty();
        let goals = if default { vec![self.value(".DEFAULT_GOAL", 0)] } else { goals.to_vec() };
        for goal in goals {
            self.make(goal.trim().trim_start_matches("./"), &mut plan, 0);
        }
        plan.steps
    }

    /// Tells whether the target would be made.
    fn make(&mut self, target: &str, plan: &mut Plan, depth: usize) -> bool {
        if let Some(&is_made) = plan.visited.get(target) {
            return is_made;
        }
        plan.visited.insert(target.to_owned(), false);
        let rules = self.rules_for(target, plan, depth == 0);
        if rules.is_empty() || depth > MAX_DEPTH || self.work > MAX_WORK && depth > 1 {
            return false;
        }
        let own = self.for_targets.iter().filter(|(pattern, _)| stem(pattern, target).is_some());
        let own: Vec<String> = own.map(|(_, assignment)| assignment.clone()).collect();
        let earlier: Vec<_> = own.iter().filter_map(|line| self.assign(line, false)).collect();

        let (mut prerequisites, mut recipe, mut own_stem) = (Vec::new(), Vec::new(), "");
        for rule in rules.iter().filter_map(|&number| self.rules.get(number)) {
            let found = rule.patterns.iter().find_map(|pattern| stem(pattern, target));
            own_stem = found.unwrap_or(own_stem);
            prerequisites
                .extend(rule.prerequisites.iter().map(|name| name.replacen('%', own_stem, 1)));
            recipe.extend(rule.recipe.iter().cloned());
        }
        self.work += 64 * prerequisites.len();
        let mut is_made = depth == 0 || plan.remakes_all || self.is_stale(target, &prerequisites);
        for prerequisite in &prerequisites {
            is_made |= self.make(prerequisite, plan, depth + 1);
        }
        if is_made && !recipe.is_empty() {
            self.set_automatic(target, own_stem, &prerequisites);
            self.add_steps(recipe, plan);
        }
        earlier.into_iter().rev().for_each(|(name, old)| self.restore(&name, old));
        plan.visited.insert(target.to_owned(), is_made);
        is_made
    }

    fn rules_for(&self, target: &str, plan: &mut Plan, is_goal: bool) -> Vec<usize> {
        let of = |name| self.by_target.get(name).into_iter().flatten().copied();
        let has_recipe =
            |number: &usize| self.rules.get(*number).is_some_and(|r| !r.recipe.is_empty());
        let mut rules: Vec<usize> = of(target).collect();
        if rules.iter().any(has_recipe) {
            return rules;
        }
        // The rule with the shortest stem wins. One that fits anything is for stray goals.
        let stem_length = |number: usize| {
            let patterns = self.rules.get(number)?.patterns.iter();
            let mut usable = patterns.filter(|one| *one != "%" || is_goal && rules.is_empty());
            Some((usable.find_map(|pattern| stem(pattern, target))?.len(), number))
        };
        if let Some((_, number)) = of("%").filter(has_recipe).filter_map(stem_length).min() {
            let uses = plan.uses.entry(number).or_default();
            *uses += 1;
            rules.extend((*uses <= MAX_USES || is_goal).then_some(number));
        }
        if rules.is_empty() && is_goal {
            rules.extend(of(".DEFAULT"));
        }
        rules
    }

    fn is_stale(&self, target: &str, prerequisites: &[String]) -> bool {
        let changed =
            |name: &str| fs::metadata(recipe::join(&self.directory, name)).ok()?.modified().ok();
        let Some(own) = changed(target) else { return true };
        let phony = self.by_target.get(".PHONY").into_iter().flatten();
        let mut phony =
            phony.filter_map(|&number| self.rules.get(number)).flat_map(|r| &r.prerequisites);
        phony.any(|name| name == target || name.contains(unknown::is_mark))
            || prerequisites.iter().any(|name| changed(name).is_none_or(|theirs| theirs > own))
    }

    fn set_automatic(&mut self, target: &str, stem: &str, prerequisites: &[String]) {
        let (first, all) =
            (prerequisites.first().map_or("", String::as_str), prerequisites.join(" "));
        for (name, value) in [("@", target), ("*", stem), ("<", first)] {
            self.set(name, value);
            self.set(&format!("{name}D"), recipe::folder_of(value));
            self.set(&format!("{name}F"), value.rsplit('/').next().unwrap_or_default());
        }
        for name in ["^", "+", "?"] {
            self.set(name, &all);
        }
    }

    fn exported_values(&mut self) -> Rc<[(String, String)]> {
        let exports_all = self.exports_all || self.by_target.contains_key(".EXPORT_ALL_VARIABLES");
        let mut names: Vec<String> = self.exported.iter().cloned().collect();
        names.retain(|name| self.variables.contains_key(name));
        if exports_all {
            names.extend(self.variables.keys().filter(|name| is_name(name)).cloned());
        }
        names.sort();
        names.dedup();
        names.into_iter().map(|name| (name.clone(), self.value(&name, 0))).collect()
    }

    fn add_steps(&mut self, recipe: Vec<Line>, plan: &mut Plan) {
        let variables = self.exported_values();
        let mut codes: Vec<Line> = Vec::new();
        for line in recipe {
            self.at = Line { text: String::new(), ..line.clone() };
            // A variable may hold several lines, each of which gets a shell of its own.
            let expanded = self.expand(&line.text, 0).replace("\\\n", "\0");
            for text in expanded.lines().map(|text| text.replace('\0', "\\\n")) {
                let code = text.trim_start_matches(['@', '-', '+', ' ', '\t']);
                let is_forced = text.strip_suffix(code).is_some_and(|marks| marks.contains('+'));
                match codes.last_mut() {
                    _ if plan.only_prints && !is_forced => {}
                    Some(script) if self.by_target.contains_key(".ONESHELL") => {
                        script.text.extend(["\n", code])
                    }
                    _ => codes.push(Line { text: code.to_owned(), ..self.at.clone() }),
                }
            }
        }
        plan.steps.extend(codes.into_iter().map(|code| Step {
            code,
            directory: self.directory.clone(),
            variables: Rc::clone(&variables),
            arguments: Vec::new(),
        }));
    }
}
