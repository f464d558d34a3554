"""Measuring and removing a scratch folder, whatever is in it."""

import ctypes
import mmap
import os
import sys
from contextlib import chdir
from pathlib import Path

import pytest

from grading.sandbox.scratch import disk_used, scratch_folder

MB = 2**20
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and long paths")


def test_files_in_subfolders_count(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/file").write_bytes(bytes(3 * MB))
    assert 3 * MB <= disk_used(tmp_path, os.getpid()) < 4 * MB


def test_empty_files_count(tmp_path):
    for number in range(1600):
        (tmp_path / str(number)).touch()
    assert disk_used(tmp_path, os.getpid()) >= 100 * MB


@on_linux
def test_a_deleted_file_counts_while_it_is_open_or_mapped(tmp_path):
    libc = ctypes.CDLL(None)
    libc.mmap.restype = ctypes.c_void_p
    before = disk_used(tmp_path, os.getpid())
    with (tmp_path / "file").open("w+b") as file:
        file.write(bytes(3 * MB))
        (tmp_path / "file").unlink()
        assert disk_used(tmp_path, os.getpid()) == before + 3 * MB
        address = libc.mmap(None, 4096, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), None)
    assert disk_used(tmp_path, os.getpid()) >= before + 3 * MB
    libc.munmap(ctypes.c_void_p(address), 4096)
    assert disk_used(tmp_path, os.getpid()) == before


@on_linux
def test_deep_and_locked_folders_are_removed_and_links_are_not_followed(tmp_path):
    (tmp_path / "canary").touch()
    with scratch_folder() as scratch, chdir(scratch):
        Path("link").symlink_to(tmp_path)
        Path("locked").mkdir(mode=0o300)
        Path("locked/file").touch(mode=0)
        for _ in range(1500):
            Path("deeper").mkdir()
            os.chdir("deeper")
        assert disk_used(scratch, os.getpid()) > 1000 * MB
    assert not scratch.exists()
    assert (tmp_path / "canary").exists()
