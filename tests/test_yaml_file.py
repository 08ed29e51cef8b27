import pytest

from acomtr import InputError
from acomtr.yaml_file import MOST_BYTES, read_yaml

BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 30)
)


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "file.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_yaml(path)

    return read


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("1e-3", 0.001),
        ("010", 10),
        ("1_000", 1000),
        ("-.5", -0.5),
        ("true", True),
        ("", None),
        ("no", "no"),
        ("on", "on"),
        ("1:30", "1:30"),
        ("2013-02-30", "2013-02-30"),
    ],
)
def test_values_are_read_as_meant(read, written, meant):
    value = read(f"key: {written}")["key"]
    assert (value, type(value)) == (meant, type(meant))


def test_keys_stay_text(read):
    keys = ["no", "on", "true", "null", "01", "1", "1.50"]
    assert list(read("".join(f"{key}: 1\n" for key in keys))) == keys


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings(read, encoding):
    assert read("âge: 1\r\ngröße: 2\r\n".encode(encoding)) == {"âge": 1, "größe": 2}


def test_json_indented_with_tabs(read):
    assert read('{\n\t"age":1,\n\t"chol": 7.27\n}') == {"age": 1, "chol": 7.27}


def test_aliases_and_merges_work(read):
    assert read("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}")["b"] == {"x": 1, "y": 3}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a: 1\nb: 2\na: 3", "line 3: the key 'a' is repeated from line 1"),
        ("a: 1\nb: [2\nc: 3", "line 3"),
        ("[a]: 1", "line 1: a key must be plain text"),
        ("a: !!int many", "line 1: this value cannot be read"),
        ("a: !!python/name:os.getcwd", "line 1: could not determine a constructor"),
        ("a: &a [*a]", "holds itself"),
        pytest.param(BOMB, "aliases expand", id="bomb"),
        pytest.param("[" * 600, "nested too deeply", id="deep"),
        pytest.param("#" * (MOST_BYTES + 1), "bytes at most", id="large"),
        pytest.param(bytes(range(256)), "not a text file", id="binary"),
    ],
)
def test_refusals_name_the_file(read, content, message):
    with pytest.raises(InputError, match=rf"file\.yaml.*{message}"):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.yaml"):
        read_yaml(tmp_path / "absent.yaml")
