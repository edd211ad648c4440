# %% [markdown] tags=["slide"]
r"""
# 14 · CluNet and S3C2

**Someone answers 300 questions of "same or different?". Can you sort 1,800 handwritten digits into ten piles?**
"""

# %% [markdown]
r"""
LabNet has turned a few answers into a guess for every pair. Some of the guesses are wrong, and together they
contradict each other, so no clustering can obey them all. **CluNet**, the clustering network, looks for the one that
disobeys fewest. The two networks together are **S3C2**: Semi-Supervised Siamese Classifiers for Clustering.

| | |
|---|---|
| **You will learn to** | compute the misclassification loss; say when clusters merge; explain why there are two stages; cluster unseen points; question a published score; rebuild S3C2 in PyTorch |
| **You need** | chapter 13; softmax from chapter 12; NMI, ARI and the Rand index from chapter 1 |
| **Time** | 55 minutes, and 40 for the exercises |
"""

# %%
import numpy as np

import clusterlab as cl
from clusterlab.neural.backend import torch

# %% [markdown] tags=["slide"]
r"""
## The idea

1. Train LabNet on the given pairs, then freeze it.
2. Let it label **every** pair: must-link where $d^2 < T$.
3. Train CluNet to sort the points so that it agrees with as many of those labels as it can.
"""

# %% tags=["more"]
smiley = cl.datasets.load("smiley", n_samples=300)
pairs = cl.Constraints.sample(smiley.y, 90, balanced=True, random_state=0)
model = cl.S3C2(n_clusters=4, random_state=0).fit(smiley.X, constraints=pairs)
stages = {
    "the data": (smiley.X, None),
    "LabNet's embedding": (model.embedding_, model.labels_),
    "CluNet's clusters": (smiley.X, model.labels_),
}
cl.plots.panels(stages)

# %% [markdown]
r"""
90 answers became labels for all 44,850 pairs. No centre and no straight border could separate this face from its
eyes, but a network can. The embedding has 16 outputs, so the middle panel shows only its first two principal components, and
groups that seem to touch there may be far apart.

CluNet is Siamese too. It reads the **original** features, not the embedding, and ends in a softmax with one output
for each cluster. LabNet is only its teacher, and is not needed once the training is over.
"""

# %% tags=["slide"]
cl.plots.siamese(model.clunet_)

# %% [markdown] tags=["slide"]
r"""
## The mathematics

Let $p_c(x)$ be CluNet's probability that $x$ belongs to cluster $c$, out of $k$. If $x$ and $y$ each draw a cluster
by these odds, the chance that they draw the same one is

$$s = \sum_{c=1}^{k} p_c(x)\, p_c(y)$$

The **misclassification loss** is the chance of getting the pair wrong:

$$\ell = \begin{cases} 1 - s & \text{for a must-link} \\ s & \text{for a cannot-link} \end{cases}$$

Training lowers $L$, the mean of $\ell$ over all $n^2$ ordered pairs. In the end, $x$ joins the cluster with the largest $p_c(x)$.
"""

# %% [markdown]
r"""
Three things follow from the formula.

- **Names do not matter.** Renumber the clusters, and every $s$ stays the same. That is why pairs are enough.
- **It pays to be sure.** The $n^2$ pairs include each point with itself, a must-link, and $s = 1$ needs all the
  probability on one cluster. Once every point is sure, $L$ is simply the share of pairs that are wrong.
- **No pair can cost more than 1.** The cross-entropy of chapter 12 has no such limit. With a teacher who makes
  mistakes, it is good that the many right labels can outvote the few wrong ones.

The pairs that a person gave keep their true labels, and clusterlab adds their mean loss with a weight of 0.1.
"""

