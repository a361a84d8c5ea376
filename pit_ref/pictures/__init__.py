"""Graphs as SVG, PNG and PDF, laid out and painted by Graphviz."""
