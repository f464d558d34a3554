"""Makes an assignment of a solved notebook that has no marks for nbgrader.

A heading begins a question. A value that its code works out becomes a check. Charts and text are
for the teacher to mark.
"""

import ast
import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from grading.course.notebooks import KERNEL, nbgrader_metadata, read_ipynb
from grading.course.packages import imports_in, packages_for
from grading.harness.course import Assignment
from grading.harness.errors import UserError
from grading.harness.language import tr
from grading.harness.notebooks.kernel import CellRun
from grading.harness.notebooks.running import NotebookRunner
from grading.harness.notebooks.statements import as_python
from grading.harness.syntax import printed_by, syntax_tree
from grading.harness.text import read_text, shorten
from grading.run.confinement import confinement
from grading.support.files import write_tree

from .files import refuse_missing_packages
from .giveaways import withhold
from .importing import Imported

_HEADING = re.compile(r"(?m)^ {0,3}#{1,6} +(.*)")
_ANSWER = re.compile(
    r"(?im)(?:^|(?<=[.?!] ))[#*_> ]*(?:(?:Muster)?L(?:ö|oe)sung|Antwort|Solution|Answer)\b"
    r"[ \d.]*[*_]*(?::[*_]*|$)"
)
_SORTS = re.compile(r"sort|nlargest|nsmallest")
_READ_IT = "Students get the text above a question's code. Read their copy once."
_IF_NEEDED = "If they need such a sentence, begin it with `Hint:` or `Task:`, and add --again."
_MAY_TELL = (
    "Nothing was imported: text above the code has the number that students are to find. "
    "If it is the answer, put it last, and begin it with `Answer:` or `Antwort:`. If students need "
    "it, begin its sentence with `Hint:`, `Task:`, `Hinweis:` or `Aufgabe:`."
)
_SETS_UP = re.compile(
    r"import |from |\w+ = [\w.]*(read_\w+|load\w*|open)\(|[\w.]+\.(head|info)\(|pass$"
)
# It stands in the students' copy, so that their checks tell right from wrong and give nothing away.
_FINGERPRINT = """def fingerprint(value, is_sorted=False):
    from hashlib import sha256
    from math import floor, isfinite, log10

    def plain(it):
        if hasattr(it, "columns"):
            return plain(it.iloc[:, 0] if it.shape[1] == 1 else [it[name] for name in it.columns])
        if hasattr(it, "iloc") and (it.index.name or it.index.dtype.kind not in "iu"):
            it = dict(it.items())
        if isinstance(it, dict) and is_sorted:
            it = list(it.items())
        it = it.tolist() if hasattr(it, "tolist") else it
        if isinstance(it, (int, float)) and isfinite(it):
            return f"{round(it, max(2, 2 - floor(log10(abs(it) or 1)))) + 0.0:.15g}"
        if isinstance(it, (dict, set)):
            return sorted(map(plain, it.items() if isinstance(it, dict) else it), key=str)
        return [*map(plain, it)] if isinstance(it, (list, tuple, range)) else str(it)

    return sha256(str(plain(value)).encode()).hexdigest()[:10]"""


@dataclass
class _Section:
    title: str
    cells: list[Any] = field(default_factory=list)  # the first has the heading

    @property
    def code(self) -> list[Any]:
        return [cell for cell in self.cells if cell.cell_type == "code"]

    @property
    def question(self) -> list[Any]:
        return self.cells[: self.cells.index(self.code[0]) if self.code else 1]

    @property
    def statements(self) -> list[ast.stmt]:
        trees = (syntax_tree(as_python(cell.source)) for cell in self.code)
        return [statement for tree in trees if tree for statement in tree.body]


