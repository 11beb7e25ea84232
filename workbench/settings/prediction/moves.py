"""Neighbours of a prediction instance with a simpler or a richer structure.

A move keeps the numbers as close as it can, so that a search can go on from them. A richer neighbour mostly
behaves just as the instance does, and has more to vary.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from typing import TypeVar

from workbench.claims import Claim
from workbench.domains.relabelling import Relabelling, fewer_symbols, more_symbols, relabelled
from workbench.fields import Row
from workbench.settings.prediction.models import Iid, Keyed, Markov, Member, Model, Periodic, Tree
from workbench.settings.prediction.problem import Matrix, Problem, rows_of
from workbench.settings.prediction.scope import ClaimRange

P = TypeVar("P", bound=Problem)

_MOST_MEMBERS, _MOST_ROWS, _LONGEST = 64, 16, 4096
"""No move goes past this many members, rows of one model, or steps."""
_DROPS = 6
"""How many members, rows or actions are each tried as the one to leave out."""
_HALVINGS = 6
"""A shorter horizon loses a half, a quarter and so on of the steps, in this many ways."""
_QUADRUPLED_BELOW, _SLOW_GROWTH_PART = 100, 5
"""One longer horizon has four times the steps, or from this many on, a fifth more."""
_MOST_LOSS_SYMBOLS, _MOST_LOSS_STEPS = 4, 4
"""Up to these, the 0-1 loss becomes a free matrix, and one matrix becomes one for each step."""
_LONGEST_PRODUCT = 200
"""The weight of a product class's truth is that at no more than this many steps."""


def smaller(world: P, claim: Claim) -> Iterator[P]:
    """Simpler neighbours, largest change first: a shorter horizon, then fewer symbols, fewer models, the rest."""
    needs = ClaimRange.of(claim)
    yield from map(named, _shorter(world))
    if world.product:
        yield named(_listed(world))
        return
    yield from (
        named(_on_new_alphabet(world, each)) for each in fewer_symbols(world.symbols, _first_rows(world))
    )
    for moves in (_fewer_members(world), _plainer_models(world), _fewer_parts(world, needs)):
        yield from map(named, moves)


def larger(world: P, claim: Claim) -> Iterator[P]:
    needs, world = ClaimRange.of(claim), _listed(world)
    yield from map(named, _longer(world))
    yield from (named(_on_new_alphabet(world, each)) for each in more_symbols(world.symbols))
    for moves in (_more_members(world), _richer_models(world), _more_parts(world, needs)):
        yield from map(named, moves)


def named(world: P) -> P:
    """The instance with its truth named mu, and the other members nu, or nu1, nu2, ..."""
    others = [index for index in range(len(world.members)) if index != world.truth]
    names = {index: f"nu{number}" if len(others) > 1 else "nu" for number, index in enumerate(others, 1)}
    members = (replace(member, name=names.get(index, "mu")) for index, member in enumerate(world.members))
    return replace(world, members=tuple(members))


def _each_model(world: P, change: Callable[[Model], Model], only: int | None = None) -> P:
    """The instance with `change` applied to every model, or just to `world.models[only]`."""
    models = [change(model) if only in (None, index) else model for index, model in enumerate(world.models)]
    members = (replace(member, model=model) for member, model in zip(world.members, models, strict=False))
    return replace(
        world,
        members=tuple(members),
        truth=models[len(world.members)] if world.outsider else world.truth,
        rival=world.rival and models[-1],
    )


def _first_rows(world: Problem) -> list[Row]:
    return [model.row(model.start) for model in world.models]


def _likeliest_rows(model: Model, steps: int) -> list[Row]:
    """Its rows along its own likeliest sequence."""
    state, rows = model.start, []
    for _ in range(steps):
        rows.append(model.row(state))
        state = model.next(state, rows[-1].index(max(rows[-1])))
    return rows


