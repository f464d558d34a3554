"""The commands for marking by hand: mark and formgrader."""

import asyncio
import os
import subprocess
import sys
import sysconfig
import threading
import webbrowser
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from grading.classroom.updating import store_typed_marks
from grading.folder import Folder
from grading.marking.desk import Desk
from grading.marking.server import Site
from grading.outputs import outdated
from grading.record.layout import Layout
from grading.support.signals import terminable, uninterrupted

from .ending import catch_up, say

_BACKUP_SECONDS = 5
_FORMGRADER_PAGE = Path(__file__).parents[1] / "marking" / "formgrader.html.j2"


def mark_command(options: Namespace) -> None:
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


def formgrader_command(options: Namespace) -> int:
    catch_up(options.out)  # makes a gradebook that was lost
    for name, coursework in Folder(options.out).school.assignments.items():
        outdated.flag(Layout(options.out, name), coursework.students)
    print("Starting the formgrader. A field is saved when you leave it. Press Ctrl-C when done.")
    status = _serve(options)
    with uninterrupted():
        print("Bringing grades.csv and the pages up to date.")
        catch_up(options.out)
    return int(status > 0)


def _serve(options: Namespace) -> int:
    command = [sys.executable, "-m", "jupyter_server", "-y", "--ip=127.0.0.1", "--allow-root"]
    command += [f"--port={options.port}", "--ServerApp.default_url=/formgrader/gradebook"]
    command += [f"--ServerApp.open_browser={not options.no_browser}"]
    command += [f"--HTMLExporter.template_file={_FORMGRADER_PAGE}"]
    # nbgrader calls its helpers by name, also when the virtual environment is not activated.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    with subprocess.Popen(command, cwd=options.out, env=os.environ | {"PATH": path}) as server:
        with suppress(KeyboardInterrupt), terminable():
            while server.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    server.wait(_BACKUP_SECONDS)
                store_typed_marks(options.out)
            return server.returncode
        with uninterrupted():
            server.terminate()
            server.wait()
    return 0
