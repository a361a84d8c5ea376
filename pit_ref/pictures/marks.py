"""How nodes and edges look, as Graphviz attributes. Marks differ in shape as well as in colour."""

import html
import textwrap
from collections.abc import Hashable
from enum import Enum
from typing import Any, NamedTuple

from pit_ref.wording import shown

Attributes = dict[str, Any]

INK, FAINT, PAPER = "#1f2933", "#5f6b76", "#ffffff"
RED, BLUE, PURPLE, GREEN = "#c2330b", "#0b62a8", "#8a3b94", "#1a7342"
FONT = "DejaVu Sans,Verdana,sans-serif"
INCH = 72  # Graphviz takes positions in points and sizes in inches.
LINE_LENGTH, LONGEST_LABEL = 22, 120  # In characters


class EdgeMark(Enum):
    ARROW = "directed"
    LINE = "undirected"
    CONFOUNDED = "hidden common cause"
    NOT_REVERSE = "a cause, a hidden common cause or both"
    OPEN = "either direction, or a hidden common cause"
    REVERSIBLE = "direction not identifiable"
    KNOWN = "directed by background knowledge"
    CONFLICT = "conflicting evidence on direction"
    UNTESTED = "could not be tested"
    MISSED = "often in resamples, but not in the whole table"
    FALSE = "false edge"
    LOST = "lost edge"
    MISDIRECTED = "misdirected edge"


class EdgeStyle(NamedTuple):
    colour: str = INK
    width: float = 1.3
    line: str = "solid"
    arrowhead: str = "normal"
    badge: str = ""
    ends: str = "--"  # The marks of its sample in the legend


EDGE_STYLES = {
    EdgeMark.ARROW: EdgeStyle(ends="->"),
    EdgeMark.LINE: EdgeStyle(),
    EdgeMark.CONFOUNDED: EdgeStyle(ends=">>"),
    EdgeMark.NOT_REVERSE: EdgeStyle(ends="o>"),
    EdgeMark.OPEN: EdgeStyle(ends="oo"),
    EdgeMark.REVERSIBLE: EdgeStyle(arrowhead="empty", ends="->"),
    EdgeMark.KNOWN: EdgeStyle(GREEN, 1.5, badge="K", ends="->"),
    EdgeMark.CONFLICT: EdgeStyle(PURPLE, 1.5, "dashed"),
    EdgeMark.UNTESTED: EdgeStyle(INK, 2.5, "dotted", badge="?"),
    EdgeMark.MISSED: EdgeStyle(FAINT, 1.3, "dotted"),
    EdgeMark.FALSE: EdgeStyle(RED, 3, badge="+"),
    EdgeMark.LOST: EdgeStyle(BLUE, 2, "dashed", badge="−"),
    EdgeMark.MISDIRECTED: EdgeStyle(PURPLE, 3, badge="!"),
}

# The marks that only a PAG has, by the ends of the edge
PAG_MARKS = {">>": EdgeMark.CONFOUNDED, "o>": EdgeMark.NOT_REVERSE, "oo": EdgeMark.OPEN}


class NodeMark(Enum):
    PLAIN = "plain"
    NOTED = "noted"
    HIDDEN = "hidden node"
    FALSE = "false node"
    LOST = "lost node"


NODE_STYLES: dict[NodeMark, Attributes] = {
    NodeMark.PLAIN: {"color": FAINT, "penwidth": 1.1, "fillcolor": "#f1f4f8"},
    NodeMark.NOTED: {"color": INK, "penwidth": 2.2, "fillcolor": "#fff1c2"},
    NodeMark.HIDDEN: {
        "color": INK,
        "penwidth": 1.5,
        "fillcolor": PAPER,
        "fontcolor": FAINT,
        "style": "rounded,filled,dotted",
    },
    NodeMark.FALSE: {"color": RED, "penwidth": 3.5, "fillcolor": PAPER},
    NodeMark.LOST: {
        "color": BLUE,
        "penwidth": 2,
        "fillcolor": PAPER,
        "style": "rounded,filled,dashed",
    },
}


def node(name: Hashable, mark: NodeMark = NodeMark.PLAIN) -> Attributes:
    box = {"shape": "box", "style": "rounded,filled", "height": 30 / INCH, "margin": "0.125,0.08"}
    return text("\n".join(_wrapped(shown(name))), 13) | box | NODE_STYLES[mark]


def edge(mark: EdgeMark, ends: str) -> Attributes:
    """`ends` has the mark at the start of its route, then that at the end."""
    style = EDGE_STYLES[mark]
    pen = {"color": style.colour, "penwidth": style.width, "style": style.line}
    tips = {"-": "none", ">": style.arrowhead, "o": "odot"}
    return pen | {"arrowtail": tips[ends[0]], "arrowhead": tips[ends[1]]}


def badge(mark: EdgeMark, label: str = "") -> Attributes:
    """The small disc that sits on a marked edge. With a label, it is a strip."""
    style = EDGE_STYLES[mark]
    paint = {"style": "filled", "fillcolor": PAPER, "color": style.colour}
    if label:
        strip = {"shape": "box", "width": 0, "height": 0, "margin": "0.03,0.01"}
        words = text(f"{style.badge} {label}".strip(), 9, style.colour, bold=bool(style.badge))
        return words | strip | paint | {"penwidth": 0.6}
    disc = {"shape": "circle", "fixedsize": "shape", "width": 16 / INCH, "height": 16 / INCH}
    return text(style.badge, 11, style.colour, bold=True) | disc | paint | {"penwidth": 1.5}


def text(words: str, size: int, colour: str = INK, bold: bool = False) -> Attributes:
    r"""Bare words. They are escaped, since Graphviz reads `\N`, `&amp;` and `<b>` as markup."""
    label = html.escape(words, quote=False).replace("\\", "\\\\")
    font = {"fontname": FONT, "fontsize": size, "fontcolor": colour}
    return {"label": f"<<b>{label}</b>>" if bold and label else label, "shape": "plain"} | font


def _wrapped(label: str) -> list[str]:
    """Its lines. A very long label keeps its start and its end."""
    if len(label) > LONGEST_LABEL:
        label = f"{label[: LONGEST_LABEL // 2]}…{label[-LONGEST_LABEL // 2 :]}"
    longest_word = max(map(len, label.split()), default=0)
    return textwrap.wrap(label, min(max(LINE_LENGTH, longest_word), 2 * LINE_LENGTH))
