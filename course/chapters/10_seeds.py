# %% [markdown] tags=["slide"]
r"""
# 10 · Seeds

**You have 1,797 handwritten digits, and the patience to read thirty. How many can you name?**
"""

# %% [markdown]
r"""
A point whose class you know is a **seed**. You could give each digit the name of its nearest seed, but thirty are too
few for that to work well. The other points can help: they show where the crowds lie, and a label can travel through a
crowd. This chapter has three ways for it to travel. We return to the digits when you have seen them all.
Methods that are told a part of the answer are called **semi-supervised**, which is the SS in two of the names.
These seeds have nothing to do with the *random* seed in the box of each lab.

| | |
|---|---|
| **You will learn to** | say what a seed tells you that a pair does not; run seeded k-means and SSDBSCAN by hand; explain how SSGC cuts its graph; foresee what a missing class or a wrong seed does to each |
| **You need** | chapter 2: k-means; chapter 4: core distances and ε; chapter 6: neighbour graphs; chapter 9: must-links and cannot-links |
| **Time** | 50 minutes, and 40 for the exercises |
"""

# %%
import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.experiments import sample_seeds

# %% [markdown] tags=["slide"]
r"""
## The idea

Each method starts from the same twelve seeds, and has its own notion of which points belong with them.
"""

# %% tags=["more"]
smiley = cl.datasets.load("smiley", n_samples=300)
seeds = sample_seeds(smiley.y, 12, balanced=True, random_state=0)
results = {
    "the seeds": (smiley.X, seeds),
    "seeded k-means": (smiley.X, cl.SeededKMeans(4).fit_predict(smiley.X, seeds=seeds)),
    "SSDBSCAN": (smiley.X, cl.SSDBSCAN().fit_predict(smiley.X, seeds=seeds)),
}
cl.plots.panels(results, seeds=seeds)

# %% [markdown]
r"""
The large markers are the seeds. On the left, the grey crosses are the points of unknown class. In the middle, k-means starts from the seeds, and then
draws its usual straight borders, even against its own seeds. On the right, each label flows along its own curve and stops at the gaps.

`seeds` has one entry for each point: its class, counted from 0, or −1 where that is unknown. `sample_seeds` reveals
some true classes at random, and `balanced=True` takes equally many from each.
"""

# %% [markdown] tags=["slide"]
r"""
## Seeds against pairs

| | A seed | A pair |
|---|---|---|
| The question | "Which class is this?" | "Do these two belong together?" |
| You must know | the classes, beforehand | only how to compare |
| $a$ answers give | $a(a-1)/2$ pairs | $a$ pairs, and what they entail |
| The clusters come out | with names | without names |
"""

# %% [markdown]
r"""
Any two seeds make a pair: a must-link if their classes agree, a cannot-link if not. So thirty seeds are worth 435
pairs. It does not work backwards. No number of pairs will tell you which cluster is "the sevens".

Those 435 pairs are not as good as 435 random ones, though, since they all concern the same thirty points. And seeds
can be harder to get. Anyone can say whether two photographs show the same face; few can name it.
"""

# %% [markdown] tags=["slide"]
r"""
## Seeded k-means

Let $S_c$ be the seeds of class $c$, and $|S_c|$ their number. Start the centre $\mu_c$ at their mean, and run k-means.

$$\mu_c = \frac{1}{|S_c|} \sum_{x \in S_c} x$$

- **Seeded:** that is all. From then on a seed is a point like any other.
- **Pinned:** a seed always stays in the cluster of its class (`pinned=True`).
"""

# %% [markdown]
r"""
Seeding cures the bad starts of chapter 2, and gives each cluster its name. It
does not change what k-means is looking for, which is still a low SSE. A class with no seed has no mean, so its
centre is drawn by k-means++, far from the others.
"""

# %% [markdown] tags=["slide"]
r"""
## SSDBSCAN: each seed finds its own ε

Stand on a seed and let ε grow from zero. Its DBSCAN cluster swells. **Stop just before it swallows a seed of another
class.**

DBSCAN can step from $x$ to $y$ once ε reaches $r$, and get there by some chain of steps once it reaches the **bottleneck** $b$:

$$r(x, y) = \max\bigl(\mathrm{core}(x),\ \mathrm{core}(y),\ \lVert x - y \rVert\bigr)$$

$$b(x, y) = \text{the largest } r \text{ along the easiest path from } x \text{ to } y$$

A seed **claims** every point to which its bottleneck is smaller than to any seed of another class.
"""

