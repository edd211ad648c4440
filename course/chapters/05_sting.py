# %% [markdown] tags=["slide"]
r"""
# 5 · STING

**A map holds a million houses. Where are the built-up areas in which most houses cost over 400,000?
Can you answer without looking at a single house?**
"""

# %% [markdown]
r"""
You could pick out the dear ones, those above that price, and run DBSCAN. But the next visitor to your property site asks about 300,000,
and the next about old houses, and each time you start again from a million points. **STING**, the *statistical
information grid*, reads the points once and keeps a summary. Every question after that is put to the summary, and
takes as long for a million houses as for a few thousand.

| | |
|---|---|
| **You will learn to** | summarise a map in a pyramid of cells; work out a parent from its children; prune a search safely; write queries; say what a grid loses |
| **You need** | chapter 4 for density; the mean, the standard deviation and the normal distribution |
| **Time** | 50 minutes, and 45 for the exercises |
"""

# %%
import numpy as np
import pandas as pd

import clusterlab as cl

houses = cl.datasets.load("houses").table
houses.head(3).round(1)

# %% [markdown]
r"""
This is an invented county, 16 km a side, with 20,000 houses. It has an old town and new estates in the south, villas
in the hills and round a lake, a hamlet in the north-west, and farms in between. The first two columns are the **position**. The
others are **attributes**, which we can ask about.
"""

# %% [markdown] tags=["slide"]
r"""
## The idea

Cover the map with one **cell**, the root. Cut it into four children, cut each of those into four, and so on down to the
**leaves**. Each cell keeps a few numbers about the houses in it. Here is the mean price on three of six levels.
White cells hold no house.
"""

# %% tags=["more"]
model = cl.STING(n_levels=6).fit(houses)
cl.plots.pyramid(model, "price", levels=[2, 4, 6])

# %% [markdown]
r"""
To answer a question, start at the root and ask of each cell: *could anything in here qualify?* If not, **prune** it, and
never look at its children. If so, go down a level. At the bottom, qualifying leaves that share a side join into
**regions**. Those are STING's clusters.
"""

# %% [markdown] tags=["slide"]
r"""
## The mathematics

In this chapter $n$ is the count of points in one cell. For each attribute the cell also stores the mean $m$, the standard deviation $s$, the minimum, the
maximum and a **distribution type**. Only the leaves see the points. A parent follows from its children $j = 1, \dots, 4$:

$$n = \sum_j n_j \qquad m = \frac{1}{n} \sum_j n_j m_j \qquad s^2 = \frac{1}{n} \sum_j n_j \left( s_j^2 + (m_j - m)^2 \right)$$

The parent's variance $s^2$ has two parts: the spread inside each child, and the spread between them.
"""

# %% [markdown]
r"""
These formulas are exact. The parent's minimum is the least of the children's, and its maximum the greatest.

The type names the shape of the attribute's histogram: *normal* is a bell, *uniform* is flat, *exponential* falls away
from a peak at the left, and *none* is anything else. A leaf with at least 30 points gets the type that best passes
a $\chi^2$ test, which compares its histogram with the ideal one. You do not need the details of that test. A parent
keeps a type only if its children have similar means and deviations, and 95% of its points lie in children of that type.
"""

# %% [markdown] tags=["slide"]
r"""
### Could this cell qualify?

Suppose that we want at least 100 houses per km², of which 70% or more cost above a price $a$. Our leaves cover 0.25 km².
So a qualifying leaf holds at least 25 houses, and at least 17.5 dear ones. In general, with $\beta$ for the share,

$$\mathrm{needed} = \text{density} \times \text{area of a leaf} \qquad\qquad \text{dear ones needed} = \beta \cdot \mathrm{needed}$$

A cell with fewer cannot hide even one such leaf. We know its count $n$. We do not know its share of dear houses, but the
summary gives a **ceiling** $u$ on that share. So, on any level:

$$\text{prune a cell if} \quad n < \mathrm{needed} \quad \text{or} \quad u \cdot n < \beta \cdot \mathrm{needed}$$
"""

