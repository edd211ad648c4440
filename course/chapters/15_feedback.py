# %% [markdown] tags=["slide"]
r"""
# 15 · Feedback

**The program sorted your photographs by place. You wanted them by person. How do you tell it?**
"""

# %% [markdown]
r"""
Its answer was not wrong. Most data has several good clusterings, and only you know which one you need. You could hardly
have said so beforehand, but with a result in front of you it is easy: "that one belongs over there".

In chapters 9 to 14 all knowledge arrived before the run. Here a person joins in during it, in one of two ways. In
**feedback** the person looks at the result and corrects it. In **active learning** the program chooses a question and the
person answers. Either way a person's patience is short, so each answer has to move many points.

| | |
|---|---|
| **You will learn to** | work out DEC's assignments and target; correct a clustering with hints; say why similar points follow, and when they will not; choose which pairs to ask about |
| **You need** | chapter 2: k-means; chapter 9: pairs; chapter 12: networks, and the KL divergence |
| **Time** | 60 minutes, and 45 for the exercises |
"""

# %%
import numpy as np

import clusterlab as cl

# %% [markdown] tags=["slide"]
r"""
## The idea: clusters in a space that can bend

k-means can move only its centres. **Deep embedded clustering** (DEC) can move the points too: a network, the **encoder**,
turns each point into a short **code** (chapter 13 called it an embedding), and the clusters are formed among the codes.
"""

# %% tags=["more"]
digits = cl.datasets.load("digits")
X, y = digits.X[:600], digits.y[:600]
few = y < 5
steps = list(cl.DEC(5, n_components=2, tol=0, random_state=0).steps(X[few]))
first_centres = next(step for step in steps if "centers" in step.extras)
moments = {"at the start": steps[0], "after pretraining": first_centres, "after DEC": steps[-1]}
cl.plots.panels({title: (step.extras["embedding"], y[few]) for title, step in moments.items()})

# %% [markdown]
r"""
These are the digits 0 to 4, each squeezed from 64 pixels to a code of two numbers. The colours are the true digits, which DEC never sees.
It gets from left to right in three stages.

1. **Pretrain.** A second network, the **decoder**, tries to rebuild each point from its code, and both learn to lower the
   squared error. Together they are an **autoencoder**. To succeed it has to give similar points similar codes.
2. **Start.** Drop the decoder. Run k-means on the codes.
3. **Sharpen.** Train the encoder and the centres together, so that each code draws closer to its centre.

The right panel looks perfect, but zoom in: where the middle one had digits in the wrong place, the tight clumps now hide them.
"""

# %% [markdown] tags=["slide"]
r"""
## The mathematics

Point $x_i$ has the code $z_i$, and cluster $c$ the centre $\mu_c$. Their closeness is $\kappa_{ic}$, and the **soft assignment** $q_{ic}$ is cluster $c$'s share of it:

$$\kappa_{ic} = \frac{1}{1 + \lVert z_i - \mu_c \rVert^2} \qquad q_{ic} = \frac{\kappa_{ic}}{\sum_l \kappa_{il}}$$

With no labels to aim at, DEC makes its own **target** $p$, a surer copy of $q$. Here $n_c = \sum_i q_{ic}$ is the size of cluster $c$, counted in shares.

$$p_{ic} = \frac{q_{ic}^2 / n_c}{\sum_l q_{il}^2 / n_l} \qquad L = \sum_i \sum_c p_{ic} \log \frac{p_{ic}}{q_{ic}}$$
"""

# %% [markdown]
r"""
The sums over $l$ run through all $k$ clusters. Squaring favours the cluster that is already ahead, and dividing by $n_c$ keeps a big
cluster from swallowing the rest. The loss $L$ is the KL divergence of chapter 12, added up over the points.

Mind the letters, which are those of DEC's authors: $q$ is the output and $p$ the target, where chapter 12 had $p$ and $t$,
and $z$ is a code, not a neuron's sum.

We hold $p$ still for some steps of gradient descent, and then renew it.
The slope by one code is

$$\frac{\partial L}{\partial z_i} = 2 \sum_c \kappa_{ic}\, (p_{ic} - q_{ic})\, (z_i - \mu_c)$$

Read it as a force. A centre **attracts** the code if $p_{ic} > q_{ic}$, and **repels** it otherwise. Backpropagation passes
that force on to the encoder's weights.
"""

