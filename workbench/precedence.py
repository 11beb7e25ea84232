"""How tightly each form of expression binds, and text that knows when it needs brackets."""

from dataclasses import dataclass

SUM, PRODUCT, SIGNED, POWER, ATOM = range(5)


@dataclass(frozen=True)
class Infix:
    """An expression in the claim language, with how tightly its outermost operation binds."""

    text: str
    binding: int = ATOM

    def at(self, binding: int) -> str:
        """The text for a place that needs this binding: in brackets if its own is looser."""
        return self.text if self.binding >= binding else f"({self.text})"
