"""A MongoDB, Redis or MinIO server of one's own, on a free loopback port."""

import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Self

INSTALLED = Path(__file__).resolve().parents[1] / ".services" / "bin"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port: int = probe.getsockname()[1]
        return port


class Server:
    start_seconds = 60
    environment: Mapping[str, str] = {}

    def __init__(self, folder: Path, *extra: str, port: int | None = None) -> None:
        self.folder, self.port, self.extra = folder, port or free_port(), extra
        self._process: subprocess.Popen[bytes] | None = None

    def command(self) -> list[str]:
        raise NotImplementedError

    def start(self) -> None:
        name, *arguments = self.command()
        program = shutil.which(name, path=f"{os.environ.get('PATH', '')}{os.pathsep}{INSTALLED}")
        if program is None:
            raise RuntimeError(f"{name} is not installed. Run `make services`.")
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / "server.log").open("ab") as log:
            # In a process group of its own, so that Ctrl-C reaches its clients first.
            self._process = subprocess.Popen(
                [program, *arguments, *self.extra],
                cwd=self.folder,
                env=os.environ | dict(self.environment),
                stdout=log,
                stderr=log,
                process_group=0,
            )
        deadline = time.monotonic() + self.start_seconds
        while not self._listening():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"{name} did not start. See {self.folder / 'server.log'}.")
            time.sleep(0.05)

    def _listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _answers(self, path: str) -> bool:
        connection = HTTPConnection("127.0.0.1", self.port, timeout=10)
        try:
            connection.request("GET", path)
            return connection.getresponse().status == 200
        except OSError:
            return False
        finally:
            connection.close()

    @property
    def pid(self) -> int:
        assert self._process
        return self._process.pid

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """It takes connections, and answers none."""
        os.kill(self.pid, signal.SIGSTOP)
        os.waitid(os.P_PID, self.pid, os.WSTOPPED | os.WNOWAIT)  # until all its threads have stopped, one may answer
        try:
            yield
        finally:
            os.kill(self.pid, signal.SIGCONT)

    def stop(self, *, kill: bool = False) -> None:
        if self._process:
            self._process.kill() if kill else self._process.terminate()
            self._process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class Mongo(Server):
    def command(self) -> list[str]:
        return ["mongod", "--dbpath", ".", "--bind_ip", "127.0.0.1", "--port", str(self.port), "--nounixsocket"]

    def url(self, database: str) -> str:
        return f"mongodb://127.0.0.1:{self.port}/{database}"


class Redis(Server):
    def command(self) -> list[str]:
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}"


class Minio(Server):
    """An S3 server with one bucket."""

    BUCKET, USER, PASSWORD = "papers", "corescrapy", "only-on-loopback"
    environment: Mapping[str, str] = {
        "MINIO_ROOT_USER": USER,
        "MINIO_ROOT_PASSWORD": PASSWORD,
        "MINIO_BROWSER": "off",
        "MINIO_UPDATE": "off",
    }

    def command(self) -> list[str]:
        (self.folder / "data" / self.BUCKET).mkdir(parents=True, exist_ok=True)
        return ["minio", "server", "data", "--address", f"127.0.0.1:{self.port}", "--certs-dir", "certs"]

    def _listening(self) -> bool:
        return self._answers("/minio/health/cluster")

    def url(self, prefix: str) -> str:
        return f"s3://{self.BUCKET}/{prefix}"

    @property
    def variables(self) -> dict[str, str]:
        """That its clients need."""
        return {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": self.USER,
            "AWS_SECRET_ACCESS_KEY": self.PASSWORD,
            "AWS_EC2_METADATA_DISABLED": "true",
        }
