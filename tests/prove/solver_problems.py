"""What proofs take from z3 on trust, for another solver to check."""

from workbench.prover.certificates import in_order
from workbench.prover.elaboration import ELABORATOR
from workbench.prover.kernel.theorems import check
from workbench.prover.lemmas import lemma_proof
from workbench.prover.smt import FULL


def solver_problems(conclusions):
    """The SMT-LIB problems that these steps, and all under them, trust z3 to have refuted."""
    pending, opened = list(conclusions), set()
    while pending:
        for step in in_order([pending.pop()]):
            if not step.name:
                yield from check(step, ELABORATOR, FULL).scripts
            elif step.name not in opened:
                opened.add(step.name)
                pending.append(lemma_proof(step.name))
