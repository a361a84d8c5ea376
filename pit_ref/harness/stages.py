"""Progress through the stages of the gate, on standard error."""

from typing import Any

from tqdm import tqdm


class StageBar:
    """One bar at a time, with an estimate. There is none outside a terminal."""

    def __init__(self) -> None:
        self._stage = ""
        self._bar: Any = None

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self._bar is None or stage != self._stage:
            self.close()
            self._stage = stage
            self._bar = tqdm(
                desc=stage,
                initial=done,
                total=total,
                unit="",
                unit_scale=total > 9999,
                leave=False,
                smoothing=0.02,
                delay=0.5,
                disable=None,
            )
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
