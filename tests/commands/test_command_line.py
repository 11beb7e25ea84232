import json
import resource
import signal
import subprocess
import sys
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest

COINS = """
alphabet = 2
horizon = {horizon}
truth = "third"
model = [
  {{ name = "third", iid = ["2/3", "1/3"] }},
  {{ name = "half", iid = [0.5, 0.5] }},
  {{ name = {name}, iid = ["25%", "75%"] }},
]
"""
S_FOR_D = "L_xi - L_mu <= 2*S + 2*sqrt(L_mu*S)"
QUICK = ["--examples", "200", "--jobs", "1"]


def coins(horizon=3, name="quarters", path="coins.toml"):
    Path(path).write_text(COINS.format(horizon=horizon, name=json.dumps(name)))
    return path


def program(*words, **options):
    return subprocess.run(
        [sys.executable, "-m", "workbench", *words], capture_output=True, text=True, **options
    )


@pytest.mark.parametrize(
    ("words", "verdict", "code"),
    [
        (["verify", "S <= D"], "proved", 0),
        (["verify", "-ln(6) <= -ln(2) - ln(3)"], "proved", 0),
        (["verify", "S <= D", "--on", "coins.toml"], "holds", 0),
        (["verify", "D <= S"], "refuted", 1),
        (["verify", "S <= D given b < 0"], "undecided", 3),
        (["verify", "D <= S given n == 7"], "refuted", 1),
        (["verify", "D/D <= 1 given M == 1"], "undecided", 3),
        (["prove", "H <= D"], "proved", 0),
        (["prove", "D <= H"], "refuted", 1),
        (["prove", "S <= 0.97*b"], "undecided", 3),
        (["hunt", "S <= b", *QUICK], "proved", 0),
        (["hunt", "S <= D given b < 0", *QUICK], "undecided", 3),
        (["hunt", "expect(exp(path(h)/2)) <= 1/sqrt(w)", *QUICK], "proved", 0),
        (["hunt", "total(mix(posterior_nu)) <= n", "--examples", "30"], "unrefuted", 0),
        (["hunt", "for x in [0, 1]: 0.1 + 0.2 <= 0.3 + x", *QUICK], "proved", 0),
    ],
)
def test_verdicts_and_exit_codes(run, words, verdict, code):
    coins()
    outcome = run(*words, "--json")
    assert (outcome.json["verdict"], outcome.code) == (verdict, code)
    assert outcome.json["reason"] and outcome.json["claim"] and outcome.json["scope"]
    assert (outcome.json["witness"] is not None) == (verdict == "refuted")


def test_the_simplest_witness_of_a_real(run):
    assert run("hunt", "for E in [0, 5]: E <= 3", *QUICK, "--json").json["witness"]["reals"]["E"] in (
        "4",
        "5",
    )
    assert run("verify", "for x in (3/10, 2/5): x <= 0", "--json").json["witness"]["reals"] == {"x": "1/3"}


def test_a_witness_of_a_claim_about_every_step_names_the_history(run):
    assert "history" in run("hunt", "path(h) <= b", *QUICK, "--json").json["witness"]


@pytest.mark.parametrize("file", ["found.toml", "found.json", "found"])
def test_a_saved_witness_replays_and_is_a_target_and_an_instance(run, file):
    found = run("hunt", S_FOR_D, *QUICK, "--save", file, "--json")
    assert run("replay", file, "--json").json["witness"] == found.json["witness"]
    assert run("verify", file).code == 1
    assert run("verify", "L_xi - L_mu <= 2*D + 2*sqrt(L_mu*D)", "--on", file).code == 0


def test_an_edited_witness_is_judged_afresh(run):
    Path("edited.toml").write_text('format = 1\nclaim = "for x in [0, 1]: x <= 1/2"\nreals = { x = 0.5 }')
    assert run("replay", "edited.toml", "--json").json["verdict"] == "holds"


@pytest.mark.parametrize("claim", ["E_xi <= 2*b given E_mu == 0", "ln(6) == ln(2) + ln(3)"])
def test_a_saved_proof_replays_but_not_for_another_claim(run, claim):
    assert run("prove", claim, "--save", "proof.toml").code == 0
    assert run("replay", "proof.toml", "--json").json["verdict"] == "proved"
    text = Path("proof.toml").read_text()
    Path("other.toml").write_text(text.replace(claim, claim.replace("2", "1"), 1))
    assert run("replay", "other.toml").code == 2


