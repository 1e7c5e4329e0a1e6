"""Feed rows to any torch model in batches, and collect its outputs in NumPy."""

import inspect
from collections.abc import Callable, Mapping
from itertools import chain, product
from typing import Any, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from uq_lib import _inputs as check
from uq_lib._inputs import Floats
from uq_lib.neural._state import CPU, predicting, seeded
from uq_lib.neural.networks import Standardize

BATCH_SIZE = 1024
Output: TypeAlias = str | int | Callable[[Any], Tensor] | None


def require_module(model: Any, name: str) -> None:
    """Refuse anything but a torch model whose mode can be set."""
    if not isinstance(model, nn.Module):
        raise ValueError(
            f"{name} must be a torch.nn.Module, but is a {type(model).__name__}. For other "
            "models, subclass uq_lib.uncertainty.MemberPredictor."
        )
    if not hasattr(model, "training"):
        raise ValueError(f"{name} is frozen. Pass the model as it was before torch.jit.freeze.")


def dropout_layers(model: nn.Module) -> list[nn.Module]:
    """The layers of torch's own dropout classes that have a rate above zero."""
    kinds = tuple(getattr(nn, name) for name in nn.modules.dropout.__all__)
    return [layer for layer in model.modules() if isinstance(layer, kinds) and layer.p]


def _accepts(model: nn.Module, *args: Any, **kwargs: Any) -> bool:
    try:
        inspect.signature(model.forward).bind(*args, **kwargs)
    except TypeError:
        return False
    except ValueError:  # TorchScript shows no signature, so let the call decide
        pass
    return True


def _unpack(model: nn.Module, x: Any) -> tuple[dict[Any, Any], Callable[[dict[Any, Any]], Any]]:
    """The inputs in ``x`` by name or position, and the way to call the model on a batch of them."""
    if isinstance(x, Mapping):
        return dict(x), (lambda batch: model(**batch)) if _accepts(model, **x) else model
    if isinstance(x, tuple) and all(np.ndim(v) and hasattr(v, "shape") for v in x):
        if _accepts(model, *x):
            return dict(enumerate(x)), lambda batch: model(*batch.values())
        return dict(enumerate(x)), lambda batch: model(tuple(batch.values()))
    if isinstance(x, DataLoader):
        raise ValueError("Only Laplace takes a DataLoader. Loop over it, and pass each batch.")
    return {None: x}, lambda batch: model(batch[None])


def _forms(model: nn.Module, x: Any, name: str, alone: bool) -> list[Tensor]:
    """The tensors that an input may stand for, the likeliest first.

    Floats take the model's precision. Whole numbers and booleans may be indices or a mask, which
    must stay as they are, or features, which must become floats.
    """
    values = check.as_array(x, name)
    if values.ndim == 0:
        raise ValueError(f"{name} must have one row for each example, but is the number {values}.")
    first = next(layer for layer in model.modules() if not any(layer.children()))
    weights = [first.center] if isinstance(first, Standardize) else model.parameters()
    dtype = next((t.dtype for t in chain(weights, model.buffers()) if t.is_floating_point()), None)
    floats = torch.from_numpy(values.copy()).to(dtype=dtype)
    if isinstance(x, Tensor):
        return [floats] if x.is_floating_point() else [x, floats, x.long()]
    if (kind := np.asarray(x).dtype.kind) not in "biu":
        return [floats]
    whole = torch.from_numpy(np.array(x, dtype=bool if kind == "b" else np.int64, order="C"))
    embeds = any(isinstance(layer, nn.Embedding | nn.EmbeddingBag) for layer in model.modules())
    return [floats, whole] if alone and not embeds else [whole, floats]


