# %% [markdown] tags=["slide"]
r"""
# 9 · Constraints

**A taster cannot name the grape in any glass, but can tell whether two glasses hold the same one. How far do a
hundred such answers go towards sorting 178 wines?**
"""

# %% [markdown]
r"""
So far the data has decided everything, and a sound clustering could still be the wrong one for you. Often you know
a little more: these two photographs show one person, those two orders came from different firms. Such knowledge
is cheaper than labels, because nobody has to name the classes. This chapter teaches k-means to use it.

| | |
|---|---|
| **You will learn to** | work out what a set of pairs implies; run COP-k-Means by hand and find its dead end; choose between hard and soft constraints; score a constrained clustering fairly |
| **You need** | chapter 1 for NMI, and chapter 2 for k-means and the SSE |
| **Time** | 60 minutes, and 50 for the exercises |
"""

# %%
import numpy as np

import clusterlab as cl

# %% [markdown] tags=["slide"]
r"""
## The idea

A **must-link** says that two points belong in the same cluster. A **cannot-link** says that they do not. Both are
called **constraints**, or simply **pairs**.
"""

# %% tags=["more"]
X = np.array([[0, 0], [1, 0.4], [0.3, 1], [0, 3], [1, 3.4], [0.4, 4]])
X = np.concatenate([X, X + np.array([3.5, 0])])
wishes = cl.Constraints(must_link=[(1, 6), (4, 9)], cannot_link=[(2, 3)])  # Pairs of row numbers.
alone = cl.KMeans(2, random_state=0).fit_predict(X)
told = cl.COPKMeans(2, random_state=0).fit_predict(X, constraints=wishes)
cl.plots.panels({"k-means alone": (X, alone), "told three pairs": (X, told)}, constraints=wishes)

# %% [markdown]
r"""
Solid lines are must-links and dashed ones cannot-links. A pair that the clusters do not obey is **broken**, and is
drawn in red. Left to itself, k-means splits these twelve points into left and right, and breaks all three. The pairs
say that we want top and bottom. They mention only six points, yet all twelve follow: the pairs move the centres, and
the centres carry everyone else.
"""

# %% [markdown] tags=["slide"]
r"""
## What pairs imply

- **Closure.** If $a$ must link with $b$, and $b$ with $c$, then $a$ must link with $c$. Chains of must-links
  form **groups**.
- **Entailment.** One cannot-link between two groups keeps all of the one from all of the other.
- **Contradiction.** A cannot-link inside a group can never be kept.
"""

# %% tags=["more"]
pairs = cl.Constraints(must_link=[(0, 1), (1, 2), (3, 4)], cannot_link=[(2, 3), (4, 5)])
places = [[0, 1], [1, 1.6], [2, 1], [3, 0], [4, 0.6], [5, 1.6]]
its_group = [f"group {number}" for number in pairs.groups()]
plot = cl.plots.scatter(places, its_group, constraints=pairs, names=list("012345"))
plot.update_xaxes(visible=False).update_yaxes(visible=False).update_layout(height=220)

# %% [markdown]
r"""
Are 0 and 2 together or apart? What of 0 and 4, and of 0 and 5? Decide, then run the cell.
"""

# %%
words = {True: "are together", False: "are apart", None: "may be either"}
for i, j in [(0, 2), (0, 4), (0, 5)]:
    print(i, "and", j, words[pairs.relation(i, j)])

# %% [markdown]
r"""
The last line shows that cannot-links do not chain. Points 0 and 5 both avoid the group {3, 4}, and with three
clusters or more that says nothing about whether they meet.
"""

# %% [markdown] tags=["slide"]
r"""
## Hard constraints: COP-k-Means

A **hard** constraint may never be broken. We want the lowest SSE among the clusterings that keep every pair.

1. Replace each group $g$ by a **super-instance**: its mean $\bar x_g$, weighing as much as its $n_g$ points.
2. **Assign**, in row order: each super-instance joins the nearest centre that none of its cannot-link partners has joined.
3. **Update:** each centre moves to the weighted mean of its super-instances. Go back to 2.
"""

