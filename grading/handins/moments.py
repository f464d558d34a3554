"""Dates as teachers, Moodle and Excel write them, in English or German."""

import re
from datetime import datetime, time, timedelta, timezone, tzinfo

from dateutil import parser

END_OF_DAY = time(23, 59, 59)
_ADVICE = "Write it like 2026-03-27 18:00."
_HOUR = re.compile(r"\d\d?(?:[:.h]\d\d(?![.\d])| ?(?:uhr|am|pm))", re.I)
_GERMAN_MONTHS = {
    "januar": "Jan",
    "februar": "Feb",
    "märz": "Mar",
    "mär": "Mar",
    "mrz": "Mar",
    "mai": "May",
    "juni": "Jun",
    "juli": "Jul",
    "okt": "Oct",
    "oktober": "Oct",
    "dez": "Dec",
    "dezember": "Dec",
}
_GERMAN_FILLER = r"\b((mon|diens|donners|frei|sams|sonn)tag|mittwoch|uhr|um)\b"


def read_moment(text: str, zone: tzinfo | None, default: time = END_OF_DAY) -> datetime:
    """`default` is the time of a bare date. Raises ValueError rather than guess."""
    moment = as_written(text, default)
    return moment if moment.tzinfo else in_zone(moment, zone)


def names_hour(text: str) -> bool:
    return as_written(text, time.min) == as_written(text, END_OF_DAY)


def joined(day: str, hour: str) -> str:
    """One moment from two columns. Excel may have added a midnight to the day."""
    if not re.search(r"\d", day) or not re.search(r"\d", hour):
        return day if re.search(r"\d", day) else hour
    if not _HOUR.match(hour):
        return hour
    day = re.sub(r"[ T]0?0:00(:00)?$", "", day)
    return day + " " + re.sub(r"^(\d\d?)[.h](\d\d)\b", r"\1:\2", hour)


def as_written(text: str, default: time = END_OF_DAY) -> datetime:
    """With a zone only if the text names one."""
    if re.search(r"(?<![\d/-])\d\d-\d\d?-\d\d(?!\d)", text):
        raise ValueError(f"{text!r} could have the day or the year first. {_ADVICE}")
    if _has_two_readings(text):
        raise ValueError(f"{text!r} could have the day or the month first. {_ADVICE}")
    try:
        # Whatever the text leaves out comes from the default, and so differs between these.
        moment, other = (_parse(text, datetime(n + 2000, n, n, n)) for n in (1, 3))
    except (ValueError, OverflowError):
        raise ValueError(f"{text!r} is not a date. {_ADVICE}") from None
    if moment.date() != other.date() or not 2000 <= moment.year < 2100:
        raise ValueError(f"{text!r} needs a day, a month and a year. {_ADVICE}")
    if moment.hour != other.hour:
        return datetime.combine(moment, default)
    return moment


def in_zone(moment: datetime, zone: tzinfo | None) -> datetime:
    """With no zone, this computer's."""
    return moment.replace(tzinfo=zone) if zone else moment.astimezone()


def _has_two_readings(text: str) -> bool:
    match = re.search(r"(?<![\d/-])(\d\d?)[/-](\d\d?)[/-]\d", text)
    return bool(match and int(match[1]) != int(match[2]) and max(map(int, match.groups())) <= 12)


def _parse(text: str, default: datetime) -> datetime:
    text = re.sub(_GERMAN_FILLER, "", text, flags=re.I)
    text = re.sub(r"[^\W\d]+", lambda word: _GERMAN_MONTHS.get(word[0].lower(), word[0]), text)
    text = re.sub(r"(UTC|GMT)(?=[+-])", "", text)  # dateutil would reverse the sign
    text = re.sub(r"(?<=\d{4} )(\d\d?)\.(\d\d)\b", r"\1:\2", text)  # Swiss 18.00
    day_first = bool(re.search(r"(?<![\d.])\d\d?\. ?\d\d?\.", text))
    return parser.parse(text, default=default, dayfirst=day_first, tzinfos=_offset)


def _offset(name: str | None, seconds: int | None) -> tzinfo | None:
    if seconds is not None:
        return timezone(timedelta(seconds=seconds))
    if name:
        raise ValueError("abbreviations of time zones are not unique")
    return None
