import multiprocessing
import socket
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs, urlsplit

import neo4j
import py2neo
import pytest

import isoclique as ic
from isoclique.core.errors import InputError, IsocliqueError, ServerError, StoredGraphError
from isoclique.server import address, failures
from isoclique.server.browser import browser_url
from isoclique.server.connection import connect
from support.relay import Relay


@pytest.fixture
def probes(connection):
    connection.write("UNWIND [0, 1] AS key CREATE (:ConnectionProbe {key: key, hits: 0})")
    yield lambda: [
        row["n"] for row in connection.read("MATCH (p:ConnectionProbe) RETURN p.hits AS n")
    ]
    connection.write("MATCH (p:ConnectionProbe) DELETE p")


def refusal(call, *args, **kwargs):
    with pytest.raises(IsocliqueError) as caught:
        call(*args, **kwargs)
    assert "\n" not in str(caught.value)
    return caught.value


def test_rows_and_parameters(connection):
    assert connection.read("RETURN $query AS a, $self AS b", query=[1, 2], self=None) == [
        {"a": [1, 2], "b": None}
    ]
    keys, records = connection.run(
        "UNWIND $x AS i CALL (i) { RETURN i AS j } IN TRANSACTIONS RETURN j", {"x": [7]}
    )
    assert (keys, [record["j"] for record in records]) == (["j"], [7])
    assert connection.run("UNWIND [] AS i RETURN i") == (["i"], [])


def test_without_a_target_the_local_server_is_used(server, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "meant for another server")
    with connect() as opened:
        assert opened.local.home == server.home
        assert (opened.uri, opened.username, opened.database) == (
            server.status().bolt,
            "neo4j",
            "neo4j",
        )
    assert "closed" in str(refusal(opened.read, "RETURN 1"))


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_variables_select_a_server(server, connection, probes, monkeypatch, scheme):
    monkeypatch.setenv("NEO4J_URI", connection.uri.replace("bolt", scheme))
    monkeypatch.setenv("NEO4J_PASSWORD", server.password)
    with connect() as opened:
        assert (opened.local, opened.database) == (None, "neo4j")
        opened.write("MATCH (p:ConnectionProbe) SET p.hits = 5")
    assert probes() == [5, 5]


def test_a_password_for_one_address_is_not_sent_to_another(server, connection, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", connection.uri.replace("bolt", "neo4j"))
    monkeypatch.setenv("NEO4J_PASSWORD", server.password)
    assert "password" in str(refusal(connect, connection.uri))


def test_credentials_inside_an_address(server, connection):
    with connect(connection.uri.replace("//", f"//neo4j:{server.password}@")) as opened:
        assert opened.uri == connection.uri
        assert server.password not in repr(opened) + browser_url(opened, "RETURN 1")


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_borrowed_driver_stays_open(server, connection, scheme):
    uri = connection.uri.replace("bolt", scheme)
    with neo4j.GraphDatabase.driver(uri, auth=("neo4j", server.password)) as driver:
        with connect(driver) as opened:
            assert (opened.uri, opened.read("RETURN 1 AS x")) == (uri, [{"x": 1}])
        refusal(connect, driver, database="absent")
        assert driver.execute_query("RETURN 2").records[0][0] == 2


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_only_what_may_be_a_cluster_needs_bookmarks(server, connection, probes, scheme):
    uri = connection.uri.replace("bolt", scheme)
    with neo4j.GraphDatabase.driver(uri, auth=("neo4j", server.password)) as driver:
        opened, bookmarks = connect(driver), driver.execute_query_bookmark_manager
        before = set(bookmarks.get_bookmarks())
        opened.write("MATCH (p:ConnectionProbe) SET p.hits = 4")
        assert (set(bookmarks.get_bookmarks()) != before) == (scheme == "neo4j")
        assert driver.execute_query("MATCH (p:ConnectionProbe) RETURN p.hits").records[0][0] == 4


def test_closing_leaves_the_driver_to_a_thread_that_is_using_it(server, probes):
    opened, begun, closed = connect(server), threading.Event(), threading.Event()

    def work(tx):
        begun.set()
        closed.wait(60)
        tx.run("MATCH (p:ConnectionProbe) SET p.hits = 6").consume()

    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(opened.transact, work)
        begun.wait(60)
        opened.close()
        closed.set()
        outcome.result()
    assert probes() == [6, 6]
    with pytest.raises(neo4j.exceptions.DriverError, match="closed"):
        opened.driver.session()


def test_a_py2neo_graph(server, connection, probes):
    graph = py2neo.Graph(connection.uri, auth=("neo4j", server.password))
    with connect(graph) as opened:
        opened.write("MATCH (p:ConnectionProbe) SET p.hits = 3")
    assert graph.evaluate("MATCH (p:ConnectionProbe) RETURN sum(p.hits)") == 6
    graph.service.connector.close()


def test_a_deadlock_is_retried_in_silence(connection, probes, caplog):
    both_hold_one, attempts = threading.Barrier(2), []
    hit = "MATCH (p:ConnectionProbe {key: $key}) SET p.hits = p.hits + 1"

    def cross(key):
        def work(tx):
            attempts.append(key)
            tx.run(hit, key=key).consume()
            if attempts.count(key) == 1:
                both_hold_one.wait(60)
            tx.run(hit, key=1 - key).consume()

        connection.transact(work)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(cross, [0, 1]))
    assert len(attempts) > 2
    assert probes() == [2, 2]
    assert not caplog.records


