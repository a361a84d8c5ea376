"""Other libraries' PC-stable with chi-square, from a frame of categories to a networkx graph."""

import multiprocessing
import signal
import warnings

import networkx as nx

ALPHA = 0.05  # The default of each


def andrey_core(frame):
    import andrey

    with warnings.catch_warnings(action="ignore"):
        edges = andrey.pc(frame, alpha=ALPHA, indep_test="chisq").structure.oriented_edges()
    graph = nx.DiGraph((a, b) for a, b, _ in edges)
    graph.add_edges_from((b, a) for a, b, mark in edges if mark != "directed")
    return graph


def pybnesian(frame):
    import pybnesian

    learned = pybnesian.PC().estimate(pybnesian.ChiSquare(frame), alpha=ALPHA)
    graph = nx.DiGraph([*learned.arcs(), *learned.edges()])
    graph.add_edges_from((b, a) for a, b in learned.edges())
    return graph


PEERS = {"andrey-core": andrey_core, "pybnesian": pybnesian}


def varying(frame):
    """Without constant columns and unused categories, which would mislead or stop a peer."""
    frame = frame.loc[:, frame.nunique() > 1]
    return frame.apply(lambda column: column.cat.remove_unused_categories())


def within(seconds, function, *arguments):
    """The function's result, or None if it needs more CPU time. It runs in a forked process."""

    def work():
        signal.setitimer(signal.ITIMER_PROF, seconds)  # Its signal ends the process.
        sender.send(function(*arguments))

    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=work)
    process.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        process.join()
        if process.exitcode != -signal.SIGPROF:
            raise RuntimeError(f"{function.__name__} failed") from None
        return None
    finally:
        process.join()
