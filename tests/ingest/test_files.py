"""Files as people save them give the same records as a clean one, or a message that names the cause."""

import contextlib
import csv
import io
import zipfile
from datetime import datetime

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import springline as sl
from springline.ingest import grid
from springline.ingest.table import read_file

HEADER = "time,chainage_m,target,settlement_mm\n"
CLEAN = HEADER + "2026-03-14 07:30,1090.5,crown,0\n2026-03-15 07:30,1090.5,left_wall,-1.25\n"


def rows(content, name="file.csv", **answers):
    reading = read_file(name, content if isinstance(content, bytes) else content.encode(), answers)
    assert not reading.problems
    return reading.tables[0].rows.reset_index(drop=True)


def workbook(**sheets):
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(table):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()


def test_a_clean_file():
    table = rows(CLEAN)
    assert table["time"].tolist() == [datetime(2026, 3, 14, 7, 30), datetime(2026, 3, 15, 7, 30)]
    assert table[["chainage_m", "settlement_mm"]].to_numpy().tolist() == [[1090.5, 0], [1090.5, -1.25]]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " , "),
        "Readings, week 11\n\n" + CLEAN + "\n,,,\n",
        CLEAN.replace("\n2026-03-15", "\n" + HEADER + "2026-03-15"),
        CLEAN.replace(HEADER, "Date,Chainage (m),POINT,Settlement [mm]\n").replace("left_wall", "Left Wall"),
        CLEAN.replace(HEADER, "time,chainage,target,settlement\n,m,,cm\n").replace("-1.25", "-0.125"),
        CLEAN.replace("2026-03-14", "14.03.2026").replace("2026-03-15", "15.03.2026"),
        CLEAN.replace("2026-03-14 07:30", "3/14/2026 7:30 AM").replace(
            "2026-03-15 07:30", "3/15/2026 7:30 AM"
        ),
        CLEAN.replace("time,", "date,time,").replace(" 07", ",07"),
        CLEAN.replace("1090.5", "K1+090.5").replace("-1.25", "−1.25"),
        CLEAN.replace("1090.5", '"1,090.5"'),
        CLEAN.replace("1090.5", "１０９０．５").replace("crown", "ｃｒｏｗｎ"),
        CLEAN.replace(",1090.5", ', "1,090.5"'),
        CLEAN.replace("\n", "\r").removesuffix("\r"),
        CLEAN.replace(",0\n", ",0, \n"),
        CLEAN + "Maximum,,,0\n",
    ],
)
def test_saved_another_way(saved):
    pd.testing.assert_frame_equal(rows(saved), rows(CLEAN))


def test_a_workbook_with_typed_and_text_cells():
    table = [
        ["Section 1090"],
        HEADER.strip().split(","),
        [datetime(2026, 3, 14, 7, 30), 1090.5, "crown", 0],
        ["2026-03-15 07:30", "1090,5", "left_wall", -1.25],
    ]
    pd.testing.assert_frame_equal(rows(workbook(A=table, Empty=[]), "book.xlsx"), rows(CLEAN))


def test_an_open_document_spreadsheet():
    def row(*cells):
        typed = "".join(
            f'<table:table-cell office:value-type="{kind}" office:{field}="{value}"/>'
            for kind, field, value in cells
        )
        return f"<table:table-row>{typed}</table:table-row>"

    def reading(time, target, value):
        when, where = ("date", "date-value", time), ("float", "value", 1090.5)
        return row(when, where, ("string", "string-value", target), ("float", "value", value))

    table = row(*(("string", "string-value", name) for name in HEADER.strip().split(",")))
    table += reading("2026-03-14T07:30:00", "crown", 0) + reading("2026-03-15T07:30:00", "left_wall", -1.25)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="A">{table}</table:table>')
    pd.testing.assert_frame_equal(rows(buffer.getvalue(), "book.ods"), rows(CLEAN))