# %% [markdown]
r"""
A leaf itself must also have $u \ge \beta$.

Note that every cell is held to the needs of one **leaf**. It is tempting to test each cell's own density instead. But a
small, crowded village in empty country has a sparse parent, and would be lost.

### The ceiling

Take the first case that applies.

1. **The maximum is below $a$.** No house is dear, so $u = 0$.
2. **The minimum is above $a$.** All are, so $u = 1$.
3. **The type is known.** It gives each house a chance to be dear, like the toss of a bent coin. Say that the chance is a
   half, in a cell of 100 houses. Then 95 times in 100 there are between 40 and 60 dear ones, and we take $u = 0.6$. That 95% is the
   **confidence**. Ask for more, and the ceiling rises.
4. **The mean is below $a$.** Use Cantelli's inequality.
5. **Otherwise** the summary rules nothing out, and $u = 1$.

Houses far above the mean add a lot to $s^2$, so a small $s$ leaves room for few of them. **Cantelli's inequality** says
how few, and it holds for any data:

$$u = \frac{s^2}{s^2 + (a - m)^2}$$

For example, at most a fifth of the houses can be two deviations or more above the mean.
"""

# %% [markdown] tags=["slide"]
r"""
## By hand

Four leaves of 1 km² each, with prices in thousands:

| Leaf | Prices | $n$ | $m$ | $s^2$ |
|---|---|---|---|---|
| south-west | 100, 300 | 2 | 200 | 10,000 |
| south-east | 400, 400, 600, 600 | 4 | 500 | 10,000 |
| north-west | 200, 200 | 2 | 200 | 0 |
| north-east | none | 0 | | |

The parent has $n = 8$ and $m = (2 \cdot 200 + 4 \cdot 500 + 2 \cdot 200)/8 = 350$. Each child's mean is 150 from that, so

$$s^2 = \frac{6 \cdot 10{,}000 + 8 \cdot 150^2}{8} = 30{,}000$$
"""

# %% [markdown]
r"""
Ask for at least 4 houses per km², 70% of them above 550. A qualifying leaf needs 4 houses, and 2.8 dear ones. These cells
are too small to have a type, so the ceiling is Cantelli's.

- The parent has $u = 30{,}000/(30{,}000 + 200^2) = 0.43$, which allows $0.43 \cdot 8 = 3.4$ dear houses. Keep it.
- Three leaves have fewer than 4 houses. Prune them.
- The south-east has $u = 10{,}000/(10{,}000 + 50^2) = 0.8$. Keep it.

Its true share is only 0.5. STING gives a leaf the benefit of the doubt. Now redo the sums for "above 590": how far
does the search get?

<details><summary>Answer</summary>Not past the parent. Its ceiling is 30,000/(30,000 + 240²) = 0.34, which allows 2.7 dear houses where 2.8 are needed.</details>
"""

# %% [markdown]
r"""
The cell replays both searches. The next section explains how its question is written.
"""

# %%
tiny = pd.DataFrame({"east": [0, 0, 2, 2, 2, 2, 0, 0], "north": [0, 0, 0, 0, 0, 0, 2, 2]})
tiny["price"] = [100, 300, 400, 400, 600, 600, 200, 200]
grid = cl.STING(n_levels=2).fit(tiny)
for a in [550, 590]:
    text = f"select region from map where density in (4, ∞) and price range ({a}, ∞) with percent (0.7, 1)"
    print(f"Above {a}:", *(step.caption for step in grid.replay(grid.query(text))), sep="\n  ")

# %% [markdown] tags=["slide"]
r"""
## Asking questions

A **query** is a question in STING's own small language. This one finds the built-up areas of at least 2 km² in which
70% of the houses cost over 400,000, and asks how old and how dear they are.
"""

# %% tags=["more"]
question = """
    select range(age), mean(price) from houses
    where density in (100, ∞)
    and price range (400000, ∞) with percent (0.7, 1)
    and area (2, ∞) and with confidence 0.9
"""
model.query(question)

# %% [markdown]
r"""
After `select` comes `region`, or any of `range`, `mean`, `min`, `max` and `count` of an attribute, taken over all the
regions found. The conditions are joined by `and`. You can type `inf` for ∞, and any name after `from`. In the range
of an attribute, a round bracket leaves the end value out and a square one takes it in.

| Condition | Meaning |
|---|---|
| `density in (100, ∞)` | each leaf has at least 100 points per unit of area |
| `price range (400000, ∞) with percent (0.7, 1)` | in each leaf, 70% to 100% of the prices lie in that range |
| `area (2, ∞)` | each region covers at least 2 units of area |
| `location south` | only inside a box that was given that name; the lab knows north, south, east and west |
| `with confidence 0.9` | the confidence for the ceiling of a cell of known type; 0.95 if you do not say |
"""

