"""A temporary site from a folder of upload files."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import springline as sl
from springline.core.kinds import KINDS
from springline.store.site import Site


@contextmanager
def loaded_site(folder: Path) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as scratch, sl.open_site(scratch) as site:
        for path in [folder / "tunnel.toml", *(folder / f"{kind}.csv" for kind in KINDS)]:
            if path.exists():
                sl.import_file(site, path)
        yield site
