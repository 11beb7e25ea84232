"""Reports on papers: notes, omissions, shared lemmas and figures."""

import re
import sys
import unicodedata
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from types import ModuleType

import pytest

import workbench
from tests.report.stages import findings_for, write_report
from theorems.hutter2003 import figures
from theorems.hutter2003.classes import dice_game
from workbench.catalogue import (
    Explanation,
    Figure,
    Headline,
    Note,
    Omission,
    Origin,
    Overview,
    Paper,
    Theorem,
    Worksheet,
    load_paper,
)
from workbench.check import standard_instances, survey
from workbench.claims import Named, Quantity
from workbench.language import claim
from workbench.language.registry import setting_names, vocabulary
from workbench.reals import FUNCTIONS
from workbench.reporting.document import Document, Paragraph, math
from workbench.reporting.plotting import figure_pdf
from workbench.reporting.statements import statement
from workbench.reporting.tex import run_tex, tex_source
from workbench.reporting.typst import run_typst


@pytest.fixture(scope="module")
def small_paper(tools, tmp_path_factory):
    paper = Paper(
        "toy",
        "A toy",
        reference="A. Author. A toy. 2020.",
        label="Author 2020",
        package="toy",
        sections=["one"],
    )
    section = ModuleType("toy.one", "Distances under mu.")
    section.entropy = Theorem("Entropy", "D <= 2*b", source=paper.equation(1))
    section.summed = Theorem("Summed", "V <= D <= b", source=paper.theorem(2))
    section.erratum = Theorem("An erratum", "for x in [0, 1]: x <= x^2", expected=False, quote="x is small")
    section.repair = Theorem("Its repair", "for x in [0, 1]: x^2 <= x", repairs=section.erratum)
    section.surprise = Theorem("A surprise", "2 <= 1")
    table = Worksheet(
        "Rates", ("n", "rate", "remark"), ((10, "-0.25", "slow " * 20), (20, Fraction(1, 8), ""))
    )
    section.limit = Note("A limit", "It tends to 2^-n.", tables=lambda: [table])
    section.left_out = Omission("Computability", "No finite check bears on it.", source=paper.section(3))
    section.picture = Figure("The dice.", figures.substitution.panels, beside=section.limit)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "toy.one", section)
        findings = findings_for(paper)
    return {
        each: write_report(findings, tmp_path_factory.mktemp(each), engine=each) for each in ("tex", "typst")
    }


@pytest.mark.parametrize("engine", ["tex", "typst"])
def test_a_papers_report_has_every_part(small_paper, pdf_text, engine):
    text = pdf_text(small_paper[engine][1])
    parts = [
        "Of 5 claims, 2 are refuted and 3 are proved",
        "refuted, but expected true (1)",
        "refuted, as expected (1)",
        "Author 2020 [1], equation (1)",
        "The source says: “x is small”",
        "repairs 2.3",
        "workbench verify",
        "note, with no verdict",
        "−0.25",
        "No finite check bears on it",
        "Logarithms are natural",
        "seed 0",
        "[1] A. Author. A toy. 2020.",
    ]
    assert [part for part in parts if part.replace(" ", "") not in text] == []
    assert "Figure1.Thedice." in text


@pytest.mark.parametrize("engine", ["tex", "typst"])
def test_the_opening_pages_say_only_what_the_results_show(engine, pdf_text, tmp_path, monkeypatch):
    paper = Paper("toy", "A toy", reference="A. Author.", package="toy", sections=["one"])
    section, source = ModuleType("toy.one", "Bounds."), paper.section(1)
    section.true = true = Theorem("True", "S <= D", source=source)
    section.false = false = Theorem("False", "2 <= 1", source=source, quote="two is small")
    section.finite = finite = Theorem("Finite", "1 <= 2", source=source, origin=Origin.STAND_IN)
    section.sampled = sampled = Theorem("Sampled", "for x in [0, 1]: x^2 <= x", source=source)
    rows = {"One": [true], "Two": [true, false], "Three": [finite], "Four": [], "Five": [true, sampled]}
    section.overview = Overview(
        {"S_n": "A distance."},
        [Headline(name, "A bound.", entries) for name, entries in rows.items()],
        {"Errors": [Explanation("A slip", "It is not.", [false])]},
    )
    monkeypatch.setitem(sys.modules, "toy.one", section)
    findings = findings_for(paper)
    *decided, last = findings
    tested = replace(last, result=survey(sampled.claim, standard_instances(sampled.claim)))
    _, pdf = write_report(replace(findings, findings=(*decided, tested)), tmp_path, engine=engine)
    opening, _ = pdf_text(pdf).split("Appendix:allfindings")
    parts = [
        "Proved: One. Tested: Five. Refuted: Two.",
        "Not checked as stated, but our finite stand-in is proved: Three. Not checked: Four.",
        "The kernel is",
        "countable classes were not checked",
        "Each predictor takes an action of least expected loss",
        "“two is small” It is not. (refuted: 2.2)",
    ]
    assert [
        part for part in parts if part.replace(" ", "").replace("-", "") not in opening.replace("-", "")
    ] == []


def test_a_shared_lemma_is_proved_once_and_every_reference_has_its_target(small_paper):
    source = small_paper["tex"][0].read_text()
    (dominance,) = re.findall(r"\\wbtarget\{(L\d+)\}L\d+\}\{\\textit\{Dominance\}", source)
    assert source.count(rf"\wblink{{{dominance}}}") >= 2
    targets = re.findall(r"\\wb(?:target|entry|section)\{([\w.-]+)\}", source)
    assert set(re.findall(r"\\wblink\{([\w.-]+)\}", source)) <= set(targets)
    assert not re.search(r"[Ss]tep \d", source)