# %% [markdown] tags=["slide"]
r"""
## By hand

Three codes on a line, **0, 1, 2**, and centres at **0** and **2**. Each cell lists the left cluster, then the right. Both have the size 3/2, so dividing by it changes nothing.

| Code | $\kappa$ | $q$ | $q^2$ | $p$ | What it feels |
|---|---|---|---|---|---|
| 0 | (1, 1/5) | (5/6, 1/6) | (25/36, 1/36) | (25/26, 1/26) | held by the left centre, repelled by the right |
| 1 | (1/2, 1/2) | (1/2, 1/2) | (1/4, 1/4) | (1/2, 1/2) | nothing, as $p = q$ |
| 2 | (1/5, 1) | (1/6, 5/6) | (1/36, 25/36) | (1/26, 25/26) | the mirror image of the first |
"""

# %% [markdown]
r"""
Now suppose that you want the first point in the right-hand cluster, and simply overwrite its target with $p = (0, 1)$. Work out its slope.

<details><summary>Answer</summary>The left centre adds nothing, as the code sits on it. The right one gives 2 · 1/5 · (1 − 1/6) · (0 − 2) = −2/3. Descent goes against the slope, so the code moves to the right.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Hints

That is all that a **hint** does: it edits one row of the target, and training goes on.

| You say | The point's target becomes | (0.6, 0.3, 0.1) turns into |
|---|---|---|
| "It belongs in the third cluster" | 1 there, and 0 elsewhere | (0, 0, 1) |
| "It does not belong in the first" | 0 there, and the rest scaled up | (0, 0.75, 0.25) |
| "Swap these two" | two hints of the first kind | |

The code can move only if the encoder changes, and the encoder is shared. **So similar points come along.**
"""

# %% [markdown]
r"""
One point among hundreds would be outvoted, so a hinted point joins every batch and gets a large weight, which doubles for as
long as the hint is ignored. That is the rule `"target"`, clusterlab's default.

Dudarin, Tronin and Yarushkina, whose method this is, leave the target alone and multiply the force on the hinted point by 1000. The rule `"gradient"` is our
reconstruction of that: it replaces $p_{ic} - q_{ic}$ by $\pm 1000\,\lvert p_{ic} - q_{ic} \rvert$, with plus to attract and minus to repel.
Look again at the middle row of the table by hand. On a border $p = q$, and a thousand times nothing is nothing.
"""

# %% [markdown] tags=["slide"]
r"""
## The lab

Four groups and two clusters: any pairing is as good as another. You want **opposite corners** together, and NMI measures against that wish.
"""

# %% tags=["more"]
cl.labs.feedback()

# %% [markdown]
r"""
**Predict, then drag.**

1. Press Play to watch DEC train. Could it find the pairing that you want by itself?
   <details><summary>Answer</summary>Hardly. Neighbouring corners get neighbouring codes, and nothing in the data speaks for the diagonal.</details>
2. Drag one point onto a group of the other colour. How many points will change cluster?
   <details><summary>Answer</summary>Most of its group of 40, and usually all. On the right you can see them travel together: the encoder cannot easily tell them apart.</details>
3. Go on until NMI is 1. How many hints did it take?
   <details><summary>Answer</summary>Usually one for each group that has to move. If a group splits or a bystander is dragged along, one more hint there repairs it. The first hint stays in force, and the colours keep their meaning.</details>
4. Press Reset. Use **Not here** on a point, and then change the rule to `gradient`, which replays your hint. Is it still obeyed?
   <details><summary>Answer</summary>Often not; try a few seeds. The push is weak when a point is sure of its cluster, and fades again at the border. The authors too name exclusion as their method's weak spot.</details>
"""

# %% [markdown] tags=["slide"]
r"""
## Real data: correcting digits

We play the user with the true labels: each round puts five misplaced digits, picked at random, where they belong. To know where
that is, we first match each digit with one cluster, as accuracy does in chapter 1.
"""

# %% tags=["more"]
from scipy.optimize import linear_sum_assignment

