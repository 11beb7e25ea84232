"""The words for the rules about random variables."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction

from workbench.check.sentences import Sentence, Shown, as_sentence, passage, say, series
from workbench.claims import Chain, Claim, Link, Node, Variable, as_node, link, sides_of, substitute, walk
from workbench.prover.elaboration import scope_of
from workbench.prover.kernel.cases import Case, cases
from workbench.prover.kernel.entropies import EntropySpace, linear_parts
from workbench.prover.kernel.moments import RealModel
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.polynomials import Quotient, Unproved
from workbench.prover.kernel.rules import Averaging, Copying, Shannon
from workbench.prover.kernel.rules.shannon import Ground, justified, remainder, weighted
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.kernel.terms import added
from workbench.prover.wording.algebra import derivation
from workbench.prover.wording.formulas import fraction, shortest, tidy
from workbench.prover.wording.telling import Telling

_TERMS_IN_A_RUN = 40


def shannon(rule: Shannon, step: Inference, telling: Telling) -> Sentence:
    space, goal = EntropySpace(step.claim), step.goal
    sums = [(gap, terms, remainder(space, gap, terms)[0]) for gap, terms in rule.sums(goal)]
    if goal.rel_op == "==":
        # A sum of terms that are all 0 shows both directions.
        vanishing = [all(justified(space, weighted(t)[1]).relation == "==" for t in each[1]) for each in sums]
        sums = sums[:1] if all(vanishing) else sums
    return passage(*(_sum_of_terms(space, *each) for each in sums))


def _sum_of_terms(space: EntropySpace, gap: Node, terms: tuple[Node, ...], rest: Node) -> Sentence:
    pairs, rest = list(map(weighted, terms)), _added([(c, part) for part, c in linear_parts(rest).items()])
    total = _added([*pairs, (Fraction(1), rest)])
    written = _added([(c, part) for part, c in linear_parts(gap).items()])
    grounds: dict[tuple[Ground, Link | None], list[Link]] = defaultdict(list)
    for _, term in pairs:
        found = justified(space, term)
        grounds[found.ground, found.source if found.ground is Ground.INDEPENDENT else None].append(
            found.source
            if found.ground is Ground.COUNTING and found.source is not None
            else link(term, found.relation, 0)
        )
    basic = grounds.pop((Ground.BASIC, None), [])
    clauses = [say("{}{}", series(links), _because(*why)) for why, links in grounds.items()]
    clauses += [say("{}, by algebra", rest >= 0)] if rest.rational is None else []
    others = "The other terms" if clauses else "The terms"
    return passage(
        say("By the chain rule, {}.", Shown(link(written, "==", total))) if written != total else (),
        say("Here {}.", series(clauses, "; and ", "; ")) if clauses else (),
        say("{} are entropies or mutual informations, which are never negative.", others) if basic else (),
    )


def _because(ground: Ground, source: Link | None) -> Sentence:
    if ground is Ground.INDEPENDENT and source is not None:
        return say(", since {}", Chain(source))
    return say(_GROUNDS[ground])


_GROUNDS = {
    Ground.DETERMINED: ", since a function of what is given adds nothing",
    Ground.EXCHANGED: ", since swapping iid variables keeps the joint law",
    Ground.HYPOTHESIS: ", by hypothesis",
    Ground.COUNTING: ", by counting the values",
}


def _added(pairs: list[tuple[Fraction, Node]]) -> Node:
    """In runs, so that a long sum stays within the limit on nesting."""
    if len(pairs) > _TERMS_IN_A_RUN:
        starts = range(0, len(pairs), _TERMS_IN_A_RUN)
        return added((1, _added(pairs[start : start + _TERMS_IN_A_RUN])) for start in starts)
    return added(
        (1 if c > 0 else -1, term if abs(c) == 1 else fraction([as_node(abs(c)), term]))
        for c, term in pairs
        if c and term.rational != 0
    )


def copying(rule: Copying, step: Inference, telling: Telling) -> Sentence:
    originals = rule.originals(step)
    new, old, given = series(originals), series(originals.values()), series(rule.given)
    (use,) = step.uses
    telling.mentioned.add(use)
    cited = telling.name_of(replace(use, values=use.claim.variables))
    return passage(
        say("By the copy lemma, draw {} from the law of {} given {},", new, old, given),
        say("and independently of all else given those."),
        say(
            "This keeps the joint law of the other variables, and meets the hypotheses of {}.",
            cited,
        ),
    )


def averaging(_rule: Averaging, step: Inference, telling: Telling) -> Sentence:
    """A claim about reals that is cited at a random value is one inequality for each outcome."""
    averaged = [u for u in step.uses if not u.claim.random_variables and any(v.random for v in u.values)]
    opening = passage(*(_expectation_of(use, step, telling) for use in averaged))
    if ending := _from_the_means(step, averaged, telling):
        telling.explained = True
        return passage(opening, ending)
    others = series(filter(None, (telling.citation(use) for use in step.uses if use not in averaged)))
    solver = ", by a calculation that only z3 has done" if step.solver else ""
    if not step.uses:
        return say("Multiply out, and use the linearity of expectation and what is given{}.", solver)
    return passage(
        opening,
        say("By {}, the claim follows{}.", others, solver) if others else say("The claim follows{}.", solver),
    )


def _from_the_means(step: Inference, averaged: list[Use], telling: Telling) -> Sentence:
    """The algebra that is left once each moment is an unknown, if there is a short way to see it."""
    try:
        model = RealModel(step.claim, Obligations(scope_of(step.claim), 0))
        goal = model.link(step.goal)
        names: dict[Link, Sentence] = {}
        uses: dict[Use, Use] = {}
        for use in step.uses:
            if use in averaged:
                mean = model.averaged(model.link(_at_values(use.claim.links[0], use)))
                names[mean] = say("the averaged inequality") if len(averaged) == 1 else ()
            elif use.claim.random_variables:
                names[model.link(_at_values(use.claim.links[0], use))] = telling.citation(use)
            else:
                uses[replace(use, values=tuple(map(model.real, use.values)))] = use
        nodes = [
            *goal.args,
            *sides_of(names),
            *(v for u in uses for v in u.values),
        ]
        given = [*(fact.link for fact in model.facts_about(nodes) if not fact.conditions), *names]
    except Unproved:
        return ()
    unknowns = (
        n for n in walk([*nodes, *(s for each in given for s in each.args)]) if isinstance(n, Variable)
    )
    inner = telling.within(
        Claim(Chain(goal), tuple(map(Chain, given)), tuple(unknowns)), uses, model.meanings, names
    )
    if derivation(inner.step, goal) is None:
        return ()
    first, *others = inner.reasons(goal)
    spare = inner.unmentioned
    telling.mentioned.update(step.uses)
    return passage(
        say("To conclude, {}.", first) if averaged else as_sentence(first),
        *map(as_sentence, others),
        inner.edges(goal),
        say("The signs and edge cases use {}.", spare) if spare else (),
    )


def _expectation_of(use: Use, step: Inference, telling: Telling) -> Sentence:
    source = telling.citation(use) or say("{}", _at_values(use.claim.links[0], use))
    if step.goal.lhs.random or step.goal.rhs.random:
        return say("Take conditional expectations in {}.", source)
    scope = scope_of(step.claim)
    model = RealModel(step.claim, Obligations(scope, 0))

    def shortened(case: Case, side: Node) -> Node:
        value = case.value(side)
        return as_node(tidy(model.back(shortest(case, value) if isinstance(value, Quotient) else side)))

    try:
        mean = model.averaged(model.link(_at_values(use.claim.links[0], use)))
        facts = tuple(model.facts_about(mean.args))
        left, right = next(
            cases(scope, facts, lambda c: [shortened(c, side) for side in mean.args]), mean.args
        )
    except Unproved:
        return say("Take expectations in {}.", source)
    return say("Take expectations in {}: {}.", source, Shown(link(left, mean.rel_op, right)))


def _at_values(each: Link, use: Use) -> Link:
    return substitute(each, dict(zip(use.claim.variables, use.values, strict=True)))