def test_a_formulas_error_is_not_a_blank(upload):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["chainage_m", "hole", "volume_l"])
        sheet.write_row(1, 0, [5, "A"])
        sheet.write_formula(1, 2, "=1/0", value="#DIV/0!")
    with pytest.raises(sl.InputError, match="row 2: volume_l '#DIV/0!' is not a number"):
        upload(buffer.getvalue(), "book.xlsx")


def test_empty_sheets_are_not_reported_as_records(upload):
    sheets = {"Map": [["chainage_m", "gsi"], [5, 40]], "Probes": [["chainage_m", "lugeon"]]}
    assert upload(workbook(**sheets), "book.xlsx").kinds == ("mapping",)


def test_a_hole_without_a_round_is_the_same_record_as_in_round_one(site, upload):
    upload("chainage_m,hole,design_pressure_mpa\n5,A,4\n")
    assert upload("chainage_m,round,hole,volume_l\n5,1,A,100\n").corrected == 1
    assert sl.records(site, "grouting")[["design_pressure_mpa", "volume_l"]].to_numpy().tolist() == [[4, 100]]


def test_a_workbook_may_hold_several_kinds_and_names_a_bad_rows_sheet(upload):
    sheets = {"Map": [["chainage_m", "gsi"], [5, 40], [9, 140]], "Probes": [["chainage_m", "lugeon"], [5, 2]]}
    with pytest.raises(sl.InputError, match="Sheet Map, row 3: gsi '140' must be between 0 and 100"):
        upload(workbook(**sheets), "book.xlsx")
    assert upload(workbook(**sheets), "book.xlsx", skip_bad_rows=True).kinds == ("mapping", "probes")


@pytest.mark.parametrize("last", ["Total,,300", ",Sum:,300", "5,Total,300", "10,Total,300", "5,Average,150"])
def test_a_row_of_totals_is_left_out_with_a_note(upload, last):
    result = upload(f"chainage_m,hole,volume_l\n5,A,100\n5,B,200\n{last}\n")
    assert (result.added, result.flags) == (2, ("Totals and averages are left out: row 4.",))


def test_a_screen_with_only_its_total_keeps_it():
    table = rows("chainage_m,hole,volume_l\n5,A,100\n17,Total,900\n")
    assert table.loc[table["hole"].isna(), "volume_l"].tolist() == [900]


def test_a_sum_without_a_label_is_asked_about():
    content = "chainage_m,volume_l\n10,100\n20,250\n30,350\n"
    with pytest.raises(sl.InputError, match="Row 4 equals the sum"):
        rows(content)
    assert [len(rows(content, **{"row:4": answer})) for answer in ("ignore", "keep")] == [2, 3]


def test_names_stay_text():
    table = rows("chainage_m,hole,volume_l\n5,007,1\n5,NA,2\n5,=1+1,3\n5,1.10,4\n")
    assert table["hole"].tolist() == ["007", "NA", "=1+1", "1.10"]


def test_windows_text_keeps_its_letters():
    text = "chainage_m;formation\n5;Grønnskifer, forvitret på høyre side\n9;Øyegneis med løs bergmasse\n"
    assert rows(text.encode("cp1252"))["formation"][1] == "Øyegneis med løs bergmasse"


def test_units_are_converted_and_dry_is_zero():
    table = rows(
        "chainage_m,hole,Inflow (l/s),Water pressure (bar)\n5,A,0.5,12\n5,B,dry,\n5,C,<0.01,\n5,D,,\n"
    )
    assert table["inflow_l_min"].tolist()[:3] == [30, 0, 0.6]
    assert table["inflow_l_min"].isna()[3]
    assert (table["water_pressure_mpa"][0], table["inflow_bound"][2]) == (1.2, "below")


