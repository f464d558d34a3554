"""What the grader found in one hand-in."""

from dataclasses import dataclass, field

from grading.harness.scores import CodeResult, NotebookResult, grader_fault, total

from .entries import CODE, Item


@dataclass
class Result:
    code: CodeResult
    notebooks: list[NotebookResult] = field(default_factory=list)
    # The points of each test cell, by notebook.
    auto_scores: dict[str, dict[str, float]] = field(default_factory=dict)
    # The notebooks for the formgrader, by file name. They are stored as files of their own.
    autograded: dict[str, str] = field(default_factory=dict)

    @property
    def score(self) -> float:
        """With the bonus, without the written answers."""
        return total([self.code.score, *(notebook.score for notebook in self.notebooks)])

    @property
    def max_score(self) -> float:
        return total(
            [
                self.code.max_score,
                *self.code.rubric.values(),
                *(notebook.max_score for notebook in self.notebooks),
            ]
        )

    @property
    def full_marks(self) -> bool:
        """In all that is marked automatically."""
        return self.code.full_marks and all(n.status == "passed" for n in self.notebooks)

    @property
    def grader_fault(self) -> str:
        in_notebooks = (check for notebook in self.notebooks for check in notebook.checks)
        return self.code.grader_fault or grader_fault(in_notebooks)

    @property
    def doubts(self) -> dict[Item, str]:
        """Why tests may have earned too little."""
        first = [check.doubt for check in self.code.checks if check.doubt]
        more = f" Tests in doubt, which earn nothing: {len(first)}."
        found = {CODE: first[0] + more} if first else {}
        for notebook in self.notebooks:
            found |= {Item(notebook.name, c.name): c.doubt for c in notebook.checks if c.doubt}
        return found

    @property
    def item_scores(self) -> dict[Item, float | None]:
        """None is a mark that is still open, and never a zero."""
        is_open = self.code.grader_fault or (self.code.rubric and not self.code.is_missing)
        scores = {CODE: None if is_open else self.code.score}
        for notebook in self.notebooks:
            is_unknown = notebook.status == "grader fault"
            for cell, score in self.auto_scores[notebook.name].items():
                scores[Item(notebook.name, cell)] = None if is_unknown else score
            for answer in notebook.written:
                scores[Item(notebook.name, answer.name)] = (
                    None if answer.points and (answer.text or is_unknown) else 0
                )
        return scores
