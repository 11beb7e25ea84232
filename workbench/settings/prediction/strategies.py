"""Random small prediction instances. Each part shrinks towards one step, two symbols and two i.i.d. models."""

from dataclasses import replace
from fractions import Fraction
from functools import cache

from hypothesis import strategies as st

from workbench.claims import Claim
from workbench.domains.sampling import distributions, probabilities
from workbench.language import prediction
from workbench.settings.prediction.models import History, Iid, Markov, Member, Model, Periodic
from workbench.settings.prediction.moves import named
from workbench.settings.prediction.problem import Matrix
from workbench.settings.prediction.scope import ClaimRange
from workbench.settings.prediction.world import Prediction

_SYMBOLS = st.sampled_from([2, 2, 2, 3, 3, 3, 4, 4])
_STEPS = st.sampled_from([1, 1, 1, 1, 2, 2, 3, 5])
_MEMBERS = st.sampled_from([2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 2, 2, 4, 4, 1])
_KINDS = st.sampled_from([Iid, Iid, Iid, Iid, Iid, Periodic, Periodic, Markov])
_SELDOM = st.sampled_from([False, False, False, True])
_MOST_HISTORIES = 100

_rows = cache(distributions)


def worlds(claim: Claim) -> st.SearchStrategy[Prediction]:
    """Instances in the claim's range, with a loss, profit, rival or observed prefix only if it names one."""
    decides = not claim.nodes.isdisjoint([prediction.guess_xi, prediction.loss_xi])
    return _worlds(ClaimRange.of(claim), prediction.map in claim.nodes, decides)


@st.composite
def _worlds(draw: st.DrawFn, needs: ClaimRange, ordered: bool, decides: bool) -> Prediction:
    symbols, steps, count = draw(_SYMBOLS), draw(_STEPS), draw(_MEMBERS)
    past = draw(st.sampled_from([1, 1, 2, 0])) if needs.prefix else 0
    loose = needs.improper_class and not draw(_SELDOM)
    outside = needs.outsider and not draw(_SELDOM)
    truth = draw(st.integers(0, count - 1)) if ordered else 0

    def model(proper: bool) -> Model:
        return draw(_models(symbols, past + steps, proper))

    proper_truth = not (loose and needs.improper_truth)
    weights = draw(_rows(count, positive=True, proper=not loose))
    members = [
        Member("", weight, model(proper_truth if index == truth and not outside else not loose))
        for index, weight in enumerate(weights)
    ]
    world = Prediction(
        tuple(members),
        past + steps,
        model(proper_truth) if outside else truth,
        symbols,
        ties="worst" if decides and draw(_SELDOM) else "first",
        semimeasure=loose,
        rival=model(True) if needs.rival else None,
    )
    if needs.profit:
        world = replace(world, profit=draw(_profits(symbols)))
    elif needs.loss and not draw(_SELDOM):
        world = replace(world, losses=(draw(_matrices(symbols)),))
    true_model = world.outsider or members[truth].model
    return named(replace(world, observed=draw(_prefixes(true_model, past))))


@st.composite
def _models(draw: st.DrawFn, symbols: int, horizon: int, proper: bool) -> Model:
    row = _rows(symbols, proper=proper)
    kind = draw(_KINDS) if horizon > 1 and symbols**horizon <= _MOST_HISTORIES else Iid
    if kind is Periodic:
        return Periodic(tuple(draw(row) for _ in range(horizon)))
    if kind is Markov:
        return Markov.of({key: draw(row) for key in [(), *((symbol,) for symbol in range(symbols))]})
    return Iid(draw(row))


@st.composite
def _matrices(draw: st.DrawFn, symbols: int) -> Matrix:
    actions, entry = draw(st.sampled_from([2, 2, 2, 3])), probabilities()
    return tuple(tuple(draw(entry) for _ in range(actions)) for _ in range(symbols))


@st.composite
def _profits(draw: st.DrawFn, symbols: int) -> Matrix:
    stake = draw(st.sampled_from([1, 2, 8, 64]))
    first, *others = (tuple(stake * (2 * entry - 1) for entry in row) for row in draw(_matrices(symbols)))
    if len({entry for row in (first, *others) for entry in row}) == 1:
        first = (first[0] + Fraction(1), *first[1:])
    return (first, *others)


@st.composite
def _prefixes(draw: st.DrawFn, truth: Model, length: int) -> History:
    """An observed prefix to which the truth gives positive probability. It ends early if the truth does."""
    state, word = truth.start, []
    for _ in range(length):
        possible = [symbol for symbol, chance in enumerate(truth.row(state)) if chance]
        word.append(draw(st.sampled_from(possible or [0])))
        state = truth.next(state, word[-1])
    return tuple(word)
