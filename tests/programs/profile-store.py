# SPDX-License-Identifier: GPL-2.0
"""Takes one pprof profile as Pyroscope's /ingest is documented to, into received.pb. Prints its port first."""

import gzip
import http.server
import pathlib
import time
import urllib.parse


class Store(http.server.BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        url = urllib.parse.urlsplit(self.path)
        query = dict(urllib.parse.parse_qsl(url.query))
        body = self.rfile.read(int(self.headers["Content-Length"]))
        assert url.path == "/ingest" and query["name"] and query["format"] == "pprof"
        assert time.time() - 3600 < int(query["from"]) < int(query["until"]) < time.time() + 2
        pathlib.Path("received.pb").write_bytes(gzip.decompress(body))
        self.send_response(200)
        self.end_headers()


server = http.server.HTTPServer(("127.0.0.1", 0), Store)
print(server.server_port, flush=True)
server.handle_request()
