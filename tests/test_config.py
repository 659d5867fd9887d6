import os
from pathlib import Path

import pytest

from bot import envfile
from bot.config import Config, load
from bot.proxy import Proxy, choose_proxy
from bot.words import Translator
from game.refusal import RefusalError

TEXT = "# 设置\nDISCORD_TOKEN=abc.def\nLIVES=5\n"


@pytest.fixture
def env_file(tmp_path):
    return tmp_path / ".env"


@pytest.mark.parametrize(
    "content",
    [
        *(TEXT.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")),
        ("\ufeff" + TEXT).encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        "DISCORD_TOKEN = “Bot abc.def” \n\n  export lives＝‘5’ # five".encode(),
        b"DISCORD_TOKEN=Bot abc.def\nLIVES=5\nANSWER_SECONDS=\nOTHER=1",
    ],
)
def test_env_as_people_save_it(env_file, content):
    env_file.write_bytes(content)
    assert load({}, env_file) == Config(token="abc.def", lives=5)


@pytest.mark.parametrize("quote", ["", '"', "'"])
def test_windows_paths_keep_their_backslashes(env_file, quote):
    env_file.write_text(f"TOPLIST_PATH={quote}C:\\new\\top ${{X}}.txt{quote}")
    assert load({}, env_file).toplist == Path("C:\\new\\top ${X}.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("prefix", ["!。~%&", "点", "é"])
def test_a_file_too_short_to_guess_its_encoding_from(env_file, encoding, prefix):
    env_file.write_text(f"COMMAND_PREFIX={prefix}", encoding)
    assert load({}, env_file).prefix == prefix


def test_a_folder_called_env_is_no_file(env_file):
    env_file.mkdir()
    assert load({}, env_file) == Config()


def test_the_environment_beats_the_file_unless_it_is_empty(env_file):
    env_file.write_text(TEXT, "utf-8")
    assert load({"LIVES": "7", "DISCORD_TOKEN": ""}, env_file) == Config(token="abc.def", lives=7)


@pytest.mark.parametrize(
    ("name", "written", "meant"),
    [
        ("DATABASE_PATH", '"/data/24.db"', Config(database=Path("/data/24.db"))),
        ("DATABASE_PATH", " “/data/club #1.db” # ours", Config(database=Path("/data/club #1.db"))),
        ("DATABASE_PATH", "/Ann’s/24.db", Config(database=Path("/Ann’s/24.db"))),
        ("TOPLIST_PATH", "'C:\\new\\${X}'", Config(toplist=Path("C:\\new\\${X}"))),
        ("LIVES", "5 # five\r", Config(lives=5)),
        ("LIVES", '""', Config()),
        ("COMMAND_PREFIX", "#", Config(prefix="#")),
        ("COMMAND_PREFIX", '"\'"', Config(prefix="'")),
        ("HTTPS_PROXY", '"ann:p#ss@host:1"', Config(https_proxy="ann:p#ss@host:1")),
    ],
)
def test_a_value_means_the_same_in_the_environment_and_the_file(env_file, name, written, meant):
    assert load({name: written}, env_file) == meant
    env_file.write_text(f"{name}={written}\n", "utf-8")
    assert load({}, env_file) == meant


def test_an_unclosed_quote_in_the_environment_is_named(env_file):
    with pytest.raises(RefusalError) as refusal:
        load({"DATABASE_PATH": '"/data/24.db'}, env_file)
    assert "DATABASE_PATH opens with a quote" in Translator().refusal(refusal.value)
    assert load({"COMMAND_PREFIX": "'"}, env_file).prefix == "'"


def test_other_programs_values_are_left_to_them(env_file):
    others = 'KEY="-----BEGIN\nLIVES=9\n\n-----END"\nJSON="{\\"a\\": 1}"\nFOLDER="C:\\\\"\nMOTTO=“hi”\n'
    env_file.write_text("LIVES=5\n" + others, "utf-8")
    envfile.save_token(env_file, "new")
    assert load({}, env_file) == Config(token="new", lives=5)
    assert others in env_file.read_text("utf-8")


def test_the_example_holds_the_defaults():
    assert load({}, Path(__file__).parents[1] / ".env.example") == Config()


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"LIVES=three", "LIVES must be a whole number from 1 to 99"),
        (b"ANSWER_SECONDS=3601", "ANSWER_SECONDS"),
        (b"COMMAND_PREFIX=a b", "COMMAND_PREFIX"),
        (b"PICTURES=sometimes", "PICTURES"),
        (b"TOPLIST_PATH=twentyfour.db", "TOPLIST_PATH"),
        (b'LIVES=3\n\nDISCORD_TOKEN="secret\n', "Line 3"),
        (b'DISCORD_TOKEN="secret\nCOMMAND_PREFIX=!"', "DISCORD_TOKEN opens with a quote"),
        ("DATABASE_PATH=“24.db".encode(), "DATABASE_PATH opens with a quote"),
        pytest.param(
            b"DATABASE_PATH=~no-such-user/24.db",
            "DATABASE_PATH",
            marks=pytest.mark.skipif(os.name == "nt", reason="Windows does not look up the user in ~user"),
        ),
        (b"REQUESTS_PER_SECOND=0", "REQUESTS_PER_SECOND must be a whole number from 1 to 1000000"),
        (b"DAILY_BACKUPS=-1", "DAILY_BACKUPS"),
        (b"secret", "Line 1"),
        (b"LIVES=3\n# caf\xe9", "Line 2"),
        (b"LIVES=3\n" + "DISCORD_TOKEN=secret".encode("utf-16-le"), "Save the file as UTF-8"),
    ],
)
def test_a_bad_file_names_the_cause_and_never_the_token(env_file, content, named):
    env_file.write_bytes(content)
    with pytest.raises(RefusalError) as refusal:
        load({}, env_file)
    assert named in Translator().refusal(refusal.value)
    assert "secret" not in Translator().refusal(refusal.value)


