"""Features by candidates, and differences in association between pairs of columns."""

from collections import Counter
from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from reportgen.record.audit import Candidate
from reportgen.record.columns import PairDifferences
from reportgen.record.inputs import Target
from reportgen.renderer import selection
from reportgen.renderer.charts import canvas
from reportgen.renderer.charts.canvas import Chart, Plot
from reportgen.renderer.text import numbers
from reportgen.renderer.text.wording import Wording

_FEATURES, _CANDIDATES, _PAIR_COLUMNS = 12, 8, 9
_FAINT, _HEAD_ROOM = 5, 70
_DIFFERENCE = ["#f4f5f7", "#39434f"]
# Blue where the real data's model relies on a feature more, orange where the synthetic data's does.
_SHIFT = [canvas.REAL, "#f4f5f7", "#dd8026"]


def reliance_shifts(say: Wording, candidates: Sequence[Candidate]) -> Chart:
    entries = list(candidates[:_CANDIDATES])
    findings = [selection.flagged(entry) for entry in entries]
    counts = Counter(feature for found in findings for feature in found)
    by_weight = [each.feature for each in sorted(entries[0].reliance, key=lambda each: -each.real)]
    features = selection.foremost(by_weight, [feature for feature, _ in counts.most_common()], _FEATURES)
    cells = [[selection.reliance_on(entry, feature) for entry in entries] for feature in features]
    shifts = np.array([[100 * (c.synthetic - c.real) if c else np.nan for c in row] for row in cells])

    reach = max(15.0, float(np.nanmax(np.abs(shifts))))
    heads = [canvas.fit(say, entry.name, _HEAD_ROOM) for entry in entries]
    plot = _grid(say, features, shifts, _SHIFT, (-reach, reach), heads)
    for (row, column), shift in np.ndenumerate(shifts):
        found = features[row] in findings[column]
        text = "–" if np.isnan(shift) else "+" * (round(shift) > 0) + numbers.fixed(shift, 0)
        _annotate(plot, row, column, text, dark=shift < -0.6 * reach, bold=found)
        if found:
            frame = Rectangle(
                (column + 0.05, row + 0.08), 0.9, 0.84, fill=False, edgecolor=canvas.INK, clip_on=False
            )
            plot.axes.add_artist(frame)
    row, column = np.unravel_index(np.nanargmax(np.abs(shifts)), shifts.shape)
    title = say(
        "heatmap.title",
        feature=say.name(features[row], 28),
        name=say.name(entries[column].name, 28),
    )
    return Chart(plot.figure, title, say("heatmap.reading"))


def pair_differences(say: Wording, target: Target, pairs: PairDifferences) -> Chart:
    differences = np.nan_to_num(np.array(pairs.difference, dtype=float))
    widest = np.unravel_index(differences.argmax(), differences.shape)
    order = sorted(range(len(pairs.columns)), key=lambda i: pairs.columns[i] != target.name)
    wanted = [target.name, *(pairs.columns[i] for i in widest)]
    shown = selection.foremost([pairs.columns[i] for i in order], wanted, _PAIR_COLUMNS)
    kept = [pairs.columns.index(column) for column in shown]
    synthetic, reference = (
        np.array(m, dtype=float)[np.ix_(kept, kept)] for m in (pairs.difference, pairs.reference)
    )
    values = 100 * np.where(np.tri(len(kept), dtype=bool), synthetic, reference)
    reach = max(30.0, float(np.nan_to_num(values).max()))
    letters = ascii_uppercase[: len(kept)]
    plot = _grid(say, shown, values, _DIFFERENCE, (0, reach), letters)
    for (row, column), value in np.ndenumerate(values):
        if row == column:
            plot.write(*plot.at(column + 0.5, row + 0.5), letters[row], "center", color=canvas.MUTED)
        elif not value < _FAINT:
            _annotate(
                plot, row, column, "–" if np.isnan(value) else numbers.fixed(value, 0), value > 0.55 * reach
            )
    first, second = (say.name(pairs.columns[i], 24) for i in widest)
    key = "pairs.title" if differences.any() else "pairs.title_none"
    title = say(key, first=first, second=second, gap=numbers.fixed(100 * differences[widest], 0))
    return Chart(plot.figure, title, say.sentences(say("pairs.reading"), _on_average(say, pairs)))


def _on_average(say: Wording, pairs: PairDifferences) -> str:
    if pairs.mean.value is None or pairs.mean.ceiling is None:
        return ""
    value, ceiling = (numbers.fixed(100 * mean, 1) for mean in (pairs.mean.value, pairs.mean.ceiling))
    return say("pairs.mean", value=value, ceiling=ceiling)


def _grid(
    say: Wording,
    rows: Sequence[str],
    values: NDArray,
    colours: list[str],
    limits: tuple[float, float],
    heads: Sequence[str],
) -> Plot:
    """Headings too wide for their columns are slanted, and end over the column that they name."""
    left = canvas.name_room(rows, (), 92) + 5
    pitch = min(48, (canvas.WIDTH - 1 - left) / len(heads))
    widest = max(map(canvas.text_width, heads))
    slanted = widest > pitch - 3
    if slanted:
        left = max(left, widest * 0.8)
        pitch = min(pitch, (canvas.WIDTH - 1 - left) / len(heads))
    top = 12 + widest * 0.62 if slanted else 14
    plot = Plot(
        say,
        len(rows) * 15.5 + top + 2,
        left=left,
        bottom=2,
        right=canvas.WIDTH - left - pitch * len(heads),
        top=top,
    )
    shades = LinearSegmentedColormap.from_list("", colours)
    plot.limits((0, len(heads)), (len(rows), 0))
    plot.axes.pcolormesh(
        values, cmap=shades, vmin=limits[0], vmax=limits[1], edgecolors="white", linewidth=1, clip_on=False
    )
    plot.row_names(rows, offset=0.5)
    for column, head in enumerate(heads):
        x = plot.at(column + 0.5, 0)[0]
        if slanted:
            plot.write(x + 2, plot.top + 5, head, "right", rotation=-38, rotation_mode="anchor")
        else:
            plot.write(x, plot.top + 7, head, "center", color=canvas.MUTED)
    return plot


def _annotate(plot: Plot, row: int, column: int, text: str, dark: bool, bold: bool = False) -> None:
    x, y = plot.at(column + 0.5, row + 0.5)
    colour, weight = "white" if dark else canvas.INK, "bold" if bold else "normal"
    plot.write(x, y, text, "center", color=colour, fontweight=weight)
