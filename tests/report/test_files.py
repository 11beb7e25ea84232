"""What a report writes, replaces and leaves alone."""

import os
import stat

import pytest

from tests.report.stages import findings_for, write_report
from workbench.errors import InputError
from workbench.reporting import tex
from workbench.reporting.checksums import is_unedited


@pytest.fixture(scope="module")
def plain(checked):
    return checked(("A sum", "1 + 1 <= 3"))


@pytest.fixture(scope="module")
def plotted(checked):
    return checked(("A square", "for x in [0, 2]: x^2 <= x"))


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def stand_in_for_tex(folder, monkeypatch, script):
    program = folder / "bin" / "pdflatex"
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(stat.S_IRWXU)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize("engine", ["tex", "typst"])
def test_the_same_findings_give_the_same_bytes_anywhere(tools, plotted, tmp_path, engine):
    write_report(plotted, tmp_path / "one", engine=engine)
    write_report(plotted, tmp_path / "two", engine=engine)
    assert set(files(tmp_path / "one")) == {"claims.tex", "claims.pdf", "claims-figures/figure-1.pdf"}
    assert files(tmp_path / "one") == files(tmp_path / "two")


def test_an_unedited_report_is_replaced_with_its_figures(plain, plotted, tmp_path):
    write_report(plotted, tmp_path, engine="typst")
    (tmp_path / "claims-figures" / "figure-9.pdf").write_text("mine")
    write_report(plain, tmp_path, engine="typst")
    assert set(files(tmp_path)) == {"claims.tex", "claims.pdf", "claims-figures/figure-9.pdf"}
    assert "A sum" in (tmp_path / "claims.tex").read_text()


@pytest.mark.parametrize("name", ["claims.tex", "claims.pdf", "claims-figures/figure-1.pdf"])
def test_an_edited_file_stops_the_report_before_anything_is_written(plotted, tmp_path, name):
    write_report(plotted, tmp_path, engine="typst")
    with (tmp_path / name).open("ab") as stream:
        stream.write(b"% my remark\n")
    before = files(tmp_path)
    with pytest.raises(InputError, match=f"{name}.*exists"):
        write_report(plotted, tmp_path, engine="typst")
    assert files(tmp_path) == before
    write_report(plotted, tmp_path, engine="typst", overwrite=True)
    assert is_unedited(tmp_path / name)


def test_a_users_own_file_is_not_replaced(plain, tmp_path):
    (tmp_path / "claims.tex").write_text("my paper")
    with pytest.raises(InputError, match="--force"):
        write_report(plain, tmp_path)
    assert files(tmp_path) == {"claims.tex": b"my paper"}


def test_when_tex_fails_the_source_is_kept_and_the_old_pdf_is_not(plain, tmp_path, monkeypatch):
    write_report(plain, tmp_path / "out", engine="typst")
    stand_in_for_tex(tmp_path, monkeypatch, "echo '! LaTeX Error: File booktabs.sty not found.'; exit 1")
    with pytest.raises(InputError, match=r"booktabs.sty not found.*kept in .*claims.tex"):
        write_report(plain, tmp_path / "out")
    assert set(files(tmp_path / "out")) == {"claims.tex"}


def test_tex_runs_without_shell_escape(plain, tmp_path, monkeypatch):
    stand_in_for_tex(tmp_path, monkeypatch, 'echo "! $@"; exit 1')
    with pytest.raises(InputError, match="-no-shell-escape"):
        write_report(plain, tmp_path / "out")


def test_tex_has_a_time_limit(plain, tmp_path, monkeypatch):
    stand_in_for_tex(tmp_path, monkeypatch, "exec sleep 30")
    monkeypatch.setattr(tex, "SECONDS", 0.2)
    with pytest.raises(InputError, match="passed its limit"):
        write_report(plain, tmp_path / "out")


def test_without_tex_typst_makes_the_pdf(plain, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    _, pdf = write_report(plain, tmp_path)
    assert b"Typst" in pdf.read_bytes()
    with pytest.raises(InputError, match="pdflatex gave no PDF"):
        write_report(plain, tmp_path, engine="tex")


def test_an_unknown_engine_is_refused(plain, tmp_path):
    with pytest.raises(InputError, match="auto, tex, typst"):
        write_report(plain, tmp_path, engine="word")


@pytest.mark.parametrize(("options", "more"), [("", ""), ("twocolumn", r"\usepackage{hyperref}")])
def test_fragments_compile_in_a_users_paper(checked, plotted, tmp_path, tex_log, pdf_text, options, more):
    (first,) = write_report(plotted, tmp_path / "parts", fragment=True)
    (second,) = write_report(
        checked(("One", "for x in (-1, inf): ln(1 + x) >= x/(1 + x)"), ("Two", "V <= S"), name="other"),
        tmp_path / "parts",
        fragment=True,
    )
    (third,) = write_report(findings_for("for x in [0, 1]: x^2 <= x"), tmp_path / "third", fragment=True)
    (packages,) = (line.lstrip("% ") for line in first.read_text().splitlines() if r"\usepackage" in line)
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass[{options}]{{article}}{packages}{more}\begin{{document}}Mine."
        rf"\input{{parts/{first.name}}}\input{{parts/{second.name}}}\input{{third/{third.name}}}"
        r"\ifdefined\wbfit\errmessage{a definition leaked}\fi\end{document}"
    )
    assert "Overfull" not in tex_log(tmp_path / "paper.tex")
    assert all(
        words in pdf_text(tmp_path / "paper.pdf")
        for words in ("Mine.", "Lemma1", "Proof", "Counterexample", "weight")
    )
    assert not any(
        words in pdf_text(tmp_path / "paper.pdf") for words in ("Findings", "Versions", "workbench")
    )
