"""Fitting a network, on CUDA where there is one."""

import math

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss
from tqdm import trange

from springline.core.arrays import Array
from springline.surrogate.network import Network

_BATCH = 256
_OUTCOME_WEIGHT = 0.01


def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fit(
    inputs: Array, outputs: Array, weights: Array, *, width: int, blocks: int, epochs: int, seed: int
) -> Network:
    """Minimise the weighted absolute error. A row of NaN in `outputs` is a run without an answer.

    An absolute error follows the median, so the odd stray run does not bend the fit.
    """
    device = training_device()
    answered = np.all(np.isfinite(outputs), axis=1)
    x, y, w, label = (
        torch.tensor(np.nan_to_num(array), dtype=torch.float32, device=device)
        for array in (inputs, outputs, weights * answered[:, None], answered)
    )
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = Network(inputs=x.shape[1], outputs=y.shape[1], width=width, blocks=blocks).to(device)
    network.centre, network.spread = x.mean(0), x.std(0).clamp(min=1e-6)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    steps = epochs * math.ceil(len(x) / _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps, pct_start=0.1)
    shuffler = torch.Generator().manual_seed(seed)
    for _ in trange(epochs, unit="epoch", disable=None):
        for rows in torch.randperm(len(x), generator=shuffler).to(device).split(_BATCH):
            predicted = network(x[rows])
            error = (predicted[:, :-1] - y[rows]) * w[rows]
            loss = smooth_l1_loss(error, torch.zeros_like(error), beta=0.003)
            loss += _OUTCOME_WEIGHT * binary_cross_entropy_with_logits(predicted[:, -1], label[rows])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    return network.cpu().eval()
