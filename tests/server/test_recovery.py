"""Damage to the transaction log of a real Neo4j that was killed."""

import os
import shutil
import subprocess
import sys
import zipfile
from itertools import pairwise
from types import SimpleNamespace

import psutil
import pytest

import isoclique as ic
from isoclique.server import jars, java
from isoclique.server.home import Home
from isoclique.server.recovery import Recovery
from isoclique.server.transaction_log import first_fault

pytestmark = pytest.mark.neo4j
LOGS = "instance/data/transactions/neo4j"
LOG = f"{LOGS}/neostore.transaction.db.0"
HEADER = 128
COMMITS = 4


@pytest.fixture(scope="module")
def killed(tmp_path_factory):
    """`ends[i]` is the log's size after i commits. The home also tries Java in the C locale."""
    server = ic.LocalServer(tmp_path_factory.mktemp("killed") / "données 北")
    variables = {"ISOCLIQUE_HOME": str(server.home), "ISOCLIQUE_JARS": str(jars.NEO4J)}
    start = [sys.executable, "-m", "isoclique.cli", "server", "start"]
    try:
        subprocess.run(start, env=os.environ | variables | {"LC_ALL": "C"}, check=True)
        with ic.connect(server) as db:
            db.rows("CREATE (n:Commit {number: 0, at: 0}) DELETE n")  # The names are commits too.
            ends = [(server.home / LOG).stat().st_size]
            for number in range(COMMITS):
                db.rows("CREATE (:Commit {number: $number, at: timestamp()})", number=number)
                ends.append((server.home / LOG).stat().st_size)
    finally:
        if pid := server.status().pid:
            java.end(psutil.Process(pid), 0)
    return SimpleNamespace(home=server.home, ends=ends, log=(server.home / LOG).read_bytes())


@pytest.fixture
def copy(killed, tmp_path, monkeypatch):
    monkeypatch.setenv("ISOCLIQUE_HOME", str(shutil.copytree(killed.home, tmp_path / "copy")))
    monkeypatch.delenv("ISOCLIQUE_JARS", raising=False)
    server = ic.LocalServer()
    yield server
    server.stop()


def fault_in(server, log):
    (server.home / LOG).write_bytes(log)
    return first_fault(server.home / LOGS)


def flipped(log, place, bits=0xFF):
    return log[:place] + bytes([log[place] ^ bits]) + log[place + 1 :]


def commits(server):
    with ic.connect(server) as db:
        return db.rows("MATCH (n:Commit) RETURN count(n) AS n")[0]["n"]


def test_every_cut_is_a_torn_end(killed, copy):
    for size in range(killed.ends[-3], killed.ends[-1] + 1):
        sound = max(end for end in killed.ends if end <= size)
        expected = None if size == sound else (copy.home / LOG, sound, 0)
        assert fault_in(copy, killed.log[:size]) == expected


def test_what_a_power_cut_leaves_behind_the_last_commit_is_a_torn_end(killed, copy):
    assert fault_in(copy, killed.log + bytes(4096)) is None
    assert fault_in(copy, killed.log + bytes(range(256))).lost_commits == 0
    assert fault_in(copy, killed.log[:-60] + bytes(4096)).lost_commits == 0


def test_every_changed_byte_is_a_loss(killed, copy):
    for number, (start, end) in list(enumerate(pairwise(killed.ends)))[-2:]:
        for place in range(start, end):
            for bits in {0xFF, 0x01, killed.log[place] or 0x80}:
                fault = fault_in(copy, flipped(killed.log, place, bits))
                assert fault.offset == start and 1 <= fault.lost_commits <= COMMITS - number


def test_a_hole_is_a_loss_even_beside_a_torn_end(killed, copy):
    log, (_, start, end, *_) = killed.log, killed.ends
    assert fault_in(copy, log[:start] + log[end:])[1:] == (start, 2)
    assert fault_in(copy, log[:start] + bytes(end - start) + log[end:-9])[1:] == (start, 1)


def test_only_the_last_file_can_have_a_torn_end(killed, copy):
    log, middle = killed.log, killed.ends[2]
    (copy.home / LOG).with_suffix(".1").write_bytes(log[:HEADER] + log[middle:])
    assert fault_in(copy, log[:middle]) is None
    assert fault_in(copy, log[: middle - 30])[1:] == (killed.ends[1], 2)


def test_damage_that_recovery_never_reads_is_no_fault(killed, copy):
    assert fault_in(copy, flipped(killed.log, HEADER + 50)) is None


def test_damage_is_refused_until_its_loss_is_accepted(killed, copy, cli):
    def files():
        return {file: file.read_bytes() for file in copy.home.rglob("*") if file.is_file()}

    (copy.home / LOG).write_bytes(flipped(killed.log, (killed.ends[1] + killed.ends[2]) // 2))
    before = files()
    line = cli("list", fails=True)
    assert "3 finished commit" in line and "`isoclique server start --accept-loss`" in line
    with pytest.raises(ic.ServerError, match="accept_loss=True"):
        commits(copy)
    assert files() == before and not copy.status().running

    cli("server", "start", "--accept-loss")
    assert commits(copy) == 1
    assert len(list(copy.home.rglob("corrupted-*.zip"))) == 1


def test_a_log_that_neo4j_itself_cannot_read_is_refused_too(copy):
    (copy.home / LOG).unlink()
    with pytest.raises(ic.ServerError, match=r"cannot read its transaction log.*--accept-loss"):
        copy.start()
    assert not copy.status().running and not (copy.home / LOG).exists()


def test_a_log_that_a_full_disk_tore_loses_no_finished_commit(killed, copy):
    """Neo4j writes part of a commit, fails, and writes all of it again as it stops."""
    *_, start, end = killed.ends
    torn = killed.log[start : (start + end) // 2] + killed.log[start:]
    (copy.home / LOG).write_bytes(killed.log[:start] + torn)
    assert commits(copy) == COMMITS - 1
    (kept,) = copy.home.rglob("corrupted-*.zip")
    assert zipfile.Path(kept, "neostore.transaction.db.0").read_bytes() == torn


def test_neo4j_never_reads_a_torn_end(killed, copy):
    """Depending on the times in it, it would take one for a length, and run out of heap."""
    *_, start, end = killed.ends
    (copy.home / LOG).write_bytes(killed.log[: (start + end) // 2] + killed.log[start:])
    Recovery(Home(copy.home), accept_loss=False)
    assert (copy.home / LOG).read_bytes() == killed.log[:start]


@pytest.mark.parametrize("torn", [True, False])
def test_the_files_after_a_cut_are_set_aside_with_it(killed, copy, torn):
    log, (_, start, end, *_) = killed.log, killed.ends
    first, second = copy.home / LOG, (copy.home / LOG).with_suffix(".1")
    cut = {first.name: log[start : end - 30], second.name: log[:HEADER] + log[end:] * (not torn)}
    first.write_bytes(log[:start] + cut[first.name])
    second.write_bytes(cut[second.name])
    recovery = Recovery(Home(copy.home), accept_loss=not torn)
    assert first.read_bytes() == log[:start] and not second.exists()
    (kept,) = copy.home.rglob("corrupted-*.zip")
    assert {file.name: file.read_bytes() for file in zipfile.Path(kept).iterdir()} == cut
    assert bool(recovery.settings) != torn  # unasked, Neo4j may cut nothing more
