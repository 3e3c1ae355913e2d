//! Checks an expression against one command's options and turns it into a tree that can run.

use cel::common::ast::{
    CallExpr, ComprehensionExpr, EntryExpr, Expr, IdedExpr, LiteralValue, SelectExpr,
    operators as names,
};
use cel::parser::PrattParser;

use super::functions::{FUNCTIONS, Function, Parameter};
use super::named_facts::FACTS;
use super::operators::Operator;
use super::tree::{Loop, LoopBody, Node};
use super::types::Type;
use crate::options::{CommandSpec, OptionKind};
use crate::value::{self, Value};
use crate::words;

const MAX_LENGTH: usize = 8_000;
const MAX_DEPTH: u16 = 48;

/// Something wrong with an expression.
#[derive(Debug)]
pub struct Mistake {
    pub message: String,
    /// The text to underline.
    pub culprit: String,
    pub help: Option<String>,
}

impl Mistake {
    pub fn new(message: impl Into<String>, culprit: impl Into<String>) -> Self {
        Self { message: message.into(), culprit: culprit.into(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

type Checked = Result<(Node, Type), Mistake>;

/// An expression that must be true or false.
pub fn condition(source: &str, command: &CommandSpec) -> Result<Node, Mistake> {
    match expression(source, command)? {
        (node, kind) if kind.fits(Type::Bool) => Ok(node),
        (_, kind) => Err(Mistake::new(
            format!("a condition must be true or false, but this is {kind}"),
            source,
        )
        .help("compare it with something")),
    }
}

pub(super) fn expression(source: &str, command: &CommandSpec) -> Checked {
    if source.len() > MAX_LENGTH {
        return Err(Mistake::new(
            format!("the expression is over the limit of {MAX_LENGTH} bytes"),
            "",
        )
        .help("split the rule, or move its values to a data file"));
    }
    let tree =
        PrattParser::new().max_recursion_depth(MAX_DEPTH).parse(source).map_err(|errors| {
            let (message, (line, column)) = errors
                .errors
                .into_iter()
                .next()
                .map(|error| (error.msg, error.pos))
                .unwrap_or_default();
            let line =
                source.lines().nth(line.unsigned_abs().saturating_sub(1)).unwrap_or_default();
            let rest: String = line.chars().skip(column.unsigned_abs().saturating_sub(1)).collect();
            Mistake::new(format!("this is not valid CEL: {message}"), rest)
        })?;
    Checker { command, locals: Vec::new(), depth: 0 }.check(&tree)
}

struct Checker<'a> {
    command: &'a CommandSpec,
    locals: Vec<(String, Type)>,
    depth: u16,
}

impl Checker<'_> {
    fn check(&mut self, tree: &IdedExpr) -> Checked {
        // A long chain of operators is deep without being nested, which the parser lets through.
        if self.depth > MAX_DEPTH {
            return Err(Mistake::new(
                format!("the expression is more than {MAX_DEPTH} levels deep"),
                "",
            )
            .help("split the rule"));
        }
        self.depth += 1;
        let checked = match &tree.expr {
            Expr::Literal(literal) => literal_of(literal),
            Expr::Ident(name) => self.name(name),
            Expr::Select(select) => self.select(select),
            Expr::Call(call) => self.call(call),
            Expr::Comprehension(comprehension) => self.each(comprehension),
            Expr::List(list) => self.list(&list.elements),
            Expr::Map(map) => {
                let entries = map.entries.iter().map(|entry| match &entry.expr {
                    EntryExpr::MapEntry(entry) => {
                        Ok((self.expect(&entry.key, Type::Text, "{")?, self.check(&entry.value)?.0))
                    }
                    EntryExpr::StructField(_) => Err(unsupported()),
                });
                entries.collect::<Result<_, _>>().map(|entries| (Node::Map(entries), Type::Map))
            }
            Expr::Struct(_) | Expr::Unspecified => Err(unsupported()),
        };
        self.depth -= 1;
        checked
    }

    fn expect(&mut self, tree: &IdedExpr, wanted: Type, symbol: &str) -> Result<Node, Mistake> {
        match self.check(tree)? {
            (node, kind) if kind.fits(wanted) => Ok(node),
            (_, kind) => {
                Err(Mistake::new(format!("`{symbol}` needs {wanted}, but this is {kind}"), symbol))
            }
        }
    }

    fn list(&mut self, elements: &[IdedExpr]) -> Checked {
        let (items, kinds): (Vec<Node>, Vec<Type>) =
            elements.iter().map(|item| self.check(item)).collect::<Result<_, _>>()?;
        let shared =
            kinds.first().filter(|first| kinds.iter().all(|kind| kind.broad() == first.broad()));
        Ok((Node::List(items), shared.map_or(Type::List, |kind| Type::list_of(*kind))))
    }

    fn local(&self, name: &str) -> Option<Type> {
        self.locals.iter().rev().find(|(local, _)| local == name).map(|(_, kind)| *kind)
    }

    fn name(&self, name: &str) -> Checked {
        if let Some(kind) = self.local(name) {
            return Ok((Node::Local(name.to_owned()), kind));
        }
        if let Some(fact) = FACTS.iter().find(|fact| fact.name == name) {
            return Ok((Node::Fact(fact), fact.kind));
        }
        let help = match self.command.option(name) {
            Some((option, _)) => format!("did you mean `flags.{option}`?"),
            None if is_namespace(name) => format!("name one of its facts, as in `{name}.NAME`"),
            None => {
                words::suggestion(name, FACTS.iter().map(|fact| fact.name).chain(["flags", "env"]))
            }
        };
        Err(Mistake::new(format!("there is no fact `{name}`"), name).help(help))
    }

    /// The name of `flags`, `env`, `git` and the like, unless a loop's variable hides it.
    fn namespace<'t>(&self, tree: &'t IdedExpr) -> Option<&'t str> {
        match &tree.expr {
            Expr::Ident(name) if is_namespace(name) && self.local(name).is_none() => Some(name),
            _ => None,
        }
    }

