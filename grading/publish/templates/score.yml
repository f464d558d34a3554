name: Score

on:
  push:
    branches-ignore: [main, solution]

permissions:
  contents: read

jobs:
  score:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      - run: python -m pip install -r requirements.txt
      - name: Show the score
        # Work in progress is no failure, so only a run that ends without a score is red.
        run: |
          python -m pytest --wait --notebooks | tee "$RUNNER_TEMP/report.txt"
          sed 's/^/    /' "$RUNNER_TEMP/report.txt" >> "$GITHUB_STEP_SUMMARY"
          grep -E '^[^ :]+: [0-9.]+/[0-9]' "$RUNNER_TEMP/report.txt" > "$RUNNER_TEMP/scores.txt"
          sed 's/^/::notice::/' "$RUNNER_TEMP/scores.txt"