# %% [markdown]
r"""
COP stands for constrained partitioning, and *instance* is another word for a point. Step 2 is a **greedy pass**: each
takes the best centre open to it, with no thought for those to come.

Step 1 makes it impossible to break a must-link, and loses nothing. For any centre $\mu$, the errors of the points
$x$ in a group split into two parts:

$$\sum_{x \in g} \lVert x - \mu \rVert^2 = n_g \lVert \bar x_g - \mu \rVert^2 + \sum_{x \in g} \lVert x - \bar x_g \rVert^2$$

The second part does not depend on $\mu$, so no clustering can change it. The first is the error of one point of
weight $n_g$. A point with no must-link is a group of one.
"""

# %% [markdown] tags=["slide"]
r"""
## By hand

Five points on a line, in this order: **0, 1, 7, 3, 12**. The 1 must link with the 7, and the 7 cannot link with
the 3. The centres start at 0 and 10.

| Super-instance | Weight | Nearest centre | Joins |
|---|---|---|---|
| 0 | 1 | left | left |
| {1, 7}, at 4 | 2 | left | left |
| 3 | 1 | left, but the 7 is there | right |
| 12 | 1 | right | right |
"""

# %% [markdown]
r"""
The centres move to (0 + 2 · 4) / 3 = 2.67 and (3 + 12) / 2 = 7.5, and the next pass changes nothing. The group got
the left centre only because its turn came first. Work out the SSE if the 3 had chosen first, then run the cell.
It tries the steps above, `"textbook"`, and also clusterlab's own `"search"`, to which we come in a moment.
"""

# %%
line = [[0], [1], [7], [3], [12]]
pairs = cl.Constraints(must_link=[(1, 2)], cannot_link=[(2, 3)])  # Pairs name rows, not values.
for algorithm in ["textbook", "search"]:
    model = cl.COPKMeans(2, algorithm=algorithm, init=[[0], [10]], n_init=30, random_state=0)
    model.fit(line, constraints=pairs)
    print(f"{algorithm:9} {model.labels_}  SSE {model.inertia_:.2f}")

# %% [markdown] tags=["slide"]
r"""
## The greedy pass, and its dead end

Step through the textbook method. A point for which every cluster is closed is at a **dead end**.
"""

# %% tags=["more"]
cl.labs.cop_steps()

# %% [markdown]
r"""
**Predict, then drag.**

1. Which centre is nearest to point 6, and which will it join?
   <details><summary>Answer</summary>The left one is nearest, but point 2 got there first and cannot link with it. So 6 joins the right one.</details>
2. The first pass succeeds. After the update, point 7 is nearer to the right centre. What happens to point 9 in the second pass?
   <details><summary>Answer</summary>Point 5 closes the left cluster to it, and point 7 closes the right one. The pass never takes a choice back, so it fails. Yet the pairs can all be kept: the first pass did so.</details>
3. Choose the algorithm `search`. Then use the Cannot-link tool on points 5 and 7. Can any method keep all the pairs now?
   <details><summary>Answer</summary>Not with two clusters. Points 5, 7 and 9 all avoid each other, so they need three. This is <em>impossible</em>, which is a different thing from a dead end.</details>
"""

# %% [markdown]
r"""
Call a clustering **legal** if it keeps every pair. Keeping cannot-links is the same problem as colouring a map so that neighbours differ, with clusters for colours.
From k = 3 up, no known method is quick on every input. clusterlab's default, `algorithm="search"`, first looks
hard for any legal clustering, and from there makes only legal moves that lower the SSE. When a point wants a cluster
that a partner holds, the two may trade places. Each further attempt (`n_init`) shakes the best clustering so far
and improves it again. That is how the search beat the textbook on our five points.
"""

# %% [markdown] tags=["slide"]
r"""
## The lab

The slider adds pairs, drawn at random and answered from the true classes. One such sample is a **draw**.
"""

# %% tags=["more"]
cl.labs.constraints()

