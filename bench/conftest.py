"""Speed as ratios: ours and each peer, on the same work, in one run."""

import time

import pytest

_RATIOS = pytest.StashKey[list]()


def best_seconds(work, budget=2.0, rounds=7):
    """The best of several rounds, or of one if it takes longer than the budget."""
    times = []
    while len(times) < rounds and sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


@pytest.fixture
def one_blas_thread():
    with pytest.importorskip("threadpoolctl").threadpool_limits(1):
        yield


@pytest.fixture
def ratio(benchmark, request):
    """Time `ours` once warm, then each peer. `scale` is how many times more work ours does."""

    def measure(work, ours, peers, scale=1):
        once = best_seconds(ours, rounds=2)
        benchmark.pedantic(ours, rounds=max(1, min(7, int(2 / once))))
        seconds = benchmark.stats.stats.min
        peer_seconds = {name: best_seconds(peer) for name, peer in peers.items()}
        ratios = {name: scale * theirs / seconds for name, theirs in peer_seconds.items()}
        benchmark.extra_info.update(peer_seconds=peer_seconds, ratios=ratios)
        shown = (f"{name} {peer_seconds[name]:.3g} s ({ratios[name]:,.2f}×)" for name in peers)
        line = f"{work}: {seconds:.3g} s; {', '.join(shown)}"
        request.config.stash.setdefault(_RATIOS, []).append(line)
        return ratios

    return measure


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.section("our time; each peer's time (how many times as fast we are)")
    for line in config.stash.get(_RATIOS, []):
        terminalreporter.line(line)
