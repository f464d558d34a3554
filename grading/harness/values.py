"""Judges what a program prints by the values in it, whatever the words around them."""

import ast
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial

from .answer import Answer, Mistake
from .dialogue import turns_of
from .language import tr
from .text import shorten

Value = str | float
_NUMBER = r"(?<![\w.])-?\d+(?:\.\d+)?(?:e[-+]\d+)?|\d+"
_TOKEN = re.compile(rf"{_NUMBER}|[^\W\d_]+|[^\w\s]")
_SHAPE = re.compile(r"[^\w\n]*[^\w\s][^\w\n]*")
_ROUNDED = 3  # A solution that prints no more decimals than so many has rounded on purpose.
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_MOST_EXTRAS = 6  # numbers of the student's own wording, as in "Task 1"


def tokens_in(text: str) -> list[str]:
    """Numbers, words and signs. A line of nothing but signs, such as stars, is one."""
    lines = unicodedata.normalize("NFC", text).splitlines()
    found = ([line.rstrip()] if _SHAPE.fullmatch(line) else _TOKEN.findall(line) for line in lines)
    return [token for line in found for token in line]


def is_number(token: str) -> bool:
    return bool(re.fullmatch(_NUMBER, token))


def output_of(answer: Answer) -> str:
    """Without the prompts."""
    return "\n".join(turn[0] for turn in turns_of(answer.printed, answer.turns))


def judge(
    answers: Sequence[Answer],
    expected: Sequence[Sequence[Value]],
    may_print: Sequence[Sequence[float]],
    words: Collection[str],
    labels: Sequence[str],
    code: ast.AST,
) -> None:
    """Raises Mistake. Of the `words`, which tell the cases apart, a case may have only its own.

    Values may come in another order only where the `labels` around them do.
    """
    outputs = [
        tokens_in(_with_points(output_of(a), wanted))
        for a, wanted in zip(answers, expected, strict=True)
    ]
    always, written = set.intersection(*map(set, outputs)), _numbers_to_print(code)
    if not answers[1:]:  # then only the code can tell wording from result
        always &= written
    wording = always if sum(map(is_number, always)) <= _MOST_EXTRAS else set()
    spare: set[str] = set()
    may_round = any(
        len(repr(v).partition(".")[2]) > _ROUNDED
        for case in expected
        for v in case
        if isinstance(v, float)
    )
    fits = partial(_fits, words=words, may_round=may_round)
    for answer, tokens, wanted, harmless in zip(answers, outputs, expected, may_print, strict=True):
        if (missing := _first_missing(answer, tokens, wanted, fits, False)) is not None:
            rule = tr("It should print {value}.", value=missing)
            if _is_shape(missing):
                rule = tr("It should print the line {line}, with its spaces.", line=repr(missing))
            raise _mistake(answer, rule, tokens)
        places = [labels.index(e) for e in dict.fromkeys(map(str.casefold, tokens)) if e in labels]
        is_reworded = places != sorted(places)
        if _first_missing(answer, tokens, wanted, fits, not is_reworded) is not None:
            order = shorten(", ".join(map(str, wanted)), 200)
            rule = tr("The values should come in this order: {values}.", values=order)
            raise _mistake(answer, rule, tokens)
        typed = " ".join([answer.call, *(answer.request and answer.request.typed or ())])
        known = [*wanted, *harmless, *map(float, re.findall(_NUMBER, typed))]
        others = set(map(_folded, words)) - set(map(_folded, wanted))
        is_a_picture = bool(wanted) and all(map(_is_shape, wanted))
        for token in tokens:
            is_stray = (
                is_number(token) and token not in wording and not any(fits(token, n) for n in known)
            )
            if is_stray and token in written and len(spare := spare | {token}) <= _MOST_EXTRAS:
                continue  # as in "You save 10%"
            is_stray |= is_a_picture and _is_shape(token) and token not in [*wording, *wanted]
            if is_stray or _folded(token) in others:
                raise _mistake(answer, tr("It should not print {value}.", value=token), tokens)


def _numbers_to_print(code: ast.AST) -> set[str]:
    """Those in its texts, in a `print` itself, and in a variable that keeps its value."""
    nodes = list(ast.walk(code))
    stores = Counter(n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store)
    found: list[ast.expr] = [
        n for n in nodes if isinstance(n, ast.Constant) and type(n.value) is str
    ]
    for node in nodes:
        match node:
            case ast.Call(func=ast.Name(id="print"), args=arguments):
                found += arguments
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if stores[name] == 1:
                found.append(value)
    texts = (str(each.value) for each in found if isinstance(each, ast.Constant))
    return set(re.findall(_NUMBER, " ".join(texts)))


def _is_shape(value: Value) -> bool:
    return isinstance(value, str) and bool(_SHAPE.fullmatch(value))


def _with_points(text: str, wanted: Sequence[Value]) -> str:
    """3,5 and 1'000 as Python writes them."""
    text = re.sub(r"(?<=\d)['’](?=\d{3}\b)", "", text)
    has_decimals = any(isinstance(each, float) and each % 1 for each in wanted)
    return re.sub(r"(?<![\d.,])(\d+),(\d+)(?![.,]?\d)", r"\1.\2", text) if has_decimals else text


def _first_missing(
    answer: Answer,
    tokens: list[str],
    wanted: Sequence[Value],
    fits: Callable[[str, Value], bool],
    in_order: bool,
) -> Value | None:
    """Words may come in any order and in a prompt, since sentences differ so."""
    rest, spoken = list(tokens), tokens_in(answer.printed)
    is_a_list = sum(isinstance(each, str) for each in wanted) > 2
    for value in wanted:
        is_free = isinstance(value, str) and not (is_a_list or _is_shape(value))
        fitting = (n for n, each in enumerate(spoken if is_free else rest) if fits(each, value))
        if (place := next(fitting, None)) is None:
            return value
        if not is_free:
            del rest[0 if in_order else place : place + 1]
    return None


def _folded(word: Value) -> str:
    return str(word).casefold().translate(_UMLAUTS)


def _fits(token: str, value: Value, words: Collection[str], may_round: bool) -> bool:
    """A number may have more decimals than the value, and if it `may_round` also fewer."""
    if isinstance(value, str):
        return token == value or (value in words and _folded(token) == _folded(value))
    if not is_number(token):
        return False
    printed, wanted = token.partition(".")[2], repr(value).partition(".")[2]
    fewest = min(len(printed), len(wanted)) if may_round else len(wanted)
    is_rounded = fewest > 0 and len(printed.rstrip("0") or "0") != len(wanted)
    if is_rounded and "e" not in f"{token}{value}":
        return abs(float(token) - value) <= 0.5001 / 10.0**fewest
    return abs(float(token) - value) <= 1e-9 * abs(value)


def _mistake(answer: Answer, rule: str, tokens: list[str]) -> Mistake:
    advice = tr("Your own words around the values are fine.")
    if not tokens and answer.value is not None:
        advice = tr("Your code returns a value, but the task is to `print` it.")
    happened = tr("{call} did not print what it should:", call=answer.call)
    drawing = answer.dialogue.drawn()
    return Mistake(happened, drawing=drawing, rule=rule, guess=advice, call=answer.request)
