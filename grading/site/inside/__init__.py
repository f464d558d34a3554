"""Runs in the browser, beside the files of a release. page/worker.js calls it."""
