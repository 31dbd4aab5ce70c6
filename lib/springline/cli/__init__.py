"""The `springline` command. Each command imports what it needs, so that `--help` is quick."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from springline.core.bundle import BUNDLE

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

RUNS = BUNDLE / "data" / "simulations" / "plane-strain"
Runs = Annotated[Path, typer.Option(help="The folder of solver runs.")]


@app.command()
def serve(
    port: int = 8501,
    sites: Annotated[
        Path | None, typer.Option(help="Where sites are kept. Default: ~/springline-sites.")
    ] = None,
) -> None:
    """Serve the dashboard on 127.0.0.1."""
    if sites:
        os.environ["SPRINGLINE_SITES"] = str(sites.resolve())
    from streamlit.web import cli

    cli.main(["run", str(BUNDLE / "app.py"), f"--server.port={port}", "--server.address=127.0.0.1"])


@app.command()
def campaign(
    runs: Runs = RUNS, parts: Annotated[int, typer.Option(help="1,024 design points each.")] = 48
) -> None:
    """Run the 2D solver over the surrogate's domain, on all cores. Run it again to resume."""
    from springline.simulation.campaign import run_campaign

    run_campaign(runs, parts=parts)


@app.command()
def train(
    runs: Runs = RUNS,
    out: Annotated[Path, typer.Option(help="The model's path, without a suffix.")] = BUNDLE
    / "models"
    / "plane-strain",
    epochs: int = 800,
) -> None:
    """Train the surrogate on the solver runs, with CUDA where there is one."""
    from springline.core.errors import ModelError
    from springline.simulation import training

    try:
        card = training.train(runs, out, epochs=epochs)
    except ModelError as error:
        sys.exit(str(error))
    typer.echo(f"Trained on {card.training_runs:,} runs ({card.device}). Held out: {card.held_out}")