def test_a_proof_needs_an_instance_that_meets_its_hypotheses(run):
    run("prove", "for x in [0, 1]: x <= 2 given x >= 1/2", "--save", "proof.json")
    table = json.loads(Path("proof.json").read_text())
    Path("vacuous.json").write_text(json.dumps(table | {"example": {"reals": {"x": "0"}}}))
    outcome = run("replay", "vacuous.json")
    assert outcome.code == 2
    assert "no instance met the hypotheses" in outcome.err


def test_eval_encloses_and_spells_exact_values(run):
    enclosed = run("eval", coins(100), "--only", "S, min(S, D)/2", "--digits", "15", "--json").json[
        "quantities"
    ]
    assert list(enclosed) == ["S", "min(S, D)/2"]
    assert enclosed["S"]["lower"].startswith("0.9543987746960") and enclosed["S"]["upper"].startswith(
        "0.9543987746960"
    )
    # One step: xi(1) = 19/36, so s = 2*(7/36)^2.
    assert run("eval", coins(1), "--exact", "--json").json["quantities"]["S"]["exact"] == str(
        Fraction(2 * 49, 36**2)
    )


def test_a_huge_exact_value_is_whole_in_json_and_abridged_on_screen(run):
    assert (
        len(run("eval", coins(100), "--exact", "--only", "S", "--json").json["quantities"]["S"]["exact"])
        > 10**5
    )
    assert len(run("eval", coins(60), "--exact").out) < 3000


def test_several_instances_after_one_on(run):
    outcome = run("verify", "n <= 3", "--on", coins(3), coins(4, path="longer.toml"), "--json")
    assert outcome.json["witness"]["horizon"] == 4


def test_a_paper_on_a_users_instance_checks_the_entries_that_apply(run):
    outcome = run("verify", "hutter2003", "--on", coins(), "--json")
    assert outcome.code == 0
    assert "hutter2003.loss_bound" in [each["id"] for each in outcome.json["results"]]


def test_a_file_of_claims_as_windows_saves_it(run):
    Path("mine.txt").write_bytes("\ufeff# Mes bornes à moi\r\n\r\nS ≤ D  # known\r\n  D <= S\r\n".encode())
    outcome = run("verify", "mine.txt", "--json", "--save", "evidence")
    assert outcome.code == 1
    assert [(each["id"], each["expected"], each["verdict"]) for each in outcome.json["results"]] == [
        ("mine.3", None, "proved"),
        ("mine.4", None, "refuted"),
    ]
    replayed = run("replay", *sorted(Path("evidence").iterdir()), "--json")
    assert [each["verdict"] for each in replayed.json["results"]] == ["proved", "refuted"]


@pytest.mark.parametrize(("expected", "code"), [(False, 0), (True, 1)])
def test_a_python_module_of_theorems(run, expected, code):
    Path("mine.py").write_text(
        "from workbench import Theorem\nfrom workbench.language.prediction import D, S\n"
        f"good = Theorem('Good', S <= D)\nbad = Theorem('Bad', D <= S, expected={expected})\n"
    )
    outcome = run("verify", "mine.py", "--json")
    assert (outcome.code, [each["id"] for each in outcome.json["results"]]) == (
        code,
        ["mine.good", "mine.bad"],
    )


def test_list_is_the_same_from_its_cache_and_show_gives_the_status(run):
    first = run("list", "--json").json
    assert run("list", "--json").json == first
    assert {"id": "information.pinsker", "expected": "true"}.items() <= next(
        each for each in first["entries"] if each["id"] == "information.pinsker"
    ).items()
    shown = run("show", "hutter2003.loss_bound").out
    assert "(18)" in shown and "proved" in shown and "L_xi - L_mu" in shown


def test_help_and_a_cached_list_start_without_sympy(run):
    run("list")
    script = "import sys; from workbench.cli import main; main(['--help']); main(['list'])\n"
    script += "assert 'sympy' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


EVIL = "__import__('pathlib').Path('ran').touch()"


