"""Reading a million rows, beside pandas.read_csv, which works out no layout and keeps no cell's spelling.

The table has an id, four numbers and a category. The pair file has a million pairs.
Two more tables have decimal commas, and as many columns as rows. One timed run each.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import clusterlab as cl

from .harness import report_speedup, seconds

ROWS = 1_000_000


def main():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(ROWS, 4)).round(5)).add_prefix("size ")
    with TemporaryDirectory() as folder:
        rows, pairs = Path(folder, "rows.csv"), Path(folder, "pairs.csv")
        table.assign(town=rng.choice(["Ayr", "Bath", "Cork"], ROWS)).to_csv(rows, index_label="id")
        cl.Constraints.sample(rng.integers(3, size=ROWS), ROWS, random_state=0).save(pairs)
        times = seconds(lambda: cl.datasets.from_table(rows), lambda: pd.read_csv(rows), repeats=1)
        report_speedup("`from_table`, a million rows, against `pandas.read_csv`", *times)
        table.to_csv(rows, index=False, sep=";", decimal=",")
        times = seconds(
            lambda: cl.datasets.from_table(rows), lambda: pd.read_csv(rows, sep=";", decimal=","), repeats=1
        )
        report_speedup("`from_table`, a million rows with decimal commas", *times)
        pd.DataFrame(rng.normal(size=(1000, 1000))).add_prefix("gene ").to_csv(rows, index=False)
        times = seconds(lambda: cl.datasets.from_table(rows), lambda: pd.read_csv(rows), repeats=1)
        report_speedup("`from_table`, 1,000 rows of 1,000 columns", *times)
        times = seconds(lambda: cl.Constraints.load(pairs), lambda: pd.read_csv(pairs, skiprows=1), repeats=1)
        report_speedup("`Constraints.load`, a million pairs, against `pandas.read_csv`", *times)


if __name__ == "__main__":
    main()