# %% [markdown] tags=["slide"]
r"""
## The lab

The slider goes down the levels, and its last step joins the kept leaves into regions. The heat map on the right shows
what the cells of that level know.
"""

# %% tags=["more"]
cl.labs.sting()

# %% [markdown]
r"""
**Predict, then drag.**

1. Step through from the root. Most of the south is cheap. Will it be pruned on level 2?
   <details><summary>Answer</summary>No, nothing is pruned before level 4. A large cell holds thousands of houses, and needs only 18 dear ones to be able to hide a qualifying leaf.</details>
2. Go to the last step. Add `and area (2, inf)` to the query and press Run. What changes?
   <details><summary>Answer</summary>The hamlet in the north-west goes, since it covers only 1 km². Just as many cells are examined: area can be tested only when the regions are complete.</details>
3. Choose the preset `a close call`. In the query, change the confidence to 0.999. Will Run give more leaves, or fewer?
   <details><summary>Answer</summary>More. It is the confidence that no good leaf was thrown away, so more doubtful ones stay. Tick <i>verify shares</i> to count the real prices in the kept leaves: about half of them go.</details>
4. Press Reset and lower the levels to 3. What happens to the ring round the lake?
   <details><summary>Answer</summary>Leaves are now 4 km wide, and average the ring with the lake and the fields. One square is all that is left of the three regions.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Where it fails

With no query, `fit_predict` returns the regions that are denser than the map as a whole. The size of a leaf matters
as much as ε does in DBSCAN.
"""

# %% tags=["more"]
X = cl.datasets.load("moons", n_samples=1000, noise=0.05).X
results = {levels: cl.STING(levels).fit_predict(X) for levels in [3, 6, 8]}
cl.plots.panels({f"{levels} levels: {c.max() + 1} regions": (X, c) for levels, c in results.items()})

# %% [markdown]
r"""
- **Too coarse:** borders run only across and up, so a curved cluster is chopped up or joined to its neighbour.
- **Too fine:** most leaves hold one point or none, and the clusters crumble. In between, small specks remain.
  `cl.STING(6, min_area=0.5)` drops the regions under that area.
- **Doubt:** density is exact, but shares are only bounded. With few points in a leaf, many kept leaves do not truly
  qualify. More rarely, a wrong guess of the type prunes one that does.
- **Dimensions:** 32 cells a side make 1,024 leaves on a map, but $32^{10}$, about $10^{15}$, with ten features.
  STING is for maps.

## What it costs

Building takes time in proportion to the number of points. Each level has a quarter as many cells as the one below,
so all the parents together are fewer than a third of the leaves. Our pyramid has 1,365 cells, and no query examines more,
**however many points there are**:
"""

# %%
for n in [10_000, 100_000, 1_000_000]:
    county = cl.STING(n_levels=6).fit(cl.datasets.load("houses", n_samples=n).table)
    answer = county.query(f"select region from houses where density in ({n / 200}, ∞)")
    print(f"{n:>9,} houses: {answer.n_examined} cells examined, {len(answer.regions)} regions")

# %% [markdown]
r"""
This is the search that the library runs. It takes a whole level at a time: `kept` is a grid of true and false, and each
`kept[kept] = ...` puts one more test to the cells that are still in. `most` is the ceiling $u$. In exercise 5 you write it a
cell at a time.
"""

# %%
from clusterlab.classic.sting.search import descend

cl.source(descend)

# %% [markdown] tags=["slide"]
r"""
## Real data: California

The 1990 census gives the position and median house value of 20,640 blocks. Set `DOWNLOAD` to `True` to fetch them
once. Until then the cell uses our invented county.
"""

# %% tags=["more"]
DOWNLOAD = False
if DOWNLOAD:
    table = cl.datasets.load("california").table[["longitude", "latitude", "median_house_value"]]
else:
    table = houses[["east", "north", "price"]]
table = table.set_axis(["east", "north", "value"], axis=1)

state = cl.STING(n_levels=7).fit(table)
text = "select region from map where density in (100, ∞) and value range [300000, ∞) with percent (0.7, 1)"
estimated, counted = state.query(text), state.query(text, verify=table)
print("California" if DOWNLOAD else "The invented county")
print(f"{np.sum(estimated.grid >= 0)} leaves kept, of which {np.sum(counted.grid >= 0)} truly qualify")