def _cycle(rows: Sequence[Row]) -> Model:
    return Periodic(tuple(rows)) if len(rows) > 1 else Iid(rows[0])


def _free(model: Model, horizon: int) -> Model:
    """A similar model that a search can vary: all its rows are free and used, and it fits any horizon."""
    if isinstance(model, Keyed):
        rows = {key: row for key, row in zip(model.keys, model.rows, strict=True) if len(key) < horizon}
        return Markov.of(rows) if len(rows) > 1 else Iid(rows[()])
    if isinstance(model, Iid | Periodic):
        return _cycle(model.free_rows[:horizon])
    return _cycle(_likeliest_rows(model, min(horizon, len(getattr(model, "word", "")) or _MOST_ROWS)))


def _listed(world: P) -> P:
    """A product class replaced by two listed models: its truth, and the mean of its rows."""
    if not (world.product and isinstance(world.truth, tuple | Model)):
        return world
    mean = Iid(tuple(sum(column, Fraction()) / len(column) for column in zip(*world.product, strict=True)))
    if isinstance(world.truth, Model):
        return replace(world, product=(), members=(Member("", Fraction(1), mean),))
    weight = Fraction(1, max(len(world.product), 2) ** min(world.horizon, _LONGEST_PRODUCT))
    truth = _cycle([world.product[index] for index in world.truth[: world.horizon]])
    return replace(
        world, product=(), truth=0, members=(Member("", weight, truth), Member("", 1 - weight, mean))
    )


def _shorter(world: P) -> Iterator[P]:
    def cut(model: Model, horizon: int) -> Model:
        return _free(model, horizon) if horizon == 1 or isinstance(model, Periodic | Markov) else model

    def later(model: Model) -> Model:
        return _cycle((*model.rows[1:], model.rows[0])) if isinstance(model, Periodic) else model

    past, steps = len(world.observed), world.steps
    for fewer in sorted(
        {1, *(steps - max(1, steps >> shift) for shift in range(1, _HALVINGS + 1))} - {0, steps}
    ):
        horizon = past + fewer
        yield replace(_each_model(world, lambda x, n=horizon: cut(x, n)), horizon=horizon)  # type: ignore[misc]
    if past:
        yield replace(world, observed=world.observed[:-1], horizon=world.horizon - 1)
    if steps > 1 and any(isinstance(model, Periodic) for model in world.models):
        horizon = world.horizon - 1
        yield replace(_each_model(world, lambda model: cut(later(model), horizon)), horizon=horizon)


