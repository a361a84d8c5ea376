"""`python -m pit_ref` is the `pit` command."""

from pit_ref.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
