"""Choosing a model, fitting it, and the forms in which a fitted model can be explained."""

from reportgen.evaluator.models.fitted import Fitted, fit
from reportgen.evaluator.models.resolve import resolve_model
from reportgen.evaluator.models.spec import ModelSpec

__all__ = ["Fitted", "ModelSpec", "fit", "resolve_model"]