class Forward:
    """A model with its inputs. Each call is one pass over the rows, in the model's present mode."""

    def __init__(
        self, model: nn.Module, x: Any, name: str, batch_size: int, output: Output, logits: bool
    ) -> None:
        require_module(model, "model")
        self.model, self.output, self.logits = model, output, logits
        self.batch_size = check.as_count(batch_size, "batch_size")
        self.device = next((t.device for t in chain(model.parameters(), model.buffers())), CPU)
        self.given, self.call = _unpack(model, x)
        names = {  # a flag or None beside the inputs goes to the model as it is
            key: name if key is None else f"{name}[{key!r}]"
            for key, value in self.given.items()
            if key is None or not (value is None or np.isscalar(value))
        }
        if not names:
            raise ValueError(f"{name} is empty. Pass at least one row.")
        forms = {k: _forms(model, self.given[k], names[k], len(names) == 1) for k in names}
        check.same_length(**{names[key]: forms[key][0] for key in forms})
        choices = [dict(zip(forms, each, strict=True)) for each in product(*forms.values())]
        self.inputs = choices[0] if len(choices) == 1 else self._first_that_runs(choices)
        self.n_rows = len(next(iter(self.inputs.values())))

    def _first_that_runs(self, choices: list[dict[Any, Tensor]]) -> dict[Any, Tensor]:
        """Only the model knows which types it takes, so try them on two rows."""
        errors = []
        with seeded(0, self.device), predicting(self.model, training=dropout_layers(self.model)):
            for inputs in choices:
                try:
                    self._run(inputs, slice(min(2, self.batch_size)))
                    return inputs
                except (RuntimeError, TypeError, IndexError, ValueError) as error:
                    errors.append(error)
        raise errors[0]

    def _run(self, inputs: dict[Any, Tensor], rows: slice) -> Any:
        # A copy, because layers may work in place.
        batch = {key: tensor[rows].to(self.device, copy=True) for key, tensor in inputs.items()}
        return self.call(self.given | batch)

    def _predictions(self, result: Any, n_rows: int) -> Tensor:
        if self.output is not None:
            result = self.output(result) if callable(self.output) else result[self.output]
        elif isinstance(result, Mapping):
            result = result.get("logits", result)
        result = getattr(result, "logits", result)
        if not isinstance(result, Tensor):
            keys = f" with the keys {list(result)}" if isinstance(result, Mapping) else ""
            raise ValueError(
                "The model must return one tensor or something with logits, but returned a "
                f"{type(result).__name__}{keys}. Pick the predictions with output=, which takes "
                "a key, a position or a function."
            )
        if n_rows == 1 and result.shape[:1] != (1,):
            result = result[None]  # a final squeeze() drops the row axis of a batch of one
        if result.shape[:1] != (n_rows,):
            raise ValueError(
                f"The model must return one prediction for each of the {n_rows} rows of a batch, "
                f"but returned shape {tuple(result.shape)}. Rows go first: use batch_first=True."
            )
        return result.cpu().double()

    def __call__(self, first: int | None = None) -> Floats:
        """The predictions for all rows, or for the ``first`` few."""
        n = min(first or self.n_rows, self.n_rows)
        batches = [slice(i, min(i + self.batch_size, n)) for i in range(0, n, self.batch_size)]
        outputs = [self._predictions(self._run(self.inputs, b), b.stop - b.start) for b in batches]
        return check.as_array(torch.cat(outputs), "The model's output", allow_infinite=self.logits)

    def evaluate(self, first: int | None = None) -> Floats:
        """One pass in evaluation mode."""
        with seeded(0, self.device), predicting(self.model):
            return self(first)


def predict_logits(
    model: nn.Module, X: Any, *, batch_size: int = BATCH_SIZE, output: Output = None
) -> Floats:
    """A classifier's logits, with dropout off. The model's mode is left as it was.

    Parameters
    ----------
    model : torch.nn.Module
        Any classifier that outputs logits, such as one from :func:`train_classifier`.
    X : array or tensor of shape (n, ...), or a dict or tuple of them
        The inputs, which are moved to the model's device and precision. A dict, such as the padded
        output of a Hugging Face tokenizer, holds arguments by name, and a tuple of arrays in order.
        Whole numbers and booleans become floats if the model needs floats.
    batch_size : int
        How many rows go through the model at once. Lower it if a large model runs out of memory.
    output : str, int or function, optional
        Picks the predictions from what the model returns: a key, a position, or a function of the
        whole. A tensor needs none, and nor does anything that has ``logits``.

    Returns
    -------
    array of shape (n,) or (n, K)
        The log-odds of class 1 if the model has one output, otherwise a logit for each class.

    Examples
    --------
    >>> predict_logits(torch.nn.Linear(3, 1), np.zeros((5, 3))).shape
    (5,)
    """
    logits = Forward(model, X, "X", batch_size, output, logits=True).evaluate()
    return check.as_logits(logits, "The model's output")
