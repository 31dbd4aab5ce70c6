import numpy as np
import pandas as pd
import pytest

import springline as sl
from cases import csv, grouted_drive


def test_ranges_hold_the_truth_about_eight_times_in_ten(site, upload):
    holes = grouted_drive(screens=44)
    upload(csv(holes))
    forecasts = [sl.forecast_grout(site, screen).holes.assign(screen=screen) for screen in range(5, 45)]
    scored = holes.merge(pd.concat(forecasts))
    assert 0.72 < scored["volume_l"].between(scored["p10"], scored["p90"]).mean() < 0.88
    assert np.abs(np.log(scored["p50"] / (90 * scored["inflow_l_min"] ** 0.8))).mean() < 0.15


def test_no_take_of_the_round_or_a_later_one_enters(site, upload):
    holes = grouted_drive()
    upload(csv(holes[holes["screen"] <= 6].assign(volume_l=holes["volume_l"].where(holes["screen"] < 6))))
    before = sl.forecast_grout(site, screen=6, round=1)
    upload(csv(holes.assign(volume_l=holes["volume_l"] * np.where(holes["screen"] < 6, 1, 50))))
    after = sl.forecast_grout(site, screen=6, round=1)
    assert after.total_l == before.total_l
    assert after.holes.equals(before.holes)


def test_as_of_hides_later_records(site, upload):
    holes = grouted_drive()
    upload(csv(holes[holes["screen"] <= 4]))
    before = sl.forecast_grout(site, screen=5)
    upload(csv(holes))
    assert (
        sl.forecast_grout(site, 5, as_of=holes["time"][holes["screen"] == 4].max()).total_l == before.total_l
    )
    assert sl.forecast_grout(site, 5).total_l != before.total_l


def test_the_total_is_more_than_the_summed_medians_and_gives_the_cement(site, upload):
    upload(csv(grouted_drive().assign(water_cement_ratio=0.8)))
    forecast = sl.forecast_grout(site, screen=8)
    assert (
        forecast.holes["p50"].sum()
        < forecast.total_l.p50
        < forecast.total_l.p90
        < forecast.holes["p90"].sum()
    )
    assert forecast.cement_kg.p50 / forecast.total_l.p50 == pytest.approx(0.895, abs=0.001)


def test_blocked_holes_do_not_drag_the_forecast_down(site, upload):
    holes = grouted_drive()
    upload(csv(holes))
    before = sl.forecast_grout(site, screen=8)
    upload(
        csv(holes[holes["screen"] < 8].assign(hole="B" + holes["hole"], volume_l=3, stop_reason="blocked"))
    )
    after = sl.forecast_grout(site, screen=8)
    assert after.total_l.p50 == pytest.approx(before.total_l.p50)
    assert "84 blocked holes" in " ".join(after.notes)


def test_no_hole_is_forecast_past_the_volume_limit(site, upload):
    upload("[grouting]\nvolume_limit_l = 400", "tunnel.toml")
    upload(csv(grouted_drive().pipe(lambda holes: holes.assign(volume_l=holes["volume_l"].clip(upper=400)))))
    assert sl.forecast_grout(site, screen=8).holes["p90"].max() == 400


def test_probes_alone_give_a_wide_range_that_grows_with_inflow(site, upload):
    upload("chainage_m,screen,hole,inflow_l_min\n100,1,P1,3\n112,2,P1,60\n")
    damp, wet = sl.forecast_grout(site, screen=1), sl.forecast_grout(site, screen=2)
    assert wet.verdict == "early"
    assert wet.total_l.p90 > 5 * wet.total_l.p10
    assert wet.total_l.p50 > 5 * damp.total_l.p50


def test_one_row_per_screen_in_kilograms_is_enough(site, upload):
    rows = "".join(
        f"{100 + 12 * n},{n},{kg}\n" for n, kg in enumerate([9000, 11000, 8500, 10500, 9800, 9400], 1)
    )
    upload("chainage_m,screen,cement_kg\n" + rows)
    cement = sl.forecast_grout(site, screen=7).cement_kg
    assert cement.p10 < 8500 < 11_000 < cement.p90
    assert cement.p50 == pytest.approx(9700, rel=0.25)


def test_dry_holes_forecast_next_to_nothing(site, upload):
    upload(csv(grouted_drive().assign(inflow_l_min=0, volume_l=0)))
    assert 0 <= sl.forecast_grout(site, screen=8).holes["p90"].max() < 10


def test_without_inflow_or_takes_it_cannot_tell(site, upload):
    upload("chainage_m,round,hole\n100,1,A\n")
    assert sl.forecast_grout(site, screen=1).verdict == "cannot-tell"


def test_a_screen_that_does_not_exist_is_named(site, upload):
    with pytest.raises(sl.InputError, match="no probe or grouting records"):
        sl.forecast_grout(site, screen=1)
    upload(csv(grouted_drive(2)))
    with pytest.raises(sl.InputError, match="no screen 9"):
        sl.forecast_grout(site, screen=9)