def _longer(world: P) -> Iterator[P]:
    """Longer horizons. A model with a row for each step gains more by repeating its first or its last."""
    old = world.horizon

    def at(horizon: int, in_front: bool) -> P:
        def extended(model: Model) -> Model:
            if isinstance(model, Periodic) and len(model.rows) == old and horizon <= _MOST_ROWS:
                rows, more = model.rows, horizon - old
                return Periodic(rows[:1] * more + rows if in_front else rows + rows[-1:] * more)
            return _free(model, old) if isinstance(model, Tree) else model

        return replace(_each_model(world, extended), horizon=horizon)

    timed = any(isinstance(model, Periodic) and len(model.rows) == old for model in world.models)
    if timed:
        yield from (at(old + more, in_front) for more in (1, 2) for in_front in (False, True))
    else:
        steps = world.steps
        horizons = sorted(
            {
                old + (steps + 1) // 2,
                old + steps,
                old + (3 * steps if steps < _QUADRUPLED_BELOW else steps // _SLOW_GROWTH_PART),
            }
        )
        yield from (at(horizon, False) for horizon in horizons if horizon <= _LONGEST)
        if world.steps < _MOST_ROWS // 2 and not world.observed:
            longer = at(old + 2, False)
            varying = [_truth_index(world), len(world.models) - 1]
            yield from (
                _each_model(longer, lambda model: _with_row_per_step(model, old + 2), index)
                for index in varying
            )


def _truth_index(world: Problem) -> int:
    return world.truth if isinstance(world.truth, int) else len(world.members)


def _with_row_per_step(model: Model, horizon: int) -> Model:
    if isinstance(model, Markov):
        return model
    return _cycle(_likeliest_rows(model, horizon if horizon <= _MOST_ROWS else 2))


def _on_new_alphabet(world: P, change: Relabelling) -> P:
    """The instance on another alphabet. A new symbol takes the losses of the first old one that it replaces."""
    heirs = {old: new for new, sources in reversed(list(enumerate(change))) for old in sources}

    def model(old: Model) -> Model:
        free = _free(old, world.horizon)
        rows = [relabelled(row, change) for row in free.free_rows]
        if not isinstance(free, Markov):
            return _cycle(rows)
        kept = [(key, row) for key, row in zip(free.keys, rows, strict=True) if heirs.keys() >= set(key)]
        return Markov.of({tuple(heirs[symbol] for symbol in key): row for key, row in kept})

    def matrix(old: Matrix) -> Matrix:
        return tuple(old[sources[0] if sources else 0] for sources in change)

    return replace(
        _each_model(world, model),
        alphabet=len(change),
        losses=tuple(map(matrix, world.losses)),
        profit=world.profit and matrix(world.profit),
        observed=tuple(heirs.get(symbol, 0) for symbol in world.observed),
    )


def _keeping(world: P, kept: Sequence[int], to_truth: bool) -> P:
    """The instance with only these members. They share the others' weight; the truth too, if `to_truth`."""
    members = [world.members[index] for index in kept]
    grows = [to_truth or index != world.truth for index in kept]
    spare = sum((x.weight for index, x in enumerate(world.members) if index not in kept), Fraction())
    factor = 1 + spare / sum(member.weight for member, grow in zip(members, grows, strict=True) if grow)
    members = [
        replace(x, weight=x.weight * factor) if grow else x for x, grow in zip(members, grows, strict=True)
    ]
    truth = kept.index(world.truth) if isinstance(world.truth, int) else world.truth
    return replace(world, members=tuple(members), truth=truth)


def _fewer_members(world: P) -> Iterator[P]:
    truth = [world.truth] if isinstance(world.truth, int) else []
    others = [index for index in range(len(world.members)) if index not in truth]
    others.sort(key=lambda index: -world.members[index].weight)
    choices = [[], *([each] for each in others[:2]), others[: len(others) // 2]]
    choices += [[each for each in others if each != dropped] for dropped in others[::-1][:_DROPS]]
    for kept in dict.fromkeys(tuple(sorted([*truth, *choice])) for choice in choices):
        if 0 < len(kept) < len(world.members):
            yield _keeping(world, kept, to_truth=list(kept) == truth)
    if world.outsider:
        yield from (replace(world, truth=index) for index in others[:2])


def _more_members(world: P) -> Iterator[P]:
    """Larger classes: a member gives half its weight to a copy, whose symbols are rotated or unchanged."""

    def turned(model: Model) -> Model:
        free = _free(model, world.horizon)
        return free.refilled([(*row[1:], row[0]) for row in free.free_rows])

    count = len(world.members)
    others = [index for index in range(count) if index != world.truth] or [0]
    for split in dict.fromkeys([(others[-1],), tuple(others)]):
        if count + len(split) <= _MOST_MEMBERS:
            halved = [
                replace(x, weight=x.weight / 2) if i in split else x for i, x in enumerate(world.members)
            ]
            for change in (turned, lambda model: _free(model, world.horizon)):
                twins = (replace(halved[index], model=change(halved[index].model)) for index in split)
                yield replace(world, members=(*halved, *twins))


def _plainer_models(world: P) -> Iterator[P]:
    for index, model in enumerate(world.models):
        if not isinstance(model, Iid):
            rows = list(dict.fromkeys(rows_of(model)))
            plainer: list[Model] = [Iid(row) for row in dict.fromkeys([rows[0], rows[-1], *rows[:3]])]
            if isinstance(model, Periodic):
                period = len(model.rows)
                plainer += [
                    _cycle(model.rows[:length]) for length in sorted({2, period - 1}) if 1 < length < period
                ]
            elif not isinstance(model, Markov) or world.horizon <= _MOST_ROWS:
                plainer.append(_cycle(_likeliest_rows(model, min(world.horizon, _MOST_ROWS))))
            if isinstance(model, Markov):
                keyed = dict(zip(model.keys, model.rows, strict=True))
                for dropped in [key for key in model.keys if key][::-1][:_DROPS]:
                    plainer.append(Markov.of({key: row for key, row in keyed.items() if key != dropped}))
            yield from (_each_model(world, lambda _, new=new: new, index) for new in plainer)  # type: ignore[misc]


def _richer_models(world: P) -> Iterator[P]:
    horizon, symbols = world.horizon, world.symbols

    def remembering(model: Model) -> Model:
        order = 1 + max(map(len, model.keys)) if isinstance(model, Keyed) else 1
        keys = [key for length in range(order + 1) for key in product(range(symbols), repeat=length)]
        if order >= horizon or len(keys) > _MOST_ROWS:
            return model
        rows = {}
        for key in keys:
            state = model.start
            for symbol in key:
                state = model.next(state, symbol)
            rows[key] = model.row(state)
        return Markov.of(rows)

    count = len(world.models)
    for change in (partial(_with_row_per_step, horizon=horizon), remembering) if horizon > 1 else ():
        for only in dict.fromkeys([0, min(1, count - 1), count - 1, None]):
            if (richer := _each_model(world, change, only)) != world:
                yield richer


def _with_actions(world: P, actions: Sequence[int]) -> P:
    def matrix(old: Matrix) -> Matrix:
        return tuple(tuple(row[action] for action in actions) for row in old)

    return replace(
        world, losses=tuple(map(matrix, world.losses)), profit=world.profit and matrix(world.profit)
    )


def _fewer_parts(world: P, needs: ClaimRange) -> Iterator[P]:
    if world.rival and not needs.rival:
        yield replace(world, rival=None)
    if world.losses or (world.profit and not needs.profit):
        yield replace(world, losses=(), profit=None)
    if len(world.losses) > 1:
        yield from (replace(world, losses=(each,)) for each in world.losses[:_DROPS])
    actions = range(len(world.loss_matrices[0][0]))
    if (world.losses or world.profit) and len(actions) > 2:
        for dropped in actions[:_DROPS]:
            yield _with_actions(world, [action for action in actions if action != dropped])
    if world.semimeasure and world.proper_class and world.proper_truth:
        yield replace(world, semimeasure=False)
    if world.ties != "first":
        yield replace(world, ties="first")


def _more_parts(world: P, needs: ClaimRange) -> Iterator[P]:
    actions = range(len(world.loss_matrices[0][0]))
    if (world.losses or world.profit) and len(actions) <= world.symbols:
        yield _with_actions(world, [*actions, 0])
    elif needs.loss and not (world.losses or world.profit) and world.symbols <= _MOST_LOSS_SYMBOLS:
        yield replace(world, losses=world.loss_matrices)
    if len(world.losses) == 1 and 1 < world.horizon <= _MOST_LOSS_STEPS:
        yield replace(world, losses=world.losses * world.horizon)
    if needs.improper_class and not world.semimeasure:
        yield replace(world, semimeasure=True)
    if needs.prefix:
        past = world.observed
        for observed in dict.fromkeys([(*past, 0), (*past, 1), past * 2 or (1,)]):
            models = _each_model(world, lambda model: _free(model, world.horizon))
            yield replace(models, observed=observed, horizon=world.steps + len(observed))
