"""One awkward report, set by both engines."""

import re
import shutil
import subprocess
from collections import Counter
from fractions import Fraction

import pytest

from tests.report.stages import write_report
from workbench.reporting import composing

NAME = r"50% & _x_ \input{a} #let $y$ [bold]"
FOREIGN = 'Жук Erdős née α≤β 中文 😀 -- it\'s "so" <a|b> ~^ *x* @ref // `c` ?` \\'
LONG_SUM = " + ".join(f"{k}*x^{k}/(1 + x)" for k in range(1, 25))


def iid(name, weight, row):
    return {"name": name, "weight": weight, "iid": row}


# The example of Hutter 2003, Section 3.4, at c = 1/5: a regret of 1/5 against a bound of 4/25.
EXAMPLE = {
    "alphabet": 2,
    "horizon": 1,
    "truth": NAME,
    "loss": [["1/5", 0], [0, 1]],
    "model": [iid(NAME, "4/5", [1, 0]), iid(FOREIGN, "1/5", [0, 1])],
}
TINY = {
    "alphabet": 2,
    "horizon": 3,
    "truth": "W" * 200,
    "model": [iid("W" * 200, "2^-2000", ["3^-500", "1 - 3^-500"]), iid("b", "1 - 2^-2000", ["1/3", "2/3"])],
}
MANY = {
    "alphabet": 30,
    "horizon": 1,
    "truth": "m0",
    "model": [
        iid(f"m{k}", "1/120", [Fraction(1 + (j + k) % 30, 465) for j in range(30)]) for k in range(120)
    ],
}


@pytest.fixture(scope="module")
def reports(tools, checked, tmp_path_factory):
    findings = checked(
        ("A true chain", "for p, q in distributions: 2*TV(p, q)^2 <= KL(p, q) <= chi2(p, q)"),
        (NAME, "L_xi - L_mu <= 2*S + 2*sqrt(L_mu*S)", EXAMPLE),
        (FOREIGN + "\x00\u202e\ud800", "for x in [-1/2, inf): x - x^2 <= ln(1 + x) <= x/2"),
        (
            "Long sides",
            f"for x in [0, 1]: sqrt({LONG_SUM})/(1 + {LONG_SUM}) <= 2^({LONG_SUM}) + abs({LONG_SUM})",
        ),
        ("A long chain", " <= ".join(map(str, range(70)))),
        ("Tiny numbers", "in prediction: s <= d/1000", TINY),
        ("W" * 17, "D <= 0", MANY),
        ("A long name", f"for {'v' * 150} in [0, 1]: {'v' * 150} <= 1.{'1' * 900} given 1 < 0"),
        (
            "word " * 2000,
            "let f(u) = floor(u) + ceil(u); prob(path(d) > 1 and n > 0) <= f(expect(exp(path(h))))",
            EXAMPLE,
        ),
        name="50% $x$ {a}",
        title=NAME,
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(composing, "MOST_PLOTTED", 2)
        return {
            each: write_report(findings, tmp_path_factory.mktemp(each), engine=each)
            for each in ("tex", "typst")
        }


@pytest.fixture(scope="module")
def compiled(reports, tmp_path_factory, tex_log):
    source = reports["typst"][0]
    copy = source.with_name("copy.tex")
    copy.write_bytes(source.read_bytes())
    return tex_log(copy), copy


def test_the_source_compiles_where_it_lies_and_nothing_sticks_out(compiled):
    log, _ = compiled
    assert not re.findall(r"Overfull.*|Missing character.*|.*Warning.*", log)


@pytest.mark.skipif(not shutil.which("dpkg"), reason="asks Debian which package holds each file")
def test_it_needs_only_the_recommended_tex_packages(compiled):
    recorded = compiled[1].with_suffix(".fls").read_text()
    inputs = sorted(set(re.findall(r"^INPUT (/usr/share/.*)", recorded, re.MULTILINE)))
    owners = subprocess.run(["dpkg", "-S", *inputs], capture_output=True, text=True).stdout
    packages = {line.partition(":")[0] for line in owners.splitlines()}
    assert packages == {"texlive-base", "texlive-latex-base", "texlive-latex-recommended"}


@pytest.mark.parametrize("engine", ["tex", "typst"])
def test_fonts_and_figures_are_vectors(reports, engine):
    pdf = reports[engine][1]
    assert b"Type 3" not in subprocess.run(["pdffonts", pdf], capture_output=True, check=True).stdout
    images = subprocess.run(["pdfimages", "-list", pdf], capture_output=True, check=True).stdout
    assert len(images.splitlines()) == 2


@pytest.mark.parametrize("engine", ["tex", "typst"])
def test_every_word_is_inside_the_margins(reports, engine):
    boxes = subprocess.run(
        ["pdftotext", "-bbox", reports[engine][1], "-"], capture_output=True, check=True
    ).stdout
    words = [list(map(float, each)) for each in re.findall(rb'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)"', boxes)]
    # A4 is 595 by 842 points, and the margins are 85 wide.
    assert min(left for left, _, _ in words) > 82
    assert max(right for _, _, right in words) < 514
    assert max(top for _, top, _ in words) < 810


@pytest.mark.parametrize("engine", ["tex", "typst"])
def test_users_text_stays_text(reports, pdf_text, engine):
    text = pdf_text(reports[engine][1])
    # The title, the table of findings, the heading, and the model in the witness.
    assert text.count(NAME.replace(" ", "")) >= 4
    assert FOREIGN.replace(" ", "") + "[U+0000][U+202E][U+D800]" in text


@pytest.mark.parametrize("engine", ["tex", "typst"])
def test_the_witness_is_worked_through(reports, pdf_text, engine):
    text = pdf_text(reports[engine][1])
    assert "Theleftsideis1/5=0.2andtherightsideis4/25=0.16,sotheclaimfailsby1/25=0.04" in text
    assert "Sn=2/25=0.08" in text


def test_refuted_claims_come_first(reports, pdf_text):
    lists = pdf_text(reports["tex"][1]).partition("2Details")[0]
    assert re.findall(r"(refuted|undecided|holds|proved)\((\d)\)", lists) == [
        ("refuted", "4"),
        ("undecided", "1"),
        ("holds", "3"),
        ("proved", "1"),
    ]


def test_no_number_runs_to_many_digits(reports):
    source = reports["tex"][0].read_text()
    assert "2^{-2000}" in source
    assert not re.search(r"\d{41}", source.partition(r"\begin{document}")[2])


def test_both_engines_print_the_same_letters_digits_and_signs(reports, pdf_text):
    def characters(engine):
        return Counter(re.findall(r"[0-9A-Zα-ωΘΛ+−=≤≥<>≈∈∞/∑√]", pdf_text(reports[engine][1])))

    assert characters("tex") == characters("typst")


def test_both_engines_print_the_same_decimals_in_the_same_order(reports, pdf_text):
    tex, typst = (re.findall(r"≈−?[\d.]*\d", pdf_text(reports[each][1])) for each in ("tex", "typst"))
    assert len(tex) > 5
    assert tex == typst
