"""The benchmarks' tables, as the docs have them."""


def show(*cells):
    """Print one row. None stands for a run that was stopped."""
    texts = ("over time" if cell is None else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)