model = cl.DEC(10, verbose=False, random_state=0).fit(X)
overlaps = cl.metrics.contingency(y, model.labels_)
home = linear_sum_assignment(overlaps, maximize=True)[1][y]  # The cluster that stands for each point's digit.
rng = np.random.default_rng(0)
for hints in [5, 10, 15]:
    misplaced = np.flatnonzero(model.labels_ != home)
    model.feedback(X, include=[(row, home[row]) for row in rng.permutation(misplaced)[:5]])
    print(f"{hints:2} hints: from {len(misplaced)} misplaced digits to {np.sum(model.labels_ != home)}")

# %% [markdown]
r"""
Fifteen hints repair well over fifteen digits. `feedback` also takes `exclude` and `swap`, and `model.undo()` takes back a round.
`clusterlab reproduce feedback` reruns the authors' own experiments.
"""

# %% [markdown] tags=["slide"]
r"""
## Where it fails

DEC believes its own start, and it believes you. On the right, the ringed point was told to leave its cluster.
"""

# %% tags=["more"]
moons, blobs = cl.datasets.load("moons", n_samples=200), cl.datasets.load("blobs", n_samples=200)
alone = cl.DEC(2, verbose=False, random_state=0).fit_predict(moons.X)
model = cl.DEC(4, verbose=False, random_state=0).fit(blobs.X)
before = model.labels_
after = model.feedback(blobs.X, exclude=[(0, before[0])]).labels_
results = {"a good result": (blobs.X, before), "after one careless hint": (blobs.X, after)}
figure = cl.plots.panels({"DEC alone": (moons.X, alone), **results})
ring = {"symbol": "circle-open", "size": 16, "color": "black", "line_width": 2}
figure.add_scatter(x=blobs.X[:1, 0], y=blobs.X[:1, 1], marker=ring, row=1, col=3)

# %% [markdown]
r"""
- **DEC sharpens its start, right or wrong.** k-means cuts the moons badly, and DEC only grows surer of that cut. A high $q$ is no evidence.
- **A wrong hint is obeyed too,** and takes its kin along. That is what Undo is for.
- **Kin are what the encoder finds similar.** Two short texts on one topic may share few words, and then a hint moves little but itself.
  Reduce such data to its first principal components (chapter 1); for texts, scikit-learn's `TruncatedSVD` does much the same.

With the decoder gone, nothing stops DEC from crushing real differences between points. **IDEC** keeps the decoder and its loss. `cl.IDEC`
also takes pairs, and is one of the baselines of chapter 14.

## What it costs

A step costs batch size × weights, whatever the number of points $n$. Renewing the target encodes all $n$. A round of feedback takes
100 to 400 steps from where the network stands, with no new pretraining.
"""

# %% [markdown] tags=["slide"]
r"""
## Choosing the questions

Nobody can look through 60,000 points for mistakes. So let the program ask: "do these two belong together?" A point is **placed** once
the answers have settled its cluster.

| Strategy | Asks about |
|---|---|
| `random` | any two points |
| `explore` | first the point farthest from all placed so far, until every cluster has a member; then random points |
| `minmax` | always the point farthest from all placed so far |
| `uncertainty` | a point that the current model doubts and that has many like it, beside a clear member of its likeliest cluster |
"""

# %% [markdown]
r"""
Random pairs waste patience. With $k$ equal clusters only one in $k$ is a must-link, and most answers are ones that the model would have guessed.

The middle two, **Explore-Consolidate** and **MinMax**, keep a **neighbourhood** for each cluster, a set of points known to
belong together (chapter 9's group, not chapter 4's circle). To place a point, they
compare it with one member of each neighbourhood, nearest first, until the answer is yes. That takes at most $k - 1$ questions once all $k$ are known, and
settles its relation to every placed point. But they choose by distance alone, and the farthest point is often just an outlier.

The last strategy refits a model, `GuidedClustering` of chapter 16, after every answer. Here all four question the true labels of Iris, and the same model uses the answers.
"""

# %% tags=["slide"]
iris, curves = cl.datasets.load("iris"), {}
for strategy in ["random", "explore", "minmax", "uncertainty"]:
    interviews = [cl.Interview(iris.X, 3, strategy=strategy, random_state=seed) for seed in range(3)]
    curves[strategy] = [
        np.mean([cl.metrics.nmi(iris.y, each.simulate(iris.y, more).model.labels_) for each in interviews])
        for more in [0, 5, 5, 5]
    ]