    fn member_of(&self, namespace: &str, field: &str) -> Checked {
        match namespace {
            "env" => Ok((Node::Variable(field.to_owned()), Type::Text)),
            "flags" => match self.command.option(field) {
                Some((name, option)) => {
                    Ok((Node::Flag(name.to_owned()), Type::of_option(option.kind)))
                }
                None => {
                    let names = || self.command.options.keys().map(String::as_str);
                    // `flags.max-instances` parses as a subtraction from `flags.max`.
                    let longer: Vec<&str> =
                        names().filter(|name| name.starts_with(&format!("{field}_"))).collect();
                    let help = match longer.is_empty() {
                        true => words::suggestion(field, names()),
                        false => format!(
                            "did you mean `{}`? Write `_` for `-`",
                            words::listing(&longer, "or")
                        ),
                    };
                    Err(Mistake::new(format!("the command has no flag `{field}`"), field)
                        .help(help))
                }
            },
            _ => self.name(&format!("{namespace}.{field}")),
        }
    }

    fn select(&mut self, select: &SelectExpr) -> Checked {
        let field = select.field.as_str();
        let key = Node::Literal(Value::text(field));
        let Some(namespace) = self.namespace(&select.operand) else {
            let (owner, kind) = self.check(&select.operand)?;
            return match kind {
                _ if !kind.fits(Type::Map) => {
                    Err(Mistake::new(format!("{kind} has no field `{field}`"), field))
                }
                _ if select.test => {
                    Ok((Node::Operation(Operator::In, Box::new([key, owner])), Type::Bool))
                }
                Type::TextMap => Ok((item(owner, key), Type::Text)),
                _ => Ok((item(owner, key), Type::Any)),
            };
        };
        match (self.member_of(namespace, field)?, select.test) {
            (member, false) => Ok(member),
            ((Node::Flag(name), _), true) => Ok((Node::HasFlag(name), Type::Bool)),
            ((variable @ Node::Variable(_), _), true) => Ok((
                Node::Operation(
                    Operator::Unequal,
                    Box::new([variable, Node::Literal(Value::text(""))]),
                ),
                Type::Bool,
            )),
            (_, true) => {
                Err(Mistake::new(format!("`{namespace}.{field}` is always there to ask"), "has")
                    .help("drop has()"))
            }
        }
    }

    fn call(&mut self, call: &CallExpr) -> Checked {
        match (call.func_name.as_str(), call.args.as_slice()) {
            (names::LOGICAL_NOT, [operand]) => {
                Ok((Node::Not(Box::new(self.expect(operand, Type::Bool, "!")?)), Type::Bool))
            }
            (names::NEGATE, [operand]) => {
                let sides = [
                    Node::Literal(Value::Number(0.into())),
                    self.expect(operand, Type::Number, "-")?,
                ];
                Ok((Node::Operation(Operator::Subtract, Box::new(sides)), Type::Number))
            }
            (name @ (names::LOGICAL_AND | names::LOGICAL_OR), [left, right]) => {
                let symbol = name.trim_matches('_');
                let sides = Box::new([
                    self.expect(left, Type::Bool, symbol)?,
                    self.expect(right, Type::Bool, symbol)?,
                ]);
                Ok((Node::Logic { decisive: name == names::LOGICAL_OR, sides }, Type::Bool))
            }
            (names::CONDITIONAL, [test, then, otherwise]) => {
                let test = self.expect(test, Type::Bool, "?")?;
                let (then, kind) = self.check(then)?;
                Ok((
                    Node::Choose(Box::new([test, then, self.expect(otherwise, kind, ":")?])),
                    kind.broad(),
                ))
            }
            (names::INDEX, [owner, key]) => self.index(owner, key),
            (name, [left, right]) if let Some((operator, symbol)) = Operator::named(name) => {
                self.operation(operator, symbol, left, right)
            }
            (name, _) => self.function(name, call),
        }
    }

