"""Mark written answers and comment on code, in the browser."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from grading.signals import terminable, uninterrupted

from .ending import catch_up, say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="DIR", help="the --out folder of `grade`")
    parser.add_argument(
        "--port", type=int, default=0, help="default: as last time, or any that is free"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(options: Namespace) -> int:
    import asyncio
    import threading
    import webbrowser

    from grading.marking.desk import Desk
    from grading.marking.server import Site

    def announce(address: str) -> None:
        print(
            f"Mark at {address}\nEach change is saved at once. Press Ctrl-C when done.", flush=True
        )
        if not options.no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    site = Site(Desk(options.out))
    say(site.desk.notices)
    with suppress(KeyboardInterrupt), terminable(lambda *_: site.stop()):
        asyncio.run(site.serve(options.port, announce))
    with uninterrupted():
        site.worker.shutdown()
        with suppress(OSError):  # the terminal may have been closed
            print("\nBringing grades.csv and the pages up to date.")
        with suppress(BrokenPipeError):  # then the next command lists what has changed
            catch_up(options.out)
    return 0
