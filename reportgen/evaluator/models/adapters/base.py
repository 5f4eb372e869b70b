"""What an adapter does, and how it is done for an estimator that we know nothing of."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from sklearn.base import clone
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from reportgen.errors import InputError, first_line
from reportgen.evaluator.models.form import Form
from reportgen.evaluator.models.inputs.codes import AsCodes, Codes
from reportgen.evaluator.models.inputs.design import AsDesign, Design, is_wide
from reportgen.evaluator.models.inputs.encoding import Encoder, Encoding, Training
from reportgen.evaluator.models.inputs.frame import AsFrame
from reportgen.evaluator.models.linear import linear_form
from reportgen.record.importances import Method
from reportgen.tables.question import Question
from reportgen.tables.sampling import Floats

if TYPE_CHECKING:  # the module loads numba, which a linear audit does without
    from reportgen.evaluator.models.trees import Flat

Hyperparameters = dict[str, Any]


class Recipe(NamedTuple):
    """A named model."""

    estimator: Any
    hyperparameters: Hyperparameters
    """Those that we set on it."""
    encoding: Encoding | None = None
    """If not the one that such an estimator usually gets."""


class Cutoff(NamedTuple):
    """The probability from which a classifier decides for its positive class."""

    value: float
    on_margin: bool
    """Whether that is the logistic of its decision function, and not its own probability."""


def lineage(estimator: Any, package: str = "sklearn") -> list[str]:
    """The package's classes that it is an instance of. By name, which spares importing them all."""
    return [base.__name__ for base in type(estimator).__mro__ if base.__module__.startswith(f"{package}.")]


def parts(estimator: Any) -> dict[str, Any]:
    """The estimator and all those inside it, by the prefix of their hyperparameters."""
    inner = {f"{name}__": part for name, part in estimator.get_params().items() if hasattr(part, "fit")}
    return {"": estimator, **inner}


def each(name: str, *values: Any) -> list[Hyperparameters]:
    return [{name: value} for value in values]


def _designs(estimator: Any, question: Question) -> list[Encoding]:
    sparse = is_wide(question) and get_tags(estimator).input_tags.sparse
    return [AsDesign(sparse=True), AsDesign()] if sparse else [AsDesign()]


class Adapter:
    package = "sklearn"
    classes: tuple[str, ...] = ()
    """With `package`, the estimators that this adapter is for."""
    name = ""
    """What --model calls the adapter's `recipe`, if it has one."""
    methods: tuple[Method, ...] = ("permutation",)
    """Those that are expected. A trial fit settles them for the user's own estimator."""
    lighter: tuple[tuple[str, Any], ...] = ()
    """Hyperparameters that together make the named model quicker and a little rougher."""
    directed: tuple[str, ...] = ("monotonic_cst",)
    """Hyperparameters whose meaning depends on which class, or which of two values, counts as the higher."""
    magnifies_target = False
    """Whether the library takes a tiny spread of the target for none, whatever its unit."""

    def recognises(self, estimator: Any) -> bool:
        return not set(self.classes).isdisjoint(lineage(estimator, self.package))

    def library(self) -> Any:
        try:
            return import_module(self.package)
        except ImportError as error:
            raise InputError(
                f"The model {self.name} needs its library ({first_line(error)}): pip install {self.package}."
            ) from None

    def versions(self) -> dict[str, str]:
        """Of the library, unless it is scikit-learn, which every record lists."""
        return {} if self.package == "sklearn" else {self.package: self.library().__version__}

    def recipe(self, sample: Training, rows: int | None) -> Recipe:
        """The named model for fits on this many rows. None asks for the one that --param refers to."""
        raise NotImplementedError

    def hyperparameter_names(self, estimator: Any) -> set[str]:
        return set(estimator.get_params())

    def copy(self, estimator: Any) -> Any:
        return clone(estimator)

    def encodings(self, estimator: Any, question: Question) -> list[Encoding]:
        """The inputs to try, from the closest to the user's table to the one that anything accepts."""
        if not any("Pipeline" in lineage(part) for part in parts(estimator).values()):
            return _designs(estimator, question)
        has_dates = any(feature.kind == "date" for feature in question.features)
        frames = [
            AsFrame(fill_missing, fill_unseen, dates_as_days)
            for dates_as_days in ([False, True] if has_dates else [False])
            for fill_missing, fill_unseen in [(False, False), (False, True), (True, True)]
        ]
        return [*frames, *_designs(estimator, question)]

    def settings(self, estimator: Any, seed: int) -> Hyperparameters:
        """What makes one fit seeded, quiet and single-threaded, where scikit-learn's names do not."""
        return {}

    def weight_argument(self, estimator: Any) -> str | None:
        """The argument of `fit` that takes the rows' weights, if there is one."""
        return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None

    def fit(self, estimator: Any, inputs: Any, y: Floats, **arguments: Any) -> None:
        estimator.fit(inputs, y, **arguments)

    def prediction_arguments(self, estimator: Any) -> dict[str, Any]:
        return {}

    def cutoff(self, estimator: Any) -> Cutoff | None:
        """Of a fitted classifier that does not simply decide for the likeliest class."""
        return None

    def form(self, estimator: Any, encoder: Encoder, training: Training, target_scale: float) -> Form | None:
        """The inside of the fitted estimator, if we can read it."""
        return linear_form(estimator, encoder, training) if isinstance(encoder, Design) else None

    def alternatives(self, estimator: Any) -> list[Hyperparameters]:
        """The sets that --tune tries. All have the same names."""
        return []

    def search_space(self, estimator: Any) -> list[Hyperparameters]:
        """The estimator's own hyperparameters, then the alternatives."""
        others, parameters = self.alternatives(estimator), estimator.get_params()
        if not others or not others[0].keys() <= parameters.keys():  # such as one that tunes itself
            return []
        own = {name: parameters[name] for name in others[0]}
        return [own, *(other for other in others if other != own)]


class TreeAdapter(Adapter):
    methods = ("permutation", "impurity", "shap")

    def flatten(self, estimator: Any) -> "Flat | None":
        """None if the flat form cannot hold these trees."""
        raise NotImplementedError

    def encodings(self, estimator: Any, question: Question) -> list[Encoding]:
        return [AsCodes(), AsCodes(fill_missing=True)]

    def form(self, estimator: Any, encoder: Encoder, training: Training, target_scale: float) -> Form | None:
        from reportgen.evaluator.models.trees import tree_form

        if not isinstance(encoder, Codes) or (flat := self.flatten(estimator)) is None:
            return None
        return tree_form(flat, encoder, target_scale)
