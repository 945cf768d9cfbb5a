# SPDX-License-Identifier: GPL-2.0
"""Serves the working directory on loopback, and writes its port to the file 'port'.

With the argument 'stall', it notes each request in the file 'asked', and never answers.
"""
import http.server
import os
import pathlib
import sys
import time


class Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        with open("asked", "a") as asked:
            print(self.path, file=asked)
        if sys.argv[1:] == ["stall"]:
            time.sleep(600)
        super().do_GET()


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
pathlib.Path("port.new").write_text(str(server.server_port))
os.rename("port.new", "port")
server.serve_forever()
