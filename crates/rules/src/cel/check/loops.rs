//! The macros that go through a list or a map.

use cel::common::ast::{ComprehensionExpr, Expr, IdedExpr, operators as names};

use super::{Checked, Checker, Mistake, unsupported};
use crate::cel::tree::{Loop, LoopBody, Node};
use crate::cel::types::Type;

impl Checker<'_> {
    /// The parser has expanded `all`, `exists`, `map` and the like into a fold. Its step says which.
    pub(super) fn each(&mut self, fold: &ComprehensionExpr) -> Checked {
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

fn as_call(tree: &IdedExpr) -> Option<(&str, &[IdedExpr])> {
    match &tree.expr {
        Expr::Call(call) => Some((&call.func_name, &call.args)),
        _ => None,
    }
}
