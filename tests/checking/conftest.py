import pytest


@pytest.fixture
def same_interpreter(monkeypatch):
    """Saves the seconds that a new interpreter takes, where the hash seed is of no interest."""
    monkeypatch.setattr(
        "pit_ref.checking.api.call_with_hash_seed", lambda seed, call, *arguments: call(*arguments)
    )
