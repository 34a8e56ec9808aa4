"""Lays out the flow picture: everything named, through kept and dropped, to the fates and the labels."""

from collections import defaultdict
from typing import NamedTuple

from compactaudit.model import LABELLABLE, Audit, Family, Fate, KeptBy, Label, Share, Tally
from compactaudit.render.outline import DROPPED_FATES
from compactaudit.render.phrases import FATE_WORDS, KEPT_BY_WORDS

WIDTH = 1040
NODE_WIDTH = 10
_COLUMN_X = (120, 300, 560, 850)
_TOTAL_HEIGHT = 170
_THINNEST = 1.5
_CAPTION_HEIGHT = 34
_GAP = 8


class Node(NamedTuple):
    """A group of items, drawn as a bar."""

    key: str
    """The table filter that shows its items, as a query string."""
    title: str
    figure: str
    tone: str
    """The CSS class that colours it."""
    column: int
    items: int
    y: float = 0
    height: float = 0

    @property
    def x(self) -> int:
        """Its left edge."""
        return _COLUMN_X[self.column]


class Ribbon(NamedTuple):
    """The items that pass from one node to another."""

    outline: str
    """SVG path data."""
    tone: str


class Flow(NamedTuple):
    """A picture that is `WIDTH` wide, in which heights are in proportion to counts."""

    nodes: list[Node]
    ribbons: list[Ribbon]
    height: float


class _Link(NamedTuple):
    source: str
    target: str
    items: int


def lay_out(audit: Audit, family: Family) -> Flow:
    """The picture for one family, which must have an item. Empty groups are left out."""
    tally = audit.tally.only(family)
    nodes, links = _graph(audit, family, tally)
    scale = _TOTAL_HEIGHT / tally.total
    placed = _place([node for node in nodes if node.items], scale)
    height = max(node.y + (node.height + max(node.height, _CAPTION_HEIGHT)) / 2 for node in placed.values())
    return Flow(list(placed.values()), _ribbons([link for link in links if link.items], placed), round(height + 2, 1))


def _graph(audit: Audit, family: Family, tally: Tally) -> tuple[list[Node], list[_Link]]:
    nodes = [Node("", f"All {family}s", f"{tally.total:,}", "all", 0, tally.total)]
    links = []

    def branch(source: str, key: str, title: str, share: Share, tone: str, column: int) -> None:
        nodes.append(Node(key, title, str(share), tone, column, share.part))
        links.append(_Link(source, key, share.part))

    branch("", "fate=kept", "Kept", tally.kept, "kept", 1)
    branch("", "fate=dropped", "Dropped", tally.dropped, "dropped", 1)
    for place in KeptBy:
        branch("fate=kept", f"fate={place}", KEPT_BY_WORDS[place].capitalize(), tally.kept_by(place), "kept", 2)
    for fate in DROPPED_FATES:
        branch("fate=dropped", f"fate={fate}", FATE_WORDS[fate].capitalize(), tally.of_dropped(fate), fate, 2)

    asked: dict[Fate, Tally] = {
        fate: Tally.of(audit.having(fate)).only(family) for fate in DROPPED_FATES if fate in LABELLABLE
    }
    for label in (None, *sorted(Label, key=lambda label: not label.harmless)):
        key, share = f"label={label or 'unlabelled'}", tally.labelled(label)
        tone = "dropped" if label is None else "harmless" if label.harmless else "nowhere"
        nodes.append(Node(key, (label or "unlabelled").capitalize(), str(share), tone, 3, share.part))
        links += [_Link(f"fate={fate}", key, part.labelled(label).part) for fate, part in asked.items()]
    return nodes, links


def _place(nodes: list[Node], scale: float) -> dict[str, Node]:
    """Stack each column, giving every node room for its caption."""
    placed: dict[str, Node] = {}
    floors = [0.0] * len(_COLUMN_X)
    for node in nodes:
        if node.column == 3 and not floors[3]:
            # The labels hang beside the fates that feed them, rising only as far as they need to.
            first = next(
                placed[key] for fate in DROPPED_FATES if fate in LABELLABLE and (key := f"fate={fate}") in placed
            )
            needed = sum(max(each.items * scale, _CAPTION_HEIGHT) + _GAP for each in nodes if each.column == 3)
            floors[3] = max(min(first.y, floors[2] + _CAPTION_HEIGHT - needed), 0)
        height = max(node.items * scale, _THINNEST)
        room = max(height, _CAPTION_HEIGHT)
        placed[node.key] = node._replace(y=round(floors[node.column] + (room - height) / 2, 1), height=round(height, 1))
        floors[node.column] += room + _GAP
    # The two short columns are centred on the fates.
    return {
        key: node._replace(y=round(node.y + max(floors[2] - floors[node.column], 0) / 2, 1))
        if node.column < 2
        else node
        for key, node in placed.items()
    }


def _ribbons(links: list[_Link], nodes: dict[str, Node]) -> list[Ribbon]:
    left: defaultdict[str, int] = defaultdict(int)
    arrived: defaultdict[str, int] = defaultdict(int)

    def edge(node: Node, used: defaultdict[str, int], items: int) -> tuple[float, float]:
        top = node.y + node.height * used[node.key] / node.items
        used[node.key] += items
        return round(top, 1), round(top + max(node.height * items / node.items, 0.5), 1)

    ribbons = []
    for link in links:
        source, target = nodes[link.source], nodes[link.target]
        (top, bottom), (far_top, far_bottom) = edge(source, left, link.items), edge(target, arrived, link.items)
        start, end = source.x + NODE_WIDTH, target.x
        # A ribbon runs level behind its source's caption, then bends.
        level = start + (130 if source.column else 0)
        bend = (level + end) // 2
        outline = (
            f"M{start} {top}H{level}C{bend} {top} {bend} {far_top} {end} {far_top}"
            f"V{far_bottom}C{bend} {far_bottom} {bend} {bottom} {level} {bottom}H{start}Z"
        )
        ribbons.append(Ribbon(outline, source.tone if target.column == 3 else target.tone))
    return ribbons
