import subprocess
import sys

import numpy as np
import pytest
import torch

from clusterlab.neural import training
from clusterlab.neural.backend import choose_device
from clusterlab.neural.batches import batches
from clusterlab.neural.network import Network, Scaling, drop
from clusterlab.neural.training import DivergenceError, train


@pytest.mark.parametrize(
    ("name", "peer"),
    [
        ("adam", lambda weights: torch.optim.Adam(weights, lr=0.05)),
        ("rmsprop", lambda weights: torch.optim.RMSprop(weights, lr=0.05, alpha=0.9, eps=1e-7)),
    ],
)
def test_updates_equal_those_of_torchs_own_optimizers(name, peer):
    ours, theirs = torch.tensor([1.0, -2.0]), torch.tensor([1.0, -2.0], requires_grad=True)
    list(train([ours], lambda: (ours**4).sum(), 15, learning_rate=0.05, optimizer=name))
    optimizer = peer([theirs])
    for _ in range(15):
        optimizer.zero_grad()
        (theirs**4).sum().backward()
        optimizer.step()
    torch.testing.assert_close(ours, theirs)


@pytest.mark.parametrize("mishap", [KeyboardInterrupt, DivergenceError])
def test_a_mishap_restores_the_last_checkpoint(mishap):
    weight, seen = torch.ones(1), []

    def loss():
        seen.append(weight.item())
        if len(seen) == 14:
            weight.detach().fill_(np.nan)  # As if an update had been cut off halfway.
            if mishap is KeyboardInterrupt:
                raise KeyboardInterrupt
        return weight**2

    with pytest.raises(mishap):
        list(train([weight], loss, 100, learning_rate=0.01))
    assert weight.item() == seen[10] < 1


def test_only_a_long_verbose_run_shows_a_bar(monkeypatch, capsys):
    def shown(verbose):
        weight = torch.ones(1)
        list(train([weight], lambda: weight**2, 5, learning_rate=0.1, title="Probe", verbose=verbose))
        return "Probe" in capsys.readouterr().err

    monkeypatch.setattr(training, "SECONDS_BEFORE_BAR", np.inf)
    assert not shown(True)
    monkeypatch.setattr(training, "SECONDS_BEFORE_BAR", -1)
    assert shown(True) and not shown(False)


def test_each_epoch_has_every_item_once():
    draws = batches(10, 4, np.random.default_rng(0))
    for _ in range(3):
        epoch = [next(draws) for _ in range(3)]
        assert sorted(np.concatenate(epoch)) == list(range(10)) and max(map(len, epoch)) <= 4


def test_a_stack_computes_what_its_members_do():
    stack, x = Network.random([3, 5, 2], np.random.default_rng(0), copies=4), torch.eye(3)
    for i in range(4):
        (w1, w2), (b1, b2) = stack.pick(i).weights, stack.pick(i).biases
        torch.testing.assert_close(stack(x)[i], (x @ w1 + b1).relu() @ w2 + b2)
        torch.testing.assert_close(stack(x)[i], stack.pick(i).apply(x))


def test_dropout_keeps_the_mean():
    dropped = drop(torch.ones(200, 200), 0.25, np.random.default_rng(0))
    assert dropped.mean().item() == pytest.approx(1, abs=0.02)
    assert (dropped == 0).float().mean().item() == pytest.approx(0.25, abs=0.02)


def test_scaling_forgets_units_and_origin():
    X = np.random.default_rng(0).normal(size=(50, 3))
    other = X * [1e-6, 1, 1e6] + [0, 1e9, 0]
    scaled = Scaling.of(X, length=3)(X)
    torch.testing.assert_close(Scaling.of(other, length=3)(other), scaled)
    assert scaled.square().sum(dim=1).mean() == pytest.approx(9)


def test_auto_is_cuda_where_there_is_one(monkeypatch):
    for count, expected in [(1, "cuda"), (0, "cpu")]:
        monkeypatch.setattr(torch.cuda, "is_available", lambda count=count: bool(count))
        monkeypatch.setattr(torch.cuda, "device_count", lambda count=count: count)
        assert choose_device("auto").type == expected
    with pytest.raises(ValueError, match="device='auto'"):
        choose_device("cuda")


BROKEN_THEN_MENDED = """
import sys
import clusterlab as cl
from clusterlab.experiments import reproductions

class BrokenTorch:
    def find_spec(self, name, *rest):
        if name == "torch":
            raise OSError("[WinError 1114] A dynamic link library initialization routine failed")

sys.meta_path.insert(0, BrokenTorch())
reproductions.find("iris"), reproductions.find("mnist")
try:
    cl.S3C2
except ImportError as error:
    print(error)
del sys.meta_path[0]
cl.S3C2(2).fit([[0], [1], [2]], constraints=cl.Constraints([(0, 1)], [(1, 2)]))
print("compiler imported:", "torch._dynamo" in sys.modules)
"""


def test_a_broken_torch_names_the_cure_and_a_fit_imports_no_compiler():
    output = subprocess.check_output([sys.executable, "-c", BROKEN_THEN_MENDED], encoding="utf-8")
    assert "pip install torch" in output and "Visual C++" in output and "WinError 1114" in output
    assert "compiler imported: False" in output