cl.plots.lines([0, 5, 10, 15], curves, x="questions", y="NMI, mean of 3 interviews")

# %% [markdown]
r"""
Iris has only a handful of doubtful flowers, on the border between two species. `uncertainty` goes straight to them, and the others meet them by luck.
It has a blind spot, though: it is slow to ask about what the model gets wrong with confidence. A person who looks at the result sees just those mistakes,
so questions and feedback complete each other.

## Exercises

### 1. Soft assignments (easy)

`Z` has a row for each code and `centers` a row for each centre. Return $q$, of shape (n, k).
"""


# %%
def soft_assignments(Z, centers):
    ### BEGIN SOLUTION
    closeness = 1 / (1 + np.sum((Z[:, None] - centers) ** 2, axis=2))
    return closeness / closeness.sum(axis=1, keepdims=True)
    ### END SOLUTION


# %%
cl.check("15.soft_assignments", soft_assignments)

# %% [markdown]
r"""
### 2. The target (easy)

Return $p$ for the table `q`.
"""


# %%
def target(q):
    ### BEGIN SOLUTION
    weights = q**2 / q.sum(axis=0)
    return weights / weights.sum(axis=1, keepdims=True)
    ### END SOLUTION


# %%
cl.check("15.target", target)

# %% [markdown]
r"""
### 3. Obey a hint (medium)

`p` is one point's row of the target. Return it after the hint that the point belongs in `cluster`, or, if `belongs` is False, that it does not.
"""


# %%
def edit_target(p, cluster, belongs):
    ### BEGIN SOLUTION
    still_open = (np.arange(len(p)) == cluster) == belongs
    return p * still_open / p[still_open].sum()
    ### END SOLUTION


# %%
cl.check("15.edit_target", edit_target)

# %% [markdown]
r"""
### 4. MinMax (medium)

`placed` lists the rows of `X` that are in a neighbourhood. Return the row to ask about next: the one whose nearest placed point is farthest away.
"""


# %%
def next_to_place(X, placed):
    ### BEGIN SOLUTION
    return np.linalg.norm(X[:, None] - X[placed], axis=2).min(axis=1).argmax()
    ### END SOLUTION


# %%
cl.check("15.next_to_place", next_to_place)

# %% [markdown]
r"""
### 5. The force on a code (hard)

Return $\partial L / \partial z_i$ for every code, in the shape of `Z`, given the target `p`. The check compares your formula with
PyTorch's backpropagation. For a challenge, derive it first: start from $\log q_{ic} = \log \kappa_{ic} - \log \sum_l \kappa_{il}$.
"""


# %%
def code_gradient(Z, centers, p):
    ### BEGIN SOLUTION
    differences = Z[:, None] - centers
    closeness = 1 / (1 + np.sum(differences**2, axis=2))
    pull = closeness * (p - soft_assignments(Z, centers))
    return 2 * np.sum(pull[:, :, None] * differences, axis=1)
    ### END SOLUTION


# %%
cl.check("15.code_gradient", code_gradient)

# %% [markdown] tags=["slide"]
r"""
## Recap

- Data has many good clusterings. It is easier to correct one than to describe one.
- DEC clusters an autoencoder's codes, and trains towards a surer copy of its own assignments.
- A hint edits that target. The encoder is shared, so similar points follow, for better or worse.
- When the program asks, a few questions about doubtful points are worth many random ones.
"""

# %% [markdown]
r"""
Next, in [chapter 16](16_your_own_data.ipynb), you answer the questions yourself, about your own data.

## References

- Xie, Girshick and Farhadi, "Unsupervised deep embedding for clustering analysis", *ICML*, 2016.
- Guo, Gao, Liu and Yin, "Improved deep embedded clustering with local structure preservation", *IJCAI*, 2017.
- Dudarin, Tronin and Yarushkina, "An approach to user feedback processing in order to increase quality of clustering results" (in Russian).
- Basu, Banerjee and Mooney, "Active semi-supervision for pairwise constrained clustering", *SDM*, 2004.
- Mallapragada, Jin and Jain, "Active query selection for semi-supervised clustering", *ICPR*, 2008.
"""
