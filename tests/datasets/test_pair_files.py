import numpy as np
import pandas as pd
import pytest

from clusterlab import Constraints

PLAIN = "i,j,kind\n0,1,must-link\n1200,2,cannot-link\n3,4,must-link\n"
PAIRS = Constraints.from_arrays([(0, 1), (2, 1200), (3, 4)], [True, False, True])
BODY = PLAIN.split("\n", 1)[1]
SPELLINGS = {
    "plain": PLAIN,
    "Windows": PLAIN.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "no header": BODY,
    "only numbers": "0,1,1\n1200,2,-1\n3,4,1\n",
    "only spaces": "0 1 1\n1200 2 0\n3 4 1\n",
    "kind first": "ML,0,1\nCL,1200,2\nML,3,4\n",
    "title and gaps": "Paare für Vögel\n\n".encode("cp1252") + PLAIN.replace("\n", ",,\n\n").encode(),
    "case and spaces": PLAIN.upper().replace(",", " , ").replace("-", " "),
    "other names": "Same?,Bird,Other bird\nyes,0,1\nNo,1200,2\nyes,3,4\n",
    "more columns": "note,j,i,kind,weight\nhm,1,0,same,NA\n,2,1200.0,different,\n,4,3,same,1\n",
    "thousands": PLAIN.replace(",", ";").replace("1200", "1.200"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_pairs(tmp_path, spelling):
    content = SPELLINGS[spelling]
    (tmp_path / "pairs.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    assert Constraints.load(tmp_path / "pairs.csv") == PAIRS


def test_a_workbook(tmp_path):
    frame = pd.DataFrame({"i": [0, 2, 3], "j": [1, 1200, 4], "must": [True, False, True]})
    frame.to_excel(tmp_path / "pairs.xlsx", index=False)
    assert Constraints.load(tmp_path / "pairs.xlsx") == PAIRS


@pytest.mark.parametrize("count", [0, 1, 2, 500])
@pytest.mark.parametrize("digits", [3, 17])
def test_saving_keeps_order_kinds_and_weights(tmp_path, count, digits):
    sample = Constraints.sample(np.arange(3000) % 3, 500, random_state=count)[:count]
    weights = np.random.default_rng(0).uniform(1, 9, count).round(digits)
    pairs = Constraints.from_arrays(sample.pairs, sample.must, weights)
    pairs.save(tmp_path / "pairs.csv")
    assert Constraints.load(tmp_path / "pairs.csv") == pairs


def test_version_1_stays_readable(tmp_path):
    text = "# clusterlab pairs version 1 (rows count from 0)\ni,j,kind,weight\n0,5,cannot-link,2.5\n"
    (tmp_path / "pairs.csv").write_text(text, "utf-8")
    assert Constraints.load(tmp_path / "pairs.csv") == Constraints(cannot_link=[(0, 5)], weights=2.5)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN.replace("cannot-link", "maybe"), "row 3 of pairs.csv, 'kind' is 'maybe'"),
        (PLAIN.replace("1200", "?"), r"row 3 .* row number"),
        (PLAIN.replace("1200", "1.5"), r"row 3 .* row number"),
        (PLAIN.replace("1200", "-1"), r"row 3 .* row number"),
        (PLAIN.replace("1200", "12b"), r"row 3 .* row number"),
        (PLAIN.replace("1200", "2"), r"row 3 .* itself"),
        ("i,j\n0,1\n", "needs the columns i, j and kind"),
        ("0,1,1\n1,2,0\n2,3,-1\n", "0 may mean unknown"),
        ("i,j,kind,weight\n0,1,must,0\n", "above 0"),
        ("# clusterlab pairs version 2\n" + PLAIN, "Upgrade"),
    ],
    ids=range(10),
)
def test_what_is_unclear_is_refused_with_its_place(tmp_path, content, message):
    (tmp_path / "pairs.csv").write_text(content, "utf-8")
    with pytest.raises(ValueError, match=message):
        Constraints.load(tmp_path / "pairs.csv")


def test_saving_replaces_only_saved_pairs(tmp_path):
    PAIRS.save(tmp_path / "pairs.csv")
    PAIRS[:1].save(tmp_path / "pairs.csv")
    assert Constraints.load(tmp_path / "pairs.csv") == PAIRS[:1]
    (tmp_path / "birds.csv").write_text("x,y\n1,2\n", "utf-8")
    with pytest.raises(ValueError, match="did not write it"):
        PAIRS.save(tmp_path / "birds.csv")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["birds.csv", "pairs.csv"]