def test_our_own_error_passes_through_and_rolls_back(connection, probes):
    def work(tx):
        tx.run("MATCH (p:ConnectionProbe) SET p.hits = 9").consume()
        raise StoredGraphError("Taken.")

    assert isinstance(refusal(connection.transact, work), StoredGraphError)
    assert probes() == [0, 0]


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("RETRUN\n1", "Invalid input 'RETRUN'"),
        ("RETURN 1 / 0", "by zero"),
        ("CREATE (:ConnectionProbe)", "read access mode"),
        (
            "WITH reduce(s = 'x', i IN range(1, 22) | s + s) AS text "
            "UNWIND range(1, 9999) AS i RETURN size(collect([text, i]))",
            "of memory",
        ),
    ],
)
def test_a_refused_statement_names_its_cause(connection, statement, cause):
    assert cause in str(refusal(connection.read, statement))


def test_a_wrong_password_or_database(server, connection):
    wrong = "p@ss/w:rd"
    error = refusal(connect, connection.uri.replace("//", f"//neo4j:{wrong}@"))
    assert "NEO4J_PASSWORD" in str(error)
    assert wrong not in "".join(traceback.format_exception(error))
    assert "no database 'absent'" in str(refusal(connect, server, database="absent"))
    assert server.password not in str(refusal(connection.run, f"RETURN {server.password}x y"))


@pytest.mark.parametrize("scheme", ["bolt", "neo4j", "neo4j+s"])
def test_an_unreachable_server(scheme):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        uri = f"{scheme}://127.0.0.1:{unused.getsockname()[1]}"
        error = refusal(connect, uri, password="any")
    assert isinstance(error, ServerError) and f"Cannot reach Neo4j at {uri}" in str(error)


def test_the_wrong_port_or_encryption(server, connection):
    web_port = urlsplit(server.start(with_browser=True).browser).port
    for uri in (f"bolt://127.0.0.1:{web_port}", connection.uri.replace("bolt", "neo4j+s")):
        assert "Bolt port" in str(refusal(connect, uri, password="any"))


@pytest.mark.parametrize(
    "target", ["", "127.0.0.1", "http://me:hush@127.0.0.1", "bolt://me:hush", "bolt://[", 7687]
)
def test_what_is_no_address(target):
    error = refusal(connect, target)
    assert isinstance(error, InputError) and "hush" not in str(error)


@pytest.mark.parametrize(
    "spelling",
    [
        "bolt://neo4j:hush@{}",
        "bolt://neo4j:hush@hush/?#@{}",
        "bolt://neo4j/hush@{}",
        "bolt://{}?password=hush",
        "bolt://{}/?user=neo4j&PWD=x@hush",
        "bolt://{}?p=hush",
        "bolt://{}?p=x@hush",
        "neo4j://{}?p=hush",
        "neo4j://{}?p=hush&p=hush",
        "neo4j://{}?address=hush",
        "neo4j://{}?hush",
        "bolt://{};password=hush",
        "bolt://{} hush",
        "bolt://{}/hush",
        "bolt://{}#hush",
        "bolt://{}:hush",
        "bolt://{}@neo4j:hush",
        "jdbc:neo4j://{}?password=hush",
    ],
)
def test_no_spelling_of_a_password_is_repeated(spelling, cli, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", spelling.format(f"127.0.0.1:{unused.getsockname()[1]}"))
        assert "hush" not in cli("list", fails=True)
        assert "hush" not in "".join(traceback.format_exception(refusal(connect)))


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (" BOLT://db-1.example.org:7687/ ", ("bolt://db-1.example.org:7687", "", "", "")),
        ("neo4j+s://[::1]?policy=eu&b=2", ("neo4j+s://[::1]", "?policy=eu&b=2", "", "")),
        ("bolt://a%40b:p@s/w=%3F@my_host", ("bolt://my_host", "", "a@b", "p@s/w=?")),
        ("bolt://ada@example.org:1234@host", ("bolt://host", "", "ada@example.org", "1234")),
    ],
)
def test_the_parts_of_an_address(text, parts):
    assert address.parse(text) == parts


