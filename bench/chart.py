"""Draws each workload's speed-up over the faster of DuckDB and Polars as a bar. Losses point the other way."""

from __future__ import annotations

import math

LEFT, WIDTH, TOP, ROW = 130, 560, 50, 22
INK, WIN, LOSS = "#24292f", "#2f6f9f", "#c2410c"


def draw(speed_ups: dict[str, float]) -> str:
    """On a logarithmic axis, so that twice as fast and twice as slow have bars of one length."""
    least = min(-1, math.floor(math.log2(min(speed_ups.values())) - 0.3))
    most = max(2, math.ceil(math.log2(max(speed_ups.values())) + 0.3))
    bottom = TOP + ROW * len(speed_ups)

    def x(ratio: float) -> float:
        return round(LEFT + WIDTH * (math.log2(ratio) - least) / (most - least), 1)

    def text(left: float, base: float, words: str, anchor: str) -> str:
        return f'<text x="{left:g}" y="{base:g}" text-anchor="{anchor}">{words}</text>'

    title = "Speed-up over the faster of DuckDB and Polars"
    parts = [
        f"<title>{title}</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        text(LEFT, 24, title, "start"),
    ]
    for ratio in (2.0**power for power in range(least, most + 1)):
        parts.append(f'<path d="M{x(ratio)} {TOP - 6}V{bottom}" stroke="{INK if ratio == 1 else "#d8dee4"}"/>')
        parts.append(text(x(ratio), bottom + 18, f"{ratio:g}×", "middle"))
    for row, (name, ratio) in enumerate(speed_ups.items()):
        top, wins = TOP + ROW * row, ratio >= 1
        parts.append(text(LEFT - 10, top + 12, name, "end"))
        parts.append(f'<path d="M{x(1)} {top}H{x(ratio)}v15H{x(1)}z" fill="{WIN if wins else LOSS}"/>')
        parts.append(text(x(ratio) + (5 if wins else -5), top + 12, f"{ratio:.1f}", "start" if wins else "end"))
    size = f'width="{LEFT + WIDTH + 30}" height="{bottom + 32}"'
    style = f'font-family="sans-serif" font-size="13" fill="{INK}"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>', *parts, "</svg>\n"])
