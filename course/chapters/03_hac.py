# %% [markdown] tags=["slide"]
r"""
# 3 · Hierarchical clustering

**Are there two kinds of penguin on these islands, or three, or five? Could all be right?**
"""

# %% [markdown]
r"""
In chapter 1 the silhouette found two groups of penguins where biologists see three. Groups often lie inside groups:
species in families, streets in districts, topics in subjects. k-means gives one k at a time, and its three
clusters need not fit inside its two. **Hierarchical agglomerative clustering**, HAC, builds the clusters for every k
at once, as a tree. We will grow the penguins' tree at the end.

| | |
|---|---|
| **You will learn to** | run HAC by hand; read and cut a dendrogram; choose a linkage; recognise chaining, outliers and inversions; split from the top down |
| **You need** | chapter 1 for distances, and chapter 2 for the SSE |
| **Time** | 50 minutes, and 45 for the exercises |
"""

# %%
import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.datasets.scenes import blobs_with

# %% [markdown] tags=["slide"]
r"""
## The idea

Start with each point as a cluster of its own. **Merge the closest two clusters.** Repeat until one is left.
"""

# %% tags=["more"]
towns = [[0, 0], [1, 0.2], [0.4, 1.5], [4, 0], [5.2, 0.4], [4.4, 3]]
model = cl.HAC(3, linkage="single").fit(towns)
cl.plots.scatter(towns, model.labels_, names=list("ABCDEF"), feature_names=["east", "north"])

# %% [markdown]
r"""
Of these six towns, A and B are the closest, so they merge first. Then come D and E, and then C joins A and B. That leaves the three
clusters shown. The whole history fits in one picture, the **dendrogram**:
"""

# %% tags=["slide"]
cl.plots.dendrogram(model, names=list("ABCDEF"))

# %% [markdown]
r"""
Read it from the bottom up. The **leaves** along the bottom are the towns. Each level bar is a merge, and its **height** is
the distance between the two clusters that it joins. Cut the tree with a level line, like the dotted one, and each branch
that you cross is one cluster. A long stretch with no merge marks a natural place to cut.

Only height has meaning. Any branch can swing round like a mobile, so two leaves can be side by side and yet far apart.
"""

# %% [markdown] tags=["slide"]
r"""
## The mathematics

Chapter 1 gave the distance between two points. But how far apart are two *clusters*? A rule for that is a **linkage**.
Here are three.
"""

# %% tags=["more"]
A, B = np.array(towns[:3]), np.array(towns[3:])
measured = {
    "single: the closest pair": [A[1], B[0]],
    "complete: the farthest pair": [A[0], B[2]],
    "centroid: between the means": [A.mean(axis=0), B.mean(axis=0)],
}
plot = cl.plots.panels({title: (towns, [0, 0, 0, 1, 1, 1]) for title in measured})
for column, ends in enumerate(measured.values(), 1):
    x, y = np.transpose(ends)
    plot.add_scatter(x=x, y=y, mode="lines", line_color="black", row=1, col=column)
plot

# %% [markdown] tags=["slide"]
r"""
### Five linkages

Write $D(A, B)$ for the distance between the clusters $A$ and $B$.

| Linkage | $D(A, B)$ | In words |
|---|---|---|
| single | $\min \mathrm{dist}(a, b)$ | the closest pair |
| complete | $\max \mathrm{dist}(a, b)$ | the farthest pair |
| average | $\dfrac{1}{n_A n_B} \sum \mathrm{dist}(a, b)$ | the mean over all pairs |
| centroid | $\lVert \mu_A - \mu_B \rVert$ | between the means |
| Ward | $\sqrt{\dfrac{2 n_A n_B}{n_A + n_B}} \, \lVert \mu_A - \mu_B \rVert$ | the same, but large clusters are harder to merge |

Here $a$ runs over the $n_A$ points of $A$, whose mean is $\mu_A$, and $b$ likewise over $B$.
"""

