"""The gate for anyone's code: a black box, held to the truth on one DAG after another."""
