"""Progress through the stages of the gate, on standard error."""

import sys
from typing import Any

from tqdm import tqdm


class StageBar:
    """One bar at a time, with an estimate. Outside a terminal, only long work gets one."""

    def __init__(self) -> None:
        self._stage = ""
        self._bar: Any = None

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self._bar is None or stage != self._stage:
            self.close()
            pace = {"delay": 0.5} if sys.stderr.isatty() else {"delay": 10, "mininterval": 10}
            self._stage = stage
            self._bar = tqdm(
                desc=stage,
                initial=done,
                total=total,
                unit="",
                unit_scale=total > 9999,
                leave=False,
                smoothing=0.02,
                **pace,
            )
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
