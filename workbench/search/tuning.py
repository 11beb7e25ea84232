"""The numbers that tune the search. None of them bears on whether a verdict is right.

- Work is counted in examples, as `Effort` defines them. An *allowance* is the work that one step may take.
- A *gain* is the share of a score's distance from failing that a step closed. A *headway* is the least gain that
  keeps a step going, and a *patience* is how many generations it has to make that in.
- A *depth* is how far below 0 a logit may go, so depth 7 allows probabilities down to about 1/1000.
- A *favour* multiplies the odds of being chosen. A *part* of 3 is a third.
- A *heading* is the set of measures, such as the horizon, in which a structure grows.

The prices of evaluations are at the top of `costs`. A domain or a setting keeps the numbers of its own moves.
"""

from typing import Any

# fmt: off

# Sharing the work among tasks. `tasks.Kind` says what each kind does.

TASK_SHARES: dict[Any, tuple[float, float]] = {
    "standard": (0.03, -1),
    "first": (0.03, 0),
    "grow": (0.29, 10),
    "polish": (0.08, 20),
    "fresh": (0.23, 30),
    "precise": (0.07, 100),
    "ladder": (0.16, 60),
    "far": (0.09, 200),
    "pattern": (1.2, 25),
    "gradient": (0.35, 150),
    "sweep": (0.15, 15),
    "scan": (0.9, 0),
    "greedy": (0.45, 60),
    "family": (0.1, 60),
}
"""For each kind of task, its weight in the work, and how many examples go by before it begins."""
STANDARD_TASK, STANDARD_CHUNK = 6.0, 12  # The allowance of a standard task, and how many instances it checks.
SMALLEST_TASK, FRESH_TASK, LARGE_TASK = 16.0, 40.0, 120.0  # Allowances: the least, the most for a fresh start, ample.
FEWEST_TASKS = 6  # An allowance is this part of the work so far, up to LARGE_TASK,
FEWEST_LARGE_TASKS = 20  # and this part from there on.
FAR_ALLOWANCES = (0.3, 1)  # The range of the random share of that which a far task gets.
TRUSTED_TASKS = 8  # Ladder, far and precise tasks lose share once there have been this many,
GAIN_REWARD, USEFUL_GAIN = 4, 0.025  # and this many more for each that gained this much.
MERIT_RANGE = (0.35, 1.5)  # The limits of the factor on their share.
BIG_GAIN = 0.1  # A new record that gains this much is grown again at once,
URGENT_FAVOUR = 30  # and its objective has this favour.
NATURAL_FAVOUR, PINNED_FAVOUR = 1.3, 4  # Of the first objective, in `hunt` and in `tighten`.
LADDER_FAVOUR, SECOND_SEARCH_FAVOUR = 3, 10  # Its further favour in a ladder task: usually, and in a second search.
NATURAL_OBJECTIVE_ODDS = 3  # The odds that a long-range task takes the first objective.
UNUSUAL_DEPTH_FAVOUR = 0.4  # Of an objective at the depth, moderate or not, that suits it less.
OTHER_LINKS_FACTOR, GRACE = 1.5, 60.0  # Each other link gets this times the work of a refuted one, and at least this.
EQUALITY_WORK = 300.0  # What a link gets before a search for a case of equality may end.
LONG_HORIZON, SHORT_HORIZON = 24, 12  # A witness with a long horizon is followed by a search for a short one,
SECOND_SEARCH = 250.0  # with this allowance.
SEARCH_TIME, SHRINKING_TIME = 0.93, 0.97  # The shares of the budget by which these end. The rest is for the result.
EXACT_BITS = 1500  # Past this many states times bits, what only exact arithmetic could settle is passed over.

# Objectives

MOST_TERMS, MOST_CONSTANTS, MOST_HYPOTHESES = 6, 3, 2  # How many of a claim's each give an objective of their own.

# The archive of best finds

