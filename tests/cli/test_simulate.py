import json

import pytest
from typer.testing import CliRunner

import springline as sl
from cases import ROOT
from springline.cli import app

CASE = ROOT / "data" / "templates" / "case.toml"


def simulate(*arguments):
    return CliRunner().invoke(app, ["simulate", *map(str, arguments)])


def test_the_command_gives_what_python_gives():
    run, printed = sl.simulate(sl.read_case(CASE)), json.loads(simulate(CASE, "--json").stdout)
    assert (printed["outcome"], printed["model"]) == ("converged", "2d")
    assert printed["final"]["crown"] == run.final.join(run.state).loc["crown"].to_dict()
    assert len(printed["profile"]) == len(run.profile)
    assert f"{run.final.loc['crown', 'settlement_mm']:.1f}" in simulate(CASE).stdout


@pytest.mark.parametrize(
    ("old", "new", "status", "words"),
    [
        ("width_m = 10.0", "width_m = -10.0", 1, "width_m"),
        ("ucs_mpa = 40\nmi = 12", "cohesion_mpa = 1\nfriction_deg = 95", 1, "friction_deg"),
        ("thickness_m = 0.10", "thickness_m = 6", 1, "shotcrete_thickness_m"),
        ("closed_invert = true", "bolt_spacing_m = 1.2", 1, "bolt_length_m"),
        ("ucs_mpa = 40\nmi = 12", "cohesion_mpa = 0.001\nfriction_deg = 5", 3, "Collapsed"),
    ],
)
def test_a_case_without_an_answer_prints_no_number(tmp_path, old, new, status, words):
    (tmp_path / "case.toml").write_text(CASE.read_text().replace(old, new))
    result = simulate(tmp_path / "case.toml", "--model", "3d")
    assert (result.exit_code, result.stdout) == (status, "")
    assert words in result.stderr
