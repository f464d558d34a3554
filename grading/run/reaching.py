"""What can be read off code: that a test needs one process, or a hand-in reaches for the tests.

Where only one witness can run a test, this and worker/tampering.py keep a fake from its points.
"""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from grading.harness.suite import Suite, names_in
from grading.harness.syntax import Definition, Import, imported_as, syntax_tree
from grading.harness.text import read_text


def _words(text: str) -> set[str]:
    return set(text.split())


_MACHINERY = _words("""
    _getframe currentframe f_back f_globals f_locals tb_frame settrace setprofile addaudithook
    get_objects get_referrers __subclasses__ __globals__ __code__ __builtins__ __import__ builtins
    import_module ctypes linecache _pytest pluggy __main__ mock monkeypatch MonkeyPatch get_ipython
    user_ns exec globals fdopen sys.modules sys.meta_path os.write os.dup os.dup2 inspect.stack
""")
_OWN_STREAMS = re.compile(r"sys\.(std(in|out|err)|path|argv)\b|.*\.(rcParams|options|environ)\b")

# With these, a test does nothing to the grader's machine, whatever a student's code has returned.
_HARMLESS_MODULES = _words("""
    __future__ abc array bisect calendar cmath collections contextlib copy csv dataclasses datetime
    decimal difflib enum fractions functools gradescope_utils grading assignments hashlib heapq io
    itertools json math numbers numpy operator pathlib pprint pytest random re statistics string
    sys textwrap time types typing unicodedata unittest nose tests
""")
_SHARING = _words("""
    eval exec __import__ .eval .write .write_text .write_bytes .unlink .rmdir .rename .save .savetxt
    .tofile .seed seed .modules patch .patch monkeypatch mocker tmp_path tmpdir capfd
    .stdin .__file__
""")


def needs_one_process(suite: Suite, test: str) -> str:
    """Why the second witness should not even try it, if so."""
    if not suite.preloads:
        return "it runs the file as a program"
    tops = (top for tree in suite.trees.values() for top in tree.body)
    loose = [top for top in tops if not isinstance(top, Definition | ast.Assign)]
    loose = [top for top in loose if "__name__" not in names_in(top)]
    own = {suite.module, *suite.file.parts[:1], *(Path(name).stem for name in suite.texts)}
    own |= {path.stem for path in suite.assignment.given_modules}
    return sharing(suite.reached_by(test) | suite.reached_from([*loose, ast.Name("*")]), own)


def sharing(names: Collection[str], own_modules: Collection[str] = ()) -> str:
    """The names are as Suite.reached_by gives them."""
    modules = {re.split("[ .]", name)[1] for name in names if name.startswith("import ")}
    modules -= (
        {"os"} if ".path" in names and not {".system", ".remove", ".popen"} & {*names} else set()
    )
    found = sorted(modules - _HARMLESS_MODULES - {*own_modules}) + sorted(_SHARING & {*names})
    return f"it uses {found[0].lstrip('.')}" if found else ""


def reach_of(
    parts: Iterable[Sequence[ast.stmt]], given: Iterable[Path | str], tests: Collection[str] = ()
) -> Iterator[tuple[int, str]]:
    """Each line, and what it does. Not what the teacher's own files or texts, `given`, do too."""
    texts = (each if isinstance(each, str) else read_text(each) for each in given if _exists(each))
    theirs = [node for tree in filter(None, map(syntax_tree, texts)) for node in tree.body]
    allowed = {what for _, what in _signs(theirs, tests)}
    signs = _signs([node for part in parts for node in part], tests)
    return ((line, what) for line, what in signs if what not in allowed)


def _exists(given: Path | str) -> bool:
    return isinstance(given, str) or given.is_file()


def _signs(statements: Sequence[ast.stmt], tests: Collection[str]) -> Iterator[tuple[int, str]]:
    nodes = [node for statement in statements for node in ast.walk(statement)]
    imported = {}  # the name here, and the real one
    for node in nodes:
        for alias in node.names if isinstance(node, Import) else ():
            real = ".".join(filter(None, [getattr(node, "module", ""), alias.name]))
            imported[imported_as(alias)] = real
            yield from (
                (alias.lineno, f"uses {each}") for each in _MACHINERY & {real, *real.split(".")}
            )
    for node in (each for each in nodes if isinstance(each, ast.Assign)):  # other names for those
        if isinstance(node.targets[0], ast.Name) and (real := _imported(node.value, imported)):
            imported[node.targets[0].id] = real
    for node in nodes:
        if what := _sign(node, imported, tests):
            yield getattr(node, "lineno", 0), what


def _sign(node: ast.AST, imported: dict[str, str], tests: Collection[str]) -> str:
    real = _imported(node, imported)
    match node:
        case ast.Name(name) | ast.Attribute(_, name) if found := _MACHINERY & {name, real}:
            return f"uses {min(found)}"
        case ast.Attribute(_, name, ast.Store()) if name.startswith("assert"):
            return f"replaces {name}"
        case ast.Assign([*_, ast.Attribute() | ast.Subscript() as target], value):
            real = "" if isinstance(value, ast.Constant) else _imported(target, imported)
            return f"replaces {real}" if real and not _OWN_STREAMS.match(real) else ""
        case ast.Call(ast.Name("getattr"), [owner, ast.Constant(name), *_]):
            return _sign(ast.Attribute(owner, str(name), ast.Load()), imported, tests)
        case ast.Call(ast.Name("setattr" | "getattr" | "vars"), [owner, *_]):
            return f"looks into {real}" if (real := _imported(owner, imported)) else ""
        case ast.Call(ast.Name("eval"), [code, *_]):
            texts = (each.value for each in ast.walk(code) if isinstance(each, ast.Constant))
            is_code = any(re.search(r"__|\w\(", str(text)) for text in texts)
            return "runs a text as code" if is_code or "decode" in ast.unparse(code) else ""
        case ast.Call(ast.Name("open"), [ast.Constant(int()), *_]):
            return "opens a stream by its number"
        case ast.Constant(str(text)) if not text.split()[1:]:
            is_test = any(
                text.endswith((name, name.removesuffix(".py"))) for name in tests if "test" in name
            )
            return f"names {text}" if is_test or "PYTEST_" in text else ""
    return ""


def _imported(node: ast.AST, imported: dict[str, str]) -> str:
    """The full name, if it is a part of some module."""
    if isinstance(node, ast.Attribute | ast.Subscript) and (
        owner := _imported(node.value, imported)
    ):
        return f"{owner}.{node.attr}" if isinstance(node, ast.Attribute) else owner
    return imported.get(node.id, "") if isinstance(node, ast.Name) else ""