# %% [markdown]
r"""
**Predict, then drag.**

1. k-means cannot separate two moons. Will enough pairs bring the NMI near to 1?
   <details><summary>Answer</summary>Yes, but see how: points change colour one at a time, as a pair reaches them. The caption shows that by then nearly every point is in a pair. The method has learnt nothing about moons.</details>
2. Choose the method `textbook`, and drag from left to right, with a few seeds. Does it fail most with few pairs, with some, or with many?
   <details><summary>Answer</summary>With some. A few pairs seldom get in each other's way, though one unlucky pair is enough. Very many join the points into a few large groups, which leaves little to get wrong.</details>
3. Go back to COP-k-Means, choose the data `iris`, and tick **race**. It adds two rivals, which you will meet below. Why does each curve have a band?
   <details><summary>Answer</summary>The score depends on which pairs happened to be drawn. Each curve is the mean of five draws, and its band is the range in which the mean of many more draws probably lies (the 95% interval). Where bands overlap widely, the race has no winner.</details>
"""

# %% [markdown]
r"""
### One more pair can do harm

Even a true pair can lower the score. Below, the classes are {0, 1, 2, 9} and {7, 8, 10, 11}, so k-means gets only
the 9 wrong. Now tell it, truly, that the 9 and the 7 cannot link.
"""

# %%
values, classes = [[0], [1], [2], [9], [7], [8], [10], [11]], [0, 0, 0, 0, 1, 1, 1, 1]
for name, pairs in [("no pair ", None), ("one pair", cl.Constraints(cannot_link=[(3, 4)]))]:
    labels = cl.COPKMeans(2, random_state=0).fit_predict(values, constraints=pairs)
    print(name, labels, f" NMI {cl.metrics.nmi(classes, labels):.2f}")

# %% [markdown]
r"""
The pair says that one of the two must leave, but not which. Moving the 7 costs less, so now two points are wrong.
Pairs help on average, not one by one. Never judge a method by a single draw.
"""

# %% [markdown] tags=["slide"]
r"""
## Soft constraints: PCK-Means

People make mistakes. A **soft** constraint may be broken, for a fine $w$. PCK-Means, for *pairwise
constrained* k-means, lowers

$$J = \tfrac12 \sum_{i=1}^{n} \lVert x_i - \mu_{c_i} \rVert^2 + w \cdot (\text{number of broken pairs})$$

where $c_i$ is the cluster of point $x_i$, and $\mu_{c_i}$ its centre. Points take turns: each joins the cluster
in which its own error plus its own fines is least. Then the centres move to the means.
"""

# %% [markdown]
r"""
**By hand.** Take centres at 0 and 10, and a point at 4 that must link with a point on the right. Staying left costs
$\tfrac12 \cdot 4^2 + w = 8 + w$, and going right costs $\tfrac12 \cdot 6^2 = 18$. So it obeys the pair if $w$ is above 10. A point at 1 would
need a fine above 40. A soft pair sways the doubtful points, and loses the argument where the data is clear.

With $w = 0$ this is k-means, and a huge $w$ makes the pairs as good as hard. No move raises $J$, so the loop stops.
In clusterlab $w$ is the parameter `penalty`. By default it is set from the spread of the data, lower if the pairs contradict each
other. If you trust some pairs more than others, give them `weights`, which multiply their fines.

Three relatives let the data set each fine, so that a badly broken pair costs more. All the distances in
this table are squared.

| Method | A broken must-link costs | A broken cannot-link costs |
|---|---|---|
| `PCKMeans` | $w$ | $w$ |
| `CVQE` | the distance between the two centres | the distance from their centre to the next nearest centre |
| `LCVQE` | the mean distance from each point to its partner's centre | the distance from the point that is farther from their centre to its next nearest centre |
| `MPCKMeans` | the distance between the two points | the largest distance in the data, less that between the two points |

CVQE stands for constrained vector quantisation error, an engineer's name for the SSE with fines. It sends every point to
its nearest centre, and then reconsiders each broken pair on its own, trying all $k^2$ ways to place its two ends. LCVQE,
the *linear* one, tries at most three. MPCK-Means also learns a *metric*, as you will see below.
"""

