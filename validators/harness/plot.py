"""The calibration curve as an SVG picture that stands alone."""

from collections.abc import Sequence

from claimledger.validators.harness.calibration import Calibration

_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 690, 100, 380
_HONEST, _NEGATIVE, _INK, _GRID, _BAND = "#1f6fb2", "#c8500a", "#222", "#e2e2e2", "#e3f1e0"


def calibration_svg(calibration: Calibration) -> str:
    honest = [(point.threshold, point.honest_through / calibration.honest) for point in calibration.curve]
    negative = [(point.threshold, point.negatives_through / calibration.negatives) for point in calibration.curve]
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 440" font-family="sans-serif" font-size="13">',
        '<title>Calibration of responsive</title><rect width="720" height="440" fill="white"/>',
        _text(_LEFT, 26, "Answers that pass at each threshold", 'font-size="17" font-weight="bold"'),
        _text(_LEFT, 48, _headline(calibration)),
        _line([(_LEFT, 70), (_LEFT + 26, 70)], _HONEST, 'stroke-width="2.5"'),
        _text(_LEFT + 32, 74, f"honest (n = {calibration.honest})"),
        _line([(_LEFT + 170, 70), (_LEFT + 196, 70)], _NEGATIVE, 'stroke-width="2.5" stroke-dasharray="7 3"'),
        _text(_LEFT + 202, 74, f"negatives (n = {calibration.negatives})"),
        *_choice(calibration),
        *_axes(),
        _line(_steps(honest), _HONEST, 'stroke-width="2.5"'),
        _line(_steps(negative), _NEGATIVE, 'stroke-width="2.5" stroke-dasharray="7 3"'),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def _headline(calibration: Calibration) -> str:
    if calibration.threshold is None or calibration.recall is None:
        return "No threshold stops every negative."
    margin = "none" if calibration.margin is None else f"{calibration.margin:.2f} (shaded)"
    return f"Threshold {calibration.threshold:.2f}, recall {calibration.recall.rate:.0%}, margin {margin}"


def _choice(calibration: Calibration) -> list[str]:
    if calibration.threshold is None:
        return []
    left = _x(calibration.highest_negative)
    width = _x(calibration.margin or 0) - _LEFT
    chosen = _x(calibration.threshold)
    return [
        f'<rect x="{left}" y="{_TOP}" width="{width:.1f}" height="{_BOTTOM - _TOP}" fill="{_BAND}"/>',
        _line([(chosen, _TOP - 4), (chosen, _BOTTOM)], _INK),
        _text(chosen, _TOP - 8, f"{calibration.threshold:.2f}", 'text-anchor="middle" font-weight="bold"'),
    ]


def _axes() -> list[str]:
    parts = [_text((_LEFT + _RIGHT) / 2, _BOTTOM + 44, "threshold", 'text-anchor="middle"')]
    for tick in (0, 0.2, 0.4, 0.6, 0.8, 1):
        parts += [
            _line([(_LEFT, _y(tick)), (_RIGHT, _y(tick))], _GRID),
            _text(_LEFT - 10, _y(tick) + 4, f"{tick:.0%}", 'text-anchor="end"'),
            _text(_x(tick), _BOTTOM + 22, f"{tick:.1f}", 'text-anchor="middle"'),
        ]
    return parts


def _steps(shares: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    """Each share holds from just past the threshold before it."""
    points = []
    for index, (threshold, share) in enumerate(shares):
        points += [(_x(shares[max(0, index - 1)][0]), _y(share)), (_x(threshold), _y(share))]
    return points


def _x(threshold: float) -> float:
    return round(_LEFT + threshold * (_RIGHT - _LEFT), 1)


def _y(share: float) -> float:
    return round(_BOTTOM - share * (_BOTTOM - _TOP), 1)


def _line(points: Sequence[tuple[float, float]], colour: str, style: str = "") -> str:
    path = " ".join(f"{x},{y}" for x, y in dict.fromkeys(points))
    return f'<polyline points="{path}" fill="none" stroke="{colour}" {style}/>'


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" fill="{_INK}" {style}>{words}</text>'
