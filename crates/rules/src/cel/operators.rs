//! The operators with two operands: what they accept, and what they give.

use std::cmp::Ordering;

use cel::common::ast::operators as names;

use super::types::Type;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    Add,
    /// `+` where a side is known to be text. Two cells of a table are added instead.
    Join,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    /// The operator behind a name in cel's tree, and how it is written.
    pub fn named(name: &str) -> Option<(Self, &'static str)> {
        Some(match name {
            names::EQUALS => (Self::Equal, "=="),
            names::NOT_EQUALS => (Self::Unequal, "!="),
            names::LESS => (Self::Less, "<"),
            names::LESS_EQUALS => (Self::AtMost, "<="),
            names::GREATER => (Self::Greater, ">"),
            names::GREATER_EQUALS => (Self::AtLeast, ">="),
            names::IN => (Self::In, " in "),
            names::ADD => (Self::Add, "+"),
            names::SUBSTRACT => (Self::Subtract, "-"),
            names::MULTIPLY => (Self::Multiply, "*"),
            names::DIVIDE => (Self::Divide, "/"),
            names::MODULO => (Self::Remainder, "%"),
            _ => return None,
        })
    }

    /// The type of the result, or `None` if the operands can never work.
    pub fn result(self, left: Type, right: Type) -> Option<Type> {
        use Type::{Any, Bool, Date, Duration, List, Number, Text, TimeOfDay, Timestamp};
        let either = |wanted: &[Type]| wanted.contains(&left) || wanted.contains(&right);
        let sums: &[(Type, Type, Type)] = match self {
            Self::Equal | Self::Unequal => return left.fits(right).then_some(Bool),
            Self::In => return left.fits(right.member()?).then_some(Bool),
            Self::Less | Self::AtMost | Self::Greater | Self::AtLeast => {
                let ordered = either(&[Any, Number, Timestamp, Duration, Date, TimeOfDay]);
                let is_unordered =
                    |side: Type| side == Bool || side.member().is_some() && side != Any;
                return (left.fits(right)
                    && ordered
                    && !is_unordered(left)
                    && !is_unordered(right))
                .then_some(Bool);
            }
            Self::Add | Self::Join => &[
                (Number, Number, Number),
                (Text, Text, Text),
                (List, List, List),
                (Timestamp, Duration, Timestamp),
                (Duration, Duration, Duration),
            ],
            Self::Subtract => &[
                (Number, Number, Number),
                (Timestamp, Timestamp, Duration),
                (Timestamp, Duration, Timestamp),
                (Duration, Duration, Duration),
            ],
            Self::Multiply | Self::Divide | Self::Remainder => &[(Number, Number, Number)],
        };
        let mut fitting = sums.iter().filter(|(a, b, _)| a.fits(left) && b.fits(right));
        let (_, _, result) = fitting.next()?;
        Some(if fitting.next().is_some() { Any } else { *result })
    }

    pub fn apply(self, left: &Value, right: &Value) -> Result<Value, String> {
        let ordered =
            |test: fn(Ordering) -> bool| left.compare(right).map(|order| Value::Bool(test(order)));
        let out_of_range = || "the result is out of range, or a division by zero".to_owned();
        match (self, left, right) {
            (Self::Equal, ..) => left.equals(right).map(Value::Bool),
            (Self::Unequal, ..) => left.equals(right).map(|equal| Value::Bool(!equal)),
            (Self::Less, ..) => ordered(Ordering::is_lt),
            (Self::AtMost, ..) => ordered(Ordering::is_le),
            (Self::Greater, ..) => ordered(Ordering::is_gt),
            (Self::AtLeast, ..) => ordered(Ordering::is_ge),
            (Self::In, Value::Doubtful(doubtful), Value::Map(fields)) => {
                doubtful.confirm(fields.contains_key(&doubtful.text)).map(Value::Bool)
            }
            (Self::In, _, Value::Partial(partial)) => {
                partial.contains(left.as_text()?).map(Value::Bool)
            }
            (Self::In, _, Value::Map(fields)) => {
                Ok(Value::Bool(fields.contains_key(left.as_text()?)))
            }
            (Self::In, ..) => is_among(left, right.as_list()?).map(Value::Bool),
            (Self::Join, ..) => Ok(Value::text([left.as_text()?, right.as_text()?].concat())),
            (Self::Add, Value::List(first), _) => {
                Ok(Value::List([first, right.as_list()?].concat().into()))
            }
            (Self::Add | Self::Subtract, _, Value::Duration(length)) => {
                let length = if self == Self::Add { Some(*length) } else { length.checked_neg() }
                    .ok_or_else(out_of_range)?;
                match left {
                    Value::Duration(first) => first.checked_add(length).map(Value::Duration),
                    _ => left.as_timestamp()?.checked_add(length).ok().map(Value::Timestamp),
                }
                .ok_or_else(out_of_range)
            }
            (Self::Subtract, Value::Timestamp(_), _) | (Self::Subtract, _, Value::Timestamp(_)) => {
                Ok(Value::Duration(left.as_timestamp()?.duration_since(right.as_timestamp()?)))
            }
            _ => {
                let (left, right) = (left.as_number()?, right.as_number()?);
                let result = match self {
                    Self::Subtract => left.checked_sub(right),
                    Self::Multiply => left.checked_mul(right),
                    Self::Divide => left.checked_div(right),
                    Self::Remainder => left.checked_rem(right),
                    _ => left.checked_add(right),
                };
                result.map(Value::Number).ok_or_else(out_of_range)
            }
        }
    }
}

/// A miss is certain only if every item could be compared.
fn is_among(wanted: &Value, items: &[Value]) -> Result<bool, String> {
    let mut failure = None;
    for item in items {
        match wanted.equals(item) {
            Ok(true) => return Ok(true),
            Ok(false) => {}
            Err(reason) => failure = failure.or(Some(reason)),
        }
    }
    failure.map_or(Ok(false), Err)
}
