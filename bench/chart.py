"""The chart on the benchmark page."""

import matplotlib.pyplot as plt
import numpy as np


def draw(results: dict[str, tuple[float, str, float]], file: str) -> None:
    """`results` gives, for each grid, our seconds, the fastest peer and its seconds."""
    ours, peers, theirs = zip(*results.values(), strict=True)
    ours, theirs, places = 1000 * np.array(ours), 1000 * np.array(theirs), np.arange(len(results))
    with plt.rc_context({"svg.fonttype": "none", "svg.hashsalt": "mazefast", "font.size": 9}):
        figure, axes = plt.subplots(figsize=(7.5, 4.2), layout="constrained")
        bars = axes.barh(places - 0.2, ours, 0.4, color="#0072b2", label="mazefast")
        axes.bar_label(bars, [f"{ratio:.0f}x as fast" for ratio in theirs / ours], padding=3)
        axes.bar_label(axes.barh(places + 0.2, theirs, 0.4, color="#bbbbbb", label="fastest peer"), peers, padding=3)
        axes.set_yticks(places, list(results))
        axes.set(xscale="log", xlim=(0.1, 6 * theirs.max()), xlabel="milliseconds for one query (log scale)")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside upper center", ncols=2, frameon=False)
        figure.savefig(file, metadata={"Date": None, "Creator": None})