# %% [markdown]
r"""
Here $\mathrm{core}(x)$ is chapter 4's core distance, the least ε at which $x$ is a core point. A step needs both its ends
to be core, and within ε of each other. A path is as hard as its longest step, and the easiest path is the least hard.
Think of crossing a river on stones: what matters is the widest jump, not the length of the way.

There is no need to try every path. Go through the steps from the smallest $r$ up, and keep each one that joins two
pieces that are not yet connected, just as single linkage does. The $n - 1$ steps that you keep form the **minimum
spanning tree**. The easiest path between any two points runs along it, so one tree serves all the seeds. Points that no
seed claims take the label that first reaches them along the tree. With `keep_noise=True` they stay noise.
"""

# %% [markdown] tags=["slide"]
r"""
## By hand

Seven points on a line: **0, 2, 4, 6, 8, 12, 13**. The point 0 is a seed of class A, and 13 of class B.

| Seeded k-means | Centres | A | B |
|---|---|---|---|
| assign | 0 and 13 | 0, 2, 4, 6 | 8, 12, 13 |
| update, assign | 3 and 11 | the same | the same |

For SSDBSCAN with MinPts = 2, the steps between neighbours are 2, 2, 2, 2, **4**, 1. Which points does A claim?
"""

# %% [markdown]
r"""
With MinPts = 2, a point's core distance is that to its nearest neighbour, so $r$ is the plain distance. Work out
$b$ from the point 0 to each of the others, and then run the cell.
"""

# %%
line, ends = [[0], [2], [4], [6], [8], [12], [13]], [0, -1, -1, -1, -1, -1, 1]
print("seeded k-means:", cl.SeededKMeans(2).fit_predict(line, seeds=ends))
print("SSDBSCAN:      ", cl.SSDBSCAN(min_samples=2).fit_predict(line, seeds=ends))

# %% [markdown]
r"""
The two disagree about the point 8. It is nearer to B's seed, but it can be reached from A's in steps of 2, and the
way to B needs a step of 4.

### Why an ε for each seed?

One wide cluster beside two tight ones defeated DBSCAN in chapter 4, since no single ε suits both. Three seeds are enough.
`eps_` holds the ε at which each of them stopped.
"""

# %% tags=["slide"]
mixed = cl.datasets.load("densities", n_samples=300)
seeds = sample_seeds(mixed.y, 3, balanced=True, random_state=0)
model = cl.SSDBSCAN().fit(mixed.X, seeds=seeds)
print("ε of each class:", [round(model.eps_[seeds == c].item(), 2) for c in range(3)])
cl.plots.scatter(mixed.X, model.labels_, seeds=seeds)

# %% [markdown] tags=["slide"]
r"""
## SSGC: cut the weak edges of a graph

1. **Join** $x_i$ and $x_j$ if each is among the other's $m$ nearest neighbours.
2. **Weigh** the edge: $w_{ij}$ is the number of those neighbours that the two have in common.
3. **Cut** the edges with $w_{ij} < \theta$. Raise θ from 0 until no piece holds seeds of two classes.
4. **Spread** the seeds' labels through their pieces, then along the cut edges, heaviest first.
"""

# %% [markdown]
r"""
GC stands for graph-based clustering, and $m$ is 15 by default. Chameleon's graph was more generous: there it was enough
that one point listed the other. Two points deep inside one cluster have
nearly the same neighbours. Two that face each other across a thin bridge do not, so bridges are cut first. The
weight is a count, not a distance, and so means the same in a dense cluster as in a sparse one. A point that no edge
leads to is noise.

**By hand.** Take the points 0, 1, 3, 7 and 8, with $m = 2$. The first three all list each other, and each two of them share
the third: three edges of weight 1. The 7 and the 8 list each other and the 3. Is there an edge between the 3 and the 7?

<details><summary>Answer</summary>No. The 7 lists the 3, but the 3 lists only the 1 and the 0. So the graph is in two pieces before any edge is cut.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Watch the labels travel

Grey lines are SSGC's edges, and grey points have no label yet.
"""

# %% tags=["more"]
cl.labs.seed_steps(method="SSGC")

# %% [markdown]
r"""
**Predict, then drag.**

1. Step forward to raise θ. Which edges go first? Will the stripes come apart in one piece each?
   <details><summary>Answer</summary>The bridges between the stripes tend to go first. But by the time the last is cut, the stripes have fallen to pieces too, and about half the points are in a piece with no seed. That is why the labels must then spread.</details>
2. Choose SSDBSCAN and go to step 0, where the lines are the spanning tree. Does a seed claim its points one by one?
   <details><summary>Answer</summary>No, all at once: everything that it can reach along the tree without a step as long as its ε. Only the few that nobody claims are left for the spreading.</details>
"""

# %% [markdown]
r"""
The menu has one more method. **MCSSGC** takes pairs as well as seeds. A must-link is an edge that is never cut, θ goes on rising until every
cannot-link is parted, and a label never spreads to a point whose cannot-link partner has it.
"""

# %% [markdown] tags=["slide"]
r"""
## The lab

The slider adds random seeds.
"""