ELITES, SAFE_ELITES = 30, 3  # How many finds an archive keeps, and how many of the best it never drops.
SAME_SCORE = 3e-3  # Scores that differ by this share count as one.
EQUALITY_DECADES = (-11, -4)  # A score is surely, and surely not, a mere equality at these orders of magnitude.
PRESUMED_INFORMATIVE = 0.7  # The share of an objective's finds that is presumed to be no mere equality.
LEAST_WORTH = 0.005  # The least weight that an objective keeps.
RISING_FAVOUR = 10  # Of a find whose climb was cut short.
GAIN_FAVOUR, GAIN_HALVING_TRIES = 60, 2  # Of a find, for each unit of its gain; and the tries that halve that.
HALVING_TRIES = 3  # The tries that halve the whole promise of a find.
BULK_OFFSET = 4  # A find counts as this many entries larger than it is.
PRICE_POWER = 0.25  # Its promise is divided by this power of its price.
HEADING_FAVOUR, HEADING_DECAY = 12, 0.7  # For each unit that a heading has gained, over this power of its tries.
CUT_SHORT_DISCOUNT = 0.3  # What a gain counts for when the climb before it was cut short.
CREEPING_SCORE, CREEPING_GAIN = 1e-6, 0.02  # From a score this near 0, or a plateau, a gain counts for at most this.
NEAR_FAILING, MERE_EQUALITY = 1e-4, 1e-30  # A find between these distances from failing goes on in balls.
TINY_DEPTH, EXHAUSTED_DEPTH = 25, 250  # So does one past the first depth, and more eagerly past the second.

# Climbing

MODERATE_DEPTH, FLOAT_DEPTH, PRECISE_DEPTH = 2.5, 300.0, 4000.0  # To about 1/12, 1e-130 and, in balls, 1e-1700.
ZERO_DEPTH = 12.0  # Of a weight that must be positive, when a move sets it to zero.
DEEPENED_FROM, DEEPENINGS = 20, (1.5, 2.5, 5, 13)  # A climb in balls first scales logits past this depth by these.
GENERATION, UNBATCHED_GENERATION = (1.5, 32, 192), 12  # Its size, as `Price.worth` takes it; and with no batches.
SMALL_BATCH = 32  # The batch by whose price structures are compared.
PARENTS_PART, FEWEST_PARENTS = 8, 4  # How much of a generation survives.
CLIMB_OVERDRAFT = 20  # A climb is not begun if its first two generations pass its allowance by more.
PATIENCE, HEADWAY = 6, 0.03
POLISHING_HEADWAY, CONSTANT_HEADWAY = 0.003, 1e-4  # In a polish or precise task, and after a witness in `tighten`.
FLOAT_NOISE, BALL_NOISE = 1e-13, 1e-40  # A score this near 0 is an equality, and no headway.
FALSE_ALARMS = 3  # A climb also ends when the checker has turned down this many of its proposals.
PROPOSAL_ROUNDINGS = (1e-7, 1e-12, 0.0)  # The relative tolerances within which a proposal is rounded.
AUDIT_COPIES, FEW_AUDITED = 6, 64  # Fewer candidates than this get this many noisy copies, not two, if one fails.
NOISE_FLOOR, NOISE_PART = 0.01, 8  # A score is dropped if noise moves it by this much, plus this part of itself.
ANCHORED_SHARE = 0.4  # How often a climb from random candidates holds one row at an extreme,
ANCHORED_SHARES = {"first": 0.0, "ladder": 0.65}  # and how often in these kinds of task.
CHEAP_CHECK = 2  # The top of a climb goes to the checker if that costs no more, or if it is a record.
READING_CLEARANCE, READING_ROUNDINGS = 100, (1e-12, 1e-4)  # It is first rounded to this part of its score.
NEARLY_EQUAL, EQUALITY_SHARE = 1e-3, 0.3  # At a score this near 0, an exact equality is sought this often.
NEWTON_STEPS, NEWTON_PROBE, NEWTON_STRIDE = 7, 1e-7, 2.0  # For equations: steps, finite difference, longest step.
CHOICE_WALK_SHARE = 0.7  # With no batches, how often polishing mutates Hypothesis's choices and not the numbers.
WALK_PATIENCE, CLIMBING_PART = 150, 3  # Such a walk ends after this many idle draws, and leaves this for a climb.
WANDERING_SHARE, BLANK_WANDERING_SHARE = 0.15, 0.5  # How often it draws afresh; and besides, while it has no lead.

# The moves of `Breeder`. A pair is a range, drawn from with a uniform logarithm. A longer tuple is drawn from evenly.