def test_each_kind_of_write_to_a_configured_server_names_it_once(db, server, monkeypatch, capsys):
    from isoclique.cli.main import main

    def mentions(*words):
        assert main(list(words)) == 0
        return capsys.readouterr().err.count(server.status().bolt)

    db.load([(1, 2), (2, 3), (1, 3), (3, 4)], "g")
    assert mentions("contract", "g") == 0
    monkeypatch.setenv("NEO4J_URI", server.status().bolt)
    monkeypatch.setenv("NEO4J_PASSWORD", server.password)
    for words in ["list"], ["find", "g"], ["check", "g"], ["query", "EXPLAIN CREATE ()"]:
        assert mentions(*words) == 0, words
    for words in (
        ["restore", "g"],
        ["drop", "g"],
        ["query", "CREATE (:P)-[:T]->(:P)"],
        ["find", "--label", "P", "--write", "ring"],
    ):
        assert mentions(*words) == 1, words


def _in_workers(work, count):
    """What `work(number)` returns, or the error that it raises, in forked processes."""
    forking = multiprocessing.get_context("fork")
    answers = forking.SimpleQueue()

    def answer(number):
        try:
            answers.put((number, work(number)))
        except Exception as error:
            answers.put((number, repr(error)))

    workers = [forking.Process(target=answer, args=[n], daemon=True) for n in range(count)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join(120)
        assert worker.exitcode == 0
    return dict(answers.get() for _ in workers)


def test_forked_workers_get_their_own_answers(server):
    def ask(number):
        with db:  # Closing it in a worker must leave the parent's open.
            return {db.rows("RETURN $n AS n", n=number)[0]["n"] for _ in range(20)}

    with ic.connect(server) as db:
        own = "SHOW TRANSACTIONS YIELD connectionId AS id, currentQuery AS q WHERE q = $q RETURN id"
        before = db.rows(own, q=own)
        assert _in_workers(ask, 4) == {number: {number} for number in range(4)}
        assert db.rows(own, q=own) == before != []


def test_a_borrowed_driver_is_refused_in_a_forked_worker(connection):
    with connect(connection.driver) as borrowed:
        assert "forked process" in _in_workers(lambda _: borrowed.read("RETURN 1"), 1)[0]
        assert borrowed.read("RETURN 1 AS x") == [{"x": 1}]


@pytest.mark.parametrize("how", ["run", "write"])
def test_ctrl_c_ends_a_statement_on_the_server_too(connection, probes, ctrl_c, how):
    """The statement waits for a lock. Left alone, it would commit once that is free."""
    blocked = "MATCH (p:ConnectionProbe) SET p.hits = 7"
    waiting = "SHOW TRANSACTIONS WHERE currentQuery = $text AND status STARTS WITH 'Blocked'"

    def interrupt():
        while not connection.read(waiting, text=blocked):
            time.sleep(0.01)
        ctrl_c()

    with connection.driver.session() as session, session.begin_transaction() as holder:
        holder.run("MATCH (p:ConnectionProbe) SET p.hits = 1").consume()
        threading.Thread(target=interrupt, daemon=True).start()
        with pytest.raises(KeyboardInterrupt):
            getattr(connection, how)(blocked)
        deadline = time.monotonic() + 60
        while connection.read(waiting, text=blocked):
            assert time.monotonic() < deadline
    assert probes() == [1, 1]


def test_a_cluster_without_a_leader_is_waited_for(server, connection, monkeypatch):
    """The relay hides the writer in the real server's routing table."""
    tables = []

    def without_leader(answer):
        tables.extend([answer] * (b"\x85WRITE" in answer))
        return answer.replace(b"\x85WRITE", b"\x85OTHER") if len(tables) <= vacant else answer

    with Relay(urlsplit(connection.uri).port) as relay:
        relay.rewrite, uri, vacant = without_leader, f"neo4j://127.0.0.1:{relay.port}", 4
        with connect(uri, password=server.password) as opened:
            assert opened.write("RETURN 1 AS x") == [{"x": 1}] and len(tables) > vacant
        vacant = 10**9
        with monkeypatch.context() as impatient:
            impatient.setattr(failures, "ELECTION_SECONDS", 0)
            error = refusal(connect, uri, password=server.password)
    assert "leader" in str(error)
    assert failures.patience(error.__cause__) == 30


def test_a_browser_link_carries_any_query(server, connection):
    query = r"RETURN 'a&b#c+d é\\& 100%25' AS `#`"
    with connect(connection.uri, password=server.password) as by_address:
        for opened in (connection, by_address):
            page, _, fields = browser_url(opened, query).partition("?")
            assert page == server.status().browser and "#" not in fields
            (in_editor,) = parse_qs(fields)["arg"]
            assert not {"&", "#"} & set(in_editor)
            assert connection.read(in_editor) == connection.read(query)
            assert parse_qs(fields)["dbms"] == [connection.uri.replace("//", "//neo4j@")]