# %% [markdown] tags=["slide"]
r"""
## By hand

LabNet puts A, B, C and D at **0, 0.2, 0.9 and 1.2**, and T = 0.3. CluNet has two clusters, and at present gives the first
the probabilities **0.9, 0.8, 0.3 and 0.1**.

| Pair | $d^2$ | Label | $s$ | $\ell$ |
|---|---|---|---|---|
| A, B | 0.04 | must-link | 0.9 · 0.8 + 0.1 · 0.2 = 0.74 | 0.26 |
| A, C | 0.81 | cannot-link | 0.9 · 0.3 + 0.1 · 0.7 = 0.34 | 0.34 |
| C, D | 0.09 | must-link | 0.3 · 0.1 + 0.7 · 0.9 = 0.66 | 0.34 |
"""

# %% [markdown]
r"""
Do the other three pairs on paper, and run the cell to compare. Then raise T to 1.2 in your head. How many of the six
labels does the clustering {A, B} {C, D} now break? How many does one big cluster break?

<details><summary>Answer</summary>Only A, D is still a cannot-link. The two clusters break three labels, and one big cluster breaks one. So the big cluster wins.</details>
"""

# %%
h = {"A": 0, "B": 0.2, "C": 0.9, "D": 1.2}
p = {"A": [0.9, 0.1], "B": [0.8, 0.2], "C": [0.3, 0.7], "D": [0.1, 0.9]}
for a, b in ["AB", "AC", "AD", "BC", "BD", "CD"]:
    squared, s = (h[a] - h[b]) ** 2, np.dot(p[a], p[b])
    print(f"{a}, {b}:  d² = {squared:.2f}   s = {s:.2f}   loss = {1 - s if squared < 0.3 else s:.2f}")

# %% [markdown] tags=["slide"]
r"""
## The lab

One LabNet serves every stop of the slider T. Each stop has a CluNet of its own.
"""

# %% tags=["more"]
cl.labs.s3c2()

# %% [markdown]
r"""
**Predict, then drag.**

1. The lower chart shows $d^2$ for pairs of the same class and of different classes. Where would you cut it?
   <details><summary>Answer</summary>In the valley between the two heaps. The NMI curve above is high all across that valley, so T need not be exact.</details>
2. Drag T to the right end. You asked for four clusters. How many will you get?
   <details><summary>Answer</summary>One. Every pair is now a must-link, so one big cluster breaks none of LabNet's labels. <code>n_clusters</code> is only an upper limit.</details>
3. Drag T to the left end, where most pairs of one class are called cannot-link too. Will that be as bad?
   <details><summary>Answer</summary>No: you still get four clusters. Four of equal size would part the most pairs, so CluNet tends to even out the sizes, and may cut up the large ring. The given pairs and the remaining must-links are all that guides the cuts.</details>
4. Press Reset and lower the constraints to 8. Can some other T make up for the lost pairs?
   <details><summary>Answer</summary>No. The two heaps now overlap, so every cut makes many mistakes. CluNet can outvote scattered mistakes of its teacher, but not a wrong idea.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Where it fails

Merging two groups mends the must-links between them and breaks the cannot-links. So **two groups merge once more
than half of the pairs between them are must-links.** A large T ends in another kind of **collapse**, into one cluster.
"""

# %% tags=["more"]
results = {}
for T in [0.1, 1.2, 10]:
    other = model.with_threshold(smiley.X, T)  # LabNet is not trained again.
    results[f"T = {T}: {other.must_link_share_:.0%} must-links"] = smiley.X, other.labels_
cl.plots.panels(results)

# %% [markdown]
r"""
You can see this coming without true labels. With $k$ clusters of equal size, one pair in $k$ belongs together, and
somewhat more if the sizes differ. A `must_link_share_` far above that is a warning. The default, `threshold="auto"`,
aims a little below $1/k$, since too small a T does less harm than too large a one.

There are two more ways to fail. Like k-means, CluNet can end in a local optimum, so on small tables clusterlab trains four
at once and keeps the lowest loss. And whatever LabNet confuses, CluNet learns to confuse as well.

## What it costs

Nobody visits all $n^2$ pairs. Each step draws a batch of $b$ points, runs the network $b$ times, and gets $b^2$ pairs
from that. So the cost of a step does not depend on $n$, and only embedding and labelling the points grow with it.
The 60,000 pictures of MNIST take seconds.
"""

