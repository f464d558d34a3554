"""`celltower site`: a release as static files, which run the same harness under Pyodide.

page/ is what the browser shows, and inside/ is the Python that it runs.
"""
