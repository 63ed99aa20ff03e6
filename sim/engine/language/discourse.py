"""Join each sentence to the one that it goes on from: "Otherwise", "If you do", "Then" and "instead"."""

from collections.abc import Callable, Sequence

from .tree import YOU, Node, Refusal

# Where a sentence's last words lie, inside each construction that runs to the end of it.
_TAIL = {
    "then": "rest",
    "triggered": "body",
    "lasting": "body",
    "for_each": "body",
    "answer": "body",
    "remarked": "body",
}
_CHOICES = ("some", "any", "chosen", "random")
_BRANCHING = ("if", "case")


def join(sentences: Sequence[Node]) -> list[Node]:
    joined: list[Node] = []
    for sentence in (part for whole in sentences for part in _cases_apart(whole)):
        if sentence.op == "if" and _denies_the_last(sentence, joined):
            sentence = Node("else", sentence.at, body=sentence["then"], denied=YOU)
        if sentence.op == "if" and _is_the_other_outcome(sentence, joined):
            sentence = Node("else", sentence.at, body=sentence["then"])
        if joined and (exception := _exception_in(sentence)) and joined[-1].op == "by":
            joined[-1] = _excepted(joined, exception)
        elif sentence.op == "reminding":
            _add_reminders(joined, sentence)
        elif sentence.op == "else" and sentence["body"].op == "instead" and not any(map(_waits_for_an_event, joined)):
            _add_otherwise(joined, sentence.but(body=sentence["body"]["body"]))
        elif sentence.op == "else":
            _add_otherwise(joined, sentence)
        elif sentence.op in ("limit", "proviso", "lasts"):
            if not joined:
                raise Refusal(sentence.at, "There is no sentence before this for it to qualify.")
            joined[-1] = {"limit": _limited, "proviso": _narrowed, "lasts": _timed}[sentence.op](joined[-1], sentence)
        elif not joined:
            joined.append(sentence["body"] if sentence.op == "afterwards" else sentence)
        elif joined[-1]["asked"] and not joined[-1]["otherwise"] and sentence.op not in _BRANCHING:
            raise Refusal(sentence.at, 'It is not clear whether this depends on the question. Write "If ...".')
        elif sentence.op == "case" and _is_case(joined[-1]):
            _add_otherwise(joined, Node("else", sentence.at, body=sentence))
        elif sentence.op == "if" and sentence["test"].op == "did":
            joined[-1] = _at_the_end(joined[-1], lambda last, now=sentence: _then(last, now))  # type: ignore[misc]
        elif sentence.op == "if" and sentence["then"].op == "instead" and joined[-1].op != "answer":
            joined[-1] = _at_the_end(joined[-1], lambda last, now=sentence: _replaced(last, now))  # type: ignore[misc]
        elif sentence.op == "afterwards" and waits(joined[-1]):
            joined[-1] = _in_the_trigger(joined[-1], sentence["body"])
        else:
            joined.append(sentence["body"] if sentence.op == "afterwards" else sentence)
    return joined


def _cases_apart(sentence: Node) -> list[Node]:
    """ "Heads: A; tails: B" is two sentences."""
    body = sentence["then"] if sentence.op == "case" else None
    if body is None or not (body.op == "then" and body["loosely"] and body["rest"].op == "case"):
        return [sentence]
    return [sentence.but(then=body["first"]), *_cases_apart(body["rest"])]


def _denies_the_last(sentence: Node, joined: Sequence[Node]) -> bool:
    """In "If you have a key, move 6. If you don't, move 2", what you do not is have one."""
    test = sentence["test"]
    if not (test.op == "did" and test["negated"] and not test["unable"] and joined and _is_open_if(joined[-1])):
        return False
    if joined[-1].op == "case" or joined[-1]["test"].op == "did":
        return False
    if sentence["otherwise"] or any(node.op in ("may", "to") for node in joined[-1].walk()):
        raise Refusal(
            sentence.at, 'This could go with the "if" or what follows it. Write "Otherwise", or use brackets.'
        )
    return True


def _is_the_other_outcome(sentence: Node, joined: Sequence[Node]) -> bool:
    """In "You may A. If you do, B. If you don't, C", what you do not do is A."""
    test = sentence["test"]
    asked = [tail for tail in _tails(joined[-1] if joined else None) if _is_open_if(tail) and tail["test"]]
    earlier = next((one for one in reversed(asked) if one["test"].op == "did"), None)
    if test.op != "did" or earlier is None or earlier["test"]["negated"] == test["negated"]:
        return False
    if sentence["otherwise"] or test["unable"] or any(node.op in ("may", "to") for node in earlier["then"].walk()):
        raise Refusal(sentence.at, 'This could ask about either action before it. Write "Otherwise", or use brackets.')
    return True


def _waits_for_an_event(sentence: Node) -> bool:
    """There, "instead" may replace the event."""
    return any(node.op in ("answer", "triggered") for node in sentence.walk())


def _exception_in(sentence: Node) -> Node | None:
    """As in "(No effect if you are first.)", which is about the step before it."""
    node = sentence["body"] if sentence.op == "group" else sentence
    if node.op != "if" or node["otherwise"] or node["test"].op == "did":
        return None
    then = node["then"]["predicate"] if node["then"].op == "by" else node["then"]
    return node if then.op == "nothing" else None


def _excepted(joined: Sequence[Node], exception: Node) -> Node:
    if len(joined) > 1 or exception["then"].at.word not in ("no", "this"):
        raise Refusal(exception.at, 'This could be tested before the step or after it. Write "... unless ...".')
    return exception.but(then=joined[0], negated=None if exception["negated"] else True)


