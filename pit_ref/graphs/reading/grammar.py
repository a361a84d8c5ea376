"""Parsing text by a grammar, with errors that give a line and a cause."""

import re
from functools import cache
from typing import Any

from lark import Lark, Tree, UnexpectedCharacters, UnexpectedToken

from pit_ref.errors import InputError

# What BIF and DOT have in common
_SHARED = r"""
STRING: /"(?:[^"\\]|\\.)*+"/s
_COMMENT.2: /\/\/[^\n]*/ | /\/\*.*?\*\//s
%ignore _COMMENT
%ignore /\s+/
"""


def parse(text: str, grammar: str) -> Tree:
    parser = _parser(grammar)
    try:
        return parser.parse(text)
    except (UnexpectedToken, UnexpectedCharacters) as error:
        state: Any = error.interactive_parser
        wanted = {_described(parser, name) for name in state.accepts()}
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            found = "the end of the file"
        else:
            found = repr(text[error.pos_in_stream :][:30].partition("\n")[0])
        expected = " or ".join(sorted(wanted))
        raise InputError(f"line {error.line}: expected {expected}, but found {found}") from None


def unquoted(word: str) -> str:
    r"""Within quotes, \" is a quote, \\ is a backslash, and \ at the end of a line continues it."""
    if not word.startswith('"'):
        return str(word)
    return re.sub(r'\\(["\\])|\\\n', r"\1", word[1:-1])


@cache
def _parser(grammar: str) -> Lark:
    return Lark(grammar + _SHARED, parser="lalr")


def _described(parser: Lark, terminal: str) -> str:
    if terminal == "$END":
        return "the end of the file"
    pattern = parser.get_terminal(terminal).pattern
    if pattern.type == "str":
        return repr(pattern.value)
    return {
        "NUMBERS": "a number",
        "SETTING": "a row such as (yes, no)",
        "MARK": "an arrow",
        "_PROPERTY": "'property'",
    }.get(terminal, "a name")
