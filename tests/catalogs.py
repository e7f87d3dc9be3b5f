"""Small catalogs for the tests, written by the store's own code and scanned in this process."""

from contextlib import contextmanager

from builders import as_bytes, manifest

from skillhub.catalog.analysis import Job, analyze
from skillhub.catalog.decisions import decide
from skillhub.catalog.origins import Sighting, record_package, record_skill, record_source
from skillhub.catalog.recording import record_analysis
from skillhub.catalog.resolve import resolve
from skillhub.catalog.store import open_for_writing
from skillhub.catalog.versions import load_result, store_version
from skillhub.crawl.model import Package
from skillhub.scan.batch import Options
from skillhub.skill.model import File, Skill


@contextmanager
def new_catalog(path):
    """Also opens one that exists."""
    with open_for_writing(path, create=True) as catalog:
        yield catalog


def skill_of(name, files):
    return Skill(name, tuple(File(path, as_bytes(data)) for path, data in sorted(files.items())))


def add_skill(
    catalog,
    name="demo",
    description="Greet the user.",
    body="Say hello.",
    *,
    files=None,
    extra="",
    publisher="alice",
    path=None,
    plugin=None,
    license="MIT",
    scan=True,
    **package,
):
    """The skill's id. The same name and publisher again give it a new version.

    `plugin` is the files of a plugin around it, and `package` has fields of `Package`.
    """
    skill = skill_of(name, {"SKILL.md": manifest(body, description, extra, name), **(files or {})})
    path = path or f"skills/{name}"
    with catalog.transaction():
        source_id = record_source(catalog, f"github:{publisher}", "github", "complete")
        url = f"https://forge.example/{publisher}/skills"
        listed = Package(f"{publisher}/skills", None, publisher=publisher, url=url, **package)
        plugin_id = plugin and _stored(catalog, Job(skill_of("kit", plugin), True), scan)
        job = Job(skill, False, plugin_id and load_result(catalog, plugin_id), path)
        seen = Sighting(path, _stored(catalog, job, scan, plugin_id), description, license)
        return record_skill(catalog, record_package(catalog, source_id, listed), seen)[0]


def _stored(catalog, job, scan, plugin_id=None):
    kind = "plugin" if job.is_plugin else "skill"
    version_id = store_version(catalog, job.skill, kind, plugin_id, plugin_id and job.plugin_path)
    if scan:
        catalog.execute("INSERT OR IGNORE INTO scanners VALUES (1, 'tests', 'tests')")
        record_analysis(catalog, version_id, analyze(Options(), job), 1)
    return version_id


def ruled(catalog, skill, decision, reason="Checked."):
    """`skill` is an id or a name."""
    return decide(catalog, resolve(catalog, str(skill)), decision, reason, "curator")


def row_of(catalog, skill_id):
    return dict(catalog.row("SELECT * FROM skills WHERE id = ?", skill_id))
