"""The many ways to write one sign, function or word."""

from workbench.claims.grammar import GREEK


def by_spelling(**groups: str) -> dict[str, str]:
    """From each meaning and its spellings, with spaces between them, to the meaning of each spelling."""
    return {spelling: meaning for meaning, spellings in groups.items() for spelling in spellings.split()}


SIGNS = by_spelling(
    **{
        "<=": r"\le \leq \leqslant \leqq ≤ ⩽",
        ">=": r"\ge \geq \geqslant \geqq ≥ ⩾",
        "<": r"< \lt",
        ">": r"> \gt",
        "==": r"= \equiv",
        ":=": r"\coloneqq \coloneq \triangleq \eqqcolon \defeq",
        "!=": r"\ne \neq ≠",
        "+": "+",
        "-": "- − –",
        "*": r"* \cdot \times \ast \cdotp · × ⋅",
        "/": r"/ \div",
        "!": "!",
        ",": ",",
        ";": ";",
        ":": r": \colon",
        ".": ".",
        "&": "&",
        "row": r"\\ \cr",
        "gap": r"\quad \qquad \hfill \eqno",
        "|": r"| \vert",
        "||": r"\| \Vert \parallel ‖",
        "mid": r"\mid",
        "in": r"\in ∈",
        "inf": r"\infty ∞",
        "...": r"\ldots \dots \cdots \dotsc \dotsb …",
        "->": r"\to \rightarrow \longrightarrow \leftrightarrow →",
        "perp": r"\perp \bot \indep \Perp \upmodels ⊥",
        "wedge": r"\wedge",
        "vee": r"\vee",
        "top": r"\top \intercal",
        "star": r"\star",
        "prime": r"' \prime",
    }
)
RELATIONS = ("<=", ">=", "<", ">", "==", ":=", "!=")
KEYWORD_SIGNS = by_spelling(
    all=r"\forall ∀", implies=r"\implies \Rightarrow \Longrightarrow ⇒ ⟹", **{"and": r"\land"}
)
LETTERS = {
    **{f"\\{name}": name for name in GREEK.values()},
    **{f"\\var{name}": f"var{name}" for name in ("epsilon", "phi", "theta", "rho")},
    **GREEK,
    "ε": "varepsilon",
    "\\ell": "ell",
}
OPENING = by_spelling(
    **{
        "(": "(",
        "[": r"[ \lbrack",
        "{": r"\{ \lbrace",
        "floor": r"\lfloor ⌊",
        "ceil": r"\lceil ⌈",
        "angle": r"\langle ⟨",
        "|": r"\lvert",
        "||": r"\lVert",
    }
)
CLOSING = by_spelling(
    **{
        ")": ")",
        "]": r"] \rbrack",
        "}": r"\} \rbrace",
        "floor": r"\rfloor ⌋",
        "ceil": r"\rceil ⌉",
        "angle": r"\rangle ⟩",
        "|": r"\rvert",
        "||": r"\rVert",
    }
)
FONTS = by_spelling(
    upright=r"\mathrm \operatorname \mathsf \mathit \mathtt \rm \sf \it \mathop",
    bold=r"\mathbf \boldsymbol \bm \bf \pmb \vec",
    blackboard=r"\mathbb \mathds \mathbbm \Bbb",
    cal=r"\mathcal \mathscr \cal",
)
FONT_SWITCHES = (r"\rm", r"\sf", r"\it", r"\bf", r"\cal")
ACCENTS = by_spelling(hat=r"\hat \widehat", bar=r"\bar \overline", tilde=r"\tilde \widetilde")
TEXTS = [
    r"\text",
    r"\mbox",
    r"\textrm",
    r"\textnormal",
    r"\textit",
    r"\hbox",
    r"\textup",
    r"\textsf",
    r"\textbf",
    r"\emph",
    r"\textsc",
]
FRACTIONS = by_spelling(frac=r"\frac \tfrac \dfrac \cfrac \nicefrac \sfrac", binom=r"\binom \tbinom \dbinom")
SPACES = {
    "~",
    "\\ ",
    r"\,",
    r"\;",
    r"\:",
    r"\>",
    *[r"\thinspace", r"\enspace", r"\enskip", r"\medspace", r"\thickspace"],
}
INVISIBLE = {
    " ",
    *[
        r"\!",
        r"\displaystyle",
        r"\textstyle",
        r"\scriptstyle",
        r"\limits",
        r"\nolimits",
        r"\nonumber",
        r"\notag",
        r"\relax",
        r"\allowbreak",
        r"\nobreak",
        r"\mathstrut",
        r"\strut",
        r"\qedhere",
        r"\negthinspace",
        r"\middle",
        r"\end{array}",
        r"\protect",
        r"\xspace",
        r"\displaybreak",
        r"\begingroup",
        r"\endgroup",
        r"\/",
        r"\small",
        r"\footnotesize",
        r"\normalsize",
        r"\par",
    ],
}
WITH_INVISIBLE_ARGUMENT = [
    r"\label",
    r"\tag",
    r"\vspace",
    r"\phantom",
    r"\vphantom",
    r"\hphantom",
    r"\color",
    r"\index",
]
WRAPPERS = [
    r"\ensuremath",
    r"\boxed",
    r"\lefteqn",
    r"\smash",
    r"\mathrel",
    r"\mathbin",
    r"\mathord",
    r"\mathopen",
    r"\mathclose",
    r"\mathclap",
    r"\shoveleft",
    r"\shoveright",
]
LENGTHS = [
    r"\mskip",
    r"\mkern",
    r"\kern",
    r"\hskip",
    r"\thinmuskip",
    r"\medmuskip",
    r"\thickmuskip",
    r"\arraycolsep",
]

