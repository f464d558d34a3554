"""The class record: people, their hand-ins and the teacher's own marks, for a whole term."""