def test_saving_a_token_keeps_the_rest_and_is_owner_only(env_file):
    env_file.write_text(TEXT + "discord_token＝older\n", "utf-16")
    envfile.save_token(env_file, "new")
    assert env_file.read_text("utf-8") == "# 设置\nLIVES=5\nDISCORD_TOKEN=new\n"
    assert os.name == "nt" or env_file.stat().st_mode & 0o777 == 0o600


def test_numbers_at_their_limits(env_file):
    settings = {"REQUESTS_PER_SECOND": "1000000", "DAILY_BACKUPS": "0"}
    assert load(settings, env_file) == Config(requests_per_second=1_000_000, daily_backups=0)


def test_the_proxy_comes_in_either_case_and_is_in_no_repr(env_file):
    env_file.write_text("https_proxy=ann:secret@file:1\nno_proxy=localhost")
    assert load({"https_proxy": " "}, env_file) == Config(https_proxy="ann:secret@file:1", no_proxy="localhost")
    assert load({"HTTPS_PROXY": "upper:1"}, env_file).https_proxy == "upper:1"
    assert load({"HTTPS_PROXY": "upper:1", "https_proxy": "lower:1"}, env_file).https_proxy == "lower:1"
    assert "secret" not in repr((load({}, env_file), choose_proxy("ann:secret@file:1", "")))


@pytest.mark.parametrize(
    ("text", "proxy"),
    [
        ("", None),
        ("127.0.0.1:7890", Proxy("http://127.0.0.1:7890")),
        ("HTTP://proxy.example/", Proxy("http://proxy.example")),
        ("https://[::1]:8443", Proxy("https://[::1]:8443")),
        ("ann:p%40ss%25@localhost:1", Proxy("http://localhost:1", "ann", "p@ss%")),
        ("http://ann:p@s/s#:?@localhost:1", Proxy("http://localhost:1", "ann", "p@s/s#:?")),
        ("http://ann:密%E7%A0%81@localhost:1", Proxy("http://localhost:1", "ann", "密码".encode().decode("latin-1"))),
    ],
)
def test_proxies_as_people_write_them(text, proxy):
    assert choose_proxy(text, "") == proxy


@pytest.mark.parametrize(
    ("no_proxy", "used"),
    [("*", False), ("localhost, .Discord.com", False), ("localhost,127.0.0.1", True), ("notdiscord.com", True)],
)
def test_no_proxy(no_proxy, used):
    assert bool(choose_proxy("localhost:1", no_proxy)) == used


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("socks5://ann:secret@localhost:1080", "SOCKS"),
        ("SOCKS5H://localhost:1080", "SOCKS"),
        ("ftp://ann:secret@localhost", "must look like"),
        ("http://ann:secret", "must look like"),
        ("localhost:1@ann:secret", "must look like"),
        ("ann:secret@localhost:65536", "must look like"),
        ("a%3Ann:secret@localhost", "must look like"),
        ("ann:secret@", "must look like"),
    ],
)
def test_a_bad_proxy_is_named_without_its_password_and_only_when_it_is_needed(env_file, text, named):
    config = load({"HTTPS_PROXY": text}, env_file)
    with pytest.raises(RefusalError) as refusal:
        choose_proxy(config.https_proxy, "")
    assert named in Translator().refusal(refusal.value)
    assert "secret" not in Translator().refusal(refusal.value) + repr(refusal.value)
    assert choose_proxy(config.https_proxy, "discord.com") is None
