"""The result of `tighten`: bounds on a best constant. They cannot be set, but follow from the evidence held."""

from __future__ import annotations

from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from fractions import Fraction
from functools import cached_property
from typing import NoReturn

from workbench.check.constant_range import rational_beyond
from workbench.check.display import Displayed
from workbench.check.proofs import Proof
from workbench.check.readings import Reading
from workbench.check.results import Result
from workbench.check.sweeps import Sweep
from workbench.check.verdict import Verdict, require
from workbench.claims import INFINITY, Claim, Node, RealVariable
from workbench.reals.enclosure import decimal_context

DIGITS = 9
_CLOSED_WIDTH, _NEARLY_ZERO = Fraction(1, 10**4), Fraction(1, 10**90)
"""A bracket is closed when its width is at most this share of its ends, or it is this narrow beside 0."""


def decimal(value: Fraction, towards: int, digits: int = DIGITS) -> Decimal:
    """Rounded up if `towards` is 1, and down if -1."""
    context = decimal_context(digits, ROUND_CEILING if towards > 0 else ROUND_FLOOR)
    rounded = context.normalize(context.divide(value.numerator, value.denominator))
    return Decimal(int(rounded)) if rounded == rounded.to_integral() and rounded.adjusted() < 12 else rounded


@dataclass(frozen=True, repr=False)
class Tightening(Displayed):
    """A bracket on a claim's best constant, or, with no constant, the tightest instance found."""

    claim: Claim
    constant: str | None
    otherwise: Verdict
    """The verdict unless the evidence settles the matter: undecided or unrefuted."""
    reason: str
    seeks: str | None = None
    """Whether the best constant is the "least" or the "greatest" value for which the claim holds."""
    witness: Reading | None = None
    """Where the claim fails at some value of the constant. With no constant, a witness or the tightest reading."""
    sweeps: tuple[Sweep, ...] = ()
    """The further values of the constant that the witness rules out. A complete sweep gives one end."""
    proved_at: Node | None = None
    proved: Result | None = None
    """The proof of the claim at `proved_at`, which gives the other end. With no constant, the proof of the claim."""
    guess: str | None = None
    """A closed form near the best constant, in the claim language. Only a guess."""
    growth: tuple[tuple[Decimal, Reading], ...] = ()
    """Witnesses against ever more generous constants: evidence that none exists."""
    searched: str = ""
    interrupted: bool = False

    def __post_init__(self) -> None:
        require(not self.otherwise.conclusive, f"{self.otherwise} follows only from a witness or a proof")
        for reading in filter(None, (self.witness, *(found for _, found in self.growth))):
            require(reading.claim == self.claim, f"a reading of {reading.claim} says nothing of {self.claim}")
        own = all((each.witness, each.constant) == (self.witness, self.constant) for each in self.sweeps)
        require(own, "a sweep must be of the witness and the constant")
        if self.proved is not None:
            claim = self.claim.fixing({self.constant: self.proved_at}) if self.constant else self.claim
            proof = self.proved.proof
            require(proof is not None and proof.claim == claim, f"there is no proof of {claim}")
            crossed = self.lower is not None and self.upper is not None and self.lower > self.upper
            require(not (crossed or self._refuted), f"the proof and the checker disagree on {claim}")

    @property
    def verdict(self) -> Verdict:
        """With a constant, `proved` says that the bracket is closed, and `refuted` that no allowed value works."""
        if self._refuted:
            return Verdict.REFUTED
        return Verdict.PROVED if self.proof and (self.closed or not self.constant) else self.otherwise

    @property
    def proof(self) -> Proof | None:
        return None if self.proved is None else self.proved.proof

    @cached_property
    def lower(self) -> Decimal | None:
        return self._end(-1)

    @cached_property
    def upper(self) -> Decimal | None:
        return self._end(1)

    @property
    def closed(self) -> bool:
        """Whether both ends are known, and agree to about four digits."""
        if self.lower is None or self.upper is None:
            return False
        lower, upper = Fraction(self.lower), Fraction(self.upper)
        return upper - lower <= (_CLOSED_WIDTH * min(abs(lower), abs(upper)) or _NEARLY_ZERO)

    @property
    def _refuted(self) -> bool:
        if self.constant:
            return {each.way for each in self.sweeps if each.complete} == {1, -1}
        return self.witness is not None and self.witness.fails

    def _end(self, way: int) -> Decimal | None:
        if self.seeks is None or self._refuted:
            return None
        if (self.seeks == "least") == (way < 0):
            starts = (
                decimal(each.start, way, 30) for each in self.sweeps if each.complete and each.way == way
            )
            return next(starts, None)
        if self.proved is None or self.proved_at is None:
            return None
        outer = rational_beyond(self.proved_at, way)
        return None if outer is None else decimal(outer, way)

    @property
    def stated(self) -> Claim:
        """The claim as it was typed: it does not range over a constant that needed no declaration."""
        free = RealVariable(self.constant or "", -INFINITY, INFINITY, "()")
        return replace(self.claim, variables=tuple(each for each in self.claim.variables if each != free))

    @property
    def exit_code(self) -> int:
        return self.verdict.exit_code

    def __bool__(self) -> NoReturn:
        self.verdict.__bool__()
