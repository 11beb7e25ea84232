"""Opening pages, and the notation that a paper's author reads."""

import re
import subprocess
import sys
from types import ModuleType

import pytest

from tests.report.stages import findings_for, write_report
from theorems.hutter2003 import overview as hutter
from workbench.catalogue import Headline, Origin, Overview, Paper, Source, Theorem, load_paper, paper_ids
from workbench.catalogue.targets import whole_catalogue
from workbench.language import claim
from workbench.reporting.document import Document, math
from workbench.reporting.formulas import TexFormulas
from workbench.reporting.statements import statement
from workbench.reporting.tex import run_tex, tex_source
from workbench.reporting.typst import run_typst


def findings_of(**items):
    section = ModuleType("toy.one", "Bounds.")
    vars(section).update(items)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "toy.one", section)
        return findings_for(Paper("toy", "A toy", package="toy", sections=["one"]), jobs=1)


@pytest.fixture(scope="module")
def two_proofs():
    theorems = {f"entry_{k}": each.entries[0] for k, each in enumerate(hutter.overview.proofs)}
    headlines = [Headline(name, "A bound.", [each]) for name, each in theorems.items()]
    return findings_of(
        **theorems, overview=Overview({"n": "The horizon."}, headlines, {}, proofs=hutter.overview.proofs)
    )


@pytest.mark.parametrize("engine", ["tex", "typst"])
def test_hutters_two_proofs_each_fit_on_a_page_and_cite_nothing_outside_it(
    tools, two_proofs, engine, tmp_path
):
    _, pdf = write_report(two_proofs, tmp_path, engine=engine)
    text = subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True, check=True).stdout
    first, loss, errors, appendix, *_ = (" ".join(page.split()) for page in text.split("\f"))
    assert first.count("See “") == 2
    assert "A short proof of the loss bound" in loss
    assert "For the third inequality" in loss
    assert "a proof of Theorem 2" in errors
    assert "For the fifth inequality" in errors
    assert "Appendix" in appendix
    assert not re.search(r"\bL\d|kernel has|z3", loss + errors)


def test_a_collection_has_a_row_for_each_entry_under_its_origin(pdf_text, tmp_path):
    book = Source("A book.", label="Author 2020", compared=False)
    findings = findings_of(
        known=Theorem("Known", "for x in [0, 1]: x^2 <= x", source=book),
        open=Theorem("Open", "3 <= 2", source=book, origin=Origin.CONJECTURED, expected=False),
        overview=Overview({"x": "A number."}, [], {}),
    )
    opening, _ = pdf_text(write_report(findings, tmp_path, engine="tex")[1]).split("Appendix:allfindings")
    assert "Conjecturedbythesource:1refuted.Known,inourwords:1proved." in opening
    assert "Open(Author2020)3≤2Refuted(2.2)" in opening
    assert "Knownx2≤x,forx∈[0,1]Proved(2.1)" in opening
    assert "Statedbythesource" not in opening


@pytest.mark.parametrize("name", paper_ids())
def test_every_paper_has_opening_pages_whose_rows_leave_the_verdicts_to_the_results(name):
    (entry,) = load_paper(name).entries(Overview)
    remarks = [each.remark for each in entry.item.headlines]
    assert [each for each in remarks if re.search("proved|tested|refuted", each)] == []


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("seen(mu) <= 1", r"\mu (x_t \mid x_{<t})"),
        ("lowest(S)*n <= 1", r"(\min_{\mu \in \mathcal{M}} \, S_n) \, n"),
        ("average(D - S) <= 1", r"\sum_{\mu \in \mathcal{M}} w_\mu \, \left[D_n - S_n\right]"),
        ("for i in 1..3, a in reals^3: sum(a*i) <= 1", r"\sum_{i_{1} = 1}^{3} a_{i_{1}} \, i"),
        ("for a in [1, 2]^3: normalize(a)[2] <= 1", r"\frac{a_{2}}{\sum_{j = 1}^{3} a_{j}}"),
        ("for p, q in distributions: sqdist(p, p + q) <= 1", r"\lVert p - (p + q)\rVert^{2}"),
    ],
)
def test_the_languages_words_become_mathematics(text, printed):
    assert TexFormulas().pieces(math(claim(text).links[0].lhs)) == [printed]


def test_no_statement_of_the_catalogue_is_printed_in_the_languages_words(pdf_text, tmp_path):
    blocks = [block for each in whole_catalogue().entries for block in statement(each.item.claim)]
    document = Document("Claims", "", blocks)
    (tmp_path / "tex.tex").write_text(tex_source(document, "figures"))
    run_tex(tmp_path / "tex.tex")
    (tmp_path / "typst.pdf").write_bytes(run_typst(document, tmp_path, "figures"))
    words = (
        r"(seen|lowest|highest|average|weakest|total|always|undelayed|normalize|dot|sqdist|iid|variables)\("
    )
    for name in ("tex.pdf", "typst.pdf"):
        assert re.findall(words, pdf_text(tmp_path / name)) == []