# %% tags=["more"]
cl.labs.seeds()

# %% [markdown]
r"""
Click a point to plant a seed of your own, and click it again to change its class.

**Predict, then drag.**

1. Drag the slider to 30 seeds. Which method gains more from them, SSDBSCAN or seeded k-means?
   <details><summary>Answer</summary>SSDBSCAN, which comes close to the true stripes. Seeded k-means uses the seeds only to start, and then drifts off to borders that cut across the stripes, where the SSE is lower.</details>
2. Go back to 3 seeds with SSDBSCAN. Switch True classes on and off to find a stretch that has the wrong colour. Where would one more seed do the most good? Plant it.
   <details><summary>Answer</summary>In the middle of that stretch. It was nearer, by bottleneck, to another stripe's seed than to its own. A seed in a stretch that is right already seldom changes anything.</details>
3. Choose the data `smiley` and 3 seeds, one fewer than there are classes. What becomes of the class with no seed?
   <details><summary>Answer</summary>SSDBSCAN hands it to a neighbour. Plant a seed in it and it appears.</details>
4. Choose `blobs`, SSGC and 12 seeds, and note θ under the picture. Plant a seed in the heart of a blob and click it again, to make it wrong. What happens to θ?
   <details><summary>Answer</summary>It leaps. The wrong seed is tied to its neighbours by heavy edges, and θ must rise until those are cut. That cuts almost every other edge too, in all four blobs.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Where it fails: a missing class

Four blobs, with seeds for only three.
"""

# %% tags=["more"]
blobs = cl.datasets.load("blobs", n_samples=300)
good = sample_seeds(blobs.y, 12, balanced=True, random_state=0)
missing = np.where(good == 3, -1, good)
models = {"seeded k-means": cl.SeededKMeans(4, random_state=0), "SSDBSCAN": cl.SSDBSCAN(), "SSGC": cl.SSGC()}
results = {name: (blobs.X, model.fit_predict(blobs.X, seeds=missing)) for name, model in models.items()}
cl.plots.panels(results, seeds=missing)

# %% [markdown]
r"""
Seeded k-means was told that there are four clusters, and finds the fourth by itself. The other two take the list of
classes from the seeds, so they can never find more. The fourth blob joins a neighbour, or is left as noise if no
edge leads to it. **A large patch of noise is a hint that a class has no seed.**
"""

# %% [markdown] tags=["slide"]
r"""
## Where it fails: a wrong seed

The same blobs with twelve seeds, one of which names the wrong class: the square among the triangles.
"""

# %% tags=["more"]
one_wrong = sample_seeds(blobs.y, 12, balanced=True, wrong=1 / 12, random_state=0)
results = {name: (blobs.X, model.fit_predict(blobs.X, seeds=one_wrong)) for name, model in models.items()}
cl.plots.panels(results, seeds=one_wrong)

# %% [markdown]
r"""
- **Seeded k-means** starts a little off, recovers, and overrules the wrong seed. The pinned form would keep that one
  point wrong for good, and little else.
- **SSDBSCAN** believes every seed. The wrong one claims a part of its blob, and that can be most of it.
- **SSGC** believes it too, and has one θ for the whole graph. Every blob falls to pieces. The spreading puts
  them together again, but for a patch around the wrong seed.

So the methods that let seeds shape the clusters are also the ones that a bad seed hurts most.

## What it costs

For $n$ points with $d$ features, seeded k-means costs what k-means does, $n \cdot k \cdot d$ a round, and needs
only one start. SSDBSCAN's tree takes time $n^2 \cdot d$, with memory that grows only as $n$. SSGC spends its time
on finding neighbours: about $n \log n$ with a few features, and $n^2 \cdot d$ with many. All three measure plain
distances, so scale the features first if their units differ.
"""

# %% [markdown] tags=["slide"]
r"""
## Real data: thirty digits

Each digit is a picture of 8 by 8 pixels, so a point with 64 features. We take three seeds for each, in five
draws. What share of the **other** 1,767 get the right name?
"""

# %% tags=["more"]
digits = cl.datasets.load("digits")
distances = cl.distances.pairwise(digits.X)
models = {"seeded k-means": cl.SeededKMeans(10), "SSDBSCAN": cl.SSDBSCAN(), "SSGC": cl.SSGC()}
table = pd.DataFrame()
for draw in range(5):
    seeds = sample_seeds(digits.y, 30, balanced=True, random_state=draw)
    known = seeds >= 0
    guesses = {"nearest seed": seeds[known][distances[:, known].argmin(axis=1)]}
    guesses |= {name: model.fit_predict(digits.X, seeds=seeds) for name, model in models.items()}
    for name, labels in guesses.items():
        table.loc[name, f"draw {draw}"] = np.mean(labels[~known] == digits.y[~known])