class FromNotebook:
    def __init__(self, path: Path) -> None:
        self._path, self._cells, self._names = path, list[Any](), ["checking"]
        self._report = ["\nThis will be checked:"]
        self._withheld, self._doubtful = list[str](), list[str]()

    def __call__(self, empty: Assignment) -> Imported:
        import nbformat

        try:
            cells = [cell for cell in read_ipynb(read_text(self._path)) if cell.source.strip()]
        except ValueError as error:
            raise UserError(f"Please correct {self._path}: {error}.") from None
        if any(cell.metadata.get("nbgrader") for cell in cells):
            raise UserError(
                f"{self._path} is marked for nbgrader. Give its folder, with no option."
            )
        modules = imports_in({"it.ipynb": self._path.read_bytes()})
        text = "\n".join(cell.source for cell in cells)
        beside = (p for p in self._path.parent.glob("**/*") if p.is_file() and p.suffix != ".ipynb")
        named = {p.relative_to(self._path.parent).as_posix(): p for p in islice(beside, 5000)}
        place = f"assignments/{empty.name}/notebooks"
        data = {
            f"{place}/{n}": p.read_bytes()
            for n, p in named.items()
            if n in text or n.removesuffix(".py") in modules
        }
        refuse_missing_packages(self._path, modules - {Path(name).stem for name in data})
        write_tree(empty.root, data)
        empty.notebook_folder.mkdir(exist_ok=True)
        assignment = replace(empty, given=tuple(data), packages=packages_for(modules))
        runners = [
            NotebookRunner(assignment, None, seed, confinement(assignment)) for seed in (0, 1)
        ]
        with closing(runners[0]), closing(runners[1]):
            self._runners = runners
            self._run(_FINGERPRINT)
            sections = list(_sections([part for cell in cells for part in _apart(cell)]))
            for number, section in enumerate(sections):
                self._convert(section, is_opening=number == 0 and bool(sections[1:]))
        if len(self._report) == 1:
            raise UserError(f"{self._path} has no question. Put a heading above each.")
        if self._doubtful:
            texts = (f"  {shorten(text, 70)!r}" for text in self._doubtful)
            raise UserError("\n".join([_MAY_TELL, *texts]))
        if (
            first := next(
                (n for n, c in enumerate(self._cells) if "fingerprint(" in c.source), None
            )
        ) is not None:
            tool = "# " + tr("The checks need this cell. Run it.") + f"\n{_FINGERPRINT}"
            self._cells.insert(min(1, first), _marked("code", tool, "checking", "given"))
        notebook = nbformat.v4.new_notebook(metadata={"kernelspec": KERNEL})
        notebook.cells = [
            nbformat.from_dict({**c, "id": f"cell-{n}"})
            for n, c in enumerate(self._cells)
            if c.source
        ]
        name = f"solutions/notebooks/{empty.name}/{self._path.name}"
        write_tree(empty.root, {name: nbformat.v4.writes(notebook).encode()})
        left_out = [f"Students do not get {shorten(text, 60)!r}." for text in self._withheld]
        left_out += [_IF_NEEDED] * bool(left_out)
        report = [*self._report, f"To change that, edit {name}.", *left_out, _READ_IT]
        return Imported(assignment, report=report)

    def _run(self, source: str) -> list[CellRun]:
        runs = [runner.run_source(source) for runner in self._runners]
        if runs[0].error:
            what = (
                "does not finish" if runs[0].error == "timeout" else f"stops with {runs[0].error}"
            )
            raise UserError(
                f"Nothing was imported: in {self._path}, the cell {shorten(source, 60)!r} {what}. "
                f"{runs[0].message}".strip()
            )
        return runs

    def _convert(self, section: _Section, is_opening: bool) -> None:
        told = [cell.source for cell in section.cells if cell.cell_type == "answer"]
        above = sum(cell.cell_type == "answer" for cell in section.question)
        section.cells = [cell for cell in section.cells if cell.cell_type != "answer"]
        is_given = all(_SETS_UP.match(ast.unparse(each)) for each in section.statements)
        has_work = bool(section.code) and not (is_given or is_opening)
        start = len(section.question)
        asks_text = not is_opening and (has_work or not section.code)
        answers = [
            c.source for c in section.cells[start:] if c.cell_type == "markdown" and asks_text
        ]
        explained = told[: above * has_work]  # it explains the code, and answers nothing else
        answers += filter(None, told[len(explained) :])
        name = self._name_for(section)
        self._cells += section.cells[: start if asks_text else 0]
        for cell in () if asks_text else section.cells:
            if cell.cell_type == "code":
                self._run(cell.source)
                self._cells.append(
                    _marked("code", cell.source, f"given-{len(self._cells)}", "given")
                )
            else:
                self._cells.append(cell)
        if has_work:
            self._add_code(section, name, explained)
        if answers:
            self._cells.append(
                _marked("markdown", "\n\n".join(answers), f"{name}_text", "answer", 1)
            )
            self._report.append(f"  {section.title}: the text, by you (1 point)")

    def _name_for(self, section: _Section) -> str:
        """Students read it, as the name of the exercise."""
        plain = unicodedata.normalize("NFKD", section.title).encode("ascii", "ignore").decode()
        name = "-".join(re.findall(r"[^\W_]+", plain))[:40]
        self._names.append(name)
        return name if name and self._names.count(name) == 1 else f"{name}-{len(self._names)}"

    def _add_code(self, section: _Section, name: str, explained: list[str]) -> None:
        source = "\n".join(cell.source for cell in section.code)
        asked = [] if self._run(source)[0].pictures else list(_results(section.statements))
        checks, lines, kinds, values = {}, [source], {}, []
        options = ", is_sorted=True" if _SORTS.search(source) else ""
        for number, expression in enumerate(asked, 1):
            target = tr("result") + f"_{len(self._report)}" + f"_{number}" * bool(asked[1:])
            if expression.isidentifier() or _is_a_trial(expression, section):
                target = expression
            storing = [f"{target} = {expression}"] * (target != expression)
            if seen := self._fingerprint(storing, target, options):
                (checks[target], kinds[target]), lines = seen.split(), [*lines, *storing]
                values.append(self._run(f"print({target})")[0].printed.strip())
        taken, doubtful = withhold(section.question, section.statements, values)
        lines += [f"# {line}" for text in [*explained, *taken] for line in text.splitlines()]
        self._withheld += taken
        self._doubtful += doubtful
        stored = ", ".join(f"{each} ({kinds[each]})" for each in checks if each.isidentifier())
        task = [tr("Store your result in {names}.", names=stored)] * bool(stored)
        for function in (
            e for e in section.statements if isinstance(e, ast.FunctionDef) and checks
        ):
            heading = f"{function.name}({ast.unparse(function.args)})"
            task.append(tr("Write the function {heading}.", heading=heading))
        lines = [*(f"# {each}" for each in task), "### BEGIN SOLUTION", *lines, "### END SOLUTION"]
        self._cells.append(_marked("code", "\n".join(lines), name, "answer", None if checks else 2))
        if checks:
            self._cells.append(_marked("code", _test(checks, options), f"{name}_check", "test", 2))
        how = f"the value of {', '.join(checks)}" if checks else "the code and its output, by you"
        self._report.append(f"  {section.title}: {how} (2 points)")

    def _fingerprint(self, storing: list[str], value: str, options: str) -> str:
        """And its type. Empty if it is no value that can be compared. float64 is called float."""
        seen = f"fingerprint({value}{options}) + ' ' + type({value}).__name__.rstrip('2346_')"
        is_opaque = f"{value} is None or ' at 0x' in str({value})"
        runs = self._run("\n".join([*storing, f"print('' if {is_opaque} else {seen})"]))
        if runs[0].printed != runs[1].printed:
            raise UserError(
                f"Nothing was imported: in {self._path}, {value} is another each time. "
                "Give it a fixed seed."
            )
        return runs[0].printed.removesuffix("\n").rpartition("\n")[2]