@pytest.mark.parametrize(
    ("content", "key", "answer", "column", "value"),
    [
        ("time,chainage_m\n03/04/2026,5\n", "date_order", "day-first", "time", datetime(2026, 4, 3)),
        ("time,chainage_m\n03/04/2026,5\n", "date_order", "month-first", "time", datetime(2026, 3, 4)),
        ("chainage_m;volume_l\n5;1,250\n", "decimal_mark", "comma", "volume_l", 1.25),
        ("chainage_m;volume_l\n5;1,250\n", "decimal_mark", "point", "volume_l", 1250),
        ("chainage_m,RQD\n5,0.75\n", "scale:rqd_pct", "fraction", "rqd_pct", 75),
        ("chainage_m,take\n5,2\n", "unit:take", "m3", "volume_l", 2000),
        ("chainage_m,gsi,Klasse\n5,40,B\n", "column:Klasse", "support_class", "support_class", "B"),
    ],
)
def test_what_is_ambiguous_is_asked(content, key, answer, column, value):
    with pytest.raises(sl.InputError) as refusal:
        rows(content)
    assert [question.key for question in refusal.value.questions] == [key]
    assert rows(content, **{key: answer})[column][0] == value


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "No header"),
        (HEADER, "no rows"),
        ("time,target,settlement_mm\n2026-03-14,crown,1\n", "no column for chainage_m"),
        ('chainage_m,formation\n5,"Gneiss\n9,Shale\n12,Shale\n', "quotation mark"),
        ("chainage_m,gsi,GSI\n5,40,45\n", "More than one column"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(content, cause):
    with pytest.raises(sl.InputError, match=cause):
        rows(content)


def test_a_blank_round_below_a_later_one_is_unclear(upload):
    with pytest.raises(sl.InputError, match="round is blank") as refusal:
        upload("chainage_m,round,hole,volume_l\n5,1,A,9\n5,,B,9\n5,2,C,9\n5,,D,9\n")
    assert [problem.row for problem in refusal.value.problems] == [5]


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(grid, "MAX_ROWS", 10)
    with pytest.raises(sl.InputError, match="limits"):
        rows("chainage_m,gsi\n" + "5,40\n" * 200)


@given(
    st.lists(st.tuples(st.integers(0, 10**7), st.integers(-99_999, 99_999)), min_size=1, max_size=6),
    st.sampled_from([",.", ";,", ";.", "\t,", "\t.", "|."]),
    st.sampled_from(["%Y-%m-%d %H:%M", "%d.%m.%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d %b %Y %H:%M"]),
    st.permutations(HEADER.strip().split(",")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_records_in_a_random_layout_read_back_the_same(numbers, marks, date_format, order, encoding):
    table = pd.DataFrame(numbers, columns=["chainage_m", "settlement_mm"]) / 100
    table = table.assign(
        target="crown", time=pd.date_range("2026-03-13 09:15", periods=len(table), freq="7h")
    )
    text = table[order].to_csv(index=False, sep=marks[0], decimal=marks[1], date_format=date_format)
    pd.testing.assert_frame_equal(rows(text.encode(encoding))[order], table[order], check_dtype=False)


@given(
    st.integers(0, len(CLEAN)),
    st.integers(0, 30),
    st.binary(max_size=12),
    st.sampled_from(["csv", "xlsx", "toml"]),
)
def test_damage_gives_an_input_error_or_a_whole_import(site, upload, start, length, noise, suffix):
    data, before = CLEAN.encode(), site.revision
    with contextlib.suppress(sl.InputError):
        before += upload(data[:start] + noise + data[start + length :], f"file.{suffix}").changes_the_site
    assert site.revision == before


@given(st.text('a,"\n', max_size=40), st.integers(1, 4))
def test_ragged_rows_are_split_and_numbered_as_the_standard_library_does(body, width):
    text = "x,y\n" + body
    cells = grid._cells(text, ",", width)
    expected = list(csv.reader(io.StringIO(text)))
    assert cells.index.tolist() == list(range(1, len(expected) + 1))
    for (_, found), row in zip(cells.iterrows(), expected, strict=True):
        assert found.dropna().str.strip().tolist() == ([cell.strip() for cell in row] or [""] * width)
