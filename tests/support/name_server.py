"""A DNS server on loopback that knows a few TXT records, and a sender who signs with DKIM."""

import base64
import socketserver
import threading
import uuid

import dkim
import dns.message
import dns.rcode
import dns.rrset
from nacl.signing import SigningKey

from config.environment import Endpoint


class NameServer(socketserver.UDPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.endpoint = Endpoint(*self.server_address)
        self.records = {}
        self.is_broken = False

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def sign(self, raw, domain="example.org", *, publish=True, **options):
        """The mail with a signature by a new key."""
        key, selector = SigningKey.generate(), uuid.uuid4().hex
        if publish:
            public = base64.b64encode(bytes(key.verify_key)).decode()
            self.records[f"{selector}._domainkey.{domain}"] = [f"v=DKIM1; k=ed25519; p={public}"]
        private = base64.b64encode(bytes(key))
        options |= {"signature_algorithm": b"ed25519-sha256"}
        return dkim.sign(raw, selector.encode(), domain.encode(), private, **options) + raw


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        query = dns.message.from_wire(self.request[0])
        response, name = dns.message.make_response(query), query.question[0].name
        texts = [f'"{text}"' for text in self.server.records.get(name.to_text(True), [])]
        if self.server.is_broken:
            response.set_rcode(dns.rcode.SERVFAIL)
        elif texts:
            response.answer.append(dns.rrset.from_text(name, 0, "IN", "TXT", *texts))
        else:
            response.set_rcode(dns.rcode.NXDOMAIN)
        self.request[1].sendto(response.to_wire(), self.client_address)