def _test(checks: dict[str, str], options: str) -> str:
    said = {each: str(tr("{name} is not right yet.", name=each)) for each in checks}
    lines = [
        f"assert fingerprint({each}{options}) == {checks[each]!r}, {said[each]!r}"
        for each in checks
    ]
    praise = str(tr("Correct."))
    return "\n".join([*lines, f"print('✓', {praise!r})"])


def _apart(cell: Any) -> list[Any]:
    """What follows a line such as "Answer:" is a cell of its own kind, which no student gets."""
    if cell.cell_type != "markdown" or not (marker := _ANSWER.search(cell.source)):
        return [cell]
    question, answer = copy(cell), copy(cell)
    question.source = cell.source[: marker.start()].rstrip()
    answer.update(cell_type="answer", source=cell.source[marker.end() :].strip())
    return [question, answer] if question.source else [answer]


def _sections(cells: list[Any]) -> Iterator[_Section]:
    """Without headings to go by, any text after some code begins one."""
    has_headings = (
        sum(bool(_HEADING.search(c.source)) for c in cells if c.cell_type == "markdown") > 1
    )
    section = _Section("")
    for cell in cells:
        heading = _HEADING.search(cell.source) if cell.cell_type == "markdown" else None
        is_new = heading or (cell.cell_type == "markdown" and section.code and not has_headings)
        if is_new and section.cells:
            yield section
            section = _Section("")
        section.title = section.title or shorten(
            heading[1] if heading else cell.source.split("\n")[0], 60
        )
        section.cells.append(cell)
    yield section


def _results(statements: list[ast.stmt]) -> Iterator[str]:
    """What the code shows at its top level, or else the last name that it gives a value."""
    shown: list[ast.expr] = []
    for value in (each.value for each in statements if isinstance(each, ast.Expr)):
        if isinstance(value, ast.Call) and ast.unparse(value.func) in ("print", "display"):
            shown += printed_by(value)
        elif value is getattr(statements[-1], "value", None):
            shown.append(value)
    stored = [t for each in statements if isinstance(each, ast.Assign) for t in each.targets]
    found = [_unrounded(each) for each in shown if not isinstance(each, ast.Constant)]
    yield from dict.fromkeys(
        map(ast.unparse, found or [t for t in stored if isinstance(t, ast.Name)][-1:])
    )


def _unrounded(shown: ast.expr) -> ast.expr:
    """The task asks for the variable, however the teacher prints it."""
    match shown:
        case ast.Call(ast.Name("round" | "str" | "format"), [inner, *_]):
            return name if isinstance(name := _unrounded(inner), ast.Name) else shown
    return shown


def _is_a_trial(expression: str, section: _Section) -> bool:
    """It calls a function that the students write."""
    own = (each.name for each in section.statements if isinstance(each, ast.FunctionDef))
    return any(expression.startswith(f"{name}(") for name in own)


def _marked(kind: str, source: str, name: str, role: str, points: float | None = None) -> Any:
    import nbformat

    make: Any = nbformat.v4.new_code_cell if kind == "code" else nbformat.v4.new_markdown_cell
    return make(source, metadata={"nbgrader": nbgrader_metadata(name, role, points)})