# %% [markdown] tags=["slide"]
r"""
## Real data: why two stages?

Could CluNet not learn from the given pairs directly? It would then hear nothing about most of the points. Three rivals
of S3C2 each fill that gap in another way.

| Method | What it does with the points that are in no pair |
|---|---|
| `CluNet` alone | nothing |
| `DGraph` | labels pairs as S3C2 does, but by their distance in pixels |
| `DCPR` | asks each point to be sure of its cluster, and the clusters to be of even size |
| `IDEC` | learns a short code from which each picture can be redrawn, and clusters the codes (chapter 15) |
"""

# %% [markdown]
r"""
All get the same 300 pairs among the first 1,200 digits. We score them on the others, which they have never seen. For
a network, clustering an unseen point is one call of `predict`; HAC or DBSCAN would have to start again.
"""

# %% tags=["slide"]
digits = cl.datasets.load("digits")  # For MNIST, which downloads 12 MB: cl.datasets.load("mnist")
X, y, X_new, y_new = digits.X[:1200], digits.y[:1200], digits.X[1200:1800], digits.y[1200:1800]
answers = cl.Constraints.sample(y, 300, balanced=True, random_state=1)
fitted = {"k-means, no pairs": cl.KMeans(10, random_state=1).fit(X)}
for method in [cl.CluNet, cl.DGraph, cl.DCPR, cl.IDEC, cl.S3C2]:
    fitted[method.__name__] = method(10, random_state=1).fit(X, constraints=answers)
for name, each in fitted.items():
    score = cl.metrics.nmi(y_new, each.predict(X_new))
    print(f"{name:18} NMI {score:.2f}   {len(set(each.labels_))} clusters")

# %% [markdown]
r"""
CluNet alone does worse than k-means with no pairs at all. Its task has ten classes, and a cannot-link says very
little about them: it rules out one cluster of ten. And half of our pairs are must-links, so a few large clusters already satisfy most of the 300,
and descent settles there.
LabNet's task has two classes, same and different, and each answer is a full example of it. So S3C2 **solves the
easy problem first**, and uses the result to make the hard one fully labelled.

The gaps among S3C2, `DGraph` and `IDEC` are smaller, and their order can change with the draw. Change `random_state`
before you believe a ranking. Here are S3C2's ten piles of unseen digits, twelve from each:
"""

# %% tags=["slide"]
piles = fitted["S3C2"].predict(X_new)
sheets = {}
for c in np.unique(piles):
    twelve = np.resize(X_new[piles == c], (3, 4, *digits.image_shape))
    spaced = np.pad(twelve, [(0, 0), (0, 0), (1, 1), (1, 1)])
    sheets[f"cluster {c}"] = np.vstack([np.hstack(row) for row in spaced])
cl.plots.images(list(sheets.values()), list(sheets))

# %% [markdown]
r"""
A cluster's number is not its digit: nobody ever named one. To keep the model, call its `save("digits.safetensors")`,
and later `cl.S3C2.load("digits.safetensors")`.
"""

# %% [markdown] tags=["slide"]
r"""
## How many pairs, and which score?

Do's thesis (2020) runs S3C2 on Iris with more and more pairs. Here is a small version of that experiment.
"""

# %% tags=["more"]
counts = [10, 60, 160]
runs = cl.experiments.run([cl.S3C2], ["iris"], counts, 4, sampler="balanced", store=False, progress=False)
cl.plots.mean_curves(runs, ["nmi", "ari", "rand"]).update_yaxes(range=[0.5, 1.02])

# %% [markdown]
r"""
All three scores are highest with the most pairs. With few, much depends on which were drawn, so the bands are wide.
The Rand index looks best because two pairs in three are from different species, and most of those are easy. So never
compare one method's Rand index with another's NMI.

The thesis reports a mean Rand index **above 0.996** at every count from 30 pairs up. What would that take?
"""

