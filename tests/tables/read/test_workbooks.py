import zipfile

import openpyxl
import pytest

from reportgen.errors import InputError
from tests.tables.samples import assert_reads_as, assert_same, beside_target, load, people

FRAME = people()


def edited(path, edit, frame=FRAME, **options):
    frame.to_excel(path, index=False, **options)
    book = openpyxl.load_workbook(path)
    edit(book)
    book.save(path)
    return path


def with_sheet_text(path, old, new):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in content for content in members.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content.replace(old, new))
    return path


def test_merged_cells_hold_the_value_that_they_show(tmp_path):
    frame = FRAME.sort_values(["y", "member"]).set_index(["y", "member", "age"])
    frame.to_excel(tmp_path / "t.xlsx")
    assert openpyxl.load_workbook(tmp_path / "t.xlsx").active.merged_cells.ranges
    assert_reads_as(tmp_path / "t.xlsx", frame.reset_index())


def test_merged_titles_and_headings_are_not_names(tmp_path):
    def add_headings(book):
        for cells, text in {"A1:F1": "Members", "A2:C2": "Person", "D2:E2": "Club", "F2:F3": "y"}.items():
            book.active.merge_cells(cells)
            book.active[cells[:2]] = text

    assert_reads_as(edited(tmp_path / "t.xlsx", add_headings, startrow=2), FRAME)


def test_merged_headings_and_notes_around_columns_of_text(tmp_path):
    frame = FRAME[["home_town", "y"]].assign(job=["cook", "clerk"] * 60, shift=["day", "day", "night"] * 40)

    def add_texts(book):
        for cells, text in {"A1:B1": "Person", "C1:D1": "Work", "A123:D123": "Source: the club"}.items():
            book.active.merge_cells(cells)
            book.active[cells.partition(":")[0]] = text

    real = load(edited(tmp_path / "t.xlsx", add_texts, frame, startrow=1)).real
    assert real.input.missing == {"home_town": 1, "job": 1, "shift": 1, "y": 1}


def open_document(path, rows):
    def cell(value):
        return (
            value
            if str(value).startswith("<")
            else f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        )

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = "".join(
        row if isinstance(row, str) else f"<table:table-row>{''.join(map(cell, row))}</table:table-row>"
        for row in rows
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def test_merged_and_far_cells_in_an_open_document(tmp_path):
    frame = beside_target(["north"] * 15 + ["south"] * 15)
    rows = [list(frame), *frame.to_numpy().tolist()]
    for row in range(1, 31):
        rows[row][0] = "<table:covered-table-cell/>"
    for row, text in {1: "north", 16: "south"}.items():
        rows[row][0] = (
            '<table:table-cell table:number-rows-spanned="15" office:value-type="string">'
            f"<text:p>{text}</text:p></table:table-cell>"
        )
    assert_reads_as(open_document(tmp_path / "t.ods", rows), frame)
    rows += [
        '<table:table-row table:number-rows-repeated="60000"/>',
        ['<table:table-cell table:number-columns-repeated="701"/>', "x"],
    ]
    with pytest.raises(InputError, match="cell ZZ60032 lies far"):
        load(open_document(tmp_path / "t.ods", rows))


@pytest.mark.parametrize("far", ["XFD1048576", "ZZ60000", "C500"])
def test_a_stray_cell_on_another_sheet_is_no_obstacle(tmp_path, far):
    def add_notes(book):
        notes = book.create_sheet("notes", 0)
        notes["A1"] = notes[far] = "x"

    assert_reads_as(edited(tmp_path / "t.xlsx", add_notes), FRAME)


def test_a_far_cell_beside_the_table_is_named_and_an_empty_one_is_harmless(tmp_path):
    with pytest.raises(InputError, match="sheet 'Sheet1': cell ZZ60000 lies far"):
        load(edited(tmp_path / "t.xlsx", lambda book: book.active.cell(60000, 702, "x")))

    def format_far_cell(book):
        book.active["ZZ60000"].number_format = "0.0"

    assert_reads_as(edited(tmp_path / "t.xlsx", format_far_cell), FRAME)


@pytest.fixture
def formulas(tmp_path):
    return edited(
        tmp_path / "t.xlsx", lambda _: None, FRAME.assign(twice=[f"=2*A{row}" for row in range(2, 122)])
    )


@pytest.mark.parametrize("saved", [b"</f>", b"</f><v></v>", b"</f><v>0</v>"])
def test_formulas_with_no_saved_value_are_called_that(formulas, saved):
    with_sheet_text(formulas, b"</f><v />", saved)
    for tables in ([formulas], [FRAME.assign(twice=2 * FRAME.age), formulas]):
        with pytest.raises(
            InputError, match="column 'twice' has formulas with no saved value, as in cell G2"
        ):
            load(*tables)
    assert_same(load(formulas, exclude="twice").real, load(FRAME).real)


def test_formulas_with_saved_values_and_a_row_of_totals_are_read(formulas, tmp_path):
    assert load(with_sheet_text(formulas, b"</f><v />", b"</f><v>3</v>")).columns[-1].reason == "constant"
    assert_reads_as(
        edited(tmp_path / "u.xlsx", lambda book: book.active.append(["Total", "=SUM(B2:B121)"])), FRAME
    )