    fn index(&mut self, owner: &IdedExpr, key: &IdedExpr) -> Checked {
        if let (Some(namespace), Expr::Literal(LiteralValue::String(field))) =
            (self.namespace(owner), &key.expr)
        {
            return self.member_of(namespace, field.inner());
        }
        let (owner, kind) = self.check(owner)?;
        let (key_kind, result) = match kind {
            Type::Any => (Type::Any, Type::Any),
            Type::Map => (Type::Text, Type::Any),
            Type::TextMap => (Type::Text, Type::Text),
            _ => (
                Type::Number,
                kind.member().ok_or_else(|| Mistake::new(format!("{kind} has no items"), "["))?,
            ),
        };
        Ok((item(owner, self.expect(key, key_kind, "[")?), result))
    }

    fn operation(
        &mut self,
        operator: Operator,
        symbol: &str,
        left: &IdedExpr,
        right: &IdedExpr,
    ) -> Checked {
        let ((left, left_kind), (right, right_kind)) = (self.check(left)?, self.check(right)?);
        let Some(result) = operator.result(left_kind, right_kind) else {
            let mistake = Mistake::new(
                format!("`{}` cannot take {left_kind} and {right_kind}", symbol.trim()),
                symbol,
            );
            let is_size = |side: &Node| matches!(side, Node::Literal(Value::Text(text)) if value::quantity(text).is_some());
            return Err(match (left_kind.broad(), right_kind.broad()) {
                _ if is_size(&left) || is_size(&right) => {
                    mistake.help("write a number without quotes, and a size as quantity('8Gi')")
                }
                (Type::Text, Type::Number | Type::Text) | (Type::Number, Type::Text) => {
                    mistake.help("double(x) turns text into a number")
                }
                (Type::Timestamp, _) | (_, Type::Timestamp) => {
                    mistake.help("use timestamp('2026-12-20') or duration('30d')")
                }
                _ => mistake,
            });
        };
        if result == Type::Bool {
            self.comparable(&left, left_kind, &right)?;
            self.comparable(&right, right_kind, &left)?;
        }
        let operator = if operator == Operator::Add && result == Type::Text {
            Operator::Join
        } else {
            operator
        };
        Ok((Node::Operation(operator, Box::new([left, right])), result))
    }

    /// Refuses a literal that `subject` can never be, which would silently disable the rule.
    fn comparable(&self, subject: &Node, kind: Type, other: &Node) -> Result<(), Mistake> {
        let literal = match other {
            Node::List(items) => {
                return items.iter().try_for_each(|item| self.comparable(subject, kind, item));
            }
            Node::Literal(literal) => literal,
            _ => return Ok(()),
        };
        let option = match subject {
            Node::Flag(name) => self.command.option(name).map(|(_, option)| option),
            _ => None,
        };
        let admitted = match (option, literal) {
            (Some(option), Value::Text(text))
                if !option.choices.is_empty()
                    && !option.choices.iter().any(|choice| **choice == **text) =>
            {
                Err(words::suggestion(text, option.choices.iter().map(String::as_str)))
            }
            (Some(option), Value::Text(text))
                if option.kind == OptionKind::Name && **text != text.to_lowercase() =>
            {
                Err("write it in lower case".to_owned())
            }
            _ => kind.admits(literal),
        };
        admitted.map_err(|help| {
            Mistake::new(format!("{} is never '{literal}'", subject.place()), literal.to_string())
                .help(help)
        })
    }

