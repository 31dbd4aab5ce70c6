"""A trained network with its card, and their files: safetensors and JSON, never a pickle."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from pydantic import BaseModel, ValidationError

from springline.core.arrays import Array
from springline.core.errors import ModelError
from springline.surrogate.network import Network


class Card(BaseModel):
    """`domain` gives each input's range, in the network's order."""

    description: str
    solver_version: int
    domain: dict[str, tuple[float, float]]
    outputs: int
    width: int
    blocks: int
    epochs: int
    seed: int
    device: str
    training_runs: int
    held_out: dict[str, float] = {}
    weights_sha256: str = ""


@dataclass(frozen=True)
class Surrogate:
    network: Network
    card: Card

    def predict(self, inputs: Array) -> tuple[Array, Array]:
        """The outputs, and the probability that each run has an answer."""
        with torch.inference_mode():
            predicted = self.network(torch.tensor(inputs, dtype=torch.float32))
            return predicted[:, :-1].double().numpy(), predicted[:, -1].sigmoid().double().numpy()

    def covers(self, inputs: Array) -> Array:
        low, high = np.array(list(self.card.domain.values())).T
        slack = 1e-3 * (high - low)
        return ((inputs >= low - slack) & (inputs <= high + slack)).all(axis=1)


def save(surrogate: Surrogate, stem: Path) -> None:
    weights = safetensors.torch.save(surrogate.network.state_dict())
    card = surrogate.card.model_copy(update={"weights_sha256": hashlib.sha256(weights).hexdigest()})
    stem.parent.mkdir(parents=True, exist_ok=True)
    stem.with_suffix(".safetensors").write_bytes(weights)
    stem.with_suffix(".json").write_text(card.model_dump_json(indent=2) + "\n")


def load(stem: Path, *, solver_version: int) -> Surrogate:
    remedy = "Reinstall Springline, or run `springline train`."
    try:
        card = Card.model_validate_json(stem.with_suffix(".json").read_bytes())
        weights = stem.with_suffix(".safetensors").read_bytes()
    except (OSError, ValidationError):
        raise ModelError(f"The model {stem.name} is missing, or its card cannot be read. {remedy}") from None
    if hashlib.sha256(weights).hexdigest() != card.weights_sha256:
        raise ModelError(f"The weights of {stem.name} are damaged, or belong to another card. {remedy}")
    if card.solver_version != solver_version:
        raise ModelError(f"The model {stem.name} was trained on another version of the solver. {remedy}")
    network = Network(inputs=len(card.domain), outputs=card.outputs, width=card.width, blocks=card.blocks)
    network.load_state_dict(safetensors.torch.load(weights))
    return Surrogate(network.eval(), card)
