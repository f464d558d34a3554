"""Who is who. An account is someone as one file names them, and a person has one or more."""