# %% [markdown] tags=["slide"]
r"""
## Hard against soft

The 150 irises of chapter 0, with one answer in twenty wrong. Red lines are pairs that the method chose to break.
"""

# %% tags=["more"]
cl.labs.constraints("iris", method=["PCK-Means", "COP-k-Means", "CVQE"], wrong=0.05)

# %% [markdown]
r"""
**Predict, then drag.**

1. Why does the curve of COP-k-Means sink, and then stop? Choose that method and drag to the right to see.
   <details><summary>Answer</summary>It obeys every wrong answer, and one wrong must-link drags a whole group along. Later the answers contradict each other, and no legal clustering is left. The lab draws the chain to blame.</details>
2. With PCK-Means and 300 pairs, are the broken pairs a sign of failure?
   <details><summary>Answer</summary>No. Compare the count of broken pairs with the caption: most of them are the wrong answers, outvoted by the data and by the other pairs. They are the ones to ask again.</details>
3. Set **wrong answers** to 0. Does softness cost much when every answer is right?
   <details><summary>Answer</summary>Very little on this data. Choose hard constraints for rules that must hold, and soft ones for opinions.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Three places for a constraint

| On | Example | In clusterlab |
|---|---|---|
| **instances** | pairs, listed or made by a rule: "must-link if within ε" | `Constraints`, `Constraints.from_distances` |
| **clusters** | no van takes more than 100 parcels | `min_cluster_size`, `max_cluster_size` |
| **the similarity measure** | a step across the stripes counts for more than a step along them | `MPCKMeans` learns the distance |
"""

# %% tags=["more"]
moons, parcels, stripes = (cl.datasets.load(name, n_samples=300) for name in ["moons", "unequal", "stripes"])
near = cl.Constraints.from_distances(moons.X, must_within=0.45)
answers = cl.Constraints.sample(stripes.y, 100, random_state=0)  # A draw of 100 pairs.
plain, capped = cl.COPKMeans(2, random_state=0), cl.COPKMeans(3, max_cluster_size=100, random_state=0)
learner = cl.MPCKMeans(3, metric="full", random_state=0)
results = {
    "must-link within 0.45": (moons.X, plain.fit_predict(moons.X, constraints=near)),
    "at most 100 each": (parcels.X, capped.fit_predict(parcels.X)),
    "a learnt distance": (stripes.X, learner.fit_predict(stripes.X, constraints=answers)),
}
cl.plots.panels(results)

# %% [markdown]
r"""
On the left, closure turns the rule into single linkage (chapter 3), with the same weakness: too
generous an ε chains everything into one group. In the middle, the limit overrules the natural clusters, as it should if
the vans are full.

On the right are the stripes that defeated k-means in chapter 2. MPCK-Means gives each feature $f$ a weight $a_f$, and
in place of $\lVert x - \mu \rVert^2$ it uses

$$\sum_{f=1}^{d} a_f \, (x_f - \mu_f)^2$$

After each update it sets $a_f$ to one over the variance of that feature within the clusters, with a correction for the
broken pairs. So a feature in which the clusters are narrow counts for more. It is standardising, but by the spread inside
a cluster instead of that of all the points. With `metric="full"` it can weigh slanting directions in the same way, as the
stripes need. A learnt distance applies to every point, whether or not a pair mentions it.
"""

# %% [markdown] tags=["slide"]
r"""
## Where it fails

The pairs came from the true classes, so scoring the points in them is marking an exam that we helped to write.
Score the **untouched** points too: those that no pair mentions. `cl.experiments.run` draws pairs, fits and scores
for us, here eight times at each count.
"""

# %% tags=["more"]
moons = cl.datasets.load("moons", n_samples=400)
quick = {"COP-k-Means": cl.COPKMeans(2, n_init=1)}
runs = cl.experiments.run(quick, [moons], range(0, 501, 100), repeats=8, store=False, progress=False)
cl.plots.mean_curves(runs, "nmi", ["all", "untouched"])

