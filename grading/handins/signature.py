"""The name that the site writes into what it hands in."""

import re
from contextlib import ExitStack, suppress
from dataclasses import replace

from grading.harness.text import decode

from .archives import DAMAGE, Unpacker, is_zip
from .handin import Refusal
from .identity import Identity, spellings
from .platforms.base import Upload
from .starter import SIGNATURE

_LONGEST = 100


def with_signatures(uploads: list[Upload]) -> list[Upload]:
    """A file that lies in a plain folder goes by that name. A platform's name is compared to it."""
    found: dict[object, Upload] = {}
    for place, upload in enumerate(uploads):
        key: object = place
        names = _names_in(upload)
        if upload.platform:
            is_known = not (upload.is_group or Identity(upload.name).is_anonymous)
            if is_known and any(not _are_alike(name, upload.name) for name in names):
                upload = replace(upload, has_other_name=True)
        elif len(names) == 1 and _is_as_downloaded(upload, name := names.pop()):
            key = min(spellings(name), default=name)  # "a1_Jo.zip" and "a1_Jo (1).zip" are one's
            entries = [replace(each, parts=(upload.name, *each.parts)) for each in upload.entries]
            earlier = found.get(key, Upload(name))
            upload = replace(earlier, entries=[*earlier.entries, *entries])
        found[key] = upload
    return list(found.values())


def _names_in(upload: Upload) -> set[str]:
    with ExitStack() as stack, suppress(*DAMAGE, OSError, Refusal):
        files = Unpacker(stack).files([each for each in upload.entries if each.name != ".git"])
        signs = (each for each in files if each.name == SIGNATURE and each.size < 4 * _LONGEST)
        return {" ".join(decode(each.read()).split())[:_LONGEST] for each in signs} - {""}
    return set()


def _is_as_downloaded(upload: Upload, name: str) -> bool:
    """Safari makes a folder of the zip. Any other folder is the teacher's word on whose it is."""
    [first, *rest] = upload.entries
    is_loose = not rest and is_zip(first) and first.name.startswith(upload.name)
    return is_loose or _has_words(upload.name, name)


def _are_alike(one: str, other: str) -> bool:
    return _has_words(one, other) or _has_words(other, one)


def _has_words(text: str, name: str) -> bool:
    return all(
        any(part in whole for part in spellings(word) for whole in spellings(text))
        for word in re.findall(r"[^\W_]+", name)
    )
