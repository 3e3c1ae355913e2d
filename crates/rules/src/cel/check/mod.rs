//! Checks an expression against one command's options and turns it into a tree that can run.

mod calls;
mod loops;
mod names;

use std::fmt;

use cel::common::ast::{EntryExpr, Expr, IdedExpr, LiteralValue};
use cel::parser::PrattParser;

use super::tree::Node;
use super::types::Type;
use crate::options::CommandSpec;
use crate::value::{self, Value};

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

/// On one line, with its help.
impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(formatter, "; {help}"))
    }
}

type Checked = Result<(Node, Type), Mistake>;

/// An expression that must be true or false.
pub fn condition(source: &str, command: &CommandSpec) -> Result<Node, Mistake> {
    as_condition(source, expression(source, command)?)
}

/// The same where there is no command, and `name` stands for a map.
pub fn condition_over(source: &str, name: &str) -> Result<Node, Mistake> {
    let locals = vec![(name.to_owned(), Type::Map)];
    as_condition(source, expression_with(source, &CommandSpec::default(), locals)?)
}

fn as_condition(source: &str, checked: (Node, Type)) -> Result<Node, Mistake> {
    match checked {
        (node, kind) if kind.fits(Type::Bool) => Ok(node),
        (_, kind) => Err(Mistake::new(
            format!("a condition must be true or false, but this is {kind}"),
            source,
        )
        .help("compare it with something")),
    }
}

pub(super) fn expression(source: &str, command: &CommandSpec) -> Checked {
    expression_with(source, command, Vec::new())
}

fn expression_with(source: &str, command: &CommandSpec, locals: Vec<(String, Type)>) -> Checked {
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
    Checker { source, command, locals, depth: 0 }.check(&tree)
}

struct Checker<'a> {
    source: &'a str,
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
