"""A declared analysis: its terms as a forest plot, and survival curves."""

from reportgen.record.analyses import Analysis, Term
from reportgen.renderer.charts import canvas
from reportgen.renderer.charts.canvas import Chart, Plot, Swatch
from reportgen.renderer.text import numbers
from reportgen.renderer.text.wording import Wording

_MOST_TERMS = 14
_SIDES = (("real", canvas.REAL_MARK, -0.17), ("synthetic", canvas.SYNTHETIC_MARK, 0.17))


def forest(say: Wording, analysis: Analysis) -> Chart:
    """Terms have different units, so each row is scaled to its own intervals, around one zero."""
    judged = [term for term in analysis.terms if term.column and term.real.value is not None]
    leading = sorted(judged, key=lambda term: (not term.finding, -_gap(term)))[:_MOST_TERMS]
    terms = [term for term in judged if term in leading]
    flagged = [term.name for term in judged if term.finding]
    plot = canvas.rows_plot(say, [term.name for term in terms], 14, flagged, least=80)
    plot.axes.set_xlim(-1.04, 1.04)
    ticks = [(-0.7, say("analyses.lower")), (0, "0"), (0.7, say("analyses.higher"))]
    plot.x_axis(ticks, say("analyses.own_scale"), grid=False)
    plot.lines([[(0, -0.5), (0, len(terms) - 0.5)]], canvas.RULE, label="zero", zorder=0)
    for row, term in enumerate(terms):
        reach = (
            max(abs(end or 0) for each in (term.real, term.synthetic) for end in (each.low, each.high)) or 1
        )
        for side, mark, nudge in _SIDES:
            metric, y = getattr(term, side), row + nudge
            if metric.value is not None:
                plot.lines([[(metric.low / reach, y), (metric.high / reach, y)]], mark["color"], 0.9)
                plot.points([metric.value / reach], [y], side, linestyle="", **mark)
    title = (
        say("analyses.differ", count=len(flagged), total=len(judged)) if flagged else say("analyses.alike")
    )
    cut = say("analyses.cut", count=len(terms)) if len(terms) < len(judged) else ""
    return Chart(plot.figure, title, say.sentences(say("analyses.forest_reading"), cut), _legend(say))


def _gap(term: Term) -> float:
    return term.difference.value or 0 if term.difference else 0


def survival(say: Wording, analysis: Analysis) -> Chart:
    curves = analysis.survival
    lowest, latest = (
        min(min(each.real + each.synthetic) for each in curves),
        max(each.times[-1] for each in curves),
    )
    start = min(0, *(each.times[0] for each in curves))
    limits = (max(canvas.padded(lowest, 1)[0], 0), 1)
    ticks = [(value, numbers.brief(round(100 * value, 8)) + "%") for value in canvas.round_values(*limits)]
    room = canvas.name_room([each.group or "" for each in curves], (), 70)
    plot = Plot(say, 130, left=canvas.tick_room(ticks), bottom=26, right=room + 8)
    plot.limits((start, latest if latest > start else start + 1), limits)
    plot.y_axis(ticks, say("analyses.surviving"))
    plot.x_axis(
        [(each, numbers.brief(each)) for each in canvas.round_values(start, latest)], say("analyses.time")
    )
    above = plot.top + 10.0
    for curve in sorted(curves, key=lambda each: -each.real[-1]):
        for side, mark, _ in _SIDES:
            dashes = "-" if side == "real" else (0, (3, 1.5))
            shares = [1, *getattr(curve, side)]
            plot.points(
                [start, *curve.times], shares, side, linestyle=dashes, markevery=slice(1, None), **mark
            )
        if curve.group:
            x, y = plot.at(curve.times[-1], curve.real[-1])
            above = min(y, above - 10)
            plot.write_name(x + 5, above, curve.group, room, "left")
    gap = max(abs(a - b) for each in curves for a, b in zip(each.real, each.synthetic, strict=True))
    title = say("analyses.survival", gap=numbers.fixed(100 * gap, 1))
    return Chart(plot.figure, title, say("analyses.survival_reading"), _legend(say))


def _legend(say: Wording) -> list[tuple[Swatch, str]]:
    return [("real", say("side.real")), ("synthetic", say("side.synthetic"))]
