import shutil

import numpy as np
import pytest

import springline as sl
from cases import ROOT
from springline.core.bundle import SHIPPED
from springline.simulation.plane_strain import SOLVER_VERSION
from springline.simulation.training import train
from springline.surrogate.model import load
from springline.surrogate.training import training_device


@pytest.fixture
def copy(tmp_path):
    for suffix in (".json", ".safetensors"):
        shutil.copy(SHIPPED.with_suffix(suffix), tmp_path)
    return tmp_path / SHIPPED.name


def test_damaged_weights_are_refused(copy):
    copy.with_suffix(".safetensors").write_bytes(b"broken")
    with pytest.raises(sl.ModelError, match="damaged"):
        load(copy, solver_version=SOLVER_VERSION)


def test_weights_of_another_solver_are_refused(copy):
    with pytest.raises(sl.ModelError, match="another version"):
        load(copy, solver_version=SOLVER_VERSION + 1)


def test_training_learns_and_writes_a_model_that_loads(tmp_path):
    shutil.copy(min((ROOT / "data" / "simulations" / "plane-strain").glob("*.parquet")), tmp_path)
    raw, card = (train(tmp_path, tmp_path / "model", epochs=epochs) for epochs in (1, 120))
    assert card.held_out["median_error_pct"] < raw.held_out["median_error_pct"] / 3
    loaded = load(tmp_path / "model", solver_version=SOLVER_VERSION)
    assert loaded.card.device == training_device().type
    assert not loaded.covers(np.full((1, len(card.domain)), 99.0))[0]