table.assign(mean=table.mean(axis=1)).round(2)

# %% [markdown]
r"""
"Nearest seed" is the opening idea, and ignores the unlabelled points. On average SSDBSCAN and SSGC do better with the same
thirty answers, because a slanted 7 is joined to an upright one by a chain of sevens in between. Much depends on which
thirty you read. We leave the seeds out of the score, since a method that copies them would get those for free.

## Exercises

Write each function in its cell, run that cell, then run the check below it. `X` has one row for each point, and
`seeds` is an array with a class for each point, or −1.

### 1. What seeds are worth (easy)

Return two numbers: how many must-links and how many cannot-links the seeds imply.
"""


# %%
def implied_pairs(seeds):
    ### BEGIN SOLUTION
    sizes = np.bincount(seeds[seeds >= 0])
    must = np.sum(sizes * (sizes - 1) // 2)
    return must, sizes.sum() * (sizes.sum() - 1) // 2 - must
    ### END SOLUTION


# %%
cl.check("10.implied_pairs", implied_pairs)

# %% [markdown]
r"""
### 2. The start (easy)

Return an array of `k` rows, in which row `c` is the mean of the seeds of class `c`. Every class has a seed.
"""


# %%
def seed_centers(X, seeds, k):
    ### BEGIN SOLUTION
    return np.array([X[seeds == c].mean(axis=0) for c in range(k)])
    ### END SOLUTION


# %%
cl.check("10.seed_centers", seed_centers)

# %% [markdown]
r"""
### 3. Pinned k-means (medium)

Start from your `seed_centers`, and run k-means with the seeds pinned until no label changes. Return the labels.
`np.where(condition, a, b)` takes `a` where the condition holds and `b` elsewhere.
"""


# %%
def pinned_kmeans(X, seeds, k):
    ### BEGIN SOLUTION
    labels = seeds
    while True:
        centers = seed_centers(X, labels, k)
        nearest = np.sum((X[:, None] - centers) ** 2, axis=2).argmin(axis=1)
        new_labels = np.where(seeds >= 0, seeds, nearest)
        if np.array_equal(new_labels, labels):
            return labels
        labels = new_labels
    ### END SOLUTION


# %%
cl.check("10.pinned_kmeans", pinned_kmeans)

# %% [markdown]
r"""
### 4. Shared neighbours (medium)

Return SSGC's weight $w_{ij}$: how many points are among the `m` nearest neighbours of both row `i` and
row `j`. A point is not its own neighbour. `np.argsort` gives the positions that would sort an array.
"""


# %%
def shared_neighbors(X, i, j, m):
    ### BEGIN SOLUTION
    def neighbors(row):
        return set(np.argsort(np.linalg.norm(X - X[row], axis=1))[1 : m + 1])

    return len(neighbors(i) & neighbors(j))
    ### END SOLUTION


# %%
cl.check("10.shared_neighbors", shared_neighbors)

# %% [markdown]
r"""
### 5. Bottlenecks (hard)

Return the bottleneck $b$ from row `start` to every row, with plain distance as $r$. It is 0 for `start` itself.
One way is to begin with the direct distances and keep improving them: going by way of a point $y$ costs the larger of
$b(\text{start}, y)$ and the step from $y$.
"""


# %%
def bottlenecks(X, start):
    ### BEGIN SOLUTION
    steps = np.linalg.norm(X[:, None] - X, axis=2)
    best = steps[start]
    for _ in range(len(X)):
        best = np.maximum(best[:, None], steps).min(axis=0)
    return best
    ### END SOLUTION


# %%
cl.check("10.bottlenecks", bottlenecks)

# %% [markdown] tags=["slide"]
r"""
## Recap

- A seed names a class. Seeds imply pairs, but pairs name nothing.
- Seeded k-means uses seeds as a start. It forgives a wrong seed and can find a missing class, but its borders stay straight.
- SSDBSCAN and SSGC let labels travel through crowds, so they follow any shape. They need a seed in every class, and believe each one.
- Score on the points that were not seeds.
"""

# %% [markdown]
r"""
Next, [chapter 11](11_factorisation.ipynb) returns to pairs, and uses them to learn a new description of each point.

## References

- Basu, Banerjee and Mooney, "Semi-supervised clustering by seeding", *ICML*, 2002.
- Lelis and Sander, "Semi-supervised density-based clustering", *ICDM*, 2009.
- Vu, "An efficient semi-supervised graph based clustering", *Intelligent Data Analysis*, 2018, for SSGC. The loop
  over θ here is a reconstruction.
- Vu and Do, *SoICT*, 2017, for MCSSGC. Its steps here are a reconstruction from the abstract.
- The digits are from Alpaydin and Kaynak (1998), through the UCI Machine Learning Repository.
"""