# %% [markdown]
r"""
Ward's odd factor has a reason: merging $A$ and $B$ raises the SSE by exactly $D^2/2$. So Ward's linkage always makes
the merge that raises the SSE least. For two single points the factor is 1.

The first three need only distances between points, so they work with every distance in chapter 1. The last two take
means, so they need numbers and Euclidean distance. Unless you choose, `cl.HAC` uses Ward's linkage for Euclidean
distance and average linkage for the others.
"""

# %% [markdown] tags=["slide"]
r"""
## By hand

Five points on a line: **0, 2, 5, 9, 14.5**.

| Merge | Single linkage | Height | Complete linkage | Height |
|---|---|---|---|---|
| 1 | {0} + {2} | 2 | {0} + {2} | 2 |
| 2 | {0, 2} + {5} | 5 − 2 = 3 | {5} + {9} | 4 |
| 3 | {0, 2, 5} + {9} | 9 − 5 = 4 | {0, 2} + {5, 9} | 9 − 0 = 9 |
| 4 | {0, 2, 5, 9} + {14.5} | 5.5 | {0, 2, 5, 9} + {14.5} | 14.5 |
"""

# %% [markdown]
r"""
They part ways at merge 2. By its farthest pair, {0, 2} is 5 away from {5}, so {5} and {9} go first.

Now do average linkage on paper, with the point 9 moved to 8.9. (At 9 there is a tie: {5} is 4 from {9}, and also
(5 + 3)/2 = 4 from {0, 2}. A program breaks ties by the order of the rows.) The cell prints the labels after each merge.
"""

# %%
for step in cl.HAC(1, linkage="average").steps([[0], [2], [5], [8.9], [14.5]]):
    print(step.labels, step.caption)

# %% [markdown] tags=["slide"]
r"""
## The lab

The slider counts the merges. You can also click a height in the dendrogram to cut there. The thick line shows the
last merge: it joins the two points that decided it, or else the two means.
"""

# %% tags=["more"]
cl.labs.hac()

# %% [markdown]
r"""
**Predict, then drag.**

1. Drag to 0 and press Play. How could you tell from the dendrogram alone that there are four blobs?
   <details><summary>Answer</summary>The last three merges are far higher than all the others. A cut anywhere in that gap crosses four branches.</details>
2. Choose the data `bridge` and single linkage. Will the last two clusters be the two blobs?
   <details><summary>Answer</summary>No. Each step along the bridge is short, so the blobs join early, and the last merge only adds a stray point. This is called chaining. Average linkage cuts the bridge.</details>
3. Choose `moons`. Which linkage will find them?
   <details><summary>Answer</summary>Only single linkage, by the very same chaining: it follows each moon from neighbour to neighbour. The others want compact clusters.</details>
4. Choose `outlier` and complete linkage. What are the last two clusters?
   <details><summary>Answer</summary>The outlier, and everything else. Step back one merge to get the blobs. Ward's linkage gives in to the outlier much later, since merging two large clusters costs so much.</details>
5. Choose `inversion` and centroid linkage, and step through from 0. Can a merge be lower than the one before?
   <details><summary>Answer</summary>Yes. The two bottom corners of the triangle merge at height 2. Their mean is only 1.8 from the top corner, nearer than either of them was. That is an inversion.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Where it fails

No linkage wins everywhere. Each picture is cut into two clusters.
"""

# %% tags=["more"]
cases = {
    "single: chaining": (blobs_with("bridge").X, "single"),
    "complete: an outlier": (blobs_with("outlier").X, "complete"),
    "Ward: curved clusters": (cl.datasets.load("moons", n_samples=100).X, "ward"),
}
cl.plots.panels({title: (X, cl.HAC(2, linkage=how).fit_predict(X)) for title, (X, how) in cases.items()})