# %%
iris = cl.datasets.load("iris")
almost = iris.y.copy()
almost[70] = 2
print(f"One wrong flower: Rand {cl.metrics.rand(iris.y, almost):.4f}")
untouched = cl.experiments.summarize(runs, "rand", "untouched", by=["count"])
for count, mean in zip(counts, untouched["mean"], strict=True):
    print(f"{count:3} pairs: Rand {mean:.3f} on the untouched flowers")

# %% [markdown]
r"""
One wrong flower in 150 already falls short. So most runs would have to be perfect, even with 30 pairs, which
mention at most 60 flowers. But two of the species overlap, and on the **untouched**
flowers, those in no pair, we are not close. There the score hardly rises with the count. So most of the rise in the
curves above comes from flowers that the pairs mention.

We cannot tell where the difference comes from, because the thesis does not say which flowers or pairs it scored. One
guess is the training pairs themselves, which a network can learn by heart. The lesson is for your own reports: say how
the pairs were drawn and what was scored, and score something that the method was not told.

`clusterlab reproduce iris`, in a terminal, runs all 120 fits with the thesis's settings and with ours.
`clusterlab reproduce mnist` does the large experiment. The results are in the project's `docs/reproductions/`.

## Exercises

`P` has one row of cluster probabilities for each point. `H` is LabNet's embedding.

### 1. The chance of meeting (easy)

Return the table of shape (n, n) that holds $s$ for every two points. One matrix product is enough.
"""


# %%
def together(P):
    ### BEGIN SOLUTION
    return P @ P.T
    ### END SOLUTION


# %%
cl.check("14.together", together)

# %% [markdown]
r"""
### 2. The misclassification loss (easy)

Return the loss $\ell$ of each pair. `s` and `must` are tensors, and `must` is 1 for a must-link and 0 for a
cannot-link. Plain arithmetic is all that you need, and works on NumPy's arrays too.
"""


# %%
def misclassification(s, must):
    ### BEGIN SOLUTION
    return must * (1 - s) + (1 - must) * s
    ### END SOLUTION


# %%
cl.check("14.misclassification", misclassification)

# %% [markdown]
r"""
Your loss can now train the CluNets in the lab. Then experiment: if a broken must-link costs five times as much, does
the collapse come at a smaller T or a larger one?

<details><summary>Answer</summary>A smaller one. One must-link now outweighs five cannot-links, so two groups merge once more than a sixth of the pairs between them are must-links.</details>
"""

# %%
cl.labs.s3c2("iris", loss=misclassification)

# %% [markdown]
r"""
### 3. Both stages (medium)

Label the pairs from `H` and `T`, and return $L$: the mean loss over all $n^2$ pairs, each point with itself included.
"""


# %%
def clunet_loss(P, H, T):
    ### BEGIN SOLUTION
    must = np.sum((H[:, None] - H) ** 2, axis=2) < T
    return misclassification(together(P), must.astype(float)).mean()
    ### END SOLUTION


# %%
cl.check("14.clunet_loss", clunet_loss)

# %% [markdown]
r"""
### 4. Will they merge? (medium)

`first` and `second` hold the embeddings of two groups. Return `True` if, at the threshold `T`, one cluster for both has
a strictly lower loss than a cluster for each.
"""


# %%
def will_merge(first, second, T):
    ### BEGIN SOLUTION
    return np.mean(np.sum((first[:, None] - second) ** 2, axis=2) < T) > 0.5
    ### END SOLUTION


# %%
cl.check("14.will_merge", will_merge)

# %% [markdown]
r"""
### 5. CluNet without a network (hard)

`must` is a table of shape (n, n) that is `True` for a must-link, and n is at most 7. Return labels from 0 to `k - 1` that
get the fewest pairs wrong. Try them all: `itertools.product(range(k), repeat=n)` lists the candidates. How many
would there be for Iris?

<details><summary>Answer</summary>Three choices for each of 150 flowers make a number of 72 digits. That is what the network is for: its probabilities turn the search into a slope.</details>
"""


