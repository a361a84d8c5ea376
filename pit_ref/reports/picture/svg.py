"""A picture as SVG. Text stays text, in the viewer's fonts."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from pit_ref.reports.picture.shapes import FONT, Group, Line, Pen, Picture, Rectangle, Shape, Text


def to_svg(picture: Picture) -> str:
    """One element with no ids and no style sheet, so that a page can hold any number of them."""
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    _set(root, width=picture.width, height=picture.height)
    _set(root, viewBox=f"0 0 {picture.width} {picture.height}", stroke_linejoin="round")
    _set(root, font_family=f"{FONT}, Verdana, sans-serif")
    SubElement(root, "title").text = picture.title
    for shape in picture.shapes:
        _add(root, shape)
    indent(root, space="")
    return tostring(root, encoding="unicode") + "\n"


def _add(parent: Element, shape: Shape) -> None:
    match shape:
        case Group(role, title, shapes, (dx, dy)):
            group = SubElement(parent, "g", {"class": role})
            _set(group, transform=f"translate({dx:.1f} {dy:.1f})" if dx or dy else None)
            SubElement(group, "title").text = title
            for member in shapes:
                _add(group, member)
        case Line(points, pen, fill):
            line = SubElement(parent, "polygon" if fill else "polyline", fill=fill or "none")
            _set(line, points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points), **_stroke(pen))
        case Rectangle(x, y, width, height, radius, pen, fill):
            box = SubElement(parent, "rect", fill=fill)
            _set(box, x=x, y=y, width=width, height=height, rx=radius, **_stroke(pen))
        case Text(x, y, words, size, colour, centred, bold):
            text = SubElement(parent, "text", fill=colour)
            _set(text, x=x, y=y, font_size=size, font_weight="bold" if bold else None)
            _set(text, text_anchor="middle" if centred else None)
            text.text = words


def _stroke(pen: Pen) -> dict[str, object]:
    dashes = " ".join(map(str, pen.dashes)) or None
    return {"stroke": pen.colour, "stroke_width": pen.width, "stroke_dasharray": dashes}


def _set(element: Element, **attributes: object) -> None:
    for name, value in attributes.items():
        if value is not None:
            text = f"{value:.1f}" if isinstance(value, float) else str(value)
            element.set(name.replace("_", "-"), text)