CUSTOMARY = {
    **{f"\\{letter * count}": rf"\mathbb {letter}" for letter in "RNZEP" for count in (1, 2)},
    **{f"\\{word}": rf"\mathrm {{ {' '.join(word)} }}" for word in ("Var", "Cov", "KL", "TV")},
    **{sign: rf"\mathbb {letter}" for sign, letter in zip("ℝℕℤ𝔼ℙ𝟙", "RNZEP1", strict=True)},
    r"\eps": r"\varepsilon",
    "∑": r"\sum",
    "∏": r"\prod",
}
"""Macros that most authors define alike, for a formula that is pasted without its preamble."""

PREFIX_FUNCTIONS = by_spelling(
    ln="ln", log="log", lg="lg", exp="exp", sin="sin", cos="cos", tan="tan", sinh="sinh", cosh="cosh", tanh="tanh",
    atan="arctan atan", cot="cot", coth="coth", sec="sec", csc="csc",
)  # fmt: skip
"""Functions whose argument needs no brackets."""
COMPOSED = {
    "tan": "(sin({0})/cos({0}))",
    "cot": "(cos({0})/sin({0}))",
    "coth": "(1/tanh({0}))",
    "sec": "(1/cos({0}))",
    "csc": "(1/sin({0}))",
}
BINDERS = by_spelling(sum="sum", prod="prod", min="min inf", max="max sup")
OPERATOR_WORDS = (*PREFIX_FUNCTIONS, *BINDERS, "Pr")
"""Those that LaTeX has a command for."""
ITALIC_WORDS = ("KL", "TV", "JS", "Var", "Cov", "Pr", "log", "ln", "exp", "max", "min", "erfc", "erf")
"""Names that people type with no backslash."""

KEYWORDS = {
    **dict.fromkeys(("for all", "for any", "for every", "for each", "holds for all"), "all"),
    **dict.fromkeys(("for", "holds for"), "for"),
    **dict.fromkeys(("if", "when", "whenever", "provided that", "provided", "given", "assuming"), "if"),
    **dict.fromkeys(("such that", "s.t.", "subject to", "satisfying"), "if"),
    **dict.fromkeys(("where", "with"), "where"),
    **dict.fromkeys(("then", "implies", "we have"), "implies"),
    **dict.fromkeys(("and",), "and"),
    **dict.fromkeys(("and all", "and any", "and every"), "all"),
    **dict.fromkeys(("real numbers", "reals", "real"), "reals"),
    **dict.fromkeys(("whole numbers", "integers", "integer"), "integers"),
    **dict.fromkeys(("are independent", "independent"), "independent"),
    **dict.fromkeys(("are i.i.d.", "i.i.d.", "iid"), "iid"),
    **dict.fromkeys(("form a markov chain", "forms a markov chain", "is a markov chain"), "markov"),
    **dict.fromkeys(("entry by entry", "entrywise"), "entrywise"),
    **{f"in {word}": f"in {word}" for word in ("nats", "bits", "prediction")},
}

_ASYMPTOTIC = (
    "holds only up to an unstated constant or in a limit; state the constant, or seek it with tighten"
)
ADVICE = {
    **dict.fromkeys(
        [
            r"\lesssim",
            r"\gtrsim",
            r"\ll",
            r"\gg",
            r"\approx",
            r"\sim",
            r"\simeq",
            r"\asymp",
            r"\propto",
            r"\lim",
            r"\limsup",
            r"\liminf",
        ],
        _ASYMPTOTIC,
    ),
    **dict.fromkeys(
        [r"\iff", r"\Leftrightarrow", r"\Longleftrightarrow"],
        "joins two claims; check each direction with \\implies",
    ),
    **dict.fromkeys([r"\pm", r"\mp"], "stands for two claims; write each"),
    **dict.fromkeys([r"\not", r"\nleq", r"\ngeq"], "denies a claim; state the claim, and let hunt refute it"),
    **dict.fromkeys(
        [r"\int", r"\iint", r"\oint", r"\partial", r"\nabla"], "is calculus, which claims cannot state"
    ),
    r"\exists": "cannot be stated: a claim is about all values; for a constant, use tighten",
    r"\begin{cases}": "cannot be read; write each case times \\mathbf{1}[condition]",
}