MOVES = {
    "differential": 3.0,
    "extrapolated": 1.5,
    "recombined": 2.0,
    "perturbed": 2.5,
    "sharpened": 1.5,
    "drawn_together": 1.5,
    "small_ones_scaled": 1.0,
    "zoomed": 1.0,
    "row_copied": 2.0,
    "mixture_kept": 1.5,
    "mirrored": 0.5,
    "zeroed_or_revived": 1.0,
    "rearranged": 0.8,
    "redrawn": 0.7,
    "rounded": 0.7,
    "array_scaled": 1.0,
    "made_periodic": 1.5,
}
"""The weight of each move."""
PARENT_BIAS = 2.5  # A parent's rank is this power of a uniform number.
ANCHOR_DEPTHS, ANCHOR_WEIGHTS, ANCHOR_FIRST = (4, 20), 0.8, 0.7  # How often it is the prior, and at the first entry.
RANDOM_SPREADS = (0, 1e-3, 0.05, 0.4, 1, 1, 1, 2, 3, 8, 40)  # Of the logits of a random row.
SAME_SPREAD_SHARE, RANDOM_ZEROS = 0.4, (0, 0, 0.15, 0.5)  # How often all rows have one spread; the share of zeros.
ROW_SHARES, ENTRY_BIAS = (0, 0, 0.5, 1), 4  # The share of rows that move; that of entries is this power of a uniform.
DIFFERENTIAL_STEPS, EXTRAPOLATIONS, RECOMBINED_STEPS = (0.2, 2), (0.3, 10), (0.2, 2)
ABSOLUTE_STEPS, RELATIVE_STEPS, SPREAD_STEPS = (1e-4, 4), (1e-3, 1), (0.1, 5)  # The three scales of a perturbation.
FACTOR_SPREADS, ZERO_FACTOR_SHARE = (0.03, 2), 0.1  # Of the logarithm of a random factor; how often the factor is 0.
GAP_FACTORS, MIXTURE_GAP_FACTORS = (1, 1, 1, 1, 0.1, 0.01, -1), (1, 1, 0.1, 0.01)  # Further, on a gap between rows.
LEADING_PAIRS, PAIR_BIAS = 8, 3  # Neighbouring rows are among this many first, by this power of a uniform number.
COPY_REACHES, COPY_RATIOS, MOST_COPY_POWER = (0, 0, 1, 1, 2), (0.3, 3), 30  # A copy may also reach all rows.
SMALL_DEPTHS, SMALL_STEPS, SQUARED_SHARES = (0.5, 8), (0.2, 8), (0, 0, 0.5)
ZOOM_STEPS, ZOOM_TIE_DEPTHS, ZOOM_SMALL_DEPTHS = (0.3, 5), (0.1, 2), (1, 4)
ZEROED_DEPTHS, ZEROED_BY_DEPTH_SHARE = (0.01, 10), 0.3
REVIVED_DEPTHS, REVIVED_FULLY_SHARE = (0.3, 40), 0.3
REDRAWN_SPREADS, PERIODS, SMALL_DENOMINATORS = (0.1, 10), (1, 1, 2, 2, 3, 4, 4, 6), (1.5, 16)

# The search among plain fractions

RATIONAL_ROUND, UNBATCHED_ROUND = (3, 48, 512), 24  # How many candidates a round scores; see GENERATION.
FEWEST_PROPOSALS = 96  # They are chosen from about twice their number, or twice this.
RATIONAL_AUDITS, RATIONAL_CHECKS = 40, 5  # How many of a round are tested for noise, and go to the checker.
RATIONAL_KEPT = 24  # How many near misses are bred from.
EQUATION_ROUNDS, STRICT_ROUNDS = 4, 3  # After a climb with an equation among its hypotheses; with a strict link.
STALE_SHARE, STALE_ROUND = 1 / 8, 3  # A round with at most this share of new candidates counts as this many idle.
FIRST_GRID, SMALL_GRID = 1000.0, 12  # The largest denominator while there is no witness; that of a small grid.
OWN_GRID_SHARES, TOP_GRID_SHARES = (0.3, 1), (0.5, 1)  # Of a row's own denominator, and of the largest.
SAME_GRID_KIND_SHARE = 0.6  # How often a row's grid is of the kind drawn for the whole candidate.
ROUND_GRIDS_FROM = 10**4  # Larger denominators are 1, 2 or 5 times a power of ten.
TIE_DECIMALS = 11  # Scores that agree to this many decimals count as one, or as a mere equality.

