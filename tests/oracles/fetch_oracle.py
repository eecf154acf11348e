"""Lets each real client fetch robots.txt from a loopback server for each site of the grid.

It prints a line of JSON for each site, as tests/data/fetch-cases.jsonl has them. A client's
verdicts are the initials of allow, disallow and error, one for each of PATHS.
"""

import asyncio
import base64
import json
import sys
import tempfile
from pathlib import Path

from fetch_grid import Site, response, sites

PATHS = ["/a", "/b", "/%C3%A9"]
HERE = Path(__file__).parent

# Each reads a list of URL lists, one for each site, and prints its verdicts in the same order.
CLIENTS = {
    "urllib": ("python3.15", "urllib_client.py"),
    "urllib-legacy": ("python3", "urllib_client.py"),
    "protego": ("python3", "scrapy_client.py"),
    "robots-parser": ("node", "crawlee_client.js"),
}
WGET = (
    "wget --no-config --no-proxy --no-hsts --no-netrc --quiet --recursive --level=1"
    " --no-directories --tries=1 --timeout=30"
)
START = "".join(f'<a href="{path}">link</a>' for path in PATHS).encode()


class Server:
    """One site, on a port of its own."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.origin = ""
        self.requested: set[str] = set()

    async def start(self) -> None:
        self.listener = await asyncio.start_server(self.answer, "127.0.0.1", 0)
        self.origin = f"http://127.0.0.1:{self.listener.sockets[0].getsockname()[1]}"

    async def answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        head = await reader.readuntil(b"\r\n\r\n")
        path = head.split()[1].decode()
        self.requested.add(path)
        page = response(200, START if path == "/start" else b"", kind="text/html")
        answer = self.site.responses.get(path, page)
        writer.write(answer if b"gzip" in head else self.site.plain.get(path, answer))
        writer.close()


async def ask(interpreter: str, script: str, servers: list[Server]) -> list[str]:
    urls = [[server.origin + path for path in PATHS] for server in servers]
    pipe = asyncio.subprocess.PIPE
    client = await asyncio.create_subprocess_exec(
        interpreter, HERE / script, stdin=pipe, stdout=pipe
    )
    output, _ = await client.communicate(json.dumps(urls).encode())
    verdicts: list[str] = json.loads(output)
    return verdicts


async def ask_wget(server: Server) -> str:
    server.requested.clear()
    with tempfile.TemporaryDirectory() as folder:
        command = [*WGET.split(), f"{server.origin}/start"]
        await (await asyncio.create_subprocess_exec(*command, cwd=folder)).wait()
    if "/robots.txt" not in server.requested:
        sys.exit(f"Wget did not ask {server.site.name} for robots.txt")
    return "".join("A" if path in server.requested else "D" for path in PATHS)


def encoded(responses: dict[str, bytes]) -> dict[str, str]:
    return {path: base64.b64encode(answer).decode() for path, answer in responses.items()}


async def main() -> None:
    servers = [Server(site) for site in sites()]
    for server in servers:
        await server.start()
    verdicts = {name: await ask(*client, servers) for name, client in CLIENTS.items()}
    verdicts["wget"] = [await ask_wget(server) for server in servers]
    for n, server in enumerate(servers):
        case = {
            "name": server.site.name,
            "verdicts": {name: answers[n] for name, answers in verdicts.items()},
            "responses": encoded(server.site.responses),
            "plain": encoded(server.site.plain),
        }
        print(json.dumps(case))


asyncio.run(main())
