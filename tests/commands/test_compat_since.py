"""compat against a git revision, and for enums that are scanned."""

import pytest
from support.checkout import SMALLEST, commit_all
from support.project import Project

HEADER = "inc/tier.hpp"
SCHEMA = """
    version: 1
    scan: {paths: ../inc, sentinels: Count}
    outputs:
      names.hpp: {emit: [to_string, from_string]}
"""
PASSES = (0, "no breaking change\n")


def committed(project, header):
    project.write(HEADER, header)
    project.write("schema/s.yaml", SCHEMA)
    commit_all(project)
    return project


@pytest.fixture
def repository(project):
    return committed(project, "enum class Tier { Free, Gold, Count };\n")


def since(project, *arguments):
    return project.run("compat", "--since", "HEAD", *arguments)


def test_header_is_compared_with_its_old_self(repository):
    repository.edit(HEADER, "Gold", "Gold, Staff")
    index = (repository.root / ".git/index").read_bytes()
    assert since(repository) == (*PASSES, "")
    assert (repository.root / ".git/index").read_bytes() == index

    repository.edit(HEADER, "Free", "Free, Trial")
    result = since(repository, "schema/s.yaml")
    assert result.status == 1
    assert f"{HEADER}:1:32: error: 'Tier::Gold' is renumbered from 1 to 2" in result.out
    inside = since(Project(repository.root / "inc"), "../schema")
    assert inside.status == 1 and inside.out.startswith("tier.hpp:1:32")


def test_break_passes_only_if_each_of_its_kinds_is_allowed(repository):
    repository.edit(HEADER, "Free", "Free, Trial")
    result = since(repository, "--allow", "numbers")
    assert result.status == 0 and "warning: 'Tier::Gold' is renumbered" in result.out
    assert since(repository, "--allow", "strings").status == 1

    repository.write(HEADER, "enum class Tier { Free, Count };\n")
    result = since(repository, "--allow", "numbers", "--allow", "strings")
    assert result.status == 1 and f"HEAD:{HEADER}:1:25: error: 'Tier::Gold' is rem" in result.out
    assert since(repository, "--allow=numbers", "--allow=strings", "--allow=callers").status == 0


def test_new_and_deleted_schemas(repository):
    repository.write("schema/color.yaml", SMALLEST)
    result = since(repository)
    assert result[:2] == PASSES and "color.yaml: note: HEAD has no schema" in result.err
    for name in ("s.yaml", "color.yaml"):
        (repository.root / "schema" / name).unlink()
    for path in ("schema", "schema/s.yaml"):
        result = since(repository, path)
        assert result.status == 1 and "HEAD:schema/s.yaml: error: the schema is rem" in result.out
    assert since(repository, "schema/never.yaml").status == 2


def test_renamed_schema_is_still_compared(repository):
    (repository.root / "schema/s.yaml").rename(repository.root / "schema/t.yaml")
    assert since(repository)[:2] == PASSES
    repository.edit(HEADER, "Free", "Free, Trial")
    assert "renumbered" in since(repository).out
    repository.git("add", "schema")
    assert "renumbered" in since(repository, "schema/t.yaml").out


def test_header_that_is_deleted_moved_or_new(repository):
    repository.write("inc/tone.hpp", "enum class Tone { Low };\n")
    assert since(repository)[:2] == PASSES
    (repository.root / HEADER).rename(repository.root / "inc/plan.hpp")
    assert "moved from '../inc/tier.hpp' to '../inc/plan.hpp'" in since(repository).out
    (repository.root / "inc/plan.hpp").unlink()
    assert "the enum 'Tier' is removed" in since(repository).out


def test_header_has_not_moved_when_only_its_include_path_has(repository):
    repository.edit("schema/s.yaml", "sentinels", "include_dirs: ../inc, sentinels")
    assert since(repository)[:2] == PASSES


def test_link_is_followed_as_the_revision_has_it(project):
    project.write("v1/tier.hpp", "enum class Tier { Free, Gold };\n")
    project.write("v2/tier.hpp", "enum class Tier { Gold, Free };\n")
    project.write("schema/s.yaml", SCHEMA.replace(", sentinels: Count", ""))
    (project.root / "inc").symlink_to("v1")
    commit_all(project)
    (project.root / "inc").unlink()
    (project.root / "inc").symlink_to("v2")
    assert "renumbered" in since(project).out


def test_submodule_is_read_at_its_old_commit(repository):
    library = Project(repository.root / "inc/library")
    library.write("tone.hpp", "enum class Tone { Low, High };\n")
    commit_all(library)
    commit_all(repository)
    library.edit("tone.hpp", "Low", "Low, Mid")
    commit_all(library)
    assert "'Tone::High' is renumbered" in since(repository).out


