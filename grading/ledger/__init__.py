"""The class record: it stores what happened, never changes it, and computes the rest.

entries.py    what is stored                     storage.py   the files
state.py      the class that the entries give    people.py    who is who
attempts.py   which hand-in is the newest        removal.py   what `remove` leaves
teams.py      who works with whom                draft.py     a command's unsaved entries
adding/       entries from what is given         whereabouts.py  work that is not placed
"""
