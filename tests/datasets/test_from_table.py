"""One small table, saved in many ways, must always give the same numbers."""

import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import clusterlab as cl
from clusterlab.datasets import from_table
from clusterlab.datasets.tables import fingerprint
from clusterlab.files import grid

PLAIN = """species,île,length,mass
Adélie,Dream,39.1,3750
Adélie,Biscoe,NA,3800
Gentoo,Biscoe,46.5,5200
Gentoo,Biscoe,50.25,-4100
Adélie,Dream,36.7,3450
"""
# The two islands, then length with its median in the gap, then mass.
X = [[0, 1, 39.1, 3750], [1, 0, 42.8, 3800], [1, 0, 46.5, 5200], [1, 0, 50.25, -4100], [0, 1, 36.7, 3450]]
HEADER, BODY = PLAIN.split("\n", 1)
GERMAN = PLAIN.replace(",", ";").replace(".", ",")
SPELLINGS = {
    "plain": PLAIN,
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("3750", "3.750").replace("5200", "5.200"),
    "thousands spaces": GERMAN.replace("3750", "3\xa0750"),
    "thousands commas": PLAIN.replace("3750", '"3,750"'),
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", "|"),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "UTF-16": PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "title": f"Birds of 2024\n\n{PLAIN}",
    "padded title": f"Birds,,,\nCounted,2024,,\n,,,\n{PLAIN}",
    "separator line": f"sep=;\n{GERMAN}",
    "group names": f"Bird,,Size,\n{PLAIN}",
    "units row": f"{HEADER}\n,,mm,g\n{BODY}",
    "empty rows": PLAIN.replace("\nGentoo", "\n,,,\n\nGentoo") + "\n  \n",
    "empty columns": "".join(f",{line},,\n" for line in PLAIN.splitlines()),
    "stray spaces": PLAIN.replace(",", " ,  "),
    "letter case": PLAIN.replace("species", "SPECIES")
    .replace("Dream", "DREAM", 1)
    .replace("Gentoo", "gentoo"),
    "question mark": PLAIN.replace("NA", "?"),
    "empty cell": PLAIN.replace("NA", ""),
    "error cell": PLAIN.replace("NA", "#DIV/0!"),
    "accounts": PLAIN.replace("-4100", "($4100)").replace("3750", "$3750"),
    "units in cells": PLAIN.replace("0\n", "0 g\n").replace("-", "−"),
    "total and source": PLAIN + "Total,,172.55,12100\n\nSource: Palmer Station\n",
    "row names from R": HEADER + "\n" + "".join(f'"{i}",{row}\n' for i, row in enumerate(BODY.splitlines())),
    "index from pandas": pd.read_csv(io.StringIO(PLAIN)).to_csv(),
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="birds.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_data(saved, spelling):
    data = from_table(saved(SPELLINGS[spelling]), label="species")
    np.testing.assert_allclose(data.X, X)
    assert data.y.tolist() == [0, 0, 1, 1, 0] and data.class_names[0] == "Adélie"
    assert data.feature_names == ["île=biscoe", "île=dream", "length", "mass"]
    assert "length: numbers" in data.report and "1 missing" in data.report


@pytest.mark.parametrize("content", [BODY, f"Birds\n\n{BODY}", BODY.replace(",", "   ")])
def test_without_a_header_the_first_row_is_data(saved, content):
    np.testing.assert_allclose(from_table(saved(content), label=0).X, X)


def test_a_workbook_a_frame_and_a_text_file_agree(saved, tmp_path):
    frame = pd.read_csv(io.StringIO(PLAIN))
    with pd.ExcelWriter(tmp_path / "birds.XLSX", engine="openpyxl") as book:
        pd.DataFrame({"Read me": ["Counted in 2024"]}).to_excel(book, sheet_name="notes", index=False)
        frame.to_excel(book, sheet_name="birds", index=False, startrow=2, startcol=1)
    all_data = [from_table(source, "species") for source in (tmp_path / "birds.XLSX", frame, saved(GERMAN))]
    for data in all_data:
        np.testing.assert_allclose(data.X, X)
    assert len({fingerprint(data.columns) for data in all_data}) == 1
    assert fingerprint(from_table(frame[::-1]).columns) != fingerprint(all_data[0].columns)


def test_two_sheets_of_data_need_a_choice(tmp_path):
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        for name, value in [("May", 0.5), ("June", 7.5)]:
            pd.DataFrame({"x": [value, 1]}).to_excel(book, sheet_name=name, index=False)
    with pytest.raises(ValueError, match="'May', 'June'"):
        from_table(tmp_path / "two.xlsx")
    assert from_table(tmp_path / "two.xlsx", sheet="june").X[0, 0] == 7.5


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("country,2019,2020\nNO,1.5,2\nSE,3,4\n", [[1, 0, 1.5, 2], [0, 1, 3, 4]]),
        ("0,1\n0.5,2\n3,4\n", [[0.5, 2], [3, 4]]),
        ("0,1\n5,2\n3,4\n", [[0, 1], [5, 2], [3, 4]]),
        ("x\n1.5\n2\n", [[1.5], [2]]),
        ("x,y\n?,?\n1,5\n3,7\n", [[2, 6], [1, 5], [3, 7]]),
        ("x,y,z\n1,,\n,2,9\n3,4,7\n5,6,5\n", [[1, 4, 7], [3, 2, 9], [3, 4, 7], [5, 6, 5]]),
        ("x,x\n1,5\n3,7\n", [[1, 5], [3, 7]]),
        ("x;y\n1,234;2,345\n3,456;1,111\n", [[1.234, 2.345], [3.456, 1.111]]),
        ("red,yes\nblue,no\nred,no\n", [[0, 1, 0, 1], [1, 0, 1, 0], [0, 1, 1, 0]]),
    ],
)
def test_small_puzzles(saved, content, values):
    np.testing.assert_allclose(from_table(saved(content)).X, values)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN.replace("46.5", "46..5"), r"'length'.*'46\.\.5' in row 4 of birds\.csv"),
        (PLAIN.replace("46.5", "inf"), "'inf' in row 4"),
        (PLAIN.replace("3750", "3750 g").replace("3800", "3.8 kg"), "'3.8 kg' in row 3"),
        (PLAIN.replace("5200", "5,200"), "Row 4 .* more than the 4"),
        (PLAIN.replace("Gentoo", '"Gentoo', 1), "quote"),
        (PLAIN.replace("Dream", "Dre\0am"), "zero byte|not look like text"),
        ('x,y\n"1,234",1\n"5,678",2\n', "decimal or a thousands"),
        ("x;y\n1.234;1\n5.678;2\n", "decimal or a thousands"),
        ("x\n1,5\n2,25\n3,1\n", "name the one that is"),
        ("1.5,oops,3\n1,2,4\n2,3,5\n4,4,4\n", "names or data"),
        ("x,y\n" + "1,2\n" * 300 + "1,2,3\n", "line 302"),
        ("", "empty"),
        (HEADER, "no rows"),
        ("id,name\n1,Ann\n2,Bo\n3,Cy\n", "No column is left"),
        (bytes(range(256)) * 4, "text"),
    ],
    ids=range(15),
)
def test_what_is_unclear_is_refused_with_its_cause(saved, content, message):
    with pytest.raises(ValueError, match=message):
        from_table(saved(content))


