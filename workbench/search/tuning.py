"""The numbers that tune the search. None of them bears on whether a verdict is right.

Work is counted in examples, as `effort` defines them. A gain or a headway is a share of a score's distance from
failing. A depth is how far below 0 a logit may go. A favour multiplies the odds of being chosen, and a part is one
of that many equal parts. The prices of evaluations are in `costs`, and the step sizes of a move are in its method.
"""

from typing import Any

# Sharing the work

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
STANDARD_TASK, SMALLEST_TASK, FRESH_TASK, LARGE_TASK = 6.0, 16.0, 40.0, 120.0
"""The allowances of tasks."""
FEWEST_TASKS, FEWEST_LARGE_TASKS = 6, 20
"""An allowance grows as this part of the work so far: up to that of a large task, and from there on."""
FAR_ALLOWANCES = (0.3, 1)
"""The range of the random share of that which a far task gets."""
TRUSTED_TASKS, GAIN_REWARD, MERIT_RANGE = 8, 4, (0.35, 1.5)
"""A speculative kind's share falls as it passes this many tasks, plus this many for each that gained."""
NATURAL_FAVOUR, PINNED_FAVOUR, UNUSUAL_DEPTH_FAVOUR = 1.3, 4, 0.4
"""Of the first objective, usually and in `tighten`; and of an objective at the depth that suits it less."""
URGENT_FAVOUR, LADDER_FAVOUR, SECOND_SEARCH_FAVOUR = 30, 3, 10
"""Of the objective that has just set a record; and of the first in a ladder task, usually and in a second search."""
SCAN_PRICE = 2e-5
"""Of sorting one point of one candidate law by value, in examples."""
SHRUNK_POINTS = 6
"""Shrinking looks afresh for a law on up to this many equally likely points."""
STANDARD_CHUNK = 12
"""How many standard instances one task checks."""
GRACE = 60.0
"""What each other link gets at least, once one link is refuted."""
EQUALITY_WORK = 300.0
"""What a link gets before a search for a case of equality may end."""
LONG_HORIZON, SHORT_HORIZON, SECOND_SEARCH = 24, 12, 250.0
"""After a witness with a long horizon, a second search looks for one with a short one."""
EQUALITY_DECADES = (-11, -4)
"""Scores are surely, and surely not, a mere case of equality at these orders of magnitude."""
TASK_PRICE, DRAW_PRICE, REPLAY_PRICE, GROWTH_PRICE = 0.5, 0.3, 0.4, 0.3
"""Of starting a task, drawing an instance, drawing one from shrunk choices, and growing one by a step."""
EXACT_BITS = 1500
"""Past this many states times bits, a candidate that only exact arithmetic could settle is passed over."""
BIG_GAIN, TELLING_GAIN = 0.1, 0.025
"""A new record that gains the first is grown again at once. A task that gains the second counts for its kind."""
NATURAL_OBJECTIVE_ODDS = 3
"""The odds that a long-range task takes the first objective."""

# The archive of best finds

ELITES, SAFE_ELITES = 30, 3
"""How many finds an archive keeps, and how many of the best it never drops."""
SAME_SCORE = 3e-3
"""Scores that differ by this share count as one."""
PRESUMED_TELLING, LEAST_WORTH = 0.7, 0.005
"""The share of an objective's finds that are presumed to be no mere equality, and the least weight it keeps."""
RISING_FAVOUR, GAIN_FAVOUR, HALVING_TRIES = 10, 60, 3
"""Of a find whose climb was cut short, and for each unit of its gain; and the tries that halve its promise."""
BULK_OFFSET, PRICE_POWER = 4, 0.25
"""A find counts as this many entries larger, and its promise is divided by this power of its price."""
HEADING_FAVOUR, HEADING_DECAY = 12, 0.7
"""For each unit that a heading has gained; and the power of its tries by which that is divided."""
CUT_SHORT_DISCOUNT = 0.3
"""What a gain counts for when the climb before it was cut short."""
CREEPING_SCORE, CREEPING_GAIN = 1e-6, 0.02
"""From a score this near 0, or from a plateau, a gain counts for at most this."""
NEAR_FAILING, MERE_EQUALITY, TINY_DEPTH, EXHAUSTED_DEPTH = 1e-4, 1e-30, 25, 250
"""Balls take over between these scores, or past the first depth; the more eagerly past the second."""

# Climbing

