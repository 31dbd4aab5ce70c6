"""A residual network that predicts a run's outputs, and whether the run has an answer at all."""

import torch
from torch import Tensor, nn


class Network(nn.Module):
    """The last output is the log-odds that there is an answer. Inputs are standardised inside."""

    centre: Tensor
    spread: Tensor

    def __init__(self, *, inputs: int, outputs: int, width: int, blocks: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(inputs))
        self.register_buffer("spread", torch.ones(inputs))
        self.first = nn.Linear(inputs, width)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.SiLU(), nn.Linear(width, width), nn.SiLU(), nn.Linear(width, width))
            for _ in range(blocks)
        )
        self.last = nn.Linear(width, outputs + 1)

    def forward(self, inputs: Tensor) -> Tensor:
        hidden = self.first((inputs - self.centre) / self.spread)
        for block in self.blocks:
            hidden = hidden + block(hidden)
        return self.last(hidden)