# %% [markdown]
r"""
A draw is *uniform* when every pair of points is as likely as any other. With many classes it holds few must-links, so
later chapters also use *balanced* draws, with half of each kind.

On all points the method seems to master the moons. On the untouched ones it has hardly moved. They simply join the
nearest centre, so their border is as straight as ever, and the same goes for any new point. Pairs cannot give k-means
a shape that it does not have. Chapters 13 and 14 use pairs to learn a new space, in which it does.

## What it costs

With $m$ pairs, one round of PCK-Means or of the greedy pass takes time $n \cdot k \cdot d + m$, hardly more than
k-means. CVQE adds $k^2$ for each broken pair. Memory grows with the points plus the pairs, provided that you keep the
groups and never list all that they imply: one group of 10,000 points implies 50 million must-links.
"""

# %% [markdown] tags=["slide"]
r"""
## Real data: the wines

178 wines from three grape varieties, with 13 chemical measurements each, in their raw units.
"""

# %% tags=["more"]
methods = {
    "COP-k-Means": cl.COPKMeans(3, n_init=1),
    "PCK-Means": cl.PCKMeans(3, n_init=1),
    "MPCK-Means": cl.MPCKMeans(3, n_init=1),
}
runs = cl.experiments.run(methods, ["wine"], range(0, 151, 50), repeats=10, store=False, progress=False)
cl.plots.mean_curves(runs, "nmi", ["all", "untouched"])

# %% [markdown]
r"""
One feature, proline, is measured in hundreds and drowns the other twelve. Under that distance a hundred answers do
little for COP-k-Means and PCK-Means. MPCK-Means is far ahead before the first answer, because it rescales the
features, and the taster then lifts it to an NMI of about 0.9, mostly on the wines that were tasted.
Get the distance right first, and spend answers second.

## Exercises

Write each function in its cell, run that cell, then run the check below it.
`must_link` and `cannot_link` are arrays with one pair of row numbers to a row, so `for i, j in must_link` visits
them. Either may be empty, and a pair holds in both directions.

### 1. Count the broken pairs (easy)

Return how many of the pairs `labels` breaks, of both kinds together.
"""


# %%
def count_broken(labels, must_link, cannot_link):
    ### BEGIN SOLUTION
    apart = sum(labels[i] != labels[j] for i, j in must_link)
    return apart + sum(labels[i] == labels[j] for i, j in cannot_link)
    ### END SOLUTION


# %%
cl.check("09.count_broken", count_broken)

# %% [markdown]
r"""
### 2. Closure (medium)

Return a group number for each of `n` points. Two points share a number exactly when a chain of must-links joins
them. Start with `np.arange(n)`, and let each must-link merge two whole groups.
"""


# %%
def groups(n, must_link):
    ### BEGIN SOLUTION
    group = np.arange(n)
    for i, j in must_link:
        group[group == group[j]] = group[i]
    return group
    ### END SOLUTION


# %%
cl.check("09.groups", groups)

# %% [markdown]
r"""
### 3. The greedy pass (medium)

In row order, give each point the number of the nearest centre that no cannot-link partner has taken so far. Return
the labels. At a dead end, stop there, and leave -1 for that point and for all after it.
"""


# %%
def greedy_pass(X, centers, cannot_link):
    ### BEGIN SOLUTION
    labels = np.full(len(X), -1)
    for i, x in enumerate(X):
        closed = [labels[a + b - i] for a, b in cannot_link if i in (a, b)]
        choices = [c for c in np.argsort(np.sum((centers - x) ** 2, axis=1)) if c not in closed]
        if not choices:
            break
        labels[i] = choices[0]
    return labels
    ### END SOLUTION


# %%
cl.check("09.greedy_pass", greedy_pass)

# %% [markdown]
r"""
### 4. Your own PCK-Means (hard)

Use the fine $w = 2$. Start with `X[:k].copy()` as centres, and give every point its nearest. Then repeat, until a
whole pass changes no label:

1. Move each centre to the mean of its points. The centre of an empty cluster stays where it is.
2. In row order, give each point the cluster with the least cost: half its squared distance to the centre, plus $w$ for each of its
   pairs that would be broken. Change its
   label at once, so that later points see it.

Return the labels. It is quicker if you list each point's partners once, before the loop.
"""