@pytest.mark.parametrize("top", ["Birds, 2nd count\nx,y\n", "x,y\nmm,(g)\n", "# x y\n"])
def test_names_are_told_from_titles_and_units(saved, top):
    rows = "1.5,2\n3,4\n".replace(",", " " if "#" in top else ",")
    data = from_table(saved(top + rows))
    assert data.feature_names == ["x", "y"] and len(data.X) == 2


def test_numbers_among_words_are_pointed_out(saved):
    assert "not read as numbers, though 25%" in from_table(saved("dose\n<5\n7.5\n<5\n<5\n")).report


def test_options_settle_what_is_unclear(saved):
    path = saved('x,y\n"1,234",1\n"5,678",2\n')
    assert [from_table(path, decimal=mark).X[0, 0] for mark in ".,"] == [1234, 1.234]
    assert from_table(saved("x\n1,5\n2,25\n"), separator=";").X.ravel().tolist() == [1.5, 2.25]
    assert from_table(saved("10,20\n1,2\n3,5\n"), header=True).feature_names == ["10", "20"]
    dirty = saved(PLAIN.replace("46.5", "long"))
    assert from_table(dirty, "species", ignore=["Length", 1]).feature_names == ["mass"]
    assert from_table(dirty, columns="length", categorical="length").X.shape == (5, 4)
    with pytest.raises(ValueError, match=r"no column 'weight'.*mass"):
        from_table(dirty, label="weight")


