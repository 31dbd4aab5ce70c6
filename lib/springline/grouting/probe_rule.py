"""The contract's rule: do these probe holes call for grouting?"""

import pandas as pd

from springline.tunnel.description import Grouting


def probe_decision(probes: pd.DataFrame, limits: Grouting) -> tuple[bool | None, str]:
    """True, False, or None where the rule cannot be applied, with the reason. A blank is not a dry hole."""
    probes = probes[probes["purpose"] == "probe"]
    inflow, bound = probes["inflow_l_min"], probes["inflow_bound"]
    if inflow.isna().all():
        return None, "No probe inflow is recorded at this face."
    least = inflow.mask(bound == "below", 0)
    checks = [
        ("in one hole", limits.probe_limit_hole_l_min, least.max(), inflow.max()),
        ("in total", limits.probe_limit_total_l_min, least.sum(), inflow.sum()),
    ]
    stated = [(where, limit, low, high) for where, limit, low, high in checks if limit is not None]
    if not stated:
        return (
            None,
            f"The probe holes give {_litres(inflow.sum())} in total. The tunnel file sets no probe limit.",
        )
    for where, limit, low, _ in stated:
        if round(low, 6) > limit:
            return (
                True,
                f"The probe holes call for grouting: {_litres(low)} {where}, over the limit of {limit:g}.",
            )
    if (
        inflow.isna().any()
        or (bound == "above").any()
        or any(round(high, 6) > limit for _, limit, _, high in stated)
    ):
        return None, "Some probe holes have no exact inflow, so the limits cannot be checked."
    return (
        False,
        f"The probe holes are within the contract's limits, with {_litres(inflow.sum())} in total.",
    )


def _litres(inflow_l_min: float) -> str:
    """As recorded, because a rounded inflow can seem to lie on the wrong side of its limit."""
    return f"{round(inflow_l_min, 3):,g} l/min"