# Growing a structure

FAIR_GAIN, LEAST_STEP = 0.08, 1e-8  # Growth goes on in one heading while each step gains this share, and this much.
FIRST_MEASURE_FAVOUR, ONE_MEASURE_FAVOUR = 3, 1.5  # Of growth in the first measure alone, and in another alone.
LEADING_MEASURES = 3  # How many measures count as a structure's extent, such as its horizon, symbols and models.
FAR_STEPS = 7  # A far task grows by two steps, and by fewer than this many more.
LEAP_SHARE, SCATTER_SHARE = 0.25, 0.4  # How often growth takes several steps at once, and adds random candidates.
FAR_FROM_SIMPLEST_SHARE = 0.3  # How often a far task starts from the simplest instance.
GENERATIONS_ON, GENERATIONS_ANEW = 14, 25  # What a task must afford: going on from a find, and starting afresh.
DEAR_BATCH = 1.0  # From a structure whose small batch costs more, only one heading is tried.
LADDER_MEASURES = [(0, True), (0, False), (1, True), (0, True), (0, False), (2, True), (0, False)]
"""Which measure each ladder task grows in turn, and whether alone or with all that can grow beside it."""
LEAN_TURN, LEAN_STEPS = 3, 4  # This one sometimes starts below the simplest instance, and takes this many steps more.
LADDER_HEIGHTS = 4  # Successive rounds of them take up to this many numbers of steps.
FIRST_FAMILY, LARGEST_FAMILY = 8, 128  # The sizes between which a family of worlds doubles.
FAMILY_STATES = 100_000  # The most states that one of its worlds may have.

# Arrays and whole numbers

SHORT_ARRAY = 4  # An array this short needs no pattern and no gradient.
MOST_EVOLVED_COORDINATES, MOST_CONSTRAINED_COORDINATES = 100, 150  # That shrinking mutates singly; that SLSQP takes.
MOST_FREE_ENTRIES, MOST_ENTRIES = 400, 100_000  # Of an array with no pattern, and of any.
WHOLE_HEADROOM = 16  # In a batch, the limit of a sum goes up to twice its value in the template, and this much more.
FIRST_SIZE_TURNS, FIRST_SIZE_SHARE = 3, 0.6  # This many tasks of a kind grow the first size, and then this share.
SAME_FAMILY_SHARE = 0.7  # How often two arrays follow one family of patterns.
SIMPLEST_START_SHARE = 0.6  # How often a long-range task starts from the least sizes.
FIRST_LENGTH = 48  # A pattern starts at a random length up to this,
LENGTH_GROWTH, LENGTH_ROUNDS = 3, 4  # which grows by this factor in each of this many rounds of the families.
PATTERN_GENERATIONS = 14  # The length of a climb in a pattern.
DOUBLING_GAIN = 0.01  # A pattern's length doubles for as long as that gains this much.
PATTERN_LEAPS, LEAP_FACTOR = 2, 5  # A periodic one that did not gain is tried this often more, this much longer.
DOUBLING_PRICE = 8  # The next length is reckoned to cost this many batches of the parents at this one.
PATTERN_OVERDRAFT = 3  # How many allowances more it may then take.
PATTERN_BLUR, GRADIENT_BLURS = 0.02, (0.3, 1.5)  # The noise on the logits from which a gradient ascent starts.
GRADIENT_DRAWS = 6  # A gradient task starts from the best of this many random patterns,
GRADIENT_LENGTH, GRADIENT_DEPTH = 64, 4.0  # up to this long and this deep.
GRADIENT_STEPS = 12  # An ascent is begun only if it can afford this many steps.
GRADIENT_PATIENCE, GRADIENT_HEADWAY = 14, 0.02
SWEEP_LENGTH, SWEEP_ROUNDS = 256, 14  # The first sweep's length, and how often that doubles.
SWEEP_BATCH = 4096  # The values in one batch.
SWEEP_AUDITS, SWEEP_CHECKS = 32, 4  # Of those that fail in floats, how many are tested for noise, and checked.
GREEDY_CANDIDATES, GREEDY_BEAM = 192, 24  # A greedy adversary tries this many continuations, and keeps this many.
GREEDY_BIAS = 1.5  # As PARENT_BIAS.
GREEDY_STEP_PART, GREEDY_STEP = 4, 6  # It adds this part of its rounds at once, up to this many.
GREEDY_MOVES, GREEDY_PERIOD = 6, 12  # How many standard values it may play, and how many last entries it may repeat.
GREEDY_FREE_SHARE, GREEDY_REPEAT_SHARE = 0.15, 0.25  # How often it plays random numbers, and repeats.
GREEDY_ENDING = (6, 3, 0)  # In shrinking, it plays again from the first of these many rounds before the end.
GREEDY_WIDTH = 48  # The largest of its other sizes, such as the number of experts.
GREEDY_SPREAD = 2.5  # Of the log-odds of the single numbers that it starts with.
GREEDY_OVERDRAFT = 4  # How many allowances more it may take while it gains.
OVERFLOW_SHARE = 0.125  # Where this share of a batch overflows, those are scored again with wider exponents.