# %% [markdown]
r"""
`verify` goes back to the points of the kept leaves, and counts. With the download, STING keeps 72 of California's
4,096 leaves. Counting confirms 23, around San Francisco Bay and
along the southern coast, and no qualifying leaf was missed. Real prices seldom fit a textbook distribution, so the loose Cantelli
bound does most of the work. Use STING as a sieve, then verify what is left.

Area there is in square degrees, which shrink towards the poles. For serious work, convert positions to kilometres first.
Explore the map with `cl.labs.sting(table, query=text, n_levels=7)`.

## Exercises

Write each function in its cell, run that cell, then run the check below it.

### 1. Count the leaves (easy)

`X` holds positions from 0 to 1, ends included. Return a `side` × `side` array whose entry `[i, j]` counts the points in
the i-th column of cells across and the j-th row up. A point at exactly 1 belongs to the last cell.
"""


# %%
def leaf_counts(X, side):
    ### BEGIN SOLUTION
    counts = np.zeros((side, side), dtype=int)
    for i, j in np.minimum((X * side).astype(int), side - 1):
        counts[i, j] += 1
    return counts
    ### END SOLUTION


# %%
cl.check("05.leaf_counts", leaf_counts)

# %% [markdown]
r"""
### 2. Write a query (easy)

Return the text of a query for the mean price in regions of at least `area` km², with at least 100 houses per km², in
which at least 80% of the houses are more than `age` years old. Use an f-string, and try it with `model.query`, which points
at any mistake.
"""


# %%
def old_quarters(age, area):
    ### BEGIN SOLUTION
    return (
        f"select mean(price) from houses where density in (100, inf) and area ({area}, inf) "
        f"and age range ({age}, inf) with percent (0.8, 1)"
    )
    ### END SOLUTION


# %%
cl.check("05.old_quarters", old_quarters)

# %% [markdown]
r"""
### 3. A parent from its children (medium)

The arrays `n`, `m` and `s` hold the counts, means and deviations of four children. Return the parent's three numbers,
as a tuple in that order.
"""


# %%
def parent(n, m, s):
    ### BEGIN SOLUTION
    mean = np.sum(n * m) / n.sum()
    return n.sum(), mean, np.sqrt(np.sum(n * (s**2 + (m - mean) ** 2)) / n.sum())
    ### END SOLUTION


# %%
cl.check("05.parent", parent)

# %% [markdown]
r"""
### 4. The ceiling (medium)

A cell of type none has mean `m`, deviation `s` and maximum `highest`. Return the ceiling $u$ on its share of values above `a`.
"""


# %%
def ceiling(m, s, highest, a):
    ### BEGIN SOLUTION
    if highest < a:
        return 0
    return s**2 / (s**2 + (a - m) ** 2) if m < a else 1
    ### END SOLUTION


# %%
cl.check("05.ceiling", ceiling)

# %% [markdown]
r"""
### 5. The search (hard)

`counts` is a square array of leaf counts, whose side is a power of 2. Search from the root for leaves with at least
`needed` points, and return how many cells you examine. A pruned cell counts as examined, but its children do not.
Recursion suits this: a cell's children are the four quarters of its array.
"""


# %%
def cells_examined(counts, needed):
    ### BEGIN SOLUTION
    if len(counts) == 1 or counts.sum() < needed:
        return 1
    quarters = [quarter for half in np.vsplit(counts, 2) for quarter in np.hsplit(half, 2)]
    return 1 + sum(cells_examined(quarter, needed) for quarter in quarters)
    ### END SOLUTION


# %%
cl.check("05.cells_examined", cells_examined)

# %% [markdown] tags=["slide"]
r"""
## Recap

- STING reads the points once, into a pyramid of cell summaries. Parents follow exactly from their children.
- A query goes from the top down, and prunes each cell that could not hide one qualifying leaf.
- Its time depends on the number of cells, not of points.
- The price: blocky borders, a leaf size to choose, and shares that are only bounded.
"""

# %% [markdown]
r"""
Next, [chapter 6](06_chameleon.ipynb) lets each cluster set its own standard of density.

## References

- Wang, Yang and Muntz, "STING: a statistical information grid approach to spatial data mining", *VLDB*, 1997. Our
  grammar, test of type and rule for joining leaves are simplified reconstructions, and Cantelli's bound replaces Chebyshev's.
- Han, Kamber and Pei, *Data Mining: Concepts and Techniques*, 3rd edition, Morgan Kaufmann, 2012, on grid-based methods.
- Pace and Barry, "Sparse spatial autoregressions", *Statistics and Probability Letters*, 1997, for the California data.
"""
