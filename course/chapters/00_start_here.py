# %% [markdown] tags=["slide"]
r"""
# 0 · Start here

**Can a computer find the groups in data that nobody has labelled? And if it finds the wrong ones, how little do
you have to tell it?**
"""

# %% [markdown]
r"""
Finding such groups is called **clustering**. In the next ten minutes you will steer three very different ways of
doing it, with your own hand. You need not understand them yet. That is what the other chapters are for.

| | |
|---|---|
| **You will learn to** | use a lab; read its score; see what a few hints can do |
| **You need** | nothing. Later chapters use a little Python and NumPy |
| **Time** | 10 minutes |

**Choose Run ▸ Run All Cells in the menu now**, and read on. The very first run takes a little longer than later ones.
If no picture appears below, run `clusterlab doctor` in a terminal.
"""

# %%
import clusterlab as cl

# %% [markdown] tags=["slide"]
r"""
## Follow the crowd

**DBSCAN** joins points that lie in a crowd. *epsilon* says how near a neighbour must be, and *MinPts* how many make
a crowd. Drag epsilon.
"""

# %% tags=["more"]
cl.labs.dbscan()

# %% [markdown]
r"""
Each colour is a **cluster**, and grey crosses belong to none. The method sees only the positions. We happen to know the
true groups, or **classes**, so we can mark its work: **NMI** is 1 when the clusters match them and 0 when they say nothing about
them. The curve shows the NMI for every epsilon, and the upright line is where you are.

Every lab has the same buttons. Of the three at the left, the middle one is **Play**, which runs the main slider from end
to end, and the others go one step. **True classes** shows the classes until you press it again. **Reset** brings back
the opening picture. Where chance plays a part, a box named *seed* deals another hand.

After each lab come some questions. Decide on your answer first, then try it, and only then unfold ours: a wrong guess
is the one that you remember. If the curve gives too much away, **Lecture** hides it.

**Predict, then drag.**

1. What happens to the face when epsilon is far too large?
   <details><summary>Answer</summary>The circle spans the gaps, so eyes, mouth and outline melt into one cluster. NMI falls to 0.</details>
2. Press Reset. Drag across the picture to give the face a nose. Will DBSCAN find it without being told?
   <details><summary>Answer</summary>Yes, if you paint it thickly and it touches nothing else. Nobody tells DBSCAN how many clusters to look for.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Give it hints

You may not know the groups, yet be able to say of two points "these go together" (a **must-link**) or "these do
not" (a **cannot-link**). Drag *constraints* to hand out more such pairs.
"""

# %% tags=["more"]
cl.labs.constraints()

# %% [markdown]
r"""
Solid lines are must-links, and dashed ones cannot-links. This method, **COP-k-Means**, likes round clusters, so left alone it cuts straight across the two moons. But it obeys
every pair.

**Predict, then drag.**

1. There are 120 points. Will 12 pairs repair the moons? 48? 240?
   <details><summary>Answer</summary>It takes about as many pairs as points, or more. A pair moves the two points that it names, but their neighbours do not follow.</details>
2. Set constraints to 0. The tip of each moon has the wrong colour. Click a point there, and then one in the middle of the same moon, to make a must-link. How many points change?
   <details><summary>Answer</summary>One or two. The method obeys your must-link without learning anything from it.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Let it learn from the hints

**S3C2** trains a neural network to redraw the data so that must-links lie close. Points closer than the *threshold T*
in that drawing count as "the same".
"""

# %% tags=["more"]
moons = cl.datasets.load("moons", n_samples=300)
cl.labs.s3c2(moons, n_constraints=60)

# %% [markdown]
r"""
S3C2 has two networks. *LabNet* makes the drawing in the middle panel, and *CluNet* then gives out the clusters that you
see on the left. Hover over a point to find it in both. The moons have been pulled apart, with far fewer pairs than points.

**Predict, then drag.**

1. What if T is so large that all points count as the same?
   <details><summary>Answer</summary>Everything collapses into one cluster. A good T lies in the valley between the two humps at the lower right: above the distances within a group, below those between groups.</details>
2. Press Reset, and lower *constraints*. How few pairs can it manage with?
   <details><summary>Answer</summary>A few dozen are usually enough, and it depends on which were drawn: change the seed and see. Unlike COP-k-Means, the network carries each hint over to the points nearby.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Real flowers

150 irises of three species, with four measurements each. `iris.X` holds the measurements and `iris.y` the
species. Two species overlap. Can pairs tell them apart?
"""

# %% tags=["more"]
iris = cl.datasets.load("iris")
lab = cl.labs.constraints(iris.X, iris.y)
lab

# %% [markdown]
r"""
Four measurements do not fit on a screen, so *view* picks a way to look at them: two of the measurements, or two
*components*, which blend all four. Whatever a lab shows, Python can have: move the slider, then run the next cell
again (click it and press Shift+Enter).
"""

# %%
print(lab.constraints, f"NMI {cl.metrics.nmi(iris.y, lab.labels):.3f}")

# %% [markdown]
r"""
Behind the labs is an ordinary library, which you can go on using after the course:
"""

# %%
pairs = cl.Constraints.sample(iris.y, 100, random_state=0)
alone = cl.KMeans(n_clusters=3, random_state=0).fit(iris.X)
guided = cl.GuidedClustering(n_clusters=3, random_state=0).fit(iris.X, constraints=pairs)
print(f"flowers grouped rightly with no hints: {cl.metrics.accuracy(iris.y, alone.labels_):.0%}")
print(f"with 100 pairs: {cl.metrics.accuracy(iris.y, guided.labels_):.0%}")

# %% [markdown] tags=["slide"]
r"""
## Where next

By the end you will have written the heart of all three methods yourself. ★ marks the core track.

| Part | Chapters |
|---|---|
| Points alone | [1 distances and scores](01_distances_and_scores.ipynb) ★ · [2 k-means](02_kmeans.ipynb) ★ · [3 hierarchies](03_hac.ipynb) ★ · [4 DBSCAN](04_dbscan.ipynb) ★ · [5 STING](05_sting.ipynb) ★ · [6 Chameleon](06_chameleon.ipynb) ★ · [7 spectral](07_spectral.ipynb) · [8 soft clusters](08_soft_clusters.ipynb) |
| With hints | [9 constraints](09_constraints.ipynb) ★ · [10 seeds](10_seeds.ipynb) · [11 factorisation](11_factorisation.ipynb) |
| With networks | [12 perceptrons](12_perceptrons.ipynb) ★ · [13 LabNet](13_labnet.ipynb) ★ · [14 CluNet](14_clunet.ipynb) ★ |
| With you | [15 feedback](15_feedback.ipynb) · [16 your own data](16_your_own_data.ipynb) ★ |
"""

# %% [markdown]
r"""
Go on to [chapter 1](01_distances_and_scores.ipynb).

The irises were measured by Anderson (1935) and published by Fisher (1936). DBSCAN is by Ester, Kriegel, Sander and Xu
(1996), COP-k-Means by Wagstaff, Cardie, Rogers and Schrödl (2001), and S3C2 by Śmieja, Struski and Figueiredo (2020).
"""
