import pytest
from hypothesis import HealthCheck, settings

import springline as sl
from springline.workflows.sites import build_demo

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture
def site(tmp_path):
    with sl.open_site(tmp_path / "site") as opened:
        yield opened


@pytest.fixture
def upload(site, tmp_path):
    """Import text or bytes into `site`, as a file of that name."""

    def upload(content, name="file.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return sl.import_file(site, path, **options)

    return upload


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    with build_demo(tmp_path_factory.mktemp("demo")) as opened:
        yield opened