TAME_DEPTH, FLOAT_DEPTH, PRECISE_DEPTH = 2.5, 300.0, 4000.0
"""To about 1/12 in a tame climb, 1e-130 in floats and 1e-1700 in balls."""
ZERO_DEPTH = 12.0
"""Of a weight that must be positive, when a move sets it to zero."""
SMALL_BATCH = 32
PATIENCE, HEADWAY, POLISHING_HEADWAY, CONSTANT_HEADWAY = 6, 0.03, 0.003, 1e-4
"""A climb ends when this many generations have not made its headway."""
FALSE_ALARMS = 3
"""A climb also ends when the checker has turned down this many of its proposals."""
ANCHORED_SHARE, ANCHORED_SHARES = 0.4, {"first": 0.0, "ladder": 0.65}
"""How often a climb from random candidates holds a row at an extreme: usually, and in these kinds of task."""
BREEDING_SHARE = 0.7
"""In a setting with no batches, how often polishing mutates Hypothesis's choices and not the numbers."""
WALK_PATIENCE, WANDERING_SHARE, CLIMBING_PART = 150, 0.15, 3
"""Such a walk ends after this many idle draws, sometimes draws afresh, and leaves a part for a climb."""
CHEAP_CHECK = 2
"""The top of a climb goes to the checker if that costs no more, or if it is a record."""
READING_CLEARANCE, READING_ROUNDINGS = 100, (1e-12, 1e-4)
"""It is first rounded to this part of its score, within these limits."""
NEARLY_EQUAL, EQUALITY_SHARE = 1e-3, 0.3
"""At a score this near 0, this is how often an exact equality is looked for."""
MOVES = {
    "differential": 3.0,
    "extrapolated": 1.5,
    "recombined": 2.0,
    "jogged": 2.5,
    "sharpened": 1.5,
    "drawn_together": 1.5,
    "small_ones_scaled": 1.0,
    "zoomed": 1.0,
    "echoed": 2.0,
    "mixture_kept": 1.5,
    "mirrored": 0.5,
    "zeroed_or_revived": 1.0,
    "rearranged": 0.8,
    "redrawn": 0.7,
    "plain": 0.7,
    "scaled": 1.0,
    "shifted": 1.5,
}
"""The weight of each of `Breeder`'s moves."""
RATIONAL_CHECKS, RATIONAL_KEPT = 5, 24
"""In a round among plain fractions: how many go to the checker, and how many near misses are bred from."""
STALE_SHARE, STALE_ROUND = 1 / 8, 3
"""A round with at most this share of new candidates counts as this many idle ones."""
ROUND_GRIDS_FROM = 10**4
"""Larger denominators are 1, 2 or 5 times a power of ten."""

# Growing

FAIR_GAIN, LEAST_STEP = 0.08, 1e-8
"""A structure goes on growing in one heading while each step gains this share, and this much in all."""
FAR_STEPS = 7
"""A far task grows by two steps, and by fewer than this many more."""
LEAP_SHARE, SCATTER_SHARE, FAR_FROM_SIMPLEST_SHARE = 0.25, 0.4, 0.3
"""How often growth takes several steps at once, adds random candidates, or starts from the simplest instance."""
GENERATIONS_ON, GENERATIONS_ANEW = 14, 25
"""How many generations a task must afford in a structure, going on from a find and starting from nothing."""
DEAR_BATCH = 1.0
RUNGS = [(0, True), (0, False), (1, True), (0, True), (0, False), (2, True), (0, False)]
"""Which measure a ladder task grows, and whether alone or with all that can grow beside it."""
LEAN_RUNG = 3
"""The rung that sometimes starts from less than the simplest instance."""

# Arrays and whole numbers

SHORT_ARRAY = 4
"""An array this short needs no pattern and no gradient."""
MOST_EVOLVED_COORDINATES, MOST_CONSTRAINED_COORDINATES, MOST_FREE_ENTRIES = 100, 150, 400
"""Up to how many entries shrinking mutates singly, SLSQP takes, and any task moves without a pattern."""
MOST_ENTRIES = 100_000
"""No array grows past this."""
ROW_PRICE = 0.01
"""Of taking one entry of an array from a fraction to logits and back."""
WHOLE_HEADROOM = 16
"""In a batch, the limit of a sum goes up to twice its value in the template, and this much more."""
FIRST_SIZE_SHARE, SAME_FAMILY_SHARE, SIMPLEST_START_SHARE = 0.6, 0.7, 0.6
"""How often a long-range task grows the first size, gives two arrays one family, and starts from the least sizes."""
FIRST_LENGTH, LENGTH_GROWTH, LENGTH_ROUNDS = 48, 3, 4
"""A pattern starts at a random length up to the first, which grows by a factor in each round of the families."""
PATTERN_GENERATIONS = 14
DOUBLING_GAIN = 0.01
"""A pattern's length doubles for as long as that gains this much."""
PATTERN_LEAPS, LEAP_FACTOR = 2, 5
"""A periodic one that did not gain is tried this often more, each time this much longer."""
FIRST_SIZE_TURNS = 3
"""This many tasks of a kind grow the first size, before any grows another. Patterns then start from the least sizes."""
DOUBLING_PRICE = 8
"""The next length is reckoned to cost at least this many batches of the parents at this one."""
PATTERN_OVERDRAFT = 3
"""How many allowances more it may then take."""
PATTERN_BLUR, GRADIENT_BLURS = 0.02, (0.3, 1.5)
"""The spread of the noise on the logits from which a gradient ascent starts."""
GRADIENT_LENGTH, GRADIENT_DRAWS, GRADIENT_DEPTH = 64, 6, 4.0
"""A gradient task starts from the best of a few random patterns, up to this long and this deep."""
GRADIENT_STEPS = 12
"""An ascent is begun only if it can afford this many steps."""
GRADIENT_PATIENCE, GRADIENT_HEADWAY = 14, 0.02
SWEEP_LENGTH, SWEEP_ROUNDS, SWEEP_BATCH = 256, 14, 4096
"""The first sweep's length, how often that doubles, and the values in one batch."""
SWEEP_AUDITS, SWEEP_CHECKS = 32, 4
"""Of the values that fail in floats, how many are tested for noise, and how many go to the checker."""
GREEDY_CANDIDATES, GREEDY_BEAM, GREEDY_STEP = 192, 24, 6
"""A greedy adversary tries this many continuations, keeps this many, and adds up to this many rounds at once."""
GREEDY_MOVES, GREEDY_PERIOD = 6, 12
"""How many standard values it chooses among, and how many of its last entries it may repeat."""
GREEDY_FREE_SHARE, GREEDY_ECHO_SHARE = 0.15, 0.25
"""How often a candidate has random numbers, and how often it repeats its last entries."""
GREEDY_ENDING = (6, 3, 0)
"""In shrinking, it plays again from the first of these many rounds before the end, to each other in turn."""
GREEDY_WIDTH = 48
"""The largest of its other sizes, such as the number of experts."""
GREEDY_SPREAD = 2.5
"""Of the log-odds of the single numbers that it starts with."""
GREEDY_OVERDRAFT = 4
"""How many allowances more it may take while it gains."""
OVERFLOW_SHARE = 0.125
"""Where this share of a batch has a side that is not finite, those are scored again with wider exponents."""