def test_ids_are_left_out_by_name_or_by_pattern_and_measurements_stay():
    rng = np.random.default_rng(0)
    ids = {
        "customerID": rng.integers(9, size=40),
        "n": np.arange(40) + 1,
        "bird": rng.permutation(40) + 500,
        "ticket no": rng.choice(10**5, 40, replace=False),
        "area": [f"{code:05}" for code in rng.integers(9999, size=40)],
        "tag": [f"N{i}A" for i in range(40)],
    }
    sizes = {
        "width": rng.choice(9999, 40, replace=False),
        "index": rng.random(40),
        "acid": rng.integers(5, size=40),
    }
    data = from_table(pd.DataFrame(ids | sizes))
    assert data.feature_names == list(sizes)
    assert all(f"{name}: left out, as" in data.report for name in ids)
    assert from_table(pd.DataFrame(ids), columns=["n"]).X[-1, 0] == 40


def test_frames_of_every_dtype():
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None, 5, 5], dtype="Int64"),
            "grade": pd.Categorical([1, 2, 2, None]),
            "member": [True, False, True, True],
            "rank": ["1st", "3rd", "3rd", "2nd"],
            "seen": pd.to_datetime(["1970-01-02", "1970-01-04", None, "1970-01-09"]),
        },
        index=list("abcd"),
    )
    data = from_table(frame)
    assert data.used == ["count", "grade", "member", "rank"]
    np.testing.assert_allclose(data.X[3], [5, 1 / 3, 2 / 3, 0, 1, 0, 1, 0])
    assert from_table(frame, columns="seen").X.ravel().tolist() == [1, 3, 3, 8]
    scaled = data.standardized().X
    assert scaled[:, 0].std() == pytest.approx(1) and np.array_equal(scaled[:, 1:], data.X[:, 1:])


def test_texts_count_when_there_is_nothing_else():
    texts = ["the oil price rose again", "oil price fell this week", "wheat harvest was very good"]
    X = from_table(pd.DataFrame({"story": [*texts, "a poor wheat harvest is feared"]})).X
    assert (X @ X.T > 0).tolist() == np.kron(np.eye(2), np.ones((2, 2))).astype(bool).tolist()


@pytest.mark.parametrize("seed", range(20))
def test_random_tables_survive_random_dialects(saved, seed):
    rng = np.random.default_rng(seed)
    values = (rng.normal(size=(rng.integers(3, 30), rng.integers(2, 6))) * 10.0 ** rng.integers(-3, 6)).round(
        8
    )
    separator, decimal = [(",", "."), (";", ","), (";", "."), ("\t", ","), (",", ",")][seed % 5]
    text = (
        pd.DataFrame(values)
        .add_prefix("v")
        .to_csv(index=False, sep=separator, decimal=decimal, header=bool(rng.integers(2)))
    )
    content = text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"]))
    assert np.array_equal(from_table(saved(content)).X, values)


def test_numbers_of_every_shape_equal_pythons_own(saved):
    rng = np.random.default_rng(0)
    values = (rng.normal(size=400) * 10.0 ** rng.integers(-30, 30, size=400)).tolist()
    cents = rng.integers(-(10**9), 10**9, size=400).tolist()
    german = str.maketrans(".,", ",.")
    wide = str.maketrans("0123", "０１２３")
    rows = [
        f"{value!r};{f'{cent / 100:,.2f} €'.translate(german)};{str(cent).translate(wide)}\n"
        for value, cent in zip(values, cents, strict=True)
    ]
    data = from_table(saved("x;price;count\n" + "".join(rows)), columns=[0, 1, 2])
    assert data.X.T.tolist() == [values, [cent / 100 for cent in cents], cents]


