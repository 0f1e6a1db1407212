"""An OAuth 2 token endpoint on loopback. Like Microsoft's, it replaces each refresh token."""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl


class TokenServer(HTTPServer):
    def __init__(self, access_token):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/token"
        self.access_token, self.refresh_token = access_token, uuid.uuid4().hex
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def configure(self, settings):
        settings.OAUTH_TOKEN_URL, settings.OAUTH_CLIENT_ID = self.url, "club"
        settings.OAUTH_REFRESH_TOKEN = self.refresh_token


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        server.requests.append(form)
        answer = {"error": "invalid_grant"}
        if form.get("refresh_token") == server.refresh_token or form.get("code") == "good":
            server.refresh_token = uuid.uuid4().hex
            answer = {"access_token": server.access_token, "refresh_token": server.refresh_token}
            answer["expires_in"] = 3600
        self.send_response(400 if "error" in answer else 200)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())