# Families of worlds

FIRST_FAMILY, LARGEST_FAMILY, FAMILY_STATES = 8, 128, 100_000
"""The sizes between which a family doubles, and the most states that one of its worlds may have."""

# Shrinking

SHRINKING_ALLOWANCE = 400.0
"""Shrinking a small witness takes a tenth of this."""
STRUCTURE_TIME, MAIN_SHARE, SAME_HORIZON_SHARE = 0.6, 0.75, 0.3
"""The structure's share of the time; a stage's share of the work left; and that of a first pass at one horizon."""
TIDYING_PART, SCANNING_PART, CUTTING = 3, 6, 20
"""The parts of the work left for tidying and for scanning small laws, and the allowance for cutting what is idle."""
SHAPE_TRIES, TAME_SHAPE_TRIES, DEAR_CLIMB = 2, 5, 25
"""How many climbs the smaller neighbours of one shape get. After one that costs more than the last, they get none."""
NEIGHBOUR_GENERATIONS, FEWEST_NEIGHBOURS = 30, 3
"""The length of such a climb, and the part of the stage's work that it may take."""
INWARD_GENERATIONS, PLAIN_PATIENCE = 12, 12
"""The length of the climb before rounding, and the idle rounds after which the search for plain numbers ends."""
DEEPENING_PATIENCE = 3
"""The patience of a climb that makes a witness fail by more: before rounding, and for the grossest."""
FLOOR_CLIMB, FLOOR_RESERVE = 12, 50
"""The allowance of a climb among less extreme numbers, and the work that such climbs leave for the rest."""
GROSS_CLIMB, GROSS_DEEPENING, GROSS_STEP = 15, 1.5, 0.1
"""For the grossest witness: the allowance, how much deeper it may go, and the share that rounding may lose."""
FAMILY_SHRINKING = 30.0
"""The allowance for a large witness that is the least of its family already."""
RESIZING_FACTOR, RESIZING_SHARE = 3, 0.7
"""A witness with whole numbers gets this many times the allowance, and this share of it is for lowering them."""
SIZE_TRIES, NEAR_SIZES, ASCENTS_PER_SIZE = 8, 3, 3
"""One size may take a share of the allowance, this many sizes just below the best are tried, and this many ascents."""
SMALL_TABLE, SMALL_TABLE_CLIMB = 24, 5.0
"""Up to this many entries, all smaller sizes are tried afresh, each with this allowance."""
SHRINKING_SWEEP, LEAST_TIDYING = 40.0, 40.0
"""The allowances for sweeping the values below a whole number, and for making arrays regular."""
MOST_RENUMBERED = 24
"""Past this many entries, arrays are made plain only as a whole."""
DEAR_CHECK, NEAR_MISS = 5.0, 1e-9
"""An instance that costs this much goes to the checker only if it fails in floats, or nearly."""
SHRINKING_BATCH = 2**18
PATTERN_PATIENCE = 4
COARSE_ROUNDINGS = (0.3, 0.03, 1e-3, 1e-4)
ROUNDINGS = (*COARSE_ROUNDINGS, 1e-5, 1e-7, 1e-9, 1e-12, 1e-14)
"""The relative tolerances to which a witness is rounded, coarsest first."""
PLAIN_DENOMINATOR = 100
"""A witness this plain that floats cannot see rests on a tie, and more digits would not help."""
READABLE_DEPTH = 9.0
RAISED_FLOORS, FLATTENINGS = (0.6, 0.85), (0.0, 0.5, 0.75, 0.9, 0.97)
"""The factors by which an extreme witness's depth, and its logits, are reduced."""
FINEST_GRID, GRIDS = 100_000, 600
"""Arrays are rounded to this many grids, with denominators up to the finest."""