# Scanning joint laws with equally likely points

SCAN_POINTS, MOST_SCAN_POINTS = (4, 3, 6, 5, 8, 7, 10, 12, 16), 200  # For one factor of a law, and for all of it.
SCAN_SYMBOLS = (2, 2, 3, 2, 3, 4, 6)  # How many values a variable takes.
SCAN_SPREAD_SYMBOLS = (3, 4, 6, 6, 8, 8, 10, 13, 16)  # The same where coincidences among sums matter, and need room.
LINEAR_LAWS = ((2, 2, 1), (2, 3, 1), (3, 2, 1), (2, 3, 2), (2, 4, 2), (3, 3, 1), (2, 4, 1), (3, 3, 2), (2, 5, 2))
"""The size of the field, the dimension of the space, and that of each variable."""
LINEAR_TURNS, UNFACTORISED_TURNS = 4, 8  # One scan in this many takes linear laws; one ignores the claim's networks.
SCAN_CELLS, SCAN_GENERATIONS = 60_000, (48, 384)  # Laws times points times variables; the limits on the laws.
SCAN_KEPT, SCAN_AUDITS, SCAN_CHECKS = 24, 96, 3  # How many survive, are tested for noise, and go to the checker.
SCAN_PATIENCE, SCAN_BIAS = 6, 2
SCAN_ZEROS, SCAN_MUTATIONS = (0, 0, 0.3, 0.7), (1, 1, 2, 3)  # The share of genes at 0; how many change, or a third.
SHRUNK_POINTS, SHRUNK_SYMBOLS = 6, 3  # Shrinking looks afresh for a law with up to this many of each.

# Shrinking