    fn function(&mut self, name: &str, call: &CallExpr) -> Checked {
        let Some(function) = FUNCTIONS.iter().find(|function| function.name() == name) else {
            let help = match name {
                "all" | "exists_one" | "filter" | "map" => {
                    format!("write it as LIST.{name}(x, ...)")
                }
                _ => words::suggestion(name, FUNCTIONS.iter().map(Function::name)),
            };
            return Err(Mistake::new(format!("there is no function `{name}`"), name).help(help));
        };
        let misuse = |message: String, culprit: &str| {
            Mistake::new(message, culprit).help(format!("write it as {}", function.usage))
        };
        let given: Vec<&IdedExpr> = call.target.as_deref().into_iter().chain(&call.args).collect();
        if given.len() != function.parameters.len() {
            return Err(misuse(format!("`{name}` has the wrong number of arguments"), name));
        }
        let mut arguments = Vec::new();
        for (parameter, argument) in function.parameters.iter().zip(given) {
            let (node, kind) = self.check(argument)?;
            parameter.accepts(kind).map_err(|wanted| {
                misuse(format!("`{name}` needs {wanted}, but this is {kind}"), name)
            })?;
            match (&node, parameter) {
                (Node::Literal(Value::Text(text)), _) => {
                    parameter.admits(text, self.command).map_err(|help| {
                        Mistake::new(format!("`{name}` cannot take '{text}'"), &**text).help(help)
                    })?
                }
                // A reviewer must be able to see which files a rule reads.
                (Node::Flag(_), Parameter::Path | Parameter::DataPath) => {}
                (_, Parameter::Path | Parameter::DataPath | Parameter::Spelling) => {
                    return Err(misuse(format!("`{name}` needs a name in quotes"), name));
                }
                _ => {}
            }
            arguments.push(node);
        }
        Ok((Node::Call(function, arguments), function.result))
    }

    /// The parser has expanded `all`, `exists`, `map` and the like into a fold. Its step says which.
    fn each(&mut self, fold: &ComprehensionExpr) -> Checked {
        let (over, kind) = self.check(&fold.iter_range)?;
        let member = kind.member().ok_or_else(|| {
            Mistake::new(format!("{kind} has no items to go through"), &fold.iter_var)
        })?;
        self.locals.push((fold.iter_var.clone(), member));
        let (body, result) = match as_call(&fold.loop_step) {
            Some((names::LOGICAL_AND, [_, test])) => (
                LoopBody::Quantify { decisive: false, test: self.expect(test, Type::Bool, "all")? },
                Type::Bool,
            ),
            Some((names::LOGICAL_OR, [_, test])) => (
                LoopBody::Quantify {
                    decisive: true,
                    test: self.expect(test, Type::Bool, "exists")?,
                },
                Type::Bool,
            ),
            Some((names::CONDITIONAL, [test, _, _]))
                if matches!(fold.accu_init.expr, Expr::Literal(_)) =>
            {
                (LoopBody::ExistsOne(self.expect(test, Type::Bool, "exists_one")?), Type::Bool)
            }
            Some((names::CONDITIONAL, [test, step, _])) => {
                let test = self.expect(test, Type::Bool, "filter")?;
                self.collect(Some(test), step)?
            }
            _ => self.collect(None, &fold.loop_step)?,
        };
        self.locals.pop();
        Ok((Node::Loop(Box::new(Loop { variable: fold.iter_var.clone(), over, body })), result))
    }

    fn collect(
        &mut self,
        test: Option<Node>,
        step: &IdedExpr,
    ) -> Result<(LoopBody, Type), Mistake> {
        let Some((names::ADD, [_, IdedExpr { expr: Expr::List(appended), .. }])) = as_call(step)
        else {
            return Err(unsupported());
        };
        let (item, kind) = self.check(appended.elements.first().ok_or_else(unsupported)?)?;
        Ok((LoopBody::Collect { test, item }, Type::list_of(kind)))
    }
}

fn is_namespace(name: &str) -> bool {
    matches!(name, "flags" | "env")
        || FACTS
            .iter()
            .any(|fact| fact.name.split_once('.').is_some_and(|(space, _)| space == name))
}

fn item(owner: Node, key: Node) -> Node {
    Node::Item { owner: Box::new(owner), key: Box::new(key) }
}

fn as_call(tree: &IdedExpr) -> Option<(&str, &[IdedExpr])> {
    match &tree.expr {
        Expr::Call(call) => Some((&call.func_name, &call.args)),
        _ => None,
    }
}

fn unsupported() -> Mistake {
    Mistake::new("rules cannot use this part of CEL", "")
}

fn literal_of(literal: &LiteralValue) -> Checked {
    let (value, kind) = match literal {
        LiteralValue::Null => (Value::Null, Type::Any),
        LiteralValue::Boolean(value) => (Value::Bool(*value.inner()), Type::Bool),
        LiteralValue::String(text) => (Value::text(text.inner()), Type::Text),
        LiteralValue::Int(number) => (Value::Number((*number.inner()).into()), Type::Number),
        LiteralValue::UInt(number) => (Value::Number((*number.inner()).into()), Type::Number),
        LiteralValue::Double(number) => {
            let exact = value::number(&number.inner().to_string());
            (
                Value::Number(
                    exact.ok_or_else(|| Mistake::new("a number may have at most 28 digits", ""))?,
                ),
                Type::Number,
            )
        }
        LiteralValue::Bytes(_) => return Err(unsupported()),
    };
    Ok((Node::Literal(value), kind))
}
