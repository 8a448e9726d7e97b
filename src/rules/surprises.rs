//! Notes on rules that are legal, and probably not what was meant.

use itertools::Itertools;

use super::allowance::Allowance;
use super::model::{Binary, Expr, Parameter};
use super::scope::Scope;
use super::syntax::{Form, Node};

pub(super) fn notes<'a>(
    nodes: impl Iterator<Item = &'a Node>,
    parameters: &[(String, Parameter)],
) -> Vec<String> {
    let allowance = &Allowance::fixed();
    let scope = Scope::new(&[], parameters, allowance);
    nodes.flat_map(|node| within(node, &scope)).unique().map(String::from).collect()
}

fn within(node: &Node, scope: &Scope) -> Vec<&'static str> {
    let has_child = |form: Form| node.children.iter().any(|child| child.form == form);
    let is_limit = match &node.form {
        Form::Chain(relations) => relations.iter().any(|relation| relation.starts_with(['<', '>'])),
        form => *form == Form::Range,
    };
    let is_total =
        matches!(&node.form, Form::Call(name) if ["sum", "count"].contains(&name.to_lowercase().as_str()));
    let is_set = matches!(node.form, Form::Braces | Form::Range);
    let own = if is_total && has_child(Form::Digits) {
        Some("`digits of n` is a set, so a repeated digit counts once; `digitsum(n)` adds up every digit")
    } else if is_limit && has_child(Form::Binary(Binary::ExactDiv)) {
        Some("`/` divides exactly, so a limit such as `n/2` allows nothing where n is odd; `//` rounds down")
    } else if is_empty_range(node, scope) {
        Some("a range ends below its start, so it is empty")
    } else if is_set && node.children.iter().any(|child| is_negative_difference(child, scope)) {
        Some(
            "a difference in a set is negative, so taking it adds; a range is written `1..3`, or `1 to 3` in a phrase",
        )
    } else {
        None
    };
    own.into_iter().chain(node.children.iter().flat_map(|child| within(child, scope))).collect()
}

fn is_empty_range(node: &Node, scope: &Scope) -> bool {
    let (Form::Range, [low, high]) = (&node.form, &node.children[..]) else { return false };
    matches!((scope.number(low), scope.number(high)), (Ok(Expr::Const(low)), Ok(Expr::Const(high))) if high < low)
}

fn is_negative_difference(node: &Node, scope: &Scope) -> bool {
    node.form == Form::Binary(Binary::Sub)
        && matches!(scope.number(node), Ok(Expr::Const(value)) if value.is_negative())
}
