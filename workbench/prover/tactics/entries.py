"""Claims whose hypotheses settle the size of the alphabet, so that the vectors can be written out."""

from __future__ import annotations

from collections.abc import Iterator

from workbench.claims import ALPHABET_SIZE, Claim, Link, Node, Quantity, link, sides_of, walk
from workbench.prover.elaboration import scope_of
from workbench.prover.kernel.cases import Case, cases
from workbench.prover.kernel.citations import assumptions, stated
from workbench.prover.kernel.fragment import at_every_step, conditions, theory_of
from workbench.prover.kernel.rules.entries import MOST_SYMBOLS, Entries, written_out
from workbench.prover.kernel.scope import Fact
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.kernel.sums import as_sum
from workbench.prover.tactics.candidates import cite
from workbench.prover.tactics.forms import collected
from workbench.prover.tactics.quantities import atoms, is_basic, replaced
from workbench.prover.tactics.subgoals import Solve, concluded, stating, wanted
from workbench.theories import OVER_SYMBOLS


def _symbols(claim: Claim) -> int:
    equal = (each.args for each in claim.conditions if each.rel_op == "==" and ALPHABET_SIZE in each.args)
    sizes = (side.rational for sides in equal for side in sides if side.rational is not None)
    return next((int(size) for size in sizes if 2 <= size <= MOST_SYMBOLS), 0)


def has_few_symbols(claim: Claim) -> bool:
    return bool(_symbols(claim)) and is_basic(claim)


def by_entries(claim: Claim, solve: Solve) -> Iterator[Inference | None]:
    """Write it out. Failing that, put in the value of each sum that the hypotheses settle."""
    rule, (goal,) = Entries(_symbols(claim)), claim.links
    sums = {key: parts for key, atom in atoms(goal.args).items() if (parts := as_sum(atom))}
    if all(summation is OVER_SYMBOLS for summation, _ in sums.values()):
        yield concluded(claim, _definitions(claim), solve, rule)
    values, uses = {}, []
    for key, (summation, summand) in sums.items():
        here = summation is OVER_SYMBOLS
        frame, term = (claim, summation.of(summand)) if here else (at_every_step(claim), summand)
        if summation.whole_sequences or (value := _settled(frame, term, rule.symbols)) is None:
            return
        equation = stating(frame, link(term, "==", value))
        if (proof := concluded(equation, _definitions(equation), solve, rule)) is None:
            return
        values[key] = value if here else summation.count * value
        uses.append(cite(proof, "" if here else summation.over))
    if uses:
        yield concluded(claim, uses, solve)
        rest = link(replaced(goal.lhs, values), goal.rel_op, replaced(goal.rhs, values))
        yield concluded(claim, [*uses, wanted(stating(claim, rest))], solve)


def _vectors(links: list[Link]) -> set[Node]:
    nodes = walk(sides_of(links))
    return {node for node in nodes if isinstance(node, Quantity) and node.vector}


def _definitions(claim: Claim) -> list[Use]:
    """The axioms that tie the claim's vectors to each other."""
    own = _vectors([*claim.links, *conditions(claim)])
    axioms = map(cite, theory_of(claim).axioms)
    return [use for use in axioms if (needed := _vectors(list(use.claim.links))) and needed <= own]


def _settled(frame: Claim, term: Node, symbols: int) -> Node | None:
    """Its value in the first case, if that does not depend on the entries or the point."""
    claim = stating(frame, link(term, "==", 0))
    defined = [Fact(each) for use in _definitions(claim) for each in stated(use)]
    (goal,), facts = written_out(claim, symbols, [*assumptions(claim), *defined])

    def read(case: Case) -> Node | None:
        value = case.value(goal.lhs)
        return None if isinstance(value, float) else collected(case, value.top, value.bottom)

    value = next(cases(scope_of(claim), tuple(facts), read), None)
    if value is None or value.levels:
        return None
    leaves = (atom for atom in atoms([value]).values() if not isinstance(atom, Quantity))
    return value if all(atom in claim.variables for atom in leaves) else None