def test_both_engines_give_the_same_proofs(small_paper, pdf_text, tex_log):
    tex, typst = (
        Counter(re.findall(r"[0-9A-Zα-ω+−=≤≥<>∑√]", pdf_text(each[1]))) for each in small_paper.values()
    )
    assert tex == typst
    assert "Overfull" not in tex_log(small_paper["typst"][0])


def test_both_engines_print_every_symbol_of_every_setting_alike(tmp_path, pdf_text):
    meanings = {each for setting in setting_names() for each in vocabulary(setting).values()}
    nodes = sorted(
        (each for each in meanings if isinstance(each, Named | Quantity)), key=lambda each: each.latex()
    )
    document = Document("Symbols", "", [Paragraph([math(node), " next"]) for node in nodes])
    (tmp_path / "tex.tex").write_text(tex_source(document, "figures"))
    run_tex(tmp_path / "tex.tex")
    (tmp_path / "typst.pdf").write_bytes(run_typst(document, tmp_path, "figures"))
    tex, typst = (
        [
            sorted(re.findall(r"[A-Za-ik-z0-9α-ωΘΛ(){}+−<≤∑]", each))
            for each in unicodedata.normalize("NFD", pdf_text(tmp_path / name)).split("next")
        ]
        for name in ("tex.pdf", "typst.pdf")
    )
    assert len(tex) > 100
    assert tex == typst


@pytest.mark.parametrize(
    "entry",
    [entry for name in ("hutter2003", "chernov2005") for entry in load_paper(name).entries(Figure)],
    ids=lambda each: each.id,
)
def test_each_figure_of_the_catalogue_is_drawn(entry):
    assert figure_pdf(entry.item).startswith(b"%PDF")


@pytest.mark.parametrize("rounds", [1, 2, 20])
def test_the_dice_figure_agrees_with_the_whole_class(rounds):
    whole = workbench.evaluate(dice_game(rounds), "P_xi")["P_xi"]
    assert figures.dice_profit(rounds) == pytest.approx(float(whole))


@pytest.mark.parametrize("z", [Fraction(k, 20) for k in (1, 4, 7, 9)])
@pytest.mark.parametrize("c", [Fraction(k, 101) for k in (3, 20, 24, 52, 70)])
def test_the_shaded_region_is_where_the_checker_refutes(z, c):
    models = [{"name": "mu", "weight": 1 - z, "iid": [1, 0]}, {"name": "nu", "weight": z, "iid": [0, 1]}]
    instance = {"alphabet": 2, "horizon": 1, "truth": "mu", "loss": [[0, c], [1, 0]], "model": models}
    result = workbench.verify("hutter2003.loss_bound_with_S", on=instance)
    assert (result.verdict == "refuted") == (figures.substitution_excess(z, c) > 0)


def test_both_engines_print_every_function_range_and_binder_alike(tmp_path, pdf_text):
    calls = [
        f"for x in (0, 1): {name}({', '.join('x' * each.arity)}) <= 7" for name, each in FUNCTIONS.items()
    ]
    wide = " + ".join(f"{k}*z[t]" for k in range(1, 30))
    texts = [
        *calls,
        "for k in integers, u in {0, 1/2}, T in 1..inf, p in distributions(3)^T, y in [0, 1]^(T, 4): u <= y[1, 2]",
        "for T in 1..inf, z in (0..3)^T: all(0 <= z[t] <= max(z[i] for i in 1..t) for t in 1..T)",
        f"for T in 1..inf, z in reals^T: all({wide} <= sum({wide} for i in 1..t) for t in 1..T)",
        "let y[0] = 1; let y[t] = y[t - 1]/2 + t; for T in 1..9: prod(y[t] for t in 1..T) >= 1",
    ]
    blocks = [block for text in texts for block in (*statement(claim(text)), Paragraph(["next"]))]
    document = Document("Claims", "", blocks)
    (tmp_path / "tex.tex").write_text(tex_source(document, "figures"))
    run_tex(tmp_path / "tex.tex")
    (tmp_path / "typst.pdf").write_bytes(run_typst(document, tmp_path, "figures"))
    tex, typst = (
        [
            sorted(re.findall(r"[a-zA-Y0-9α-ωΓΦ+−≤≥∑∏∈]", each))
            for each in pdf_text(tmp_path / name).split("next")
        ]
        for name in ("tex.pdf", "typst.pdf")
    )
    assert tex == typst
    assert pdf_text(tmp_path / "tex.pdf").count("forallt∈{1,...,T}") == 2


def test_counts_and_headings_keep_the_sources_statements_apart_from_ours(run):
    Path("mine.py").write_text(
        "from workbench import Origin, Source, Theorem\n"
        "book = Source('A book.', 'page 1')\n"
        "theirs = Theorem('Theirs', '1 <= 2', source=book)\n"
        "ours = Theorem('Ours', '3 <= 2', source=book, origin=Origin.CONTROL, expected=False)\n"
    )
    assert "stated by the source: 1 proved; our control: 1 refuted" in run("verify", "mine.py").out
    run("report", "mine.py", "--engine", "typst")
    text = " ".join(Path("reports/mine.tex").read_text().split())
    assert re.findall(r"([\w ]+); \\wbbadge\{\w+\}\{(\w+)\}", text) == [
        ("Stated by the source", "proved"),
        ("Our control", "refuted"),
    ]
    assert "Our control; compare" in text