SHRINKING_ALLOWANCE = 400.0  # A small witness takes a tenth of this.
FAMILY_SHRINKING = 30.0  # For a large witness that is the least of its family already.
RESIZING_FACTOR, RESIZING_SHARE = 3, 0.7  # Whole numbers multiply the allowance; this share of it lowers them.
STRUCTURE_TIME = 0.6  # The share of the time that goes to the structure.
MAIN_SHARE, SAME_HORIZON_SHARE = 0.75, 0.3  # Of the work left: for a stage, and for a first pass at one horizon.
TIDYING_PART, SCANNING_PART = 3, 6  # Of the work left: for making arrays regular, and for scanning small laws.
LEAST_TIDYING, CUTTING = 40.0, 20  # The least allowance of a late stage, and that for cutting what is idle.
SHAPE_TRIES, MODERATE_SHAPE_TRIES = 2, 5  # How many climbs the smaller neighbours of one shape get.
DEAR_CLIMB = 25  # After one that costs more, they get none.
NEIGHBOUR_GENERATIONS, FEWEST_NEIGHBOURS = 30, 3  # The length of such a climb, and its largest part of the stage.
INWARD_GENERATIONS = 12  # The length of the climb that makes a witness fail by more, before it is rounded.
INWARD_PATIENCE = 3  # Of that climb, and of the one for the grossest witness.
PLAIN_PATIENCE, PATTERN_PATIENCE = 12, 4  # The idle rounds that end a search among plain fractions; in a pattern.
RAISED_FLOORS = (0.6, 0.85)  # The factors on the depth, in a search for less extreme numbers.
FLOOR_CLIMB, FLOOR_RESERVE = 12, 50  # The allowance of each such climb, and the work that they leave for the rest.
FLATTENINGS, FLAT_ROUNDINGS = (0.0, 0.5, 0.75, 0.9, 0.97), (0.5, 1e-3)  # The factors on logits that floats miss.
NUDGES, NUDGE_SPREAD = 16, 1e-11  # Floats miss a witness if they miss this many copies, moved by this much.
GROSS_CLIMB, GROSS_DEEPENING, READABLE_DEPTH = 15, 1.5, 9.0  # For the grossest witness; its depth is at least this.
GROSS_STEP = 0.1  # The share of its margin that rounding may lose.
SIZE_TRIES, ASCENTS_PER_SIZE = 8, 3  # One size may take this part of the allowance, and this many gradient ascents.
NEAR_SIZES = 3  # How many sizes just below the best are tried.
SMALL_TABLE, SMALL_TABLE_CLIMB = 24, 5.0  # Up to this many entries, all sizes are tried, each with this allowance.
SHRINKING_SWEEP, SHRINKING_BATCH = 40.0, 2**18  # For the values below a whole number: the allowance, and the most.
PATTERN_PART = 4  # Of the allowance for making arrays regular: for the climb in one pattern, and for its rounding.
MOST_ROUNDED_SINGLY = 24  # Past this many entries, arrays are made plain only as a whole.
DEAR_CHECK, NEAR_MISS = 5.0, 1e-9  # An instance that costs this much is checked only if it nearly fails in floats.
COARSE_ROUNDINGS = (0.3, 0.03, 1e-3, 1e-4)  # The relative tolerances to which a witness is rounded.
ROUNDINGS = (*COARSE_ROUNDINGS, 1e-5, 1e-7, 1e-9, 1e-12, 1e-14)
ROUGH_ROUNDING, FINE_ROUNDING = 1e-2, 1e-4  # The same for a starting point: a random one, and one that was sought.
READABLE_DENOMINATOR = 100  # Up to here, a witness counts as plain.
FINEST_GRID, GRIDS = 100_000, 600  # Arrays are rounded to this many grids, with denominators up to the finest.

# Best constants. Each share is of the time that is left when its step begins.

TIGHTEST_HUNT_TIME, FIRST_HUNT_TIME = 0.7, 0.8  # For the hunt, with no constant and with one.
BRACKETING_TIME, EVIDENCE_TIME = 0.9, 0.9  # For all that follows the hunt but the summary; for growth and the guess.
NARROWING_TIMES = (0.25, 0.4, 0.65, 0.3)  # For searching, proving, searching again and proving again.
SETTLED_WORK = 120.0  # The first of those ends after this much work with no real advance.
PROPOSAL_TIME, GUESS_TIME, RATIONAL_TIME = 0.5, 0.6, 0.4  # For a proof at each of the three kinds of value.
SWEEP_TIME, SIMPLE_SWEEP_TIME, TWO_WAY_SWEEP_TIME = 0.6, 0.7, 0.5  # For the values that a witness rules out.
SIMPLIFYING_TIME, SIMPLIFYING_WORK = 0.3, 80.0  # For shrinking one witness.
RETARGETED_SCORE, RETARGETED_GAIN = -1e-5, 0.5  # What the last witness counts for, against the next value.
DIRECTION_SAMPLES = (0, 12, 4)  # The slice of the standard instances on which the helpful direction is sought,
DIRECTION_DRAWS, DIRECTION_WORK = 40, 8  # with up to this many random ones like each, within this allowance.
DIRECTION_CHECKS = 4  # How many changes of verdict of each kind go to the checker.
VAST_CONSTANT, MANY_DIGITS = 10**12, 12  # A bound past this, from a witness with more digits, may have no limit.
EXTREME_DIGITS, LARGE_SIZE, REACH_PART = 100, 7, 40  # So may one with these digits, or this part of the largest size.
LONG_WITNESS = 64  # Whole numbers below this show nothing about a limit.
STEADY_GROWTH = (0.85, 5)  # A bound grows steadily while a doubling gains between these multiples of the last gain.
FAR_PAST = 16  # A whole number is settled once the search has gone this many times as far.
