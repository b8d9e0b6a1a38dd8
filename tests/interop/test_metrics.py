from urllib.request import urlopen

from prometheus_client.openmetrics.parser import text_string_to_metric_families

from conftest import PATIENCE


def test_the_official_parser_reads_the_metrics(hub, pair):
    alice, _, room = pair
    alice.say(room, "hello")
    with urlopen(hub + "/metrics", timeout=PATIENCE) as reply:
        assert reply.headers.get_content_type() == "application/openmetrics-text"
        families = {family.name: family for family in text_string_to_metric_families(reply.read().decode())}

    commits = families["plenum_commit_duration_seconds"]
    assert (commits.type, commits.unit) == ("histogram", "seconds")
    assert max(sample.value for sample in commits.samples) >= 3
    assert families["plenum_holds"].type == "counter"
    assert families["plenum_ready"].samples[0].value == 1
