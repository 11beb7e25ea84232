"""Enclosures of an instance's quantities, to as many digits as are asked for."""

from collections.abc import Sequence

from workbench.claims import Binder, Node, SequenceTerm, walk
from workbench.errors import InputError, LimitError, Undecided
from workbench.reals import Balls, Enclosure, Exact, Intervals, Rigorous
from workbench.settings import Instance

MOST_DIGITS = 10_000
_FLOAT_DIGITS = 15
_FINER_BITS, _MOST_BITS_A_ROUND, _MOST_BITS_IN_ALL = (1024, 4096, 16_384, 65_536), 16, 2**29


def enclosures(
    instance: Instance, expressions: Sequence[Node], digits: int = 9, *, exact: bool = False
) -> list[Enclosure]:
    """Rigorous bounds on each expression, on this instance, to this many significant digits.

    Where no affordable arithmetic reaches the digits, the bounds are wider, and still true.
    """
    if not 1 <= digits <= MOST_DIGITS:
        raise LimitError(f"the number of digits must be between 1 and the limit of {MOST_DIGITS:,}")
    for expression in expressions:
        if expression.random:
            raise InputError(f"{expression} varies with the outcome; take its E(...) or its H(...)")
        if expression.vector or expression.levels:
            remedy = "sum, min or max" if expression.vector else "total(...) or expect(...)"
            raise InputError(f"{expression} is not one number for the instance; reduce it with {remedy}")
    best: dict[Node, Enclosure] = {}
    pending = list(dict.fromkeys(expressions))
    failure: Exception | None = None
    for arithmetic in _stages(digits, exact, finer_balls(instance, pending)):
        try:
            values = instance.numbers(pending, arithmetic)
            best |= dict(zip(pending, map(arithmetic.enclose, values), strict=True))
        except (LimitError, Undecided) as error:
            failure = failure or error
            continue
        pending = [expression for expression in pending if not best[expression].has_digits(digits)]
        if not pending:
            break
    if failure and not best:
        raise LimitError(str(failure))
    return [best[expression] for expression in expressions]


def _stages(digits: int, exact: bool, finer: Sequence[Rigorous]) -> list[Rigorous]:
    last = Exact(digits=digits + 5, spell_all=exact)
    if exact:
        return [last]
    return [*([Intervals()] if digits < _FLOAT_DIGITS else []), Balls(4 * digits + 128), *finer, last]


def finer_balls(instance: Instance, expressions: Sequence[Node]) -> list[Rigorous]:
    """Ball arithmetics of higher precision, for expressions with a recurrence, which may lose bits in every round."""
    if not any(isinstance(node, SequenceTerm) for node in walk(expressions)):
        return []
    ends = (
        node.position if isinstance(node, SequenceTerm) else node.high
        for node in walk(expressions)
        if isinstance(node, SequenceTerm | Binder)
    )
    numbers = (int(end.rational or 0) for end in ends)
    rounds = max((abs(each) for each in (*instance.integers.values(), *numbers)), default=0)
    room = _MOST_BITS_IN_ALL // max(instance.entries(), rounds, 1)
    return [Balls(bits) for bits in _FINER_BITS if bits <= min(_MOST_BITS_A_ROUND * rounds, room)]
