"""Grout forecasts for a site."""

from springline.core.errors import InputError
from springline.grouting.forecast import GroutForecast, forecast
from springline.grouting.setting import setting_for
from springline.store.site import Site
from springline.workflows.drives import Drive, When, open_drive


def forecast_grout(
    site: Site, screen: int, round: int = 1, *, drive: str | None = None, as_of: When = None
) -> GroutForecast:
    """The forecast as it stands before pumping: no take of this round or a later one enters it."""
    return forecast_round(open_drive(site, drive, as_of), screen, round)


def forecast_round(drive: Drive, screen: int, round: int) -> GroutForecast:
    if round < 1 or round != int(round):
        raise InputError(f"round must be 1, 2, 3 and so on, not {round}.")
    setting = setting_for(drive.screens, drive.mapping, screen=screen, round=round)
    return forecast(setting, volume_limit_l=drive.tunnel.grouting.volume_limit_l)