@pytest.mark.parametrize(
    ("name", "content", "words", "message"),
    [
        ("c.txt", "S <= D\nLxi <= D", ["verify", "c.txt"], "c.txt: line 2: column 1: unknown name Lxi"),
        ("c.txt", "# nothing", ["verify", "c.txt"], "holds no claim"),
        ("c.txt", EVIL, ["verify", "c.txt"], "c.txt: line 1"),
        ("c.txt", "S <= D".encode("utf-16"), ["verify", "c.txt"], "UTF-8"),
        ("c.py", "x = 1\ny = 1/0", ["verify", "c.py"], "c.py: line 2: ZeroDivisionError"),
        ("w.toml", f'format = 1\nclaim = "{EVIL} <= 1"', ["replay", "w.toml"], "w.toml: claim: column"),
        ("w.toml", f'claim = "1 <= 2"\nreals.x = "{EVIL}"', ["replay", "w.toml"], "w.toml: reals: x"),
        ("w.py", EVIL, ["replay", "w.py"], "not valid TOML"),
        ("w.toml", "format = 1\nhorizon =\u00a03", ["replay", "w.toml"], "NO-BREAK SPACE"),
        ("w.json", "{\u201cformat\u201d: 1}", ["replay", "w.json"], "LEFT DOUBLE QUOTATION MARK"),
        ("w.toml", 'format = 2\nclaim = "1 <= 2"', ["replay", "w.toml"], "reads format = 1"),
        ("w.toml", 'claim = "for x in reals: x <= 2"\nreals.y = 3', ["replay", "w.toml"], "no value for x"),
        ("w.toml", "alphabet = 2", ["replay", "w.toml"], "--on FILE"),
        ("w.toml", "reals.x = 1/3", ["eval", "w.toml"], "line 1"),
        ("w.toml", "distributions.p = [0.333, 0.333, 0.333]", ["eval", "w.toml"], '"1/3"'),
        ("w.toml", "x = " + "[" * 5000, ["eval", "w.toml"], "nested too deeply"),
        ("w.json", '{"reals": {"x": 1, "x": 2}}', ["eval", "w.json"], "twice"),
        ("w.toml", "", ["eval", "absent.toml"], "absent.toml: No such file"),
        ("w.toml", "", ["verify", "absent.txt"], "no such file"),
        ("w.toml", "", ["verify", "hutter2003.los_bound"], "hutter2003.loss_bound"),
        ("w.toml", "", ["hunt", "S <= c*D"], "unknown name c"),
        ("w.toml", "", ["tighten", "Lxi <= D"], "L_xi"),
        ("w.toml", "", ["tighten", "S <= D", "--constant", "c"], "no constant c"),
        ("w.toml", "", ["prove", "S <= D", "--budget", "-1"], "positive"),
        ("w.toml", "", ["verify", "--jsno"], "no such option"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_exits_2_with_the_place_and_the_cause(run, name, content, words, message):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    outcome = run(*words)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err and "Traceback" not in outcome.err
    assert not Path("ran").exists()


def test_users_text_stays_text_on_the_terminal(run):
    name = r"50% & _x_ \input{a} #let $y$ [bold]"
    assert name in run("verify", "D <= S/2", "--on", coins(1, name)).out
    assert "\x1b" not in run("verify", "D <= S/2", "--on", coins(1, "\x1b[2J")).out
    assert "\x1b" not in run("verify", "\x1b[2J <= 1").err


def test_nothing_is_overwritten_unless_asked(run):
    Path("mine.toml").write_text("precious")
    assert run("verify", "2 <= 1", "--save", "mine.toml").code == 2
    assert Path("mine.toml").read_text() == "precious"
    assert run("verify", "2 <= 1", "--save", "mine.toml", "--force").code == 1
    assert tomllib.loads(Path("mine.toml").read_text()) == {"format": 1, "claim": "2 <= 1"}


def test_a_full_disk_leaves_the_old_file_and_no_half_of_a_new_one(tmp_path):
    def shrink_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    (tmp_path / "w.toml").write_text("old")
    done = program(
        "verify", "2 <= 1", "--save", "w.toml", "--force", cwd=tmp_path, preexec_fn=shrink_the_disk
    )
    assert done.returncode == 2 and "cannot write" in done.stderr and "refuted" in done.stdout
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"w.toml": "old"}


@pytest.mark.parametrize(
    "words",
    [
        ["verify", "S <= 9^9^9^9"],
        ["verify", "(" * 10_000 + "S"],
        ["eval", "long.toml"],
        ["eval", "long.toml", "--exact"],
    ],
    ids=range(4),
)
def test_limits_refuse_under_a_cap_on_memory_and_time(run, words):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    coins(10**12, path="long.toml")
    done = program(*words, preexec_fn=cap)
    assert done.returncode == 2 and "limit" in done.stderr


def test_workers_end_on_a_machine_with_no_other_programs():
    hard = "total(mix(posterior_nu)) <= n"
    done = program("hunt", hard, "--jobs", "2", "--examples", "150", env={"PATH": ""}, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")


def test_an_internal_error_exits_70_with_no_verdict(run, monkeypatch):
    monkeypatch.delenv("WORKBENCH_DEBUG", raising=False)
    monkeypatch.setattr("workbench.verify", lambda *_, **__: 1 / 0)
    outcome = run("verify", "S <= D")
    assert (outcome.code, outcome.out) == (70, "")
    assert "internal error" in outcome.err and "Traceback" not in outcome.err
