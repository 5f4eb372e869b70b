"""Jobs on a real Dask cluster, on loopback."""

import psutil
import pytest
from distributed import Client, LocalCluster

import reportgen
from reportgen.api import prepare
from tests.simulated import QUICK, audit, figures, table

REAL, SYNTHETIC = table(0, 500), table(1, 500)


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def local():
    return figures(audit(REAL, SYNTHETIC).record.candidates[0])


def test_a_cluster_gives_the_same_figures_and_is_sent_the_tables_once(cluster, local):
    report = audit(REAL, SYNTHETIC, scheduler=cluster.scheduler_address)
    assert figures(report.record.candidates[0]) == local
    assert cluster.scheduler_address not in report.record.to_json()
    events = [event for _, event in cluster.scheduler.get_events("all")]
    assert [event["count"] for event in events if event.get("action") == "scatter"] == [1]


def test_the_figures_survive_a_worker_killed_midway(cluster, local):
    with Client(cluster, set_as_default=False) as client:
        victim = psutil.Process(next(iter(client.run(lambda: psutil.Process().pid).values())))

    def kill_midway(done, planned):
        if done == planned // 3:
            victim.kill()

    options = {"target": "y", "scheduler": cluster.scheduler_address, **QUICK}
    report = prepare(REAL, SYNTHETIC, None, None, options).run(kill_midway)
    assert not victim.is_running()
    assert figures(report.record.candidates[0]) == local


def test_a_malformed_address_is_refused():
    with pytest.raises(reportgen.InputError, match="--scheduler"):
        audit(REAL, SYNTHETIC, scheduler="nonsense://127.0.0.1:1")


def test_losing_the_only_worker_is_a_plain_error():
    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        [nanny] = cluster.workers.values()
        options = {"target": "y", "scheduler": cluster.scheduler_address, **QUICK}
        with pytest.raises(reportgen.ReportgenError, match="lost all of them"):
            prepare(REAL, SYNTHETIC, None, None, options).run(
                lambda done, _: done == 3 and psutil.Process(nanny.pid).kill()
            )
