"""Changes of alphabet that keep rows of probabilities as they were, as far as possible."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from operator import add

from workbench.fields import Row

Relabelling = tuple[tuple[int, ...], ...]
"""For each new symbol, the old ones that it comes from."""

WIDEST = 512
"""No alphabet grows past this."""
_CHOICES = 6
"""About how many pairs of symbols are each tried as the one to merge. Half as many symbols are tried as dropped."""
_HALVINGS = 5
"""A much smaller alphabet loses a half, a quarter and so on of the symbols, in this many ways."""


def relabelled(row: Row, change: Relabelling) -> Row:
    """An old symbol's mass is shared equally among its heirs. That of one with none goes to all, in proportion."""
    heirs = Counter(old for sources in change for old in sources)
    shares = {old: row[old] / count if count > 1 else row[old] for old, count in heirs.items()}
    new = [reduce(add, map(shares.__getitem__, sources)) if sources else Fraction() for sources in change]
    if len(heirs) == len(row):
        return tuple(new)
    if not any(new):
        new = [Fraction(1)] * len(change)
    factor = sum(row, Fraction()) / sum(new)
    return tuple(entry * factor for entry in new)


def more_symbols(symbols: int) -> Iterator[Relabelling]:
    """One symbol split, one unused symbol added, every symbol split, and every symbol but one."""
    same = tuple((symbol,) for symbol in range(symbols))
    changes = [(*same, same[0]), (*same, same[-1]), (*same, ()), same * 2, same + same[1:], same + same[:-1]]
    return (change for change in dict.fromkeys(changes) if len(change) <= WIDEST)


def fewer_symbols(symbols: int, rows: Sequence[Row]) -> Iterator[Relabelling]:
    """Boldest first. The rows show which symbols are alike, and so may merge, and which are least used."""
    if symbols <= 2:
        return
    columns = [[float(row[symbol]) for row in rows] for symbol in range(symbols)]

    def profile(symbol: int) -> list[float]:
        return [round(entry / (sum(columns[symbol]) or 1), 2) for entry in columns[symbol]]

    alike = sorted(range(symbols), key=profile)
    counts = {2, *(symbols - (symbols >> shift) for shift in range(1, _HALVINGS + 1))}
    changes = [
        tuple(tuple(alike[part * symbols // count : (part + 1) * symbols // count]) for part in range(count))
        for count in sorted(count for count in counts if 2 <= count < symbols - 1)
    ]
    for dropped in sorted(range(symbols), key=lambda symbol: sum(columns[symbol]))[: _CHOICES // 2]:
        changes.append(tuple((symbol,) for symbol in range(symbols) if symbol != dropped))
    for at in range(0, symbols - 1, 1 + symbols // _CHOICES):
        pair = alike[at], alike[at + 1]
        changes.append(tuple(pair if x == pair[0] else (x,) for x in range(symbols) if x != pair[1]))
    yield from changes