# %%
def pck_means(X, k, must_link, cannot_link):
    ### BEGIN SOLUTION
    fines = np.zeros((len(X), len(X)))  # Sharing a cluster with a must-link partner saves a fine.
    for links, fine in [(must_link, -2), (cannot_link, 2)]:
        for i, j in links:
            fines[i, j] = fines[j, i] = fines[i, j] + fine
    centers = X[:k].copy()
    labels = np.sum((X[:, None] - centers) ** 2, axis=2).argmin(axis=1)
    while True:
        for c in np.unique(labels):
            centers[c] = X[labels == c].mean(axis=0)
        errors, before = np.sum((X[:, None] - centers) ** 2, axis=2) / 2, labels.copy()
        for i in range(len(X)):
            labels[i] = np.argmin(errors[i] + np.bincount(labels, fines[i], k))
        if np.array_equal(labels, before):
            return labels
    ### END SOLUTION


# %%
cl.check("09.pck_means", pck_means)

# %% [markdown]
r"""
Now your function can drive the lab. Tick **race** to run it against the library. Then try other fines: 0.5
and 10, say. Which is best with no wrong answers, and which with many?
"""

# %%
cl.labs.constraints("iris", method=pck_means)

# %% [markdown]
r"""
<details><summary>Answer</summary>About 0.5 in both cases. With many wrong answers, a fine of 10 is far worse than no pairs at all. It does not win even with none, since a point that is tied to a misplaced partner can no longer leave on its own.</details>

### 5. Trading places (hard)

`labels` breaks no cannot-link. Move `point` to the cluster `target` without breaking one: its partners in
`target` must cross to the cluster that it left, then their partners there must cross too, and so on. Nobody else
moves. Return the new labels. This is a **Kempe chain**, the move with which the search gets round a partner.
"""


# %%
def trade_places(labels, cannot_link, point, target):
    ### BEGIN SOLUTION
    both, chain = labels[point] + target, [point]
    for i in chain:  # The list grows as we go.
        partners = [a + b - i for a, b in cannot_link if i in (a, b)]
        chain += [j for j in partners if labels[j] == both - labels[i] and j not in chain]
    traded = labels.copy()
    traded[chain] = both - labels[chain]
    return traded
    ### END SOLUTION


# %%
cl.check("09.trade_places", trade_places)

# %% [markdown] tags=["slide"]
r"""
## Recap

- Constraints bear on instances, on clusters or on the similarity measure.
- Must-links chain into groups. A cannot-link separates two whole groups, and does not chain.
- Hard constraints suit rules. The greedy pass can fail where a legal clustering exists.
- Soft constraints suit opinions, because the data can outvote a wrong answer.
- Average over draws of the pairs, and score the untouched points too.
"""

# %% [markdown]
r"""
Next, [chapter 10](10_seeds.ipynb) gives a few points their class outright. The core track goes on at
[chapter 12](12_perceptrons.ipynb).

## References

- Wagstaff, Cardie, Rogers and Schrödl, "Constrained k-means clustering with background knowledge", *ICML*, 2001.
- Basu, Banerjee and Mooney, "Active semi-supervision for pairwise constrained clustering", *SDM*, 2004, for PCK-Means.
- Bilenko, Basu and Mooney, "Integrating constraints and metric learning in semi-supervised clustering", *ICML*, 2004.
- Davidson and Ravi, "Clustering with constraints: feasibility issues and the k-means algorithm", *SDM*, 2005, for CVQE.
- Pelleg and Baras, "K-means with large and noisy constraint sets", *ECML*, 2007, for LCVQE.
- Han, Kamber and Pei, *Data Mining*, 3rd edition, Elsevier, 2012, for the kinds of constraint.
- The wines are Forina and colleagues' data from the UCI repository, which comes with scikit-learn.
"""