# %% [markdown]
r"""
- **Chaining.** One thin trail of points is enough for single linkage to join two clusters. DBSCAN (chapter 4) follows
  shapes in the same way, but refuses to pass through sparse places.
- **Outliers** merge last, so each uses up one of your k clusters. Look at the sizes of the clusters, and cut lower.
- **Curved clusters** defeat all but single linkage, since the two ends of a moon are far apart.
- **Inversions.** Centroid heights can fall, and then a level line may cross the tree in a way that makes no sense. Cut by
  the number of merges. The other four linkages never invert.
- **No second thoughts.** A merge is never undone, however poor it turns out. Chameleon (chapter 6) chooses its merges with more care.
"""

# %% [markdown] tags=["slide"]
r"""
## From the top down

**Divisive** clustering starts with one cluster and splits. DIANA, the classic method, works like a quarrel in a party:

1. Take the cluster with the largest **diameter**, the distance between its farthest pair.
2. The point with the largest mean distance to the others leaves, and starts a splinter group.
3. While any point is nearer on average to the splinter than to the rest, the keenest one defects.
"""

# %% [markdown]
r"""
It needs such a shortcut because $n$ points can be split in $2^{n-1} - 1$ ways. On our five points, 14.5 leaves
first. The point 9 is 5.5 from it, and on average 6.7 from 0, 2 and 5, so it follows. Nobody else does.
"""

# %%
for step in cl.Divisive(3).steps([[0], [2], [5], [9], [14.5]]):
    print(step.labels, step.caption)

# %% [markdown]
r"""
Neither of our bottom-up trees had that top split. Working down, the big decision is made first, with all the data in
view. With `split="kmeans"`, the cluster with the largest SSE is split by k-means with k = 2, which suits large data.

## What it costs

HAC compares every pair of points, so its time grows at least as $n^2$. Searching all pairs again after each merge
would make that $n^3$. Good programs remember each cluster's nearest neighbour, and get the distances to a new cluster
from those to its two parts. For average linkage, with $C$ any third cluster:

$$D(A \cup B, C) = \frac{n_A \, D(A, C) + n_B \, D(B, C)}{n_A + n_B}$$

Every linkage has such a **Lance-Williams formula**. You can read all five in the library's own code below, where
`to_a[c]` is $D(A, C)$. With each pair stored once, the table of distances fills 400 MB at 10,000 points, and
clusterlab stops there. Single, centroid and Ward linkage can do without the table, and go on to 50,000.
"""

# %%
from clusterlab.classic.linkage import update_table

cl.source(update_table)

# %% [markdown] tags=["slide"]
r"""
## Real data: the penguins' tree

Ward's linkage, on the four standardised measurements.
"""

# %% tags=["more"]
birds = cl.datasets.load("penguins").table.dropna()
sizes = birds[["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]]
tree = cl.HAC(5, linkage="ward").fit((sizes - sizes.mean()) / sizes.std(ddof=0))
cl.plots.dendrogram(tree)

# %% [markdown]
r"""
To keep it readable, the drawing leaves out the lowest merges. There are long gaps at two clusters, at three and at five. One fit holds them all, and `cut` reads each off.
Each row below is one of the five clusters, with the larger clusters that hold it on its left.
"""

# %%
cuts = [tree.cut(k) for k in [2, 3, 5]]
pd.crosstab(cuts, [birds.species, birds.sex], rownames=["k = 2", "k = 3", "k = 5"])

# %% [markdown]
r"""
All three answers are right. Two clusters part the big Gentoos from the rest. Three are nearly the species. Five go on to
divide the Adélies and the Gentoos, mostly into females and males. The tree was told of neither species nor sex.

HAC takes tables with categories too. Try `cl.HAC(3, metric="mixed").fit(sizes.assign(island=birds.island))`.

## Exercises

Write each function in its cell, run that cell, then run the check below it. `A`, `B` and `X` have one row for each
point, and distances are Euclidean.

### 1. Complete linkage (easy)

Return the distance between the farthest pair, one point from `A` and one from `B`. `cdist(A, B)` gives the table of all
those distances.
"""

# %%
from scipy.spatial.distance import cdist


def complete(A, B):
    ### BEGIN SOLUTION
    return cdist(A, B).max()
    ### END SOLUTION


# %%
cl.check("03.complete", complete)

# %% [markdown]
r"""
Your function can now drive the lab, as the linkage `yours`. Then invent one: does the median of the table,
`np.median`, survive the bridge?

<details><summary>Answer</summary>Yes, it cuts the bridge. One close pair is enough for single linkage, but the median needs half of all the pairs to be close.</details>
"""

# %%
cl.labs.hac(function=complete)

# %% [markdown]
r"""
### 2. Ward's linkage (easy)

Return $D(A, B)$ for Ward's linkage.
"""


# %%
def ward(A, B):
    ### BEGIN SOLUTION
    return np.sqrt(2 * len(A) * len(B) / (len(A) + len(B))) * np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))
    ### END SOLUTION


