"""S3C2 as its description reads, in ordinary PyTorch: the baseline for benchmarks/s3c2.py.

LabNet: 100 epochs of RMSprop. CluNet: 2,000 Adam steps on sampled pairs, with LabNet run again at each.
Starting weights and RMSprop's constants are those of Keras, which the authors used.
"""

import torch
from torch import nn

IRIS = {"n_clusters": 3, "width": 64, "threshold": 0.2, "n_sampled": 100, "n_given": 10}
# The authors' code cuts at d = 0.3, which is 0.09 on d².
MNIST = {"n_clusters": 10, "width": 256, "threshold": 0.09, "n_sampled": 1000, "n_given": 100}


def network(n_inputs, width, n_outputs, last):
    layers = nn.Sequential(
        *(nn.Linear(n_inputs, width), nn.ReLU(), nn.Dropout(0.1)),
        *(nn.Linear(width, width), nn.ReLU(), nn.Dropout(0.1)),
        *(nn.Linear(width, n_outputs), last),
    )
    for layer in layers[::3]:
        nn.init.xavier_uniform_(layer.weight)
        nn.init.zeros_(layer.bias)
    return layers


def plain_s3c2(X, pairs, n_clusters, width, threshold, n_sampled, n_given, seed=0):
    """Train both networks, and return the function that predicts clusters."""
    torch.manual_seed(seed)
    X = torch.as_tensor(X, dtype=torch.float32)
    given, must = torch.tensor(pairs.pairs), torch.tensor(pairs.must, dtype=torch.float32)

    labnet = network(X.shape[1], width, width, nn.Sigmoid())

    def squared_distance(ends):
        return (labnet(X[ends[:, 0]]) - labnet(X[ends[:, 1]])).square().sum(dim=1)

    optimizer = torch.optim.RMSprop(labnet.parameters(), lr=1e-3, alpha=0.9, eps=1e-7)
    for _ in range(100):
        for batch in torch.randperm(len(given)).split(256):
            d = squared_distance(given[batch]).clamp(min=1e-7).sqrt()
            loss = (must[batch] * d**2 + (1 - must[batch]) * (1 - d).relu() ** 2).mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    labnet.eval()

    clunet = network(X.shape[1], width, n_clusters, nn.Softmax(dim=1)).eval()  # The authors' dropout is off.
    optimizer = torch.optim.Adam(clunet.parameters(), lr=1e-3)
    for _ in range(2000):
        sampled, batch = torch.randint(len(X), (n_sampled, 2)), torch.randperm(len(given))[:n_given]
        with torch.no_grad():
            linked = torch.cat([(squared_distance(sampled) < threshold).float(), must[batch]])
        ends = torch.cat([sampled, given[batch]])
        s = (clunet(X[ends[:, 0]]) * clunet(X[ends[:, 1]])).sum(dim=1)
        loss = (linked * (1 - s) + (1 - linked) * s).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

    @torch.no_grad()
    def predict(points):
        return clunet(torch.as_tensor(points, dtype=torch.float32)).argmax(dim=1).numpy()

    return predict