# %%
def best_labels(must, k):
    ### BEGIN SOLUTION
    from itertools import product

    candidates = map(np.array, product(range(k), repeat=len(must)))
    return min(candidates, key=lambda labels: np.sum((labels[:, None] == labels) != must))
    ### END SOLUTION


# %%
cl.check("14.best_labels", best_labels)

# %% [markdown]
r"""
## S3C2 from scratch

You now have every part. Here is the whole method on the smiley, with nothing hidden. PyTorch supplies the layers,
backpropagation (`backward`) and Adam's step.
"""


# %%
def network(inputs, outputs):
    layer, relu = torch.nn.Linear, torch.nn.ReLU()
    return torch.nn.Sequential(layer(inputs, 64), relu, layer(64, 64), relu, layer(64, outputs))


def train(net, loss, steps):
    adam = torch.optim.Adam(net.parameters(), lr=0.003)
    for _ in range(steps):
        adam.zero_grad()  # Forget the last slopes,
        loss().backward()  # find the new ones,
        adam.step()  # and move downhill.


# %% [markdown]
r"""
The two losses are those that you wrote, here and in chapter 13. Put your own in their place if you like.
"""

# %%
from clusterlab.neural.losses import contrastive_loss, misclassification_loss


def my_s3c2(X, pairs, k, T):
    X, must = torch.tensor(X).float(), torch.tensor(pairs.must).float()
    first, second = X[torch.tensor(pairs.pairs.T)]
    h, clunet = network(X.shape[1], 16), network(X.shape[1], k)
    train(h, lambda: contrastive_loss((h(first) - h(second)).norm(dim=1), must).mean(), 300)

    H = h(X).detach()  # LabNet is frozen: no blame flows back into it.
    guessed = (torch.cdist(H, H) ** 2 < T).float()

    def loss():
        P = clunet(X).softmax(dim=1)
        return misclassification_loss(P @ P.T, guessed).mean()

    train(clunet, loss, 300)
    return clunet(X).argmax(dim=1).numpy()


# %%
torch.manual_seed(0)
mine = {f"start {start}": (smiley.X, my_s3c2(smiley.X, pairs, k=4, T=0.1)) for start in (1, 2, 3)}
cl.plots.panels(mine)

# %% [markdown]
r"""
Try other seeds. Now and then a start ends in a local optimum, where one output never wins and two groups share a cluster.
`cl.S3C2` adds what makes this dependable on any data: it scales the features, draws batches, keeps the given pairs in CluNet's loss,
chooses T, and keeps the best of several starts.
"""

# %% [markdown] tags=["slide"]
r"""
## Recap

- $s = p(x) \cdot p(y)$ is the chance that two points share a cluster. CluNet lowers the expected share of wrong pairs.
- S3C2 solves "same or different?" first, and so turns a few pairs into all of them.
- Too large a T merges clusters. Watch the share of must-links.
- A network clusters unseen points, and those are the ones to score.
"""

# %% [markdown]
r"""
Next, [chapter 15](15_feedback.ipynb) lets you correct a network's clusters after you have seen them. The core track ends with
[chapter 16](16_your_own_data.ipynb).

## References

- Śmieja, Struski and Figueiredo, "A classification-based approach to semi-supervised clustering with pairwise constraints", *Neural Networks* 127, 2020.
- Do Van Viet, master's thesis on clustering with pairwise knowledge, Vietnam National University, Hanoi, 2020.
- Śmieja, Myronov and Tabor, *Knowledge-Based Systems*, 2018, for d-graph.
- Pei, Fern, Tjahja and Rosales, *ACM Transactions on Knowledge Discovery from Data*, 2016, for DCPR.
- Zhang, Basu and Davidson, *ECML-PKDD*, 2019, for IDEC with pairs.
"""
