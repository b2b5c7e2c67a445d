import sqlite3
from contextlib import closing

from tests.product import run_crowdlens


def schema_of(home):
    with closing(sqlite3.connect(home / "database" / "crowdlens.sqlite3")) as database:

        def rows(pragma, name):
            return database.execute(f"SELECT * FROM pragma_{pragma}(?)", [name]).fetchall()

        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return set(database.execute("SELECT app, name FROM django_migrations")), {
            table: (
                {column[1:] for column in rows("table_info", table)},
                {key[2:] for key in rows("foreign_key_list", table)},
                sorted(
                    (index[2], index[4], [column[2] or "" for column in rows("index_info", index[1])])
                    for index in rows("index_list", table)
                ),
            )
            for table in tables
        }


def test_a_new_database_is_the_one_that_the_migrations_make(tmp_path):
    assert run_crowdlens(tmp_path / "new", "shell", "--command", "User.objects.count()").returncode == 0
    assert run_crowdlens(tmp_path / "migrated", "migrate", "--skip-checks").returncode == 0
    assert schema_of(tmp_path / "new") == schema_of(tmp_path / "migrated")
