"""Small classes as tables, with no truth: a fixed list, and random ones."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Table = dict[str, Any]

_LONGEST_PRODUCT = 3
_FAIR = ["1/2", "1/2"]
_STICKY = {"": _FAIR, "0": ["9/10", "1/10"], "1": ["1/5", "4/5"]}
_CLASSES: list[tuple[int, list[Table]]] = [
    (2, [{"sequence": "1"}, {"sequence": "0"}]),
    (2, [{"iid": ["1/4", "3/4"]}, {"iid": ["3/4", "1/4"]}]),
    (2, [{"iid": [1, 0], "weight": "1/1000"}, {"iid": ["2/5", "3/5"], "weight": "999/1000"}]),
    (2, [{"markov": _STICKY}, {"periodic": [[0, 1], _FAIR]}, {"dirichlet": [1, 1]}]),
    (3, [{"iid": ["3/4", 0, "1/4"]}, {"iid": [0, "3/4", "1/4"]}]),
    (3, [{"sequence": "210", "weight": "1/4"}, {"iid": ["1/2", "1/3", "1/6"], "weight": "3/4"}]),
]
_LOSSES = {2: [["0", "1/5"], ["1", "0"]], 3: [["0", "1"], ["1/2", "1/3"], ["1", "0"]]}


def _table(symbols: int, horizon: int, models: Sequence[Table], loss: object) -> Table:
    named = [{"name": f"nu{number}", **model} for number, model in enumerate(models, 1)]
    return {"alphabet": symbols, "horizon": horizon, "model": named} | ({"loss": loss} if loss else {})


def standard_classes(horizons: Mapping[int, Sequence[int]]) -> Iterator[Table]:
    """The fixed classes. `horizons` maps an alphabet's size, 2 or 3, to the horizons to use with it."""
    for symbols, models in _CLASSES:
        for horizon in horizons[symbols]:
            for loss in (None, _LOSSES[symbols]):
                yield _table(symbols, horizon, models, loss)


def random_classes(longest: Mapping[int, int]) -> SearchStrategy[Table]:
    """`longest` gives the longest horizon for each size of alphabet. Past step 1 there are at most N actions."""
    from hypothesis import strategies as st

    from workbench.domains.sampling import distributions, probabilities

    @st.composite
    def tables(draw: st.DrawFn) -> Table:
        symbols = draw(st.sampled_from(list(longest)))
        horizon = draw(st.integers(1, longest[symbols]))
        row, letters = distributions(symbols), list(map(str, range(symbols)))
        kinds: dict[str, SearchStrategy[Any]] = {
            "iid": row,
            "sequence": st.lists(st.sampled_from(letters), min_size=1, max_size=3),
            "periodic": st.lists(row, min_size=2, max_size=3),
            "markov": st.fixed_dictionaries(dict.fromkeys(["", *letters], row)),
        }
        models = []
        for weight in draw(distributions(draw(st.integers(2, 4)), positive=True)):
            kind = draw(st.sampled_from(list(kinds))) if horizon > 1 else "iid"
            models.append({"weight": weight, kind: draw(kinds[kind])})
        if horizon <= _LONGEST_PRODUCT and draw(st.integers(0, 4)) == 4:
            # Lower bounds live on classes whose members pick a row or its mirror image at each step.
            first = draw(row)
            models = [{"periodic": picks} for picks in product([first, first[::-1]], repeat=horizon)]
        loss = None
        if draw(st.booleans()):
            actions = range(draw(st.integers(2, 4 if horizon == 1 else symbols)))
            loss = [[draw(probabilities()) for _ in actions] for _ in letters]
        return _table(symbols, horizon, models, loss)

    return tables()
