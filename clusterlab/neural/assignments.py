"""DEC's mathematics: soft assignments q of codes to centres, and the sharper target p that they chase."""

from dataclasses import dataclass, field

from ..steps import Step
from .backend import Tensor, torch
from .network import Network


def squared_distances(codes: Tensor, centers: Tensor) -> Tensor:
    return (codes[:, None] - centers).square().sum(dim=2)


def soft_assignments(codes: Tensor, centers: Tensor) -> Tensor:
    """q: each centre's share of Student's kernel, 1 / (1 + ‖z − μ‖²). One row a point."""
    kernel = 1 / (1 + squared_distances(codes, centers))
    return kernel / kernel.sum(dim=1, keepdim=True)


def target_distribution(q: Tensor) -> Tensor:
    """p: squaring favours the surest cluster, and dividing by the cluster's size holds big ones back."""
    weights = q.square() / q.sum(dim=0)
    return weights / weights.sum(dim=1, keepdim=True)


def kl_loss(p: Tensor, q: Tensor) -> Tensor:
    """KL(p ‖ q) for each point."""
    return (torch.xlogy(p, p) - p * q.log()).sum(dim=1)


@dataclass(eq=False)
class Workings:
    """What training changes, and the scaled points that it runs on."""

    inputs: Tensor
    encoder: Network
    centers: Tensor
    decoder: Network = field(init=False)  # Feedback has no use for one.

    def assignments(self) -> Tensor:
        """q for every point, with no gradient."""
        return soft_assignments(self.encoder.apply(self.inputs), self.centers.detach())

    def step(self, caption: str, loss: float | None = None) -> Step:
        codes, centers = self.encoder.apply(self.inputs), self.centers.detach()
        labels = squared_distances(codes, centers).argmin(dim=1).numpy(force=True)
        extras = {"embedding": codes.numpy(force=True), "centers": centers.numpy(force=True).copy()}
        return Step(labels, caption, loss, extras)
