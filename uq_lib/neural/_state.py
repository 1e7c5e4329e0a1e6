"""Borrow a model's modes and torch's random generators, and hand them back as they were."""

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager

import torch
from torch import nn

from uq_lib import _inputs as check

CPU = torch.device("cpu")


def as_seed(seed: int) -> int:
    """A whole number that torch accepts as a seed."""
    if check.as_count(seed, "seed", minimum=0) >= 2**64:
        raise ValueError(f"seed must be below 2**64, but is {seed}.")
    return int(seed)


def generators(seed: int, device: torch.device = CPU) -> list[torch.Generator]:
    """One for the CPU, and one for the device if it has its own."""
    devices = [CPU] if device.type in ("cpu", "meta") else [CPU, device]
    return [torch.Generator(d).manual_seed(as_seed(seed)) for d in devices]


@contextmanager
def drawing_from(own: list[torch.Generator]) -> Iterator[None]:
    """Inside the block, torch draws from these generators. A later block goes on from there."""
    cpu, *others = own
    devices, kind = [g.device for g in others], own[-1].device.type
    with torch.random.fork_rng(devices, device_type=kind):
        torch.set_rng_state(cpu.get_state())
        for g in others:
            torch.get_device_module(kind).set_rng_state(g.get_state(), g.device)
        yield
        cpu.set_state(torch.get_rng_state())
        for g in others:
            g.set_state(torch.get_device_module(kind).get_rng_state(g.device))


def seeded(seed: int, device: torch.device = CPU) -> AbstractContextManager[None]:
    """Inside the block, torch draws from this seed."""
    return drawing_from(generators(seed, device))


@contextmanager
def predicting(model: nn.Module, *, training: Collection[nn.Module] = ()) -> Iterator[None]:
    """No gradients, and evaluation mode for all but the layers in ``training``."""
    modes = [(layer, layer.training) for layer in model.modules()]
    try:
        for layer, _ in modes:
            layer.training = layer in training  # not train(), which a model may override
        with torch.no_grad():
            yield
    finally:
        for layer, mode in modes:
            layer.training = mode


@contextmanager
def undoing_buffer_changes(model: nn.Module) -> Iterator[set[nn.Module]]:
    """Restore the buffers afterwards, and fill the yielded set with the layers that moved one."""
    saved = [
        (layer, name, buffer, buffer.clone())
        for layer in model.modules()
        for name, buffer in layer.named_buffers(recurse=False)
        if buffer.layout == torch.strided
    ]
    changed: set[nn.Module] = set()
    try:
        yield changed
    finally:
        for layer, name, buffer, values in saved:
            if getattr(layer, name) is not buffer or not torch.equal(buffer, values):
                setattr(layer, name, buffer.copy_(values))
                changed.add(layer)
