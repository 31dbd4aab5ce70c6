"""Training the 2D surrogate on a campaign, and scoring it on runs that it has not seen."""

from pathlib import Path

import numpy as np

from springline.core.arrays import Array
from springline.simulation.campaign import read_campaign
from springline.simulation.domain import features
from springline.simulation.emulator import decode, encode, input_matrix, scales
from springline.simulation.groups import STATIONS
from springline.simulation.plane_strain import SOLVER_VERSION
from springline.surrogate.model import Card, Surrogate, save
from springline.surrogate.training import fit, training_device
from springline.tunnel.outline import FOOT

HELD_OUT_SHARE = 0.05
WIDTH, BLOCKS, SEED = 160, 3, 1
_SURVEYED = STATIONS < FOOT


def train(campaign: Path, stem: Path, *, epochs: int) -> Card:
    results = read_campaign(campaign)
    groups = [problem.groups for problem in results.problems]
    inputs, scale = np.concatenate(list(map(input_matrix, groups))), np.concatenate(list(map(scales, groups)))
    outputs = encode(results.moved, scale)
    weights = _weights(results.moved, scale)
    split = round(len(inputs) * (1 - HELD_OUT_SHARE))
    network = fit(
        inputs[:split], outputs[:split], weights[:split], width=WIDTH, blocks=BLOCKS, epochs=epochs, seed=SEED
    )
    extremes = zip(inputs[:split].min(axis=0), inputs[:split].max(axis=0), strict=True)
    card = Card(
        description="Displacement round the profile in plane strain, before and after the lining goes in.",
        solver_version=SOLVER_VERSION,
        domain=dict(zip(features(groups[0]), extremes, strict=True)),
        outputs=outputs.shape[1],
        width=WIDTH,
        blocks=BLOCKS,
        epochs=epochs,
        seed=SEED,
        device=training_device().type,
        training_runs=split,
    )
    predicted, chance = Surrogate(network, card).predict(inputs[split:])
    card.held_out = _score(decode(predicted, scale[split:]), chance, results.moved[split:])
    save(Surrogate(network, card), stem)
    return card


def _weights(moved: Array, scale: Array) -> Array:
    """Weights that turn an encoded error into a share of its stage's largest movement.

    Surveys see the arch and the walls after lining, so a heaving floor must not set their scale.
    """
    size = np.abs(moved).max(axis=3, keepdims=True)
    overall, surveyed = size.max(axis=2, keepdims=True), size[:, :, _SURVEYED].max(axis=2, keepdims=True)
    largest = np.where(_SURVEYED[:, None], surveyed, overall) + 0.02 * overall.sum(axis=1, keepdims=True)
    return (np.hypot(moved, scale) / largest).clip(max=5).reshape(len(moved), -1)


def _score(predicted: Array, chance: Array, moved: Array) -> dict[str, float]:
    """Each run's worst error at a standard target, as a share of its largest displacement."""
    stands = np.isfinite(moved).all(axis=(1, 2, 3))
    truth, guess = moved[stands].sum(axis=1), predicted[stands].sum(axis=1)
    errors = np.abs(guess - truth)[:, STATIONS % 1 == 0].max(axis=(1, 2)) / np.abs(truth).max(axis=(1, 2))
    return {
        "runs": len(moved),
        "median_error_pct": round(100 * float(np.median(errors)), 2),
        "p95_error_pct": round(100 * float(np.percentile(errors, 95)), 2),
        "collapse_called_right_pct": round(100 * float(np.mean((chance > 0.5) == stands)), 2),
    }
