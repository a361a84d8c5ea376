"""Graphs and knowledge, from files and from typed text. `graph_files.read_dag` reads any graph."""