@pytest.mark.parametrize("length", [8, 9, 10, 64, 65, 5000])
def test_a_cell_longer_than_those_at_the_top_is_kept_whole(saved, length):
    rows = [["a", "1"]] * 300 + [["é" * length, "2" * min(length, 15)], ['"b"\n', "3"]]
    csv.writer(text := io.StringIO()).writerows([["word", "x"], *rows])
    data = from_table(saved(text.getvalue()))
    assert data.table.to_numpy().tolist() == rows
    assert data.X[:, -1].tolist() == [float(x) for _, x in rows]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("top", ["", "Birds, 2nd count\n", "Export\nDate: 1;2\n\n"])
def test_the_separator_is_told_from_those_in_the_cells(saved, separator, top):
    rows = [["who", "seen, first", "tags", "mass"]] + [["Li, Bo", "Jan 5, 2024", "a|b;c", "2,5"]] * 3
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    data = from_table(saved(top + text.getvalue()), columns="mass")
    assert [list(data.table), *data.table.to_numpy().tolist()] == rows


def test_any_character_may_be_named_as_the_separator(saved):
    data = from_table(saved("x，y\n" + '1.5，é\n2，"a，b"\n' * 150), separator="，")
    assert data.table.to_numpy().tolist() == [["1.5", "é"], ["2", "a，b"]] * 150


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CELLS", "MAX_COLUMNS"])
def test_limits(saved, monkeypatch, limit):
    monkeypatch.setattr(grid, limit, 3)
    with pytest.raises(ValueError, match="over the limit of 3"):
        from_table(saved(PLAIN))


def test_an_export_keeps_cells_as_text_and_replaces_nothing(saved, tmp_path):
    path = saved("code;=note;cluster\n007;=1+1;-1,5\n012;@SUM(A1);2\n")
    data = from_table(path, columns="cluster")
    data.export(tmp_path / "out.csv", [1, 0])
    rows = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines(), delimiter=";"))
    assert rows[0] == ["code", "'=note", "cluster", "cluster (4)"]
    assert rows[1:] == [["007", "'=1+1", "-1,5", "1"], ["012", "'@SUM(A1)", "2", "0"]]
    data.export(tmp_path / "out.xlsx", [1, 0])
    cells = [(cell.value, cell.data_type) for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]]
    assert cells == [("007", "s"), ("=1+1", "s"), (-1.5, "n"), (1, "n")]
    with pytest.raises(ValueError, match="exists already"):
        data.export(tmp_path / "out.csv", [0, 0])
    with pytest.raises(ValueError, match="is an input"):
        data.export(tmp_path / ".." / tmp_path.name / "birds.csv", [0, 0], overwrite=True)


def test_an_export_keeps_the_index_of_a_frame(tmp_path):
    from_table(pd.DataFrame({"x": [0.5, 2]}, pd.Index(["a", "b"], name="who"))).export(
        tmp_path / "o.csv", [1, 0]
    )
    assert (tmp_path / "o.csv").read_text("utf-8-sig").split() == ["who,x,cluster", "a,0.5,1", "b,2.0,0"]


def test_tables_as_people_saved_them(outside_data):
    tables = outside_data / "tables"
    clean = np.loadtxt(tables / "wholesale_customers.csv", delimiter=",", skiprows=1)
    assert np.array_equal(from_table(tables / "wholesale_customers_messy.csv").X, clean)
    assert np.array_equal(
        from_table(tables / "seeds_dataset.txt").X, np.loadtxt(tables / "seeds_dataset.txt")
    )
    raw = from_table(tables / "penguins_raw.csv", label="species")
    assert np.array_equal(raw.y, cl.datasets.load("penguins").y)
    assert not {"Sample Number", "Individual ID", "Date Egg", "Comments"} & set(raw.used)