def test_ignored_header_cannot_be_compared(repository):
    repository.write(".gitignore", "config.h\n")
    repository.write("inc/config.h", "enum class Option { On };\n")
    assert "inc/config.h: warning: HEAD does not hold this file" in since(repository).err


def test_what_git_cannot_answer_is_an_error(project):
    project.write("schema/color.yaml", SMALLEST.replace("values", "valeus"))
    assert "is in no repository" in since(project).err
    commit_all(project)
    project.write("schema/color.yaml", SMALLEST)
    for revision, message in [("v9", "cannot find the revision 'v9'"), ("HEAD", "HEAD:schema/")]:
        result = project.run("compat", "--since", revision)
        assert result.status == 2 and message in result.err
    assert "--since" in project.run("compat", "schema/color.yaml").err


def test_two_schemas_that_scan_one_header_are_refused(repository):
    repository.write("schema/old.yaml", SCHEMA)
    repository.write("other/schema/old.yaml", SCHEMA)
    for old in ("schema/old.yaml", "other/schema/old.yaml"):
        result = repository.run("compat", old, "schema/s.yaml")
        assert result.status == 2 and "--since REV schema/s.yaml" in result.err
    repository.write(f"other/{HEADER}", repository.read(HEADER))
    assert repository.run("compat", "other/schema/old.yaml", "schema/s.yaml")[:2] == PASSES


def test_listed_enum_may_become_scanned(repository):
    listed = """
        version: 1
        enums:
          Tier: {external: tier.hpp, values: [Free, Gold, Count: {sentinel: true}]}
        outputs:
          names.hpp: {emit: [to_string, from_string]}
    """
    repository.write("old.yaml", listed)
    assert repository.run("compat", "old.yaml", "schema/s.yaml")[:2] == PASSES


def test_enums_of_one_short_name_are_told_apart(project):
    first, second = (
        f"namespace {n} {{ enum class Kind {{ {n.upper()}, Count }}; }}\n" for n in "ab"
    )
    committed(project, first + second)
    project.write(HEADER, second + first)
    assert since(project)[:2] == PASSES
    project.write(HEADER, second + "namespace c { enum class Kind { C }; }\n")
    result = since(project)
    assert "'a::Kind' is removed" in result.out and result.out.endswith("1 breaking change\n")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Count", "Late, Count", "no breaking change"),
        ("Gone =", "Big = E2BIG, Gone =", "no breaking change"),
        ("= EIO", "=  /* why, though */ EIO", "no breaking change"),
        ("Next", "Late, Next", "'Code::Next' may be renumbered: it now follows 'Late'"),
        ("EIO", "EDOM", "'Code::Io' may be renumbered: its initializer is now 'EDOM', was 'EIO'"),
        ("Next,", "\n#if X\nNext,\n#endif\n", "'Code::Next' now exists only if X"),
        ("16", "32", "is now stored as"),
        ("uint16_t", "std::size_t", "is now stored as size_t, was uint16_t"),
        ("uint16_t", "long int", "is now stored as long, was uint16_t"),
        ("uint16_t", "Word", "no breaking change"),
    ],
)
def test_numbers_that_only_a_compiler_knows(project, old, new, message):
    committed(project, "enum class Code : uint16_t { Io = EIO, Next, Gone = ENOENT, Count };\n")
    project.edit(HEADER, old, new)
    result = since(project)
    assert message in result.out and "only a compiler knows the numbers of 'Code'" in result.err


@pytest.mark.parametrize(
    ("member", "old", "new"),
    [
        ('Old [[deprecated("gone, use Io")]] = {}', "EDOM", "ERANGE"),
        ("Mark = {}", "','", "'}'"),
        ("Sum = {}", "((((BASE + 1))))", "((((BASE + 2))))"),
        ("Wide = {}", "int{BASE} + 1", "int{BASE} + 2"),
    ],
)
def test_an_initializer_is_compared_to_its_end(project, member, old, new):
    before, after = (f"enum class Code {{ Io = EIO, {member.format(x)} }};\n" for x in (old, new))
    committed(project, before)
    project.write(HEADER, after)
    assert "may be renumbered: its initializer is now" in since(project).out


def test_sentinel_with_a_number_of_its_own_may_not_change_it(project):
    committed(project, "enum class Tier { Free, Count = 9 };\n")
    project.edit(HEADER, "9", "10")
    assert "renumbered from 9 to 10" in since(project).out


def test_enum_under_a_new_condition(repository):
    repository.write(HEADER, f"#ifdef PAID\n{repository.read(HEADER)}#endif\n")
    assert "'Tier' now exists only if defined(PAID)" in since(repository).out
