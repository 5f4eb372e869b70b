"""Simulated populations whose truth is known, and faults that can be planted in their generators."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

TARGET = "y"
FAULTS = ("lost", "weakened", "reversed", "inflated", "spurious")
# What the affected feature's weight is multiplied by. `spurious` gives a noise column the top weight.
FAULT_FACTORS = {"lost": 0.0, "weakened": 0.33, "reversed": -1.0, "inflated": 4.0}
WEIGHTS = (1.5, 1.3, 0.8, 0.5)


@dataclass(frozen=True)
class Population:
    """The first four features matter, in the given `forms`; the rest are noise."""

    name: str
    features: int
    classes: int
    """0 for regression."""
    forms: tuple[str, str, str, str] = ("linear", "linear", "linear", "linear")
    noise_forms: tuple[str, ...] = ("linear",)
    interaction: float = 0.0
    correlation: float = 0.0
    """Between the third feature and the fifth, and between pairs of the later noise columns."""
    intercept: float = 0.0

    def faulty_feature(self, fault: str, draw: int) -> int:
        """One of the two strongest features; the weakest real one if inflated; the last noise if spurious."""
        return {"inflated": 3, "spurious": self.features - 1}.get(fault, draw % 2)

    def sample(
        self, rows: int, rng: np.random.Generator, fault: str | None = None, draw: int = 0
    ) -> pd.DataFrame:
        latent = rng.normal(size=(rows, self.features))
        pairs = [(2, 4), *((at, at + 1) for at in range(5, self.features - 2, 2))]
        for first, second in pairs:
            latent[:, second] *= np.sqrt(1 - self.correlation**2)
            latent[:, second] += self.correlation * latent[:, first]
        forms = [*self.forms, *np.resize(self.noise_forms, self.features - len(self.forms))]
        columns, terms = zip(
            *(_column(form, latent[:, at], rng) for at, form in enumerate(forms)), strict=True
        )
        weights = np.zeros(self.features)
        weights[: len(WEIGHTS)] = WEIGHTS
        if fault:
            at = self.faulty_feature(fault, draw)
            weights[at] = WEIGHTS[0] if fault == "spurious" else weights[at] * FAULT_FACTORS[fault]
        effects = np.column_stack(terms) * weights
        # The interaction scales with the feature's weight, so that a lost feature loses it too.
        effects[:, 1] *= 1 + self.interaction * terms[2]
        table = pd.DataFrame({f"x{at}": column for at, column in enumerate(columns)})
        return table.assign(**{TARGET: self._target(effects, rng)})

    def _target(self, effects: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        if not self.classes:
            return effects.sum(axis=1) + rng.normal(scale=1.5, size=len(effects))
        if self.classes == 2:
            chance = special.expit(effects.sum(axis=1) + self.intercept)
            return np.where(rng.random(len(effects)) < chance, "yes", "no")
        angles = np.add.outer(
            2.0 * np.arange(self.features), 2 * np.pi * np.arange(self.classes) / self.classes
        )
        utility = effects @ np.cos(angles) + rng.gumbel(size=(len(effects), self.classes))
        return np.char.add("class ", utility.argmax(axis=1).astype(str))


def _column(form: str, latent: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The column as it is written, and its term in the outcome, with a variance near 1."""
    if form == "skewed":
        return np.exp(latent).round(3), latent
    if form == "curved":
        return latent.round(3), (np.abs(latent) - 0.8) / 0.6
    if form == "boolean":
        return latent > 0, np.sign(latent)
    if form == "gappy":
        missing = rng.random(len(latent)) < 0.15
        return np.where(missing, np.nan, latent.round(3)), np.where(missing, 0.5, latent)
    if form.endswith("levels"):
        levels = int(form.split()[0])
        level = (special.ndtr(latent) ** 1.5 * levels).astype(int)
        return np.char.add("level ", level.astype(str)), np.sqrt(2) * np.sin(2.4 * level + 1)
    return latent.round(3), latent


MIXED = ("linear", "4 levels", "skewed", "boolean")
POPULATIONS = (
    Population("binary, 20 features", 20, 2),
    Population(
        "binary, 5 features, interaction", 5, 2, ("curved", "linear", "boolean", "linear"), interaction=0.5
    ),
    Population("binary, 5% class", 10, 2, ("linear", "skewed", "boolean", "linear"), MIXED, intercept=-4.6),
    Population(
        "binary, correlated and many-level columns",
        15,
        2,
        ("6 levels", "gappy", "linear", "linear"),
        ("linear", "linear", "linear", "200 levels", "30 levels", "skewed"),
        correlation=0.9,
    ),
    Population("4 classes, 12 features", 12, 4, ("linear", "5 levels", "skewed", "linear"), MIXED),
    Population(
        "regression, 10 features, interaction", 10, 0, ("skewed", "linear", "4 levels", "gappy"), MIXED, 0.5
    ),
    Population("regression, 100 features", 100, 0, noise_forms=MIXED, correlation=0.5),
)
