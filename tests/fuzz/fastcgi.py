"""Fuzzing of what reads requests: FastCGI's records, and the multipart forms in them."""

import contextlib
import os
import random
import shutil
import socket
import struct
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

NAMES = ["multipart", "fastcgi"]
REQUESTS_AT_ONCE = 200
BEGIN_REQUEST, PARAMS, STDIN, STDOUT = 1, 4, 5, 6
PART = b"--B\r\nContent-Disposition: form-data; name="
FORM = (PART + b'"a[b][]"\r\n\r\none\r\n' + PART + b'"f[]"; filename="d/e.txt"\r\nContent-Type: a/b\r\n\r\ntwo\r\n'
        + PART + b"c.d\r\n\r\n--\r\n--B--\r\n")
PIECES = [b"", b"--B", b"--", b"\r\n", b"\n", b'"', b"'", b"\\", b";", b"=", b":", b" ", b"[", b"]", b"\0", b"\xff",
          b"; filename=", b"name=", PART, b"\1", b"\x80"]


def damage(data: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.randint(1, 3)):
        at, other = chance.randint(0, len(data)), chance.randint(0, len(data))
        insert = chance.choice([*chance.sample(PIECES, 2), chance.randbytes(1), data[other:other + 20]])
        data = data[:at] + insert + data[at + chance.choice([0, 1, len(insert), len(insert), 30]):]
    return data


def request(folder: Path, body: bytes) -> bytes:
    variables = {"REQUEST_METHOD": "POST", "SCRIPT_NAME": "/form.php", "SCRIPT_FILENAME": f"{folder}/form.php",
                 "CONTENT_TYPE": "multipart/form-data; boundary=B", "CONTENT_LENGTH": str(len(body))}
    pairs = b"".join(struct.pack(">BI", len(name), len(value) | 1 << 31) + (name + value).encode()
                     for name, value in variables.items())
    records = [(BEGIN_REQUEST, b"\0\1" + bytes(6)), (PARAMS, pairs), (PARAMS, b""), (STDIN, body), (STDIN, b"")]
    return b"".join(struct.pack(">BBHHxx", 1, kind, 1, len(content)) + content for kind, content in records)


def exchange(address: Path, sent: bytes, hang_up: bool = False) -> bytes:
    """The body of the response. Raises TimeoutError if the server neither answers nor closes."""
    received = output = b""
    with socket.socket(socket.AF_UNIX) as connection, contextlib.suppress(ConnectionResetError, BrokenPipeError):
        connection.settimeout(20)
        connection.connect(str(address))
        connection.sendall(sent)
        if hang_up:
            connection.shutdown(socket.SHUT_WR)
        while block := connection.recv(1 << 16):
            received += block
    while len(received) >= 8:
        kind, length, padding = struct.unpack_from(">xBxxHBx", received)
        output += received[8:8 + length] if kind == STDOUT else b""
        received = received[8 + length + padding:]
    return output.partition(b"\r\n\r\n")[2]


@contextlib.contextmanager
def server(command: list, address: Path) -> Iterator[Path]:
    """Gives the path of its log."""
    log = address.with_suffix(".log")
    with log.open("wb") as file:
        process = subprocess.Popen(command, stderr=file, env=os.environ | {"PHP_FCGI_MAX_REQUESTS": "0"})
    try:
        while not address.exists():
            if process.poll() is not None:
                raise RuntimeError(f"{command[0]} ended: {log.read_text()}")
            time.sleep(0.05)
        yield log
    finally:
        process.terminate()
        process.wait()


def rounds(name: str, php: list, phpc: list, seed: int) -> Iterator[tuple[int, list[str]]]:
    """For each round, how many requests it made and what went wrong."""
    chance = random.Random(seed)
    with tempfile.TemporaryDirectory() as scratch:
        folder, theirs, ours = Path(scratch, "site"), Path(scratch, "php"), Path(scratch, "phpc")
        folder.mkdir()
        shutil.copy(Path(__file__).with_name("form.php"), folder)
        with (server([f"{php[0]}-cgi", "-n", "-d", "display_errors=0", "-b", theirs], theirs),
              server([phpc[0], "fcgi", "--listen", ours, folder], ours) as log,
              log.open(errors="replace") as logged):
            while True:
                reports = []
                for index in range(REQUESTS_AT_ONCE):
                    # After damaged records, a sound request shows that the server is still well.
                    body = damage(FORM, chance) if name == "multipart" else FORM
                    sent = request(folder, body)
                    try:
                        if name == "fastcgi" and index + 1 < REQUESTS_AT_ONCE:
                            exchange(ours, sent := damage(sent, chance), hang_up=True)
                        elif (expected := exchange(theirs, sent)) != (actual := exchange(ours, sent)):
                            reports.append(f"{body!r}\n  PHP:  {expected!r}\n  phpc: {actual!r}")
                    except TimeoutError:
                        reports.append(f"no end to {sent!r}")
                reports += [line for line in logged if "panicked" in line or "internal" in line]
                yield REQUESTS_AT_ONCE, reports
