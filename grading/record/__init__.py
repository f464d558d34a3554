"""The class record: a ledger stores what happened and never changes it. The rest is computed.

Start at entries.py, which is all that is stored, and school_class.py, which computes the class.
"""
