"""Places a node and its neighbours for an SVG: on both sides of it, or below it on a narrow screen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import wrap

# In the SVG's units, which are pixels at its full size.
WIDE, NARROW = 1000, 350
NODE_WIDTH, NODE_HEIGHT, CENTRE_WIDTH, CENTRE_HEIGHT = 310, 46, 200, 84
ROW, MARGIN, PADDING, LINE = 56, 4, 12, 16
# Enough for capitals, in which many titles are.
LETTER = 8.4


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    label: str
    # The path of its edge, from the centre.
    edge: str = ""

    @property
    def lines(self) -> list[tuple[str, float]]:
        """As much of the label as fits, each line with its height."""
        columns, rows = int((self.width - 2 * PADDING) / LETTER), int((self.height - PADDING) / LINE)
        lines = wrap(self.label, columns, max_lines=rows, placeholder="…")
        top = self.y + (self.height - LINE * (len(lines) - 1)) / 2
        return [(line, top + LINE * number) for number, line in enumerate(lines)]


@dataclass(frozen=True)
class Star:
    width: float
    centre: Box
    # In the order of their labels.
    nodes: list[Box]

    @property
    def height(self) -> float:
        return max(box.y + box.height for box in (self.centre, *self.nodes)) + MARGIN


def wide_star(centre: str, labels: Sequence[str]) -> Star:
    """The first half goes down the left, and the rest down the right."""
    rows = math.ceil(len(labels) / 2)
    middle = MARGIN + max(rows * ROW, CENTRE_HEIGHT) / 2
    nodes = []
    for side, column in ((-1, labels[:rows]), (1, labels[rows:])):
        near, far = WIDE / 2 + side * CENTRE_WIDTH / 2, WIDE / 2 + side * (WIDE / 2 - MARGIN - NODE_WIDTH)
        for row, label in enumerate(column):
            offset = row - (len(column) - 1) / 2
            y, bend = middle + offset * ROW, (near + far) / 2
            out = middle + offset * CENTRE_HEIGHT / (rows + 1)
            edge = f"M{near:g} {out:g} C{bend:g} {out:g} {bend:g} {y:g} {far:g} {y:g}"
            x = far - NODE_WIDTH * (side < 0)
            nodes.append(Box(x, y - NODE_HEIGHT / 2, NODE_WIDTH, NODE_HEIGHT, label, edge))
    corner = (WIDE - CENTRE_WIDTH) / 2, middle - CENTRE_HEIGHT / 2
    return Star(WIDE, Box(*corner, CENTRE_WIDTH, CENTRE_HEIGHT, centre), nodes)


def narrow_star(centre: str, labels: Sequence[str]) -> Star:
    x, spine, top = NARROW - MARGIN - NODE_WIDTH, MARGIN + PADDING, MARGIN + NODE_HEIGHT
    nodes = []
    for row, label in enumerate(labels):
        y = top + ROW * (row + 0.75)
        edge = f"M{spine} {top} V{y - 8:g} q0 8 8 8 H{x}"
        nodes.append(Box(x, y - NODE_HEIGHT / 2, NODE_WIDTH, NODE_HEIGHT, label, edge))
    return Star(NARROW, Box(MARGIN, MARGIN, NARROW - 2 * MARGIN, NODE_HEIGHT, centre), nodes)
