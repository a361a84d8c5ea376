import pytest

LAWN = """network lawn {
}
variable Wet {
  type discrete [ 3 ] { None, NA, soaked };
}
variable Rain {
  type discrete [ 2 ] { yes, no };
}
variable Hose {
  type discrete [ 2 ] { on, off };
}
probability ( Rain ) {
  table 0.3, 0.7;
}
probability ( Hose ) {
  table 0.4, 0.6;
}
probability ( Wet | Rain, Hose ) {
  (yes, on) 0.0, 0.1, 0.9;
  (no, on) 0.2, 0.5, 0.3;
  (yes, off) 0.1, 0.7, 0.2;
  (no, off) 0.9, 0.1, 0.0;
}
"""


@pytest.fixture
def lawn(tmp_path):
    """A small BIF file."""
    path = tmp_path / "lawn.bif"
    path.write_text(LAWN)
    return path
