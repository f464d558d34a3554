"""The rules for a list of covers, which steps 2 and 3 share."""

from collections import Counter

from grading.harness import tr, tr_count


def as_cover(regions):
    """One form for all the ways to write the same cover."""
    return tuple(sorted(tuple(sorted(region)) for region in regions))


def expect_covers(answer, task, noun, advice=""):
    """`task` has n, the right `covers`, draw_cover and expect_region. `advice` is for a miss.

    `noun` chooses the wording, and is "cover" or "solution".
    """
    if noun == "solution":
        shape = tr(
            "The result must be a list of solutions, each a list of regions, such as [[[0, 1], "
            "[2]]], or []."
        )
    else:
        shape = tr(
            "The result must be a list of covers, each a list of regions, such as [[[0, 1], "
            "[2]]], or []."
        )
    found = Counter(map(as_cover, answer.expect(list[list[list[int]]], shape)))
    right = task.covers
    for cover, times in found.items():
        if cover not in right:
            for region in cover:
                task.expect_region(answer, region)
            raise _not_a_cover(answer, task, cover, noun)
        if times > 1:
            raise _repeated(answer, task, cover, noun, times)
    if missing := right - set(found):
        blanks = {"call": answer.call, "found": len(found)}
        if noun == "solution":
            happened = tr_count(
                "{call} found {found} of {count} solution. This one is missing:",
                "{call} found {found} of {count} solutions. This one is missing:",
                len(right),
                **blanks,
            )
            rule = tr("The result holds every solution.")
        else:
            happened = tr_count(
                "{call} found {found} of {count} cover. This one is missing:",
                "{call} found {found} of {count} covers. This one is missing:",
                len(right),
                **blanks,
            )
            rule = tr("The result holds every cover.")
        raise answer.wrong(happened, drawing=task.draw_cover(min(missing)), rule=rule, guess=advice)


def _repeated(answer, task, cover, noun, times):
    if noun == "solution":
        happened = tr("{call} lists this solution {times} times:", call=answer.call, times=times)
        rule = tr("The same regions in another order are the same solution. List it once.")
    else:
        happened = tr("{call} lists this cover {times} times:", call=answer.call, times=times)
        rule = tr("The same regions in another order are the same cover. List it once.")
    return answer.wrong(happened, drawing=task.draw_cover(cover), rule=rule)


def _not_a_cover(answer, task, cover, noun):
    times = Counter(node for region in cover for node in region)
    node = next(node for node in range(task.n) if times[node] != 1)
    blanks = {"call": answer.call, "node": node, "times": times[node]}
    if noun == "solution":
        happened = tr("{call} has a solution in which node {node} is in {times} regions:", **blanks)
        rule = tr("A solution holds every node exactly once.")
    else:
        happened = tr("{call} has a cover in which node {node} is in {times} regions:", **blanks)
        rule = tr("A cover holds every node exactly once.")
    return answer.wrong(happened, drawing=task.draw_cover(cover), rule=rule)
