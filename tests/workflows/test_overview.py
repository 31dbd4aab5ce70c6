from springline.workflows.drives import open_drive
from springline.workflows.overview import overview


def test_a_target_that_could_not_be_read_does_not_look_freshly_read(site, upload):
    upload(
        "time,chainage_m,target,settlement_mm\n"
        "2026-03-01,10,crown,5\n"
        "2026-03-04,10,left_wall,1\n"
        "2026-03-09,10,crown,\n"
        "2026-03-09,20,crown,\n"
    )
    drive = open_drive(site)
    section = overview(drive).sections.loc[10]
    assert (section["value_mm"], section["read_at"].day, section["time"].day) == (5, 1, 4)
    assert drive.sections == [10]
