"""Moving candidates onto the equalities among the hypotheses, which random numbers never meet."""

import numpy as np

from workbench.reals import Array
from workbench.search import tuning
from workbench.search.scoring import Scorer


def solved(scorer: Scorer, logits: Array) -> Array:
    """Newton's method on one random entry for each equation.

    The other entries stay as they are. If those are plain fractions and an equation is linear in the entry that
    moves, the solution is a plain fraction too, and rounding recovers it exactly.
    """
    space, count, size = scorer.space, logits.shape[1], len(scorer.equations)
    if not (size and count and space.rows and scorer.batched):
        return logits
    draws = np.where(logits > -np.inf, scorer.chance.random((size, *logits.shape)), -1)
    directions = draws == draws.max(axis=1, keepdims=True)
    for _ in range(tuning.NEWTON_STEPS):
        probes = np.concatenate([logits, *(logits + tuning.NEWTON_PROBE * directions)], axis=1)
        values = np.nan_to_num(scorer.residuals(probes), posinf=0, neginf=0).reshape(size, size + 1, count)
        slopes = np.clip((values[:, 1:] - values[:, :1]) / tuning.NEWTON_PROBE, -1e100, 1e100).transpose(
            2, 0, 1
        )
        if not slopes.any():
            break
        inverses = np.linalg.pinv(slopes) if size > 1 else np.where(slopes == 0, 0, 1 / slopes)
        steps = np.clip(
            np.nan_to_num(np.einsum("cde,ec->dc", inverses, values[:, 0])),
            -tuning.NEWTON_STRIDE,
            tuning.NEWTON_STRIDE,
        )
        logits = space.normalised(logits - (directions * steps[:, None]).sum(axis=0), scorer.depth)
    return logits