# %%
cl.check("03.ward", ward)

# %% [markdown]
r"""
### 3. Where to cut (medium)

`heights` holds the $n - 1$ merge heights of a tree, in rising order. Find the widest gap between one height and the
next, and return the number of clusters that a cut there leaves.
"""


# %%
def clusters_at_gap(heights):
    ### BEGIN SOLUTION
    return len(heights) - np.argmax(np.diff(heights))
    ### END SOLUTION


# %%
cl.check("03.clusters_at_gap", clusters_at_gap)

# %% [markdown]
r"""
### 4. The whole loop (medium)

Run HAC with your `complete` until `k` clusters are left, and return a label for each point. The clusters may have any
numbers from 0 up. One way is to start from `labels = np.arange(len(X))` and merge by relabelling.
"""


# %%
def hac(X, k):
    ### BEGIN SOLUTION
    labels = np.arange(len(X))
    for _ in range(len(X) - k):
        clusters = {c: X[labels == c] for c in np.unique(labels)}
        _, a, b = min((complete(clusters[a], clusters[b]), a, b) for a in clusters for b in clusters if a < b)
        labels[labels == b] = a
    return labels
    ### END SOLUTION


# %%
cl.check("03.hac", hac)

# %% [markdown]
r"""
### 5. DIANA's split (hard)

Split `X` once, by DIANA's steps 2 and 3, and return 1 for the points of the splinter group and 0 for the rest. A point's keenness is its mean
distance to the *other* points that remain, minus its mean distance to the splinter. Move one point at a time, and stop when
nobody's keenness is above 0, or when only one point remains.
"""


# %%
def splinter(X):
    ### BEGIN SOLUTION
    table, gone = cdist(X, X), np.zeros(len(X), dtype=bool)
    gone[table.sum(axis=1).argmax()] = True
    while np.sum(~gone) > 1:
        keenness = table[:, ~gone].sum(axis=1) / (np.sum(~gone) - 1) - table[:, gone].mean(axis=1)
        keenness[gone] = 0
        if keenness.max() <= 0:
            break
        gone[keenness.argmax()] = True
    return gone.astype(int)
    ### END SOLUTION


# %%
cl.check("03.splinter", splinter)

# %% [markdown] tags=["slide"]
r"""
## Recap

- HAC merges the closest two clusters again and again. The dendrogram holds every k.
- The linkage defines "closest". Single follows shapes but chains. Complete, average and Ward want compact clusters.
- Cut in a long gap, and check for tiny clusters of outliers.
- No merge is undone, and the time grows as $n^2$.
"""

# %% [markdown]
r"""
Next, [chapter 4](04_dbscan.ipynb) keeps single linkage's gift for shapes and curbs its chaining.

## References

- Ward, "Hierarchical grouping to optimize an objective function", *Journal of the American Statistical Association*, 1963.
- Lance and Williams, "A general theory of classificatory sorting strategies", *The Computer Journal*, 1967.
- Kaufman and Rousseeuw, *Finding Groups in Data*, Wiley, 1990, for DIANA.
- Müllner, "Modern hierarchical, agglomerative clustering algorithms", arXiv:1109.2378, 2011.
- The penguins were measured by Gorman, Williams and Fraser at Palmer Station (CC0).
"""
