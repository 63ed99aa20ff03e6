"""Settle who does what in a sentence of several verbs, as English does: by their endings and their commas."""

from collections.abc import Iterator

from .tree import YOU, Misparse, Node

_JOINS = ("and", "or", "then")
_WRAPPERS = {"lasting": "body", "scaled": "body", "capped": "body", "repeat": "body", "to": "cost"}


def _leaves(predicate: Node) -> Iterator[Node]:
    if predicate.op in _JOINS:
        yield from _leaves(predicate["first"])
        yield from _leaves(predicate["rest"])
    elif predicate.op in _WRAPPERS:
        yield from _leaves(predicate[_WRAPPERS[predicate.op]])
    else:
        yield predicate


def _has_no_ending(leaf: Node) -> bool:
    return leaf.op in ("may", "must", "cannot") or leaf.at.word in ("may", "can", "must")


def _is_a_statement(leaf: Node) -> bool:
    """As "items cost 2 less" is, whose first word is no verb."""
    return leaf.op == "modifier" or (leaf.op == "verb" and leaf["args"]["who"] is not None)


def check_predicate(predicate: Node, imperative: bool) -> None:
    """Verbs that share a subject have the same ending, and an order has none."""
    leaves = list(_leaves(predicate))
    endings = {leaf.at.inflected for leaf in leaves if not _has_no_ending(leaf)}
    if len(endings) > 1 or (imperative and any(leaf.at.inflected and not _is_a_statement(leaf) for leaf in leaves)):
        raise Misparse(leaves[-1].at, "It is not clear who does this.")


def _first_clause(node: Node) -> Node:
    return _first_clause(node["first"]) if node.op in _JOINS else node


def _last_clause(node: Node) -> Node:
    return _last_clause(node["rest"]) if node.op in _JOINS else node


def check_join(node: Node) -> None:
    """In "they go back and miss a turn" the subject does both, and in "you may A or B" both are optional."""
    first, rest = _last_clause(node["first"]), _first_clause(node["rest"])
    if (node.op == "and" and node["rest"].op == "or") or (node.op == "or" and first.op in ("may", "must")):
        raise Misparse(rest.at, 'It is not clear which parts the "or" is between. Put a comma before it.')
    if first.op != "by" or rest.op != "by" or rest["subject"]:
        return
    before, after = list(_leaves(first["predicate"]))[-1], next(_leaves(rest["predicate"]))
    somebody_else = first["subject"] not in (None, YOU)
    goes_on = before.op == "may" or (somebody_else and not before.at.inflected)
    if (goes_on and node.op != "then") or (somebody_else and _has_no_ending(after)):
        raise Misparse(rest.at, "It is not clear who does this.")