def _add_reminders(joined: list[Node], sentence: Node) -> None:
    def added(node: Node | None) -> Node:
        if node is None or node.op == "guard":
            raise Refusal(sentence.at, "There is no action before this for it to be a reminder of.")
        if node.op in ("answer", "remarked"):
            return node.but(body=added(node["body"]))
        return node.but(reminders=Node("reminders", first=node["reminders"], rest=sentence["reminders"]))

    joined[-1:] = [added(joined[-1] if joined else None)]


def _then(first: Node | None, rest: Node) -> Node:
    if first is not None and first.op == "then":
        return first.but(rest=_then(first["rest"], rest))
    return Node("then", first.at, first=first, rest=rest) if first else rest


def _tail_name(node: Node) -> str | None:
    if node.op in _BRANCHING:
        return "otherwise" if node["otherwise"] else "then"
    return _TAIL.get(node.op)


def _tails(node: Node | None) -> list[Node]:
    """A sentence, and each construction inside it that runs to its end."""
    if node is None:
        return []
    name = _tail_name(node)
    return [node, *(_tails(node[name]) if name else ())]


def _changed(node: Node, target: Node, new: Node) -> Node:
    if node is target:
        return new
    name = _tail_name(node)
    assert name
    return node.but(**{name: _changed(node[name], target, new)})


def _at_the_end(node: Node, change: Callable[[Node | None], Node]) -> Node:
    last = _tails(node)[-1]
    if last.op in ("answer", "remarked"):
        return _changed(node, last, last.but(body=change(None)))
    return _changed(node, last, change(last))


def waits(node: Node) -> bool:
    """Whether a sentence ends inside a trigger."""
    return any(tail.op == "triggered" for tail in _tails(node))


def _in_the_trigger(node: Node, step: Node) -> Node:
    trigger = [tail for tail in _tails(node) if tail.op == "triggered"][-1]
    return _changed(node, trigger, trigger.but(body=_then(trigger["body"], step)))


def _is_case(node: Node) -> bool:
    return node.op == "case" and (not node["otherwise"] or _is_case(node["otherwise"]))


def _replaced(last: Node | None, sentence: Node) -> Node:
    """ "A. If T, B instead" is "If T, B. Otherwise, A"."""
    if last is None or last.op != "by" or last["predicate"].op in ("and", "then") or sentence["otherwise"]:
        raise Refusal(sentence.at, 'It is not clear what "instead" replaces. Write "If ..., ... Otherwise, ...".')
    return sentence.but(then=sentence["then"]["body"], otherwise=last, reminders=sentence["then"]["reminders"])


def _limited(node: Node, limit: Node) -> Node:
    """ "Gain 1 slot. Max 3." """
    if node.op != "by" or node["predicate"].op in ("and", "or", "then"):
        raise Refusal(limit.at, "It is not clear what this limits. Put it in brackets after its number.")
    return node.but(predicate=Node("capped", node["predicate"].at, body=node["predicate"], **limit.parts))


def _timed(node: Node, lasts: Node) -> Node:
    """ "You cannot be bumped. Lasts 2 turns." """
    if any(one.op == "lasting" or one["duration"] for one in node.walk()):
        raise Refusal(lasts.at, "This says twice how long it lasts.")
    return Node("lasting", node.at, body=node, duration=lasts["duration"])


def _narrowed(node: Node, proviso: Node) -> Node:
    """ "Choose a space. It must be empty." """
    choices = [one for one in node.walk() if one.op in _CHOICES and one["kind"] == proviso["kind"] and one["things"]]
    if len(choices) != 1:
        raise Refusal(proviso.at, "The sentence before must choose just one thing for this to speak of.")
    things = choices[0]["things"]
    for one in filter(None, (proviso["filter"], proviso["second"])):
        things = Node(
            "narrowed", one.at, things=things, filter=Node("lacking", one.at, filter=one) if proviso["negated"] else one
        )
    return node.rebuilt(lambda one: one.but(things=things) if one == choices[0] else one)


def _is_open_if(node: Node) -> bool:
    return node.op in _BRANCHING and not node["otherwise"]


def _add_otherwise(joined: list[Node], sentence: Node) -> None:
    tails = _tails(joined[-1] if joined else None)
    open_ifs = list(filter(_is_open_if, tails))
    if len(open_ifs) > 1:
        raise Refusal(sentence.at, 'This could go with either "if" of the sentence before. Put one in brackets.')
    if sentence["denied"]:
        test = open_ifs[0]["test"] if open_ifs and not open_ifs[0]["negated"] else None
        about = test["thing"] if test and test.op == "fits" and test["filter"].op != "lacking" else None
        if (
            about is None
            or (about == YOU) != (sentence["denied"] == YOU)
            or sentence["denied"].op not in ("you", "pronoun")
        ):
            raise Refusal(sentence.at, 'It is not clear what this denies. Write "Otherwise".')
        joined[-1] = _changed(joined[-1], open_ifs[0], open_ifs[0].but(otherwise=sentence["body"]))
    elif open_ifs:
        joined[-1] = _changed(joined[-1], open_ifs[0], open_ifs[0].but(otherwise=sentence["body"]))
        # In "If A, ... If B, ... Otherwise, ...", the last part is for when neither holds.
        while len(joined) > 1 and joined[-1].op == "if" and _is_open_if(joined[-2]):
            last = joined.pop()
            joined[-1] = joined[-1].but(otherwise=last)
    elif tails and tails[-1].op == "by" and tails[-1]["predicate"].op == "may":
        declined = Node("if", sentence.at, test=Node("did", sentence.at, negated=True), then=sentence["body"])
        joined[-1] = _at_the_end(joined[-1], lambda last: _then(last, declined))
    else:
        raise Refusal(sentence.at, 'There is no "if" or "may" in the sentence before for this to go with.')
